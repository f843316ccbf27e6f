//! What the renderer is given of a scene at one moment.

use crate::frost::Timing;
use crate::render::{ObjectState, Shot, Staging};
use crate::scene::look::Look;
use crate::scene::{Arrangement, Moment, Scene};
use glam::Vec2;

impl Shot {
    /// For a picture of `size` pixels, with the lens focused on what it shows. `timings` are by object, where they are known.
    pub fn of(scene: &Scene, moment: &Moment, arrangement: &Arrangement, timings: &[Timing], size: Vec2) -> Self {
        let Arrangement { instances, floor, .. } = arrangement;
        let state = |object: usize| {
            let Look { surface, surface_color, melt, .. } = scene.look_of(object, &instances[object].mesh, moment);
            let [playhead, melt] = timings.get(object).unwrap_or(&Timing::default()).own([moment.progress, melt]);
            ObjectState { playhead, melt, surface, surface_color }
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
}
