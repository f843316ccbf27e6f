//! Another engine's answer, drawn over the demo that shows ours.

use super::Canvas;
use super::collision_3d::draw_solid;
use crate::geometry::Solid;
use crate::lab::draw::{Drawing, Ink, Place};
use crate::lab::json::value_as;
use crate::lab::query::{Expected, Mismatch, Query};
use glam::{DVec2, DVec3};

const INK: Ink = Ink::rgb(0xff5cf0);

pub(super) struct Reference {
    query: Query,
    expected: Expected,
    mismatches: Vec<Mismatch>,
    /// Among the query's rays or pairs.
    item: usize,
    /// The demo's own wording of the query, when it opened.
    as_opened: Option<Option<Query>>,
}

impl Reference {
    pub fn new(query: &Query, expected: &Expected, mismatches: &[Mismatch], item: usize) -> Self {
        Self { query: query.clone(), expected: expected.clone(), mismatches: mismatches.into(), item, as_opened: None }
    }

    /// Whether the demo has moved on to other shapes. One of a mesh changes anyway, as the mesh loads.
    pub fn is_outdated(&mut self, shown: impl FnOnce() -> Option<Query>) -> bool {
        if self.query.mesh().is_some() {
            return false;
        }
        let shown = shown();
        *self.as_opened.get_or_insert_with(|| shown.clone()) != shown
    }

    pub fn show(&self, canvas: &mut Canvas) {
        if self.mismatches.is_empty() {
            return canvas.report.verdicts.push(("The expected answer agrees".into(), Ink::GREEN));
        }
        for Mismatch { place, expected, found, .. } in &self.mismatches {
            canvas.report.verdicts.push((format!("Expected {place}: {expected}"), INK));
            canvas.report.verdicts.push((format!("Frostwork's {place}: {found}"), Ink::YELLOW));
        }
        self.draw(&mut canvas.draw);
    }

    fn draw(&self, draw: &mut Drawing) -> Option<()> {
        let answer = &self.expected.answer;
        let number = |key: &str| value_as::<f64>(&answer[key]);
        match &self.query {
            Query::Obb(boxes) => self.draw_solids(&boxes.map(Solid::from), None, draw),
            Query::Solids(solids, motion) => self.draw_solids(solids, *motion, draw),
            Query::Shapes([a, b], _) => {
                let along_ours = || Some(a.contact(b)?.mtv.try_normalize()? * number("depth")?);
                let mtv = value_as(&answer["mtv"]).or_else(along_ours)?;
                draw.ghost(b, mtv, INK);
                draw.arrow([b.center(), b.center() + mtv], INK);
                draw.label(b.center() + mtv, "expected MTV", INK);
            }
            Query::Segments(_) => mark(value_as::<DVec2>(&answer["point"])?, "point", draw),
            Query::Enclosure { points, .. } => mark(*points.get(self.item)?, "otherwise", draw),
            Query::RayTriangle { ray, .. } => mark(ray.at(number("t")?), "hit", draw),
            Query::Sweep { solid, motion, .. } => {
                self.draw_impact(solid, *motion, draw);
                mark(value_as::<DVec3>(&answer["point"])?, "point", draw);
            }
            Query::RayBox(ray, ..) => {
                for key in ["near", "far"] {
                    if let Some(t) = number(key) {
                        mark(ray.at(t), key, draw);
                    }
                }
            }
            Query::RayMesh { rays, .. } => {
                mark(rays.get(self.item)?.at(value_as(&answer["t"][self.item])?), "hit", draw)
            }
            Query::Paths(paths) => {
                let points = paths.points_of(&answer["paths"][self.item])?;
                draw.path(&points, INK, 2.0);
                draw.label(*points.get(points.len() / 2)?, "expected path", INK);
            }
            Query::Nearest(nearest) => {
                mark(nearest.ground.point(&value_as::<Vec<f64>>(&answer["nearest"][self.item])?)?, "nearest", draw)
            }
            Query::Blocks(_) | Query::Container(_) => {}
        }
        Some(())
    }

    fn draw_solids(&self, [a, b]: &[Solid; 2], motion: Option<DVec3>, draw: &mut Drawing) {
        let answer = &self.expected.answer;
        let number = |key: &str| value_as::<f64>(&answer[key]);
        let point = |key: &str| value_as::<DVec3>(&answer[key]);
        let ours = a.separation(b);
        // A depth alone is drawn along our own direction.
        let along_ours = || Some(ours.mtv.try_normalize()? * number("depth")?);
        if let Some(mtv) = point("mtv").or_else(along_ours).filter(|mtv| *mtv != DVec3::ZERO) {
            let from = b.bounds().center();
            draw_solid(&b.moved(mtv), INK.faded(0.5), draw);
            draw.arrow([from, from + mtv], INK);
            draw.label(from + mtv, "expected MTV", INK);
        }
        if let Some(contact) = point("contact") {
            mark(contact, "contact", draw);
        }
        if let Some(ends) = value_as::<[DVec3; 2]>(&answer["closest"]) {
            draw.line(ends, INK, 2.0);
            mark(ends[0], "closest", draw);
        }
        if let Some(motion) = motion {
            self.draw_impact(b, motion, draw);
        }
    }

    fn draw_impact(&self, solid: &Solid, motion: DVec3, draw: &mut Drawing) {
        if let Some(time) = value_as::<f64>(&self.expected.answer["toi"]) {
            draw_solid(&solid.moved(motion * time), INK.faded(0.5), draw);
            draw.label(solid.bounds().center() + motion * time, "expected impact", INK);
        }
    }
}

fn mark(place: impl Place, what: &str, draw: &mut Drawing) {
    draw.dot(place, INK, 5.5);
    draw.label(place, format!("expected {what}"), INK);
}
