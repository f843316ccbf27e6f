//! How the timeline of one object lies in that of its scene, where a front, a mask or a melt crosses them all.

use super::Frost;

/// Two shares that rise together: the scene's and the object's. Without any, they are the same.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Schedule(pub Vec<[f32; 2]>);

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Timing {
    pub growth: Schedule,
    pub melting: Schedule,
}

const SCENE: usize = 0;
const OWN: usize = 1;

impl Timing {
    /// From the scene's progress and melt to the object's.
    pub fn own(&self, [progress, melt]: [f32; 2]) -> [f32; 2] {
        [self.growth.own(progress), self.melting.own(melt)]
    }
}

impl Schedule {
    pub fn own(&self, in_scene: f32) -> f32 {
        self.read(SCENE, OWN, in_scene)
    }

    pub fn in_scene(&self, own: f32) -> f32 {
        self.read(OWN, SCENE, own)
    }

    fn read(&self, from: usize, to: usize, share: f32) -> f32 {
        let next = self.0.partition_point(|knot| knot[from] <= share);
        match (next.checked_sub(1).map(|last| self.0[last]), self.0.get(next)) {
            (Some(last), Some(next)) => {
                last[to] + (next[to] - last[to]) * (share - last[from]) / (next[from] - last[from])
            }
            (Some(last), None) => last[to],
            (None, Some(first)) => first[to],
            (None, None) => share,
        }
    }
}

impl Frost {
    pub(crate) fn timed(self, timing: Timing) -> Self {
        Self { timing, ..self }
    }

    /// One of its births, as a share of its scene's growth.
    pub(crate) fn birth_in_scene(&self, birth: f32) -> f32 {
        self.timing.growth.in_scene(birth)
    }

    /// One of its deaths, as a value of its scene's `melt`.
    pub(crate) fn death_in_scene(&self, death: f32) -> f32 {
        self.timing.melting.in_scene(death)
    }

    pub(crate) fn timing(&self) -> &Timing {
        &self.timing
    }
}
