//! The ground of a level, built on a thread of its own so that the window goes on.

use super::cutaway;
use crate::lab::navmesh::{Agent, NavMesh, Polygons, Simplification};
use crate::scene::camera::Up;
use crate::{Error, Mesh, Progress, Result};
use std::thread::JoinHandle;

pub(super) struct Survey {
    pub navmesh: NavMesh,
    /// What a game ships, and the exact ground.
    pub forms: [Polygons; 2],
    /// Their heights, from the lowest up.
    pub storeys: Vec<f64>,
    /// By triangle of the level.
    pub roofs: Vec<bool>,
    /// Two places far apart.
    pub ends: Option<[glam::DVec3; 2]>,
}

impl Survey {
    fn of(level: &Mesh, agent: &Agent, up: Up, progress: &Progress) -> Result<Self> {
        let navmesh = NavMesh::from_level(level, agent, up, progress)?;
        Ok(Self {
            forms: [navmesh.polygons(&Simplification::default())?, navmesh.exact_polygons(&[])?],
            storeys: cutaway::storeys(&navmesh, up, agent.height),
            roofs: (0..level.info().triangles as u32).map(|triangle| navmesh.is_a_roof(triangle)).collect(),
            ends: super::trip::far_apart(&navmesh),
            navmesh,
        })
    }
}

/// A survey that is under way. Dropping it cancels it.
pub(super) struct Surveyor {
    thread: Option<JoinHandle<Result<Survey>>>,
    pub progress: Progress,
}

impl Surveyor {
    pub fn start(level: &Mesh, agent: Agent, up: Up) -> Self {
        let progress = Progress::default();
        let (level, reported) = (level.clone(), progress.clone());
        Self { thread: Some(std::thread::spawn(move || Survey::of(&level, &agent, up, &reported))), progress }
    }

    /// The survey, once, when it has ended. A patient caller waits for that.
    pub fn poll(&mut self, is_patient: bool) -> Option<Result<Survey>> {
        let thread = self.thread.take_if(|thread| is_patient || thread.is_finished())?;
        Some(thread.join().unwrap_or_else(|_| Err(Error::invalid("the ground could not be built"))))
    }
}

impl Drop for Surveyor {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
