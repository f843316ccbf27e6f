//! An iron lantern with four panes and a candle.

use crate::shapes::Obj;
use glam::{DQuat, DVec3, dvec3};
use std::f64::consts::{FRAC_PI_2, TAU};

const IRON: DVec3 = dvec3(0.16, 0.17, 0.18);
const WAX: DVec3 = dvec3(0.9, 0.82, 0.66);
/// The half-width and the height of the glass, at its foot and at its top.
const FOOT: (f64, f64) = (0.05, 0.05);
const TOP: (f64, f64) = (0.075, 0.22);

pub fn draw() -> String {
    let mut obj = Obj::new("A lantern");
    obj.use_material("iron");
    obj.add_square_lathe(
        &[(0.062, 0.0), (0.062, 0.008), (0.04, 0.016), (0.034, 0.03), (0.056, 0.042), (0.058, 0.052)],
        IRON,
    );
    let roof =
        [(0.08, 0.217), (0.08, 0.226), (0.104, 0.222), (0.105, 0.226), (0.068, 0.25), (0.042, 0.274), (0.024, 0.3)];
    obj.add_square_lathe(
        &[&roof[..], &[(0.024, 0.312), (0.038, 0.312), (0.038, 0.315), (0.006, 0.335)]].concat(),
        IRON,
    );
    let on_ring = |point: i32| {
        let (sine, cosine) = (TAU * (0.01 + 0.98 * f64::from(point) / 32.0)).sin_cos();
        (dvec3(0.024 * sine, 0.356 - 0.024 * cosine, 0.0), 0.0032)
    };
    obj.add_tube(&(0..=32).map(on_ring).collect::<Vec<_>>(), 10, IRON);
    let sides = [0.0, 1.0, 2.0, 3.0].map(|quarters| DQuat::from_rotation_y(quarters * FRAC_PI_2));
    for turn in sides {
        let corner = |(half, y): (f64, f64)| (turn * dvec3(half, y, half), 0.0042);
        obj.add_tube(&[corner(FOOT), corner(TOP)], 8, IRON);
        // An arch over each pane.
        let on_arch = |point: i32| {
            let across = f64::from(point) / 8.0;
            let y = 0.212 - 0.04 * (1.0 - (1.0 - across * across).sqrt());
            let half = FOOT.0 + (TOP.0 - FOOT.0) * (y - FOOT.1) / (TOP.1 - FOOT.1);
            (turn * dvec3(across * half, y, half + 0.002), 0.0018)
        };
        obj.add_tube(&(-8..=8).map(on_arch).collect::<Vec<_>>(), 6, IRON);
    }
    obj.use_material("glass");
    for turn in sides {
        let row = |(half, y): (f64, f64)| {
            [0.002 - half, half - 0.002].map(|x| (turn * dvec3(x, y, half), DVec3::ONE)).to_vec()
        };
        obj.add_grid(&[row(FOOT), row(TOP)], false);
    }
    obj.use_material("wax");
    obj.add_tube(
        &[(dvec3(0.0, 0.051, 0.0), 0.016), (dvec3(0.0, 0.115, 0.0), 0.016), (dvec3(0.0, 0.118, 0.0), 0.013)],
        20,
        WAX,
    );
    obj.use_material("flame");
    let flame = [(0.12, 0.001), (0.125, 0.0042), (0.131, 0.005), (0.141, 0.003), (0.152, 0.0003)];
    obj.add_tube(&flame.map(|(y, radius)| (DVec3::Y * y, radius)), 10, DVec3::ONE);
    obj.text
}
