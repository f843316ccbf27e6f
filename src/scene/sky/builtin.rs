//! The built-in environments, each a function from a direction to its light.
//!
//! They are painted to be seen out of focus, and to show ice off: dark behind the model, with bright light above and
//! beside it. Angles are in degrees. A bearing of 0 is behind the model, and 90 is to its right.

use crate::base::easing::smoothstep;
use crate::base::noise::noise;
use crate::base::random::Random;
use glam::{Vec2, Vec3, vec2, vec3};

type Sky = Box<dyn Fn(Vec3) -> Vec3 + Sync>;

pub(super) fn named(name: &str) -> Option<Sky> {
    Some(match name {
        "morning" => Box::new(morning),
        "studio" => Box::new(studio),
        "sun" => Box::new(sun),
        "clear" => Box::new(clear),
        "wood" => Box::new(wood),
        "street" => street(),
        "room" => room(),
        "moon" => Box::new(moon),
        _ => return None,
    })
}

/// Bearing and elevation.
fn angles(way: Vec3) -> Vec2 {
    vec2(way.x.atan2(-way.z).to_degrees(), way.y.clamp(-1.0, 1.0).asin().to_degrees())
}

fn toward(bearing: f32, elevation: f32) -> Vec3 {
    let [around, up] = [bearing, elevation].map(|angle| Vec2::from_angle(angle.to_radians()));
    vec3(around.y * up.x, up.y, -around.x * up.x)
}

/// 1 at `center`, and half as much `radius` away.
fn glow(way: Vec3, center: Vec3, radius: f32) -> f32 {
    (-way.distance_squared(center) / radius.to_radians().powi(2)).exp2()
}

/// 1 inside a rectangle of bearings and elevations, with edges `soft` wide.
fn patch(at: Vec2, center: Vec2, half: Vec2, soft: f32) -> f32 {
    let across = ((at.x - center.x + 540.0) % 360.0 - 180.0).abs();
    smoothstep(half.x + soft, half.x - soft, across) * smoothstep(half.y + soft, half.y - soft, (at.y - center.y).abs())
}

/// Noise about 0.5, with finer noise on it.
fn clouds(place: Vec3, seed: u32) -> f32 {
    0.58 * noise(place, seed) + 0.28 * noise(place * 2.3, seed + 1) + 0.14 * noise(place * 5.1, seed + 2)
}

/// Noise that depends on the bearing alone, with about `6 * count` features in a turn.
fn around(way: Vec3, count: f32, seed: u32) -> f32 {
    noise(way.with_y(0.0).normalize_or_zero() * count, seed)
}

/// Soft boxes around a dark blue sweep.
fn studio(way: Vec3) -> Vec3 {
    let at = angles(way);
    let sweep = vec3(0.009, 0.013, 0.021) + vec3(0.02, 0.038, 0.068) * glow(way, toward(-16.0, -6.0), 14.0);
    let ceiling = vec3(0.3, 0.34, 0.4) * smoothstep(15.0, 70.0, at.y);
    let fill = vec3(0.2, 0.22, 0.26) * smoothstep(0.1, 0.9, way.z) * smoothstep(-50.0, 10.0, at.y);
    let soft_box = |center: Vec2, half: Vec2| {
        patch(at, center, half, 1.5) * (0.55 + 0.45 * glow(way, toward(center.x, center.y), half.y))
    };
    sweep
        + ceiling
        + fill
        + vec3(9.0, 8.8, 8.4) * soft_box(vec2(-138.0, 28.0), vec2(13.0, 20.0))
        + vec3(7.0, 9.0, 12.0) * soft_box(vec2(48.0, 12.0), vec2(5.0, 30.0))
        + vec3(7.5, 8.2, 9.0) * soft_box(vec2(-64.0, 24.0), vec2(7.0, 24.0))
        + vec3(4.0, 4.4, 5.0) * soft_box(vec2(-10.0, 46.0), vec2(24.0, 9.0))
}

/// A low winter sun behind a line of trees, over snow in shadow.
fn sun(way: Vec3) -> Vec3 {
    let (at, sun) = (angles(way), toward(14.0, 9.0));
    let horizon = vec3(0.75, 0.55, 0.55).lerp(vec3(1.7, 0.85, 0.36), glow(way, sun, 55.0));
    let sky = horizon.lerp(vec3(0.2, 0.4, 0.85), smoothstep(0.0, 38.0, at.y))
        + vec3(3.2, 1.6, 0.5) * glow(way, sun, 8.0)
        + vec3(0.7, 0.4, 0.3) * smoothstep(0.55, 0.75, clouds(way * vec3(2.5, 11.0, 2.5), 3));
    let treetops = -1.0 + 15.0 * around(way, 2.6, 8).powi(2) + 5.0 * around(way, 19.0, 9);
    let trees = vec3(0.022, 0.028, 0.05) + vec3(0.5, 0.2, 0.06) * glow(way, sun, 13.0);
    let sunlit =
        smoothstep(0.5, 0.75, clouds(way * vec3(6.0, 16.0, 6.0), 12)) * (0.15 + glow(way, toward(14.0, -14.0), 28.0));
    let snow = vec3(0.05, 0.085, 0.19).lerp(vec3(0.16, 0.24, 0.44), smoothstep(-15.0, -50.0, at.y))
        + vec3(0.6, 0.3, 0.13) * sunlit;
    let land = trees.lerp(snow, smoothstep(-5.0, -16.0, at.y + 8.0 * around(way, 5.0, 4) - 4.0));
    land.lerp(sky, smoothstep(treetops - 2.0, treetops + 2.0, at.y)) + vec3(900.0, 560.0, 260.0) * glow(way, sun, 0.6)
}

/// A clear winter morning over a dark wood, with a sun that is high enough, and strong enough, to cast hard shadows.
fn clear(way: Vec3) -> Vec3 {
    let (at, sun) = (angles(way), toward(-105.0, 34.0));
    let sky = vec3(0.42, 0.52, 0.66).lerp(vec3(0.09, 0.19, 0.46), smoothstep(0.0, 45.0, at.y))
        + vec3(0.5, 0.45, 0.35) * glow(way, sun, 14.0);
    let treetops = 5.0 + 12.0 * around(way, 3.0, 51) + 5.0 * around(way, 21.0, 52);
    let trees = vec3(0.012, 0.02, 0.024).lerp(vec3(0.06, 0.07, 0.06), smoothstep(0.4, 0.75, clouds(way * 7.0, 53)));
    let snow = vec3(0.05, 0.08, 0.15)
        .lerp(vec3(0.4, 0.4, 0.42), smoothstep(0.45, 0.7, clouds(way * vec3(4.0, 12.0, 4.0), 54)));
    let land = trees.lerp(snow, smoothstep(-14.0, -34.0, at.y));
    land.lerp(sky, smoothstep(treetops - 1.5, treetops + 1.5, at.y))
        + vec3(15_500.0, 13_800.0, 11_500.0) * glow(way, sun, 0.5)
}

/// A garden after a freezing night, with the first sun coming low through the trees from the side.
fn morning(way: Vec3) -> Vec3 {
    let (at, sun) = (angles(way), toward(-72.0, 21.0));
    let horizon = vec3(0.95, 1.0, 1.15).lerp(vec3(2.2, 1.6, 1.0), glow(way, sun, 38.0));
    let sky =
        horizon.lerp(vec3(0.62, 0.82, 1.25), smoothstep(8.0, 50.0, at.y)) + vec3(3.0, 2.2, 1.2) * glow(way, sun, 7.0);
    let openness = smoothstep(-6.0, 34.0, at.y) + 0.4 * (around(way, 2.2, 61) - 0.5);
    let gaps = smoothstep(0.47, 0.58, clouds(way * 11.0, 62) - 0.36 + 0.72 * openness);
    let leaves = vec3(0.012, 0.02, 0.02).lerp(vec3(0.05, 0.072, 0.07), smoothstep(0.35, 0.7, clouds(way * 5.5, 65)));
    let sunlit =
        smoothstep(0.54, 0.78, clouds(way * vec3(8.0, 11.0, 8.0), 68)) * (0.3 + glow(way, toward(-45.0, -4.0), 30.0));
    let frosted = smoothstep(0.38, 0.72, clouds(way * vec3(5.0, 10.0, 5.0), 71));
    let ground = vec3(0.03, 0.038, 0.05).lerp(vec3(0.11, 0.145, 0.2), frosted) * (1.0 + smoothstep(-25.0, -60.0, at.y));
    let land = leaves.lerp(ground, smoothstep(-5.0, -20.0, at.y)) + vec3(0.3, 0.17, 0.07) * sunlit;
    land.lerp(sky, gaps) + vec3(3000.0, 2250.0, 1400.0) * glow(way, sun, 0.7)
}

/// Firs under an overcast sky, with gaps in the branches and snow in patches.
fn wood(way: Vec3) -> Vec3 {
    let at = angles(way);
    let sky = vec3(2.1, 2.45, 2.9) * (0.55 + 0.45 * way.y.max(0.0) + 1.3 * glow(way, toward(-35.0, 38.0), 24.0));
    let openness = smoothstep(-16.0, 46.0, at.y) + 0.55 * (around(way, 2.2, 21) - 0.5);
    let gaps = smoothstep(0.47, 0.56, clouds(way * 13.0, 5) - 0.32 + 0.6 * openness);
    let needles =
        vec3(0.008, 0.017, 0.016).lerp(vec3(0.045, 0.09, 0.06), smoothstep(0.35, 0.75, clouds(way * 4.5, 14)));
    let drifts = smoothstep(0.42, 0.72, clouds(way * vec3(4.0, 7.0, 4.0), 30) + 0.3 * smoothstep(-25.0, -65.0, at.y));
    let ground = vec3(0.022, 0.027, 0.034).lerp(vec3(0.24, 0.31, 0.42), drifts);
    let trunks =
        smoothstep(0.66, 0.74, around(way, 11.0, 2)) * smoothstep(55.0, 25.0, at.y) * smoothstep(-30.0, -18.0, at.y);
    needles.lerp(ground, smoothstep(-8.0, -22.0, at.y)).lerp(sky, gaps).lerp(vec3(0.016, 0.015, 0.016), 0.93 * trunks)
}

/// A small light, which a lens turns into a disc.
struct Lamp {
    way: Vec3,
    light: Vec3,
}

fn lamplight(lamps: &[Lamp], way: Vec3) -> Vec3 {
    /// The cosine beyond which a lamp adds nothing.
    const NEAR: f32 = 0.999;
    lamps.iter().filter(|lamp| lamp.way.dot(way) > NEAR).map(|lamp| lamp.light * glow(way, lamp.way, 0.35)).sum()
}

/// A wet street at night, with signs, traffic and street lamps.
fn street() -> Sky {
    const COLOURS: [Vec3; 7] = [
        vec3(1.0, 0.5, 0.14),
        vec3(1.0, 0.6, 0.22),
        vec3(1.0, 0.8, 0.5),
        vec3(1.0, 0.08, 0.06),
        vec3(0.1, 0.75, 0.8),
        vec3(0.45, 0.65, 1.0),
        vec3(0.9, 0.18, 0.55),
    ];
    let mut random = Random::new(11, 0);
    let lamp = |index: usize| Lamp {
        way: toward(137.5 * index as f32, -5.0 + 12.0 * (random.signed() + random.signed())),
        light: COLOURS[random.below(COLOURS.len())] * (1.5 + 34.0 * random.unit().powi(3)),
    };
    let lamps: Vec<Lamp> = (0..330).map(lamp).collect();
    Box::new(move |way| {
        let at = angles(way);
        let night = vec3(0.008, 0.014, 0.034) + vec3(0.05, 0.075, 0.15) * smoothstep(15.0, 60.0, at.y);
        let shopfronts =
            vec3(0.1, 0.04, 0.015).lerp(vec3(0.005, 0.05, 0.08), smoothstep(0.35, 0.65, around(way, 2.4, 6)));
        let wet_road =
            smoothstep(0.45, 0.8, around(way, 9.0, 7)) * smoothstep(-50.0, -12.0, at.y) * smoothstep(0.0, -10.0, at.y);
        night
            + shopfronts * (0.5 * smoothstep(24.0, 0.0, at.y.abs()) + wet_road)
            + lamplight(&lamps, way)
            + vec3(50.0, 66.0, 90.0) * glow(way, toward(-42.0, 33.0), 3.2)
            + vec3(70.0, 36.0, 11.0) * glow(way, toward(46.0, 24.0), 3.0)
            + vec3(26.0, 32.0, 42.0) * glow(way, toward(-150.0, 35.0), 4.5)
            + vec3(0.5, 2.6, 4.0) * patch(at, vec2(120.0, 8.0), vec2(14.0, 6.0), 1.0)
    })
}

/// A room with a fire, a lamp, strings of small lights, and a cold window to one side.
fn room() -> Sky {
    let mut random = Random::new(5, 0);
    let bulb = |index: usize| {
        let bearing = 2.4 * index as f32 + 2.0 * random.signed();
        let sag = 11.0 * (bearing.to_radians() * 4.0).sin().abs() + 3.0 * random.signed();
        let height = if index.is_multiple_of(3) { -7.0 } else { 9.0 };
        Lamp { way: toward(bearing, height - sag), light: vec3(1.0, 0.58, 0.22) * (1.5 + 24.0 * random.unit().powi(3)) }
    };
    let bulbs: Vec<Lamp> = (0..150).map(bulb).collect();
    Box::new(move |way| {
        let at = angles(way);
        let walls =
            vec3(0.05, 0.025, 0.013) * (0.3 + 1.3 * smoothstep(0.3, 0.7, clouds(way * vec3(3.5, 2.0, 3.5), 17)));
        let ceiling = vec3(0.34, 0.24, 0.16) * smoothstep(22.0, 60.0, at.y);
        let bars = 1.0
            - patch(at, vec2(-112.0, 18.0), vec2(1.0, 30.0), 0.4).max(patch(
                at,
                vec2(-112.0, 22.0),
                vec2(30.0, 1.0),
                0.4,
            ));
        let window = vec3(3.6, 4.9, 7.0) * patch(at, vec2(-112.0, 18.0), vec2(22.0, 22.0), 0.6) * bars;
        let lamp = toward(42.0, 18.0);
        let fire = toward(-48.0, -16.0);
        walls
            + ceiling
            + window
            + lamplight(&bulbs, way)
            + vec3(1.0, 0.62, 0.3)
                * (16.0 * patch(at, vec2(42.0, 18.0), vec2(6.0, 5.5), 1.0) + 0.4 * glow(way, lamp, 16.0))
            + vec3(1.0, 0.3, 0.05) * (4.0 * glow(way, fire, 4.0) + 0.22 * glow(way, fire, 14.0))
    })
}

/// A full moon behind thin cloud, over firs and snow.
fn moon(way: Vec3) -> Vec3 {
    let (at, moon) = (angles(way), toward(-38.0, 30.0));
    let lit_cloud = smoothstep(0.4, 0.75, clouds(way * vec3(3.0, 7.0, 3.0), 40)) * (0.25 + 3.0 * glow(way, moon, 24.0));
    let sky = vec3(0.07, 0.13, 0.3)
        + vec3(0.4, 0.55, 0.85) * (lit_cloud + 2.5 * glow(way, moon, 7.0) + 0.6 * smoothstep(0.0, 1.0, way.z));
    let treetops = -3.0 + 13.0 * around(way, 3.5, 41) + 6.0 * around(way, 24.0, 42);
    let snow = vec3(0.03, 0.06, 0.14) * (0.4 + 1.6 * smoothstep(0.35, 0.75, clouds(way * vec3(4.0, 10.0, 4.0), 43)));
    let land = vec3(0.005, 0.009, 0.02).lerp(snow, smoothstep(-7.0, -20.0, at.y));
    land.lerp(sky, smoothstep(treetops - 1.5, treetops + 1.5, at.y)) + vec3(260.0, 310.0, 380.0) * glow(way, moon, 1.1)
}
