//! The result of a search, and its files.

use super::Room;
use super::footprint::Pose;
use super::room::Object;
use super::rule::Rule;
use crate::base::files;
use crate::{Result, export};
use glam::DVec3;
use serde_json::json;
use std::io::Write;
use std::path::Path;

/// Where each object went, or why it did not.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layout {
    /// In the order of the room file.
    pub objects: Vec<Placed>,
    /// In the order of the room file.
    pub unplaced: Vec<Unplaced>,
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
    /// The mean over all objects of how well each is placed, from 0 to 1. One left out counts 0.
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
        let mut layout = Self { objects: Vec::new(), unplaced: Vec::new(), stats };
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
