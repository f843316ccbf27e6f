//! One moment, seen from one place.

use super::preview::Map;
use crate::mesh::{Instances, Pose, Similarity};
use crate::scene::camera::Camera;
use crate::scene::lamp::Lamp;
use crate::scene::look::{Look, Material};
use crate::scene::solids::Solids;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shot {
    pub camera: Camera,
    pub look: Look,
    pub playhead: f32,
    /// Of the one model. None at rest.
    pub pose: Option<Arc<Pose>>,
    /// In place of that, for a scene of objects.
    pub staging: Option<Arc<Staging>>,
    pub lamps: Arc<[Lamp]>,
    /// From the camera's coordinates to those of the lamps.
    pub to_metres: Similarity,
    pub shows_model: bool,
    /// A baked map to show in place of the frost.
    pub map: Map,
    /// Whether to skip the frost that cannot be seen. Only comparisons turn it off.
    pub culls: bool,
    pub solids: Arc<Solids>,
    /// Pixels to an interface point, which the width of a demo's lines is given in.
    pub point: f32,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Staging {
    pub instances: Instances,
    /// Its height.
    pub floor: f32,
    pub states: Vec<ObjectState>,
}

/// What an object has in place of the shot's own.
#[derive(Debug, PartialEq)]
pub(crate) struct ObjectState {
    pub playhead: f32,
    pub melt: f32,
    pub surface: Material,
    pub surface_color: u32,
}

impl Shot {
    /// Of one model at rest, with no lamps.
    pub fn new(camera: Camera, look: Look, playhead: f32) -> Self {
        Self {
            camera,
            look,
            playhead,
            pose: None,
            staging: None,
            lamps: Arc::default(),
            to_metres: Similarity::IDENTITY,
            shows_model: true,
            map: Map::Off,
            culls: true,
            solids: Arc::default(),
            point: 1.0,
        }
    }

    pub fn has_a_pose(&self) -> bool {
        self.pose.is_some()
            || self.staging.iter().any(|staging| staging.instances.iter().any(|instance| instance.pose.is_some()))
    }

    /// As it would be if one object were the one model, in that one's local coordinates; and what puts those in the shot's.
    pub(super) fn of_object(&self, object: usize) -> Option<(Self, Similarity)> {
        let Some(staging) = &self.staging else { return (object == 0).then(|| (self.clone(), Similarity::IDENTITY)) };
        let (instance, &ObjectState { playhead, melt, surface, surface_color }) =
            staging.instances.get(object).zip(staging.states.get(object))?;
        let own = Self {
            camera: self.camera.moved(instance.placement.inverse()),
            look: Look { melt, surface, surface_color, ..self.look.clone() },
            playhead,
            pose: instance.pose.clone(),
            ..self.clone()
        };
        Some((own, instance.placement))
    }
}
