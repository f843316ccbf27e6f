//! The result of a search, and its files.

use super::Room;
use super::footprint::Pose;
use super::room::Object;
use super::rule::Rule;
use super::wish::Gap;
use crate::base::files;
use crate::{Result, export};
use glam::DVec3;
use serde_json::json;
use std::io::Write;
use std::path::Path;

/// In metres: a wish that is missed by less is met.
const NEAR_ENOUGH: f64 = 0.1;
/// The share of the score that the worst misfit can cost. Each after it can cost half of what the one before can.
const MISFIT_COST: f64 = 0.5;

/// Where each object went, or why it did not.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layout {
    /// In the order of the room file.
    pub objects: Vec<Placed>,
    /// In the order of the room file.
    pub unplaced: Vec<Unplaced>,
    /// The wishes about nearness that it misses, the worst first.
    pub misfits: Vec<Misfit>,
    /// What the search did.
    pub stats: Stats,
}

/// An object in its place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placed {
    /// Its name in the room file.
    pub id: String,
    /// The centre of its box.
    pub position: DVec3,
    /// In degrees about Y. Its front points along `(sin yaw, 0, cos yaw)`.
    pub yaw: f64,
}

/// An object that did not fit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unplaced {
    /// Its name in the room file.
    pub id: String,
    /// Why, in words.
    pub reason: String,
}

/// Two objects that are farther apart, or closer, than they should be.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Misfit {
    /// The object whose wish it is.
    pub id: String,
    /// The one that it is about.
    pub other: String,
    /// Between their boxes, seen from above.
    pub gap: f64,
    /// The nearest gap that would do.
    pub wanted: f64,
}

impl std::fmt::Display for Misfit {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { id, other, gap, wanted } = self;
        let bound = if gap < wanted { "at least" } else { "at most" };
        write!(out, "{id} is {gap:.1} m from {other}, and should be {bound} {wanted} m")
    }
}

/// With how badly each misses, the worst first.
fn misfits(room: &Room, poses: &[Option<Pose>]) -> Vec<(f64, Misfit)> {
    let print_of = |index: usize| Some(poses[index]?.footprint(room.objects[index].size));
    let mut misfits = Vec::new();
    for wish in &room.wishes {
        let (Gap::AtMost(wanted) | Gap::AtLeast(wanted)) = wish.gap;
        if let Some((other, gap)) = wish.nearest(print_of)
            && wish.gap.miss(gap) > 0.0
            && (gap - wanted).abs() > NEAR_ENOUGH
        {
            let [id, other] = [wish.owner, other].map(|index| room.objects[index].id.clone());
            misfits.push((wish.gap.miss(gap), Misfit { id, other, gap: (gap * 1e3).round() / 1e3, wanted }));
        }
    }
    misfits.sort_by(|a, b| b.0.total_cmp(&a.0));
    misfits
}

/// Counts from a search.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Placed or not.
    pub total_objects: usize,
    /// The poses that were tried.
    pub candidates: usize,
    /// The poses that were turned down for overlap.
    pub collisions_resolved: usize,
    /// Rounds of selection, expansion, rollout and back-propagation.
    pub iterations: usize,
    /// From 0 to 1: the mean over all objects of how well each is placed, less a share for each that is left out and for each misfit.
    pub score: f64,
    /// The time taken.
    pub seconds: f64,
}

impl Layout {
    pub(crate) const EXTENSIONS: &[&str] = &["json", "obj", "glb"];

    /// Refuses what [`Layout::save`] would refuse.
    pub(crate) fn check_output(room: &Room, path: &Path) -> Result<()> {
        files::check_extension(path, Self::EXTENSIONS)?;
        room.inputs.check_output(path)
    }

    pub(super) fn new(room: &Room, poses: &[Option<Pose>], misses: &[Option<Rule>], stats: Stats) -> Self {
        let mut layout = Self { objects: Vec::new(), unplaced: Vec::new(), misfits: Vec::new(), stats };
        let (misses_of_wishes, misfits): (Vec<f64>, _) = misfits(room, poses).into_iter().unzip();
        layout.misfits = misfits;
        let left_out = poses.iter().filter(|pose| pose.is_none()).map(|_| 1.0);
        let mut cost = MISFIT_COST;
        for miss in left_out.chain(misses_of_wishes) {
            layout.stats.score *= 1.0 - cost * miss;
            cost /= 2.0;
        }
        for ((object, pose), miss) in room.objects.iter().zip(poses).zip(misses) {
            let id = object.id.clone();
            match pose {
                Some(pose) => layout.objects.push(Placed {
                    id,
                    position: (pose.center * 1e6).round() / 1e6 + 0.0,
                    yaw: pose.yaw(),
                }),
                None => layout.unplaced.push(Unplaced { id, reason: reason(room, object, poses, *miss) }),
            }
        }
        layout
    }

    /// The layout as the command line prints it.
    pub fn to_json(&self) -> String {
        let Stats { total_objects, candidates, collisions_resolved, iterations, score, seconds } = self.stats;
        json!({
            "objects": self.objects.iter().map(|placed| json!({"id": placed.id, "position": placed.position, "yaw": placed.yaw})).collect::<Vec<_>>(),
            "unplaced": self.unplaced.iter().map(|left| json!({"id": left.id, "reason": left.reason})).collect::<Vec<_>>(),
            "misfits": self.misfits.iter().map(|Misfit { id, other, gap, wanted }| json!({"id": id, "other": other, "gap": gap, "wanted": wanted})).collect::<Vec<_>>(),
            "stats": {
                "total_objects": total_objects,
                "collisions_resolved": collisions_resolved,
                "iterations": iterations,
                "candidates": candidates,
                "score": score,
                "seconds": seconds,
            },
        })
        .to_string()
    }

    /// Writes it as `.json`, or as a furnished scene in `.obj` or `.glb`. `room` is the one that it was found for.
    pub fn save(&self, room: &Room, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        Self::check_output(room, path)?;
        let placed: std::collections::HashMap<&str, Pose> =
            self.objects.iter().map(|placed| (&*placed.id, Pose::new(placed.position, placed.yaw))).collect();
        let pieces =
            || room.pieces(&room.objects.iter().map(|object| placed.get(&*object.id).copied()).collect::<Vec<_>>());
        if files::extension(path) == "json" {
            files::write(path, |out| writeln!(out, "{}", self.to_json()))
        } else {
            export::save_pieces(&pieces(), path)
        }
    }
}

fn reason(room: &Room, object: &Object, poses: &[Option<Pose>], miss: Option<Rule>) -> String {
    let ([low, high], height) = (object.role.band(0.0, room.height), object.size.y);
    let support = object.on.map(|on| (&room.objects[on].id, poses[on].is_some()));
    match (miss, support) {
        _ if height > room.height => format!("{height} m tall under a {} m ceiling", room.height),
        _ if height > high - low + 1e-9 => {
            format!("{height} m tall, and its role allows only heights from {low:.2} to {high:.2} m")
        }
        (_, Some((id, false))) => format!("its support, `{id}`, is not placed"),
        (Some(rule), _) if object.pinned.is_some() => format!("where it is pinned, it would {}", rule.broken()),
        (Some(rule), _) => format!("no place was found: at the best of those tried, it would {}", rule.broken()),
        (None, _) => "the search has not come to it".into(),
    }
}
