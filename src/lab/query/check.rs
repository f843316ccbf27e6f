//! Compares another engine's answer with ours.

use super::Query;
use crate::base::text::excerpt;
use crate::geometry::planar::{Convex, Gjk};
use crate::geometry::{DRay, Solid};
use crate::lab::json::{value_as, within};
use crate::{Error, Mesh, Result};
use glam::{DVec2, DVec3};
use serde_json::{Value, json};

const USUAL_TOLERANCE: f64 = 1e-4;
/// Our paths round corners on chords, so they are a little longer than exact ones.
const PATH_TOLERANCE: f64 = 2e-3;
/// The keys that hold coordinates, whose size says nothing of how close they should be.
const PLACES: [&str; 6] = ["contact", "point", "closest", "nearest", "floors", "ceilings"];
/// As a share of a coordinate: what an engine in single precision cannot help.
const ROUNDING: f64 = 4.0 * f32::EPSILON as f64;

/// What a line says that its answer should be.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Expected {
    pub answer: Value,
    /// A share of the expected number, or of 1 if that is more.
    tolerance: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mismatch {
    /// Such as `depth` or `lengths[3]`.
    pub place: String,
    /// In the first list under the key.
    pub item: Option<usize>,
    pub expected: String,
    pub found: String,
}

/// The largest difference between two numbers under one key, whether or not they agree.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Deviation {
    pub key: String,
    /// Infinite where the two cannot be subtracted, as with a hit and a miss.
    pub size: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Verdict {
    /// The first under each key.
    pub mismatches: Vec<Mismatch>,
    /// For each key but those where the expected answer is another right one.
    pub deviations: Vec<Deviation>,
}

fn largest_difference(found: &Value, expected: &Value) -> f64 {
    match (found, expected, found.as_f64().zip(expected.as_f64())) {
        (Value::Array(ours), Value::Array(theirs), _) if ours.len() == theirs.len() => {
            ours.iter().zip(theirs).map(|(our, their)| largest_difference(our, their)).fold(0.0, f64::max)
        }
        (.., Some((found, expected))) => (found - expected).abs(),
        _ if found == expected => 0.0,
        _ => f64::INFINITY,
    }
}

impl std::fmt::Display for Mismatch {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}: expected {}, but Frostwork has {}", self.place, self.expected, self.found)
    }
}

/// Anything long is cut short.
fn shown(value: &Value) -> String {
    let text = value.to_string();
    if text.len() <= 80 { text } else { excerpt(text.as_bytes()) }
}

/// With each number to seven digits.
fn rounded(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(rounded).collect(),
        Value::Number(number) if number.is_f64() => {
            number.as_f64().and_then(|number| format!("{number:.6e}").parse::<f64>().ok()).into()
        }
        _ => value.clone(),
    }
}

impl Mismatch {
    fn new(place: String, item: Option<usize>, found: &Value, expected: &Value) -> Self {
        let short = [found, expected].map(rounded);
        let [found, expected] = if short[0] == short[1] { [found, expected] } else { short.each_ref() }.map(shown);
        Self { place, item, expected, found }
    }
}

impl Expected {
    pub(super) fn new(answer: Option<Value>, tolerance: Option<Value>) -> Result<Option<Self>> {
        let Some(answer) = answer else { return Ok(None) };
        let Some(members) = answer.as_object() else {
            return Err(Error::invalid(format!("expect: expected an object, not {}", shown(&answer))));
        };
        if members.values().all(|value| value.as_array().is_some_and(Vec::is_empty)) {
            return Err(Error::invalid("`expect` has nothing in it to compare"));
        }
        let share = |given: Value| match given.as_f64() {
            Some(share) => within("tolerance", share, [0.0, 1e9]),
            None => Err(Error::invalid(format!("tolerance: expected a number, not {}", shown(&given)))),
        };
        Ok(Some(Self { tolerance: tolerance.map(share).transpose()?, answer }))
    }

    /// For a line that has no `tolerance` of its own.
    pub fn or_tolerance(self, tolerance: Option<f64>) -> Self {
        Self { tolerance: self.tolerance.or(tolerance), ..self }
    }

    /// A flat side strikes at many points, and an edge has several faces. This makes our answer the expected one, if it is among them.
    pub(super) fn settle_impact(&self, mesh: &Mesh, solid: &Solid, motion: DVec3, answer: &mut Value) -> Option<()> {
        let moved = solid.moved(motion * answer["toi"].as_f64()?);
        if let Some(point) = value_as::<DVec3>(&self.answer["point"])
            && let spot = Solid::sphere(point, 0.0).ok()?
            && self.is_at(moved.separation(&spot).distance, point.abs().max_element())
            && let reach = self.tolerance.unwrap_or(USUAL_TOLERANCE) + ROUNDING * point.abs().max_element()
            && mesh.sweep(&Solid::sphere(point, reach).ok()?, DVec3::ZERO).is_some()
            && !self.agrees("point", &answer["point"], &self.answer["point"])
        {
            answer["point"] = json!(point);
        }
        let faces = mesh.faces_at(value_as(&answer["point"])?);
        answer["triangle"] = json!(faces.iter().find(|face| self.answer["triangle"] == face.0)?.0);
        Some(())
    }

    /// A ray on an edge or a corner hits several faces. This makes our answer the one that is expected, if it is among them.
    pub(super) fn settle_ties(&self, mesh: &Mesh, rays: &[DRay], answer: &mut Value) {
        for (index, ray) in rays.iter().enumerate() {
            let Some(t) = answer["t"][index].as_f64() else { continue };
            for (triangle, normal) in mesh.faces_at(ray.at(t)) {
                let face = [("triangles", json!(triangle)), ("normals", json!(normal))];
                let is_expected = |(key, ours): &(&str, Value)| {
                    self.answer.get(key).is_none_or(|theirs| self.agrees(key, ours, &theirs[index]))
                };
                if face.iter().all(is_expected) {
                    for (key, ours) in face {
                        answer[key][index] = ours;
                    }
                }
            }
        }
    }

    pub(super) fn verdict(&self, query: &Query, answer: &Value) -> Verdict {
        let (mut mismatches, mut deviations) = (Vec::new(), Vec::new());
        for (key, expected) in self.answer.as_object().into_iter().flatten() {
            let place = excerpt(key.as_bytes());
            let Some(found) = answer.get(key) else {
                let keys: Vec<&str> = answer.as_object().into_iter().flatten().map(|(key, _)| key.as_str()).collect();
                let found = format!("absent (the answer has {})", keys.join(", "));
                mismatches.push(Mismatch { place, item: None, expected: shown(expected), found });
                continue;
            };
            let agrees = self.agrees(key, found, expected);
            if !agrees && self.is_as_good(query, key, answer) == Some(true) {
                continue;
            }
            let size = largest_difference(found, expected);
            // A triangle's number is a name.
            let size = if key.starts_with("triangle") && size > 0.0 { f64::INFINITY } else { size };
            deviations.push(Deviation { key: place.clone(), size });
            if agrees {
                continue;
            }
            let is_a_vector = ["mtv", "contact", "point", "weights", "move", "normal"].contains(&key.as_str());
            mismatches.push(match (found, expected) {
                (Value::Array(ours), Value::Array(theirs)) if ours.len() == theirs.len() && !is_a_vector => {
                    let item =
                        ours.iter().zip(theirs).position(|(our, their)| !self.agrees(key, our, their)).unwrap_or(0);
                    Mismatch::new(format!("{place}[{item}]"), Some(item), &ours[item], &theirs[item])
                }
                _ => Mismatch::new(place, None, found, expected),
            });
        }
        Verdict { mismatches, deviations }
    }

    fn is_near(&self, found: f64, expected: f64) -> bool {
        (found - expected).abs() <= self.tolerance.unwrap_or(USUAL_TOLERANCE) * expected.abs().max(1.0)
    }

    fn is_as_long(&self, found: f64, expected: f64) -> bool {
        (found - expected).abs() <= self.tolerance.unwrap_or(PATH_TOLERANCE) * expected.max(1.0)
    }

    fn is_at(&self, gap: f64, coordinate: f64) -> bool {
        gap.abs() <= self.tolerance.unwrap_or(USUAL_TOLERANCE) + ROUNDING * coordinate.abs()
    }

    fn agrees(&self, key: &str, found: &Value, expected: &Value) -> bool {
        match (found, expected) {
            (Value::Array(ours), Value::Array(theirs)) => {
                ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(our, their)| self.agrees(key, our, their))
            }
            _ => match (found.as_f64(), expected.as_f64()) {
                (Some(found), Some(expected)) if PLACES.contains(&key) => self.is_at(found - expected, expected),
                (Some(found), Some(expected)) if key == "lengths" => self.is_as_long(found, expected),
                (Some(found), Some(expected)) => self.is_near(found, expected),
                _ => found == expected,
            },
        }
    }

    /// Where there are many right answers, whether the expected one is among them.
    fn is_as_good(&self, query: &Query, key: &str, answer: &Value) -> Option<bool> {
        let theirs = &self.answer[key];
        let [a, b] = match query {
            Query::Obb(boxes) => boxes.map(Solid::from),
            Query::Solids(solids, _) => solids.clone(),
            Query::Shapes([a, b], _) if key == "mtv" => {
                let mtv: DVec2 = value_as(theirs)?;
                let moved = Convex { corners: b.corners.iter().map(|corner| corner + mtv).collect(), ..*b };
                let left = a.contact(&moved).map_or(Gjk::new(a, &moved).gap, |contact| contact.depth);
                return Some(self.is_near(mtv.length(), answer["depth"].as_f64()?) && self.is_near(left, 0.0));
            }
            Query::Paths(paths) if key == "paths" => {
                let routes = theirs.as_array().filter(|routes| routes.len() == paths.pairs.len())?;
                return Some(routes.iter().zip(answer["lengths"].as_array()?).all(|(route, length)| {
                    let theirs = paths.length_of(route);
                    theirs.zip(length.as_f64()).map_or(route == length, |(theirs, ours)| self.is_as_long(ours, theirs))
                }));
            }
            _ => return None,
        };
        let is_on = |solid: &Solid, point: DVec3| {
            Some(self.is_at(solid.separation(&Solid::sphere(point, 0.0).ok()?).distance, point.abs().max_element()))
        };
        match key {
            "mtv" => {
                let mtv: DVec3 = value_as(theirs)?;
                let left = a.separation(&b.moved(mtv));
                Some(
                    self.is_near(mtv.length(), answer["depth"].as_f64()?)
                        && self.is_near(left.depth + left.distance, 0.0),
                )
            }
            "contact" => Some(is_on(&a, value_as(theirs)?)? && is_on(&b, value_as(theirs)?)?),
            "closest" => {
                let [on_a, on_b]: [DVec3; 2] = value_as(theirs)?;
                let apart = answer["distance"].as_f64()? + answer["depth"].as_f64()?;
                Some(is_on(&a, on_a)? && is_on(&b, on_b)? && self.is_near(on_a.distance(on_b), apart))
            }
            _ => None,
        }
    }
}
