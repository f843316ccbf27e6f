//! A low garden table of weathered planks. The origin is the middle of its top, so that things stand on it at a height of 0.

use crate::shapes::{Obj, Painted};
use glam::{DVec3, dvec3};

const LENGTH: f64 = 0.86;
const PLANKS: i32 = 5;
const WIDTH: f64 = 0.104;
const GAP: f64 = 0.005;
const THICKNESS: f64 = 0.022;
const BEVEL: f64 = 0.0025;
const HEIGHT: f64 = 0.26;
/// The vertices that carry the grain of a plank's top.
const ALONG: i32 = 22;
const ACROSS: i32 = 30;
const DARK: DVec3 = dvec3(0.22, 0.15, 0.11);
const PALE: DVec3 = dvec3(0.44, 0.33, 0.24);

/// Rings of the tree, cut at a slant that wanders along the plank.
fn grain(plank: f64, x: f64, z: f64) -> DVec3 {
    let wander = 0.012 * (5.0 * x + 2.4 * plank).sin() + 0.004 * (13.0 * x + 4.1 * plank).sin();
    let ring = (z + wander + 0.03 * (1.7 * plank).sin()).hypot(0.03 + 0.02 * (2.2 * x + plank).sin());
    let late_wood = (520.0 * ring + 1.5 * (170.0 * ring + plank).sin()).sin();
    DARK.lerp(PALE, 0.5 + 0.24 * late_wood + 0.2 * (2.9 * plank).sin())
}

/// Across a plank and down from its top, all the way round.
fn section() -> Vec<(f64, f64)> {
    let half = WIDTH / 2.0;
    let top = (0..=ACROSS).map(|step| ((half - BEVEL) * (2.0 * f64::from(step) / f64::from(ACROSS) - 1.0), 0.0));
    top.chain([(half, BEVEL), (half, THICKNESS), (-half, THICKNESS), (-half, BEVEL)]).collect()
}

/// From the middle of one end to that of the other.
fn add_batten(obj: &mut Obj, ends: [DVec3; 2], half: f64) {
    let way = (ends[1] - ends[0]).normalize();
    let across = DVec3::X.reject_from(way).normalize() * half;
    let up = way.cross(across);
    let square =
        |end: DVec3| [across + up, up - across, -across - up, across - up].map(|corner| (end + corner, DARK)).to_vec();
    obj.add_grid(&ends.map(square), true);
}

pub fn draw() -> String {
    let mut obj = Obj::new("A low table");
    obj.use_material("wood");
    for plank in (0..PLANKS).map(f64::from) {
        let middle = (plank - f64::from(PLANKS - 1) / 2.0) * (WIDTH + GAP);
        let ring = |step: i32| -> Vec<Painted> {
            let x = LENGTH * (f64::from(step) / f64::from(ALONG) - 0.5);
            section().into_iter().map(|(z, down)| (dvec3(x, -down, middle + z), grain(plank, x, z + down))).collect()
        };
        // A lid on a straight row of points would have faces without area, so each end closes on an oval.
        let oval = |step: i32| -> Vec<Painted> {
            let inward = |(at, colour): Painted| {
                let across = 0.9 * (at.z - middle);
                let height = 0.8 * (at.y + THICKNESS / 2.0) * (1.0 - (2.0 * across / WIDTH).powi(2)).sqrt();
                (dvec3(at.x, height - THICKNESS / 2.0, middle + across), 0.7 * colour)
            };
            ring(step).into_iter().map(inward).collect()
        };
        let rings: Vec<_> = [oval(0)].into_iter().chain((0..=ALONG).map(ring)).chain([oval(ALONG)]).collect();
        obj.add_grid(&rings, true);
    }
    let (half, reach) = (0.018, f64::from(PLANKS) * WIDTH / 2.0 - 0.03);
    for x in [-0.38 * LENGTH, 0.38 * LENGTH] {
        add_batten(&mut obj, [-reach, reach].map(|z| dvec3(x, -THICKNESS - half, z)), half);
        for z in [2.0 * half - reach, reach - 2.0 * half] {
            add_batten(&mut obj, [HEIGHT, THICKNESS + 2.0 * half].map(|down| dvec3(x, -down, z)), 0.9 * half);
        }
    }
    obj.text
}
