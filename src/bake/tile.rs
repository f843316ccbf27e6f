//! A pane whose frost repeats without a seam.
//!
//! It grows on [`Mesh::tile`]. But lines with no stroke or mask keep the frost that they were released with, which is that of a
//! tube with a thin wall and rounded rims: U runs around it, and V up the outside and down the inside. That is
//! a torus which is all but flat, so ordinary growth on it wraps in both directions. The outside is about 4% wider
//! than the pane, and the inside 4% narrower.

use crate::mesh::{Face, Soup, Source};
use crate::scene::Scene;
use crate::scene::look::Style;
use crate::{Error, Frost, Mesh, Model, Progress, Result, Settings, Sides, Start};
use glam::{DVec2, DVec3, Vec2};
use std::f64::consts::{PI, TAU};

/// The embedded pane's side.
const SIDE: f64 = 0.5;
/// As a share of the side.
const RIM_RADIUS: f64 = 0.007;
const AROUND: u32 = 180;
const RIM_PIECES: u32 = 16;

/// The pane's frost, grown so that it repeats.
pub(crate) fn grow_tile(scene: &Scene, progress: &Progress) -> Result<Frost> {
    if scene.source != Source::Embedded(Model::Pane) {
        return Err(Error::invalid("only the embedded `pane` can be baked tileable"));
    }
    if scene.look.style == Style::Ice || scene.growth.is_directed() {
        // A start or a front would show where the sheet ends.
        let endless = Settings { start: Start::Scattered, advance: crate::Advance::Free, ..scene.growth.clone() };
        return Frost::grow_with(&Mesh::tile(), &endless, progress);
    }
    let calm = Settings {
        start: Start::Scattered,
        sides: Sides::Front,
        wind_x: 0.0,
        wind_y: 0.0,
        wind_z: 0.0,
        advance: crate::Advance::Free,
        outside_only: false,
        ..scene.growth.for_another_mesh()
    };
    Frost::grow_with(&tile_of_pane()?, &calm, progress)
}

fn tile_of_pane() -> Result<Mesh> {
    let straight = 0.5 - PI * RIM_RADIUS;
    // Each point of the wall's outline: outward from its middle, height, and V.
    let half: Vec<DVec3> = (0..=RIM_PIECES)
        .map(|piece| f64::from(piece) / f64::from(RIM_PIECES) * PI)
        .map(|angle| {
            (DVec2::new(libm::cos(angle), libm::sin(angle)) * RIM_RADIUS + DVec2::Y * straight / 2.0)
                .extend(straight + angle * RIM_RADIUS)
        })
        .collect();
    let mut outline: Vec<DVec3> =
        half.iter().copied().chain(half.iter().map(|at| DVec3::new(-at.x, -at.y, at.z + 0.5))).collect();
    outline.insert(0, outline[outline.len() - 1].with_z(0.0));

    let (mut soup, rings) = (Soup { is_unindexed: true, ..Soup::default() }, outline.len() as u32);
    for (at, side) in outline.iter().flat_map(|at| (0..AROUND).map(move |side| (at, side))) {
        let (sine, cosine) = libm::sincos(f64::from(side) / f64::from(AROUND) * TAU);
        soup.positions.push(DVec3::new(sine * (1.0 / TAU + at.x), at.y, cosine * (1.0 / TAU + at.x)) * SIDE);
    }
    for (ring, side) in (0..rings - 1).flat_map(|ring| (0..AROUND).map(move |side| (ring, side))) {
        let corners = [(ring, side), (ring, side + 1), (ring + 1, side + 1), (ring + 1, side)];
        let uvs = corners.map(|(ring, side)| Vec2::new(side as f32 / AROUND as f32, outline[ring as usize].z as f32));
        let corners = corners.map(|(ring, side)| ring * AROUND + side % AROUND);
        soup.add(Face { corners: &corners, uvs: &uvs, ..Face::default() })?;
    }
    Mesh::repair(soup, &Progress::default())
}
