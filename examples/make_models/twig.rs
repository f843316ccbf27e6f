//! A twig of a wild rose in late autumn: toothed leaves, thorns and hips.

use crate::shapes::Obj;
use glam::{DQuat, DVec3, dvec3};
use std::f64::consts::PI;

const BARK: DVec3 = dvec3(0.33, 0.17, 0.13);
const HIP: DVec3 = dvec3(0.72, 0.07, 0.04);
const GREEN: DVec3 = dvec3(0.12, 0.3, 0.13);
const TURNED: DVec3 = dvec3(0.52, 0.16, 0.1);
const VEIN: DVec3 = dvec3(0.36, 0.42, 0.18);
const TEETH: usize = 11;
const ROWS_A_TOOTH: usize = 4;
/// To each side of the midrib.
const COLUMNS: i32 = 8;

/// The main stem, at a share of its length.
fn stem(along: f64) -> DVec3 {
    dvec3(-0.075 + 0.125 * along, 0.05 * (2.2 * along).sin() - 0.012 * along, -0.012 * (PI * along).sin())
}

/// `face` is the way that its top looks, roughly. `autumn` is how far it has turned, from 0 to 1.
fn add_leaf(obj: &mut Obj, foot: DVec3, way: DVec3, face: DVec3, length: f64, autumn: f64) {
    let way = way.normalize();
    let side = face.cross(way).normalize();
    let normal = way.cross(side);
    let count = TEETH * ROWS_A_TOOTH;
    let row = |row: usize| {
        let along = row as f64 / count as f64;
        let tooth = (row % ROWS_A_TOOTH) as f64 / (ROWS_A_TOOTH - 1) as f64;
        let half = 0.012 + 0.3 * (PI * along.powf(0.8)).sin().max(0.0).powf(0.9) * (1.0 - 0.25 * along);
        let point = |column: i32| {
            let out = f64::from(column.abs()) / f64::from(COLUMNS);
            let across = half * out * (1.0 + 0.16 * tooth * out.powi(4));
            // The side veins sweep toward the tip, and the blade swells between them.
            let swell = (PI * 6.0 * (along - 0.7 * across)).sin().abs();
            let height =
                0.4 * across - 1.1 * across * across - 0.22 * along * along + 0.016 * swell * (3.0 * out).min(1.0);
            let ahead = along + 0.03 * tooth * out.powi(4) * half / 0.3;
            let colour = GREEN.lerp(TURNED, (autumn * (0.6 + out * out + 0.4 * along)).min(1.0));
            let veined = if column == 0 { 0.8 } else { 0.35 * (1.0 - swell).powi(3) };
            (
                foot + (way * ahead + side * across * f64::from(column.signum()) + normal * height) * length,
                colour.lerp(VEIN, veined),
            )
        };
        (-COLUMNS..=COLUMNS).rev().map(point).collect()
    };
    obj.add_grid(&(0..=count).map(row).collect::<Vec<_>>(), false);
}

/// A stalk that droops a little. Returns its end.
fn add_stalk(obj: &mut Obj, foot: DVec3, reach: DVec3, radius: f64) -> DVec3 {
    let at = |along: f64| foot + reach * along + DVec3::Y * (0.3 * reach.length() * along * (1.0 - along));
    let course: Vec<_> =
        (0..=6).map(|point| (at(f64::from(point) / 6.0), radius * (1.0 - 0.04 * f64::from(point)))).collect();
    obj.add_tube(&course, 8, BARK);
    at(1.0)
}

pub fn draw() -> String {
    let mut obj = Obj::new("A twig of a wild rose");
    obj.use_material("bark");
    let course: Vec<_> =
        (0..=30).map(|point| f64::from(point) / 30.0).map(|along| (stem(along), 0.0022 - 0.001 * along)).collect();
    obj.add_tube(&course, 12, BARK);
    for thorn in 0..7 {
        let way = DQuat::from_rotation_x(2.4 * f64::from(thorn)) * dvec3(-0.3, 1.0, 0.0);
        let foot = stem(0.06 + 0.12 * f64::from(thorn));
        obj.add_tube(
            &[(foot, 0.0015), (foot + way * 0.003, 0.0006), (foot + way * 0.006 - DVec3::X * 0.001, 0.0001)],
            6,
            BARK,
        );
    }
    // Where on the stem, the stalk, the length of the middle leaf, and how far the three have turned.
    let sprays = [
        (0.3, dvec3(0.002, -0.004, 0.024), 0.04, 0.05),
        (0.5, dvec3(-0.008, 0.016, -0.02), 0.036, 0.55),
        (1.0, dvec3(0.008, -0.003, 0.007), 0.044, 0.2),
    ];
    let ends = sprays.map(|(along, stalk, ..)| add_stalk(&mut obj, stem(along), stalk, 0.0009));
    let stalks = [dvec3(-0.002, -0.014, 0.016), dvec3(0.009, -0.02, 0.008)];
    let hips = stalks.map(|stalk| add_stalk(&mut obj, stem(0.68), stalk, 0.0007));
    obj.use_material("leaf");
    for (end, (_, stalk, length, autumn)) in ends.into_iter().zip(sprays) {
        let face = dvec3(0.1, 1.0, 0.55).normalize();
        let way = stalk.reject_from_normalized(face).normalize();
        for (turn, size, lift) in [(0.0, 1.0, 0.12), (1.15, 0.8, -0.05), (-1.2, 0.76, 0.02)] {
            let turned = DQuat::from_axis_angle(face, turn) * way;
            add_leaf(
                &mut obj,
                end + turned * 0.0003,
                turned + face * lift,
                face + way * turn * 0.15,
                length * size,
                autumn + 0.1 * turn,
            );
        }
    }
    obj.use_material("hip");
    for (end, stalk) in hips.into_iter().zip(stalks) {
        let way = (stalk.normalize() - DVec3::Y).normalize();
        let ring = |point: i32| {
            let angle = PI * (0.04 + 0.92 * f64::from(point) / 16.0);
            (end + way * 0.0085 * (0.95 - angle.cos()), 0.0058 * angle.sin())
        };
        obj.add_tube(&(0..=16).map(ring).collect::<Vec<_>>(), 24, HIP);
    }
    obj.text
}
