//! What places a model's vertices: a tree of nodes, skins and morph targets, and the clips that move them.
//!
//! The glTF and FBX readers both describe their file as a [`Rig`], and take its vertices from the rest [`Stance`]. A mesh
//! keeps the rig only if it has a clip or a skin. All of it is in the file's own coordinates.

mod clip;
mod pose;
mod shading;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use clip::{Channel, Clip, Interpolation, Track};
use glam::{DMat4, DQuat, DVec3, Vec3};
pub(crate) use pose::{Figure, Pose, Strain};
pub(crate) use shading::Fans;
use std::sync::Arc;

/// The most numbers in a file's clips, skins and morph targets together, counting each copy of a mesh.
pub(crate) const MOST_RIG_NUMBERS: u64 = 400_000_000;

#[derive(Default)]
pub(crate) struct Rig {
    /// By node of the file, at rest.
    pub transforms: Vec<Transform>,
    /// By node of the file. Engines bind clips and props to these.
    pub names: Vec<String>,
    /// Parents come before their children. A node that has two parents is here twice.
    pub links: Vec<Link>,
    /// The weights of all morph targets, at rest.
    pub weights: Vec<f64>,
    /// By weight. Engines drive morph targets by these.
    pub weight_names: Vec<String>,
    pub skins: Vec<Vec<Joint>>,
    /// Their vertices follow each other in this order.
    pub parts: Vec<Part>,
    pub clips: Vec<Clip>,
}

/// From a node to its parent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transform {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
    /// In place of the other three.
    pub matrix: Option<DMat4>,
}

#[derive(Clone, Copy)]
pub(crate) struct Link {
    /// An index into the transforms.
    pub node: usize,
    /// An index into the links.
    pub parent: Option<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct Joint {
    pub link: usize,
    pub inverse_bind: DMat4,
}

/// Vertices as the file stores them. Several parts may share them.
#[derive(Default)]
pub(crate) struct Shape {
    pub positions: Vec<DVec3>,
    /// By vertex, and one more: where its influences start. Empty without a skin.
    pub starts: Vec<usize>,
    pub influences: Vec<Influence>,
    pub targets: Vec<Target>,
}

#[derive(Clone, Copy)]
pub(crate) struct Influence {
    /// An index into the skin.
    pub joint: u32,
    pub weight: f32,
}

/// A morph target.
pub(crate) struct Target {
    /// Which of its part's weights drives it.
    pub weight: usize,
    /// It shows fully at this weight. FBX has several targets along one weight, each of which fades toward the next.
    pub peak: f64,
    pub peak_before: Option<f64>,
    pub peak_after: Option<f64>,
    /// For the vertices that it moves.
    pub offsets: Vec<(u32, Vec3)>,
}

/// One copy of a shape in the scene.
pub(crate) struct Part {
    pub shape: Arc<Shape>,
    pub link: usize,
    /// From the shape to its node, if they differ.
    pub offset: Option<DMat4>,
    /// A skin places the vertices that it holds, and the node places only the rest.
    pub skin: Option<usize>,
    pub first_weight: usize,
    /// Among the host's objects.
    pub object: u32,
}

/// The rig at one moment.
pub(crate) struct Stance {
    /// By link: from it to the file's coordinates.
    pub placements: Vec<DMat4>,
    weights: Vec<f64>,
    /// By skin and joint: from the bind pose to the file's coordinates.
    skins: Vec<Vec<DMat4>>,
}

impl Transform {
    pub const IDENTITY: Self =
        Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE, matrix: None };

    pub fn to_matrix(self) -> DMat4 {
        let rotation = if self.rotation.length() > 0.0 { self.rotation.normalize() } else { DQuat::IDENTITY };
        self.matrix.unwrap_or_else(|| DMat4::from_scale_rotation_translation(self.scale, rotation, self.translation))
    }
}

impl Target {
    pub fn plain(weight: usize, offsets: Vec<(u32, Vec3)>) -> Self {
        Self { weight, peak: 1.0, peak_before: None, peak_after: None, offsets }
    }

    pub fn share(&self, weight: f64) -> f64 {
        match (self.peak_before, self.peak_after) {
            (_, Some(after)) if weight > self.peak => ((after - weight) / (after - self.peak)).max(0.0),
            (Some(before), _) => ((weight - before) / (self.peak - before)).max(0.0),
            (None, _) => weight / self.peak,
        }
    }
}

impl Shape {
    /// How many numbers posing it may read, beyond its positions.
    pub fn rig_numbers(&self) -> u64 {
        let offsets: usize = self.targets.iter().map(|target| target.offsets.len() + 1).sum();
        (2 * self.influences.len() + 3 * offsets) as u64
    }
}

impl Rig {
    /// The part that one of its vertices is in, given [`Rig::part_ends`].
    pub fn part_of(ends: &[u32], vertex: u32) -> usize {
        ends.partition_point(|&end| end <= vertex)
    }

    /// Whether any clip can move any of these triangles.
    pub fn moves_any(&self, triangles: &[[u32; 3]]) -> bool {
        let mut is_keyed = vec![false; self.transforms.len()];
        for track in self.clips.iter().flat_map(|clip| &clip.tracks) {
            if let Channel::Translation(node) | Channel::Rotation(node) | Channel::Scale(node) = track.channel {
                is_keyed[node] = true;
            }
        }
        let mut moves: Vec<bool> = Vec::new();
        for link in &self.links {
            moves.push(is_keyed[link.node] || link.parent.is_some_and(|parent| moves[parent]));
        }
        let ends = self.part_ends();
        let mut parts = triangles.iter().map(|corners| &self.parts[Self::part_of(&ends, corners[0])]);
        !self.clips.is_empty()
            && parts.any(|part| moves[part.link] || part.skin.is_some() || !part.shape.targets.is_empty())
    }

    /// By part: just past its last vertex.
    pub fn part_ends(&self) -> Vec<u32> {
        let mut ends = Vec::new();
        for part in &self.parts {
            ends.push(ends.last().unwrap_or(&0) + part.shape.positions.len() as u32);
        }
        ends
    }

    /// An object that a clip makes far larger than it is at rest, if there is one.
    pub fn shrunken_object(&self) -> Option<u32> {
        const FAR_LARGER: f64 = 20.0;
        let mut is_shrunken = vec![false; self.transforms.len()];
        for track in self.clips.iter().flat_map(|clip| &clip.tracks) {
            if let Channel::Scale(node) = track.channel {
                let largest = track.values.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
                is_shrunken[node] |= largest > FAR_LARGER * self.transforms[node].scale.abs().max_element();
            }
        }
        let mut by_link: Vec<bool> = Vec::new();
        for link in &self.links {
            by_link.push(is_shrunken[link.node] || link.parent.is_some_and(|parent| by_link[parent]));
        }
        self.parts.iter().find(|part| by_link[part.link]).map(|part| part.object)
    }

    /// Refuses a file that has, or promises, too much to pose.
    pub fn check_size(numbers: u64) -> crate::Result<()> {
        if numbers > MOST_RIG_NUMBERS {
            let limit = crate::base::text::grouped(MOST_RIG_NUMBERS as usize);
            return Err(crate::Error::invalid(format!(
                "its skins, morph targets and clips are over the limit of {limit} numbers; export only those that the shot needs"
            )));
        }
        Ok(())
    }

    pub fn at_rest(&self) -> Stance {
        self.stance(&self.transforms, self.weights.clone())
    }

    pub fn during(&self, clip: &Clip, seconds: f64) -> Stance {
        let mut transforms = self.transforms.clone();
        let mut weights = self.weights.clone();
        clip.apply(seconds, &mut transforms, &mut weights);
        self.stance(&transforms, weights)
    }

    /// By link: from it to the file's coordinates.
    pub fn placements(&self, transforms: &[Transform]) -> Vec<DMat4> {
        let mut placements: Vec<DMat4> = Vec::with_capacity(self.links.len());
        for link in &self.links {
            let above = link.parent.map_or(DMat4::IDENTITY, |parent| placements[parent]);
            placements.push(above * transforms[link.node].to_matrix());
        }
        placements
    }

    fn stance(&self, transforms: &[Transform], weights: Vec<f64>) -> Stance {
        let placements = self.placements(transforms);
        let matrix = |joint: &Joint| placements[joint.link] * joint.inverse_bind;
        let skins = self.skins.iter().map(|joints| joints.iter().map(matrix).collect()).collect();
        Stance { placements, weights, skins }
    }
}

impl Part {
    /// From the shape to the file's coordinates, for one vertex.
    pub fn matrix(&self, stance: &Stance, vertex: usize) -> DMat4 {
        if let (Some(skin), Some(&[start, end, ..])) = (self.skin, self.shape.starts.get(vertex..)) {
            let mut sum = DMat4::ZERO;
            let mut total = 0.0;
            for influence in &self.shape.influences[start..end] {
                if let Some(joint) = stance.skins[skin].get(influence.joint as usize) {
                    sum += *joint * f64::from(influence.weight);
                    total += f64::from(influence.weight);
                }
            }
            // Exporters round and drop weights, so they seldom add up to 1.
            if total > 0.0 {
                sum *= 1.0 / total;
                sum.w_axis.w = 1.0;
                return sum;
            }
        }
        let placement = stance.placements[self.link];
        self.offset.map_or(placement, |offset| placement * offset)
    }

    /// Its vertices in the file's coordinates.
    pub fn positions(&self, stance: &Stance) -> Vec<DVec3> {
        let mut positions = self.shape.positions.clone();
        for target in &self.shape.targets {
            let share = target.share(stance.weights[self.first_weight + target.weight]);
            if share != 0.0 {
                for &(vertex, offset) in &target.offsets {
                    positions[vertex as usize] += offset.as_dvec3() * share;
                }
            }
        }
        for (vertex, position) in positions.iter_mut().enumerate() {
            *position = self.matrix(stance, vertex).transform_point3(*position);
        }
        positions
    }
}
