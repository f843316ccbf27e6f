//! A shot's lamps as `lib/emitters.wgsl` reads them.

use crate::render::Shot;
use crate::render::pipeline::block;
use crate::scene::lamp::{Lamp, LampKind, MOST_LAMPS};
use glam::{DVec3, Vec2, Vec3};

/// Cosines over which no way is outside the cone.
const NO_CONE: Vec2 = Vec2::new(-3.0, -2.0);
/// In cosine: even a hard cone fades over this.
const HARDEST_CONE: f32 = 1e-5;
/// The least and the greatest tangent of half the angle that a sun fills.
const SUN_WIDTHS: (f32, f32) = (2e-3, 1.0);

block! {
    /// In the camera's frame and the scene's units.
    pub(super) struct Emitter as Emitter {
        position: Vec3,
        is_sun: u32,
        forward: Vec3,
        is_panel: u32,
        across: Vec3,
        /// The light that it gives square on, one unit away; or for a sun, anywhere.
        intensity: Vec3,
        /// For a sun, as it would be one unit away.
        half_size: Vec2,
        /// The cosines from `forward` over which it fades in.
        cone: Vec2,
    }
}

pub(super) fn of(Shot { camera, lamps, to_metres, .. }: &Shot) -> [Emitter; MOST_LAMPS] {
    let (to_local, metres) = (to_metres.inverse(), to_metres.scale as f32);
    let turn = |way: DVec3| camera.axes.transpose() * to_local.way(way.as_vec3());
    let emitter = |lamp: &Lamp| {
        let [across, _, forward] = lamp.axes();
        let (is_sun, is_panel) = (lamp.kind == LampKind::Sun, lamp.kind == LampKind::Panel);
        let sun_width =
            (lamp.size / 2.0 / lamp.position().distance(lamp.target()) as f32).clamp(SUN_WIDTHS.0, SUN_WIDTHS.1);
        let [outer, inner] = [1.0, 1.0 - lamp.cone_blend].map(|share| (share * lamp.cone / 2.0).to_radians().cos());
        Emitter {
            position: camera.axes.transpose() * (to_local.apply(lamp.position()).as_vec3() - camera.eye),
            is_sun: is_sun.into(),
            forward: turn(forward),
            is_panel: is_panel.into(),
            across: turn(across),
            intensity: lamp.light() / if is_sun { 1.0 } else { metres * metres },
            half_size: Vec2::new(1.0, if is_panel { lamp.aspect } else { 1.0 })
                * if is_sun { sun_width } else { lamp.size / 2.0 / metres },
            cone: if lamp.kind == LampKind::Spot { Vec2::new(outer, inner.max(outer + HARDEST_CONE)) } else { NO_CONE },
        }
    };
    std::array::from_fn(|number| lamps.get(number).map(emitter).unwrap_or_default())
}
