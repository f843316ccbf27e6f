//! One moment, seen from one place.

use super::preview::Map;
use crate::frost::Timing;
use crate::mesh::{Instances, Pose, Similarity};
use crate::scene::camera::Camera;
use crate::scene::lamp::Lamp;
use crate::scene::look::{Look, Material};
use crate::scene::solids::Solids;
use crate::scene::{Arrangement, Moment, Scene};
use glam::Vec2;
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
    states: Vec<State>,
}

/// What an object has in place of the shot's own.
#[derive(Debug, PartialEq)]
struct State {
    playhead: f32,
    melt: f32,
    surface: Material,
    surface_color: u32,
}

impl Shot {
    /// For a picture of `size` pixels, with the lens focused on what it shows. `timings` are by object, where they are known.
    pub fn of(scene: &Scene, moment: &Moment, arrangement: &Arrangement, timings: &[Timing], size: Vec2) -> Self {
        let Arrangement { instances, floor, .. } = arrangement;
        let state = |object: usize| {
            let Look { surface, surface_color, melt, .. } = scene.look_of(object, &instances[object].mesh, moment);
            let [playhead, melt] = timings.get(object).unwrap_or(&Timing::default()).own([moment.progress, melt]);
            State { playhead, melt, surface, surface_color }
        };
        let staging = || Staging {
            instances: instances.clone(),
            floor: *floor,
            states: (0..instances.len()).map(state).collect(),
        };
        let camera = scene.camera(moment, arrangement, size).focused_on(instances);
        Self {
            pose: instances[0].pose.clone().filter(|_| !scene.has_objects()),
            staging: scene.has_objects().then(|| staging().into()),
            lamps: arrangement.lamps.as_slice().into(),
            to_metres: arrangement.to_metres,
            ..Self::new(camera, moment.look.clone(), moment.progress)
        }
    }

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
        let (instance, &State { playhead, melt, surface, surface_color }) =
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
