//! Nuclei that are awake from the first moment: those that the user placed, and rows along features of the mesh.

use super::rules::Rules;
use crate::base::random::Random;
use crate::frost::{Face, Sides, Start, Stroke};
use crate::mesh::{NO_NEIGHBOUR, Surface};
use crate::spatial::Octree;
use glam::Vec3;
use std::ops::ControlFlow::{Break, Continue};

/// As shares of a full frond: the distance between nuclei along a feature, and along a scratch.
const FEATURE_SPACING: f32 = 0.33;
const SCRATCH_SPACING: f32 = 0.13;
/// The places that are tried for the bottom.
const SAMPLES: usize = 8000;
/// A foot is within this share of the model's height from its bottom, and has nothing lower within this many spacings of those places.
const FOOT_HEIGHT: f32 = 0.12;
const FOOT_REACH: f32 = 4.0;

#[derive(Clone, Copy)]
pub(in crate::frost) struct Origin {
    pub triangle: u32,
    pub position: Vec3,
    /// As a share of a full frond.
    pub size: f32,
    /// The way that its first arm points, and how many arms it has; `None` for an ordinary nucleus.
    pub fan: Option<(Vec3, u32)>,
}

pub(in crate::frost) fn origins(surface: &Surface, rules: &Rules) -> Vec<Origin> {
    let frond = rules.frond * rules.step;
    let spacing = |share: f32| (share * frond).max(7.0 * rules.step);
    let mut origins = Vec::new();
    for stroke in &rules.settings.strokes {
        match stroke {
            Stroke::Nucleus { at } => origins.extend(surface.nearest(*at).map(|(triangle, position)| Origin {
                triangle,
                position,
                size: 1.0,
                fan: None,
            })),
            Stroke::Scratch { points } => {
                let row = points.windows(2).flat_map(|ends| {
                    let along = surface.frame.local(ends[1]) - surface.frame.local(ends[0]);
                    let pieces = (4.0 * along.length() / spacing(SCRATCH_SPACING)).ceil().clamp(1.0, 64.0) as usize;
                    (0..pieces).filter_map(move |piece| {
                        let (triangle, position) =
                            surface.nearest(ends[0].lerp(ends[1], piece as f64 / pieces as f64))?;
                        Some(Origin {
                            triangle,
                            position,
                            size: 0.5,
                            fan: Some((surface.normals[triangle as usize].cross(along), 2)),
                        })
                    })
                });
                origins.extend(thinned(surface, row, spacing(SCRATCH_SPACING)));
            }
            _ => {}
        }
    }
    let (mut random, gap) = (Random::new(rules.settings.seed.into(), u64::MAX), spacing(FEATURE_SPACING));
    let mut found = match rules.settings.start {
        Start::Scattered => Vec::new(),
        // A closed mesh has no borders, and its ridges are the nearest thing.
        Start::Borders => Some(along_edges(surface, gap, false))
            .filter(|found| !found.is_empty())
            .unwrap_or_else(|| along_edges(surface, gap, true)),
        Start::Ridges => along_edges(surface, gap, true),
        Start::Bottom => at_bottom(surface, rules, rules.settings.up(), &mut random),
    };
    found.sort_by_cached_key(|_| random.bits());
    origins.extend(thinned(surface, found.into_iter(), gap));
    if rules.settings.start == Start::Bottom && rules.settings.every_foot {
        add_feet(surface, rules, &mut origins, &mut random);
    }
    origins
}

/// Keeps each that is at least `spacing` from those kept before it.
fn thinned(surface: &Surface, all: impl Iterator<Item = Origin>, spacing: f32) -> Vec<Origin> {
    let mut kept = Octree::new(surface.bounds(), 2.0 * spacing);
    let has_room = |origin: &Origin| {
        kept.within(origin.position, spacing, |_, ()| Break(()))
            .is_continue()
            .then(|| kept.insert(origin.position, ()))
            .is_some()
    };
    all.filter(has_room).collect()
}

/// Points along the open borders, or along the ridges, each facing into its triangle.
fn along_edges(surface: &Surface, spacing: f32, ridges: bool) -> Vec<Origin> {
    let edges = (0..surface.triangles.len() as u32).flat_map(|triangle| (0..3).map(move |edge| (triangle, edge)));
    let middle = |triangle: u32| surface.corners(triangle).into_iter().sum::<Vec3>() / 3.0;
    // How sharply the surface falls away over an edge.
    let fall = |&(triangle, edge): &(u32, usize)| match (
        surface.neighbours[triangle as usize][edge],
        surface.normals[triangle as usize],
    ) {
        (NO_NEIGHBOUR, _) => 0.0,
        (other, normal) => {
            (1.0 - normal.dot(surface.normals[other as usize])).copysign(normal.dot(middle(triangle) - middle(other)))
        }
    };
    let mut falls: Vec<f32> = edges.clone().filter(|_| ridges).map(|edge| fall(&edge)).collect();
    // A crease of 30° is a ridge. On a smooth mesh, so are the sharpest few in a hundred edges.
    let rank = falls.len() * 97 / 100;
    let least = if ridges { falls.select_nth_unstable_by(rank, f32::total_cmp).1.clamp(1e-4, 0.134) } else { 0.0 };
    let chosen = edges.filter(|edge| {
        if ridges { fall(edge) >= least } else { surface.neighbours[edge.0 as usize][edge.1] == NO_NEIGHBOUR }
    });
    let points = |(triangle, edge): (u32, usize)| {
        let (corners, inside) = (surface.corners(triangle), middle(triangle));
        let (from, to) = (corners[edge], corners[(edge + 1) % 3]);
        let (pieces, inward) =
            ((4.0 * from.distance(to) / spacing).ceil().max(1.0), surface.normals[triangle as usize].cross(to - from));
        let fan = Some((inward, if ridges { 2 } else { 1 }));
        (0..pieces as usize).map(move |piece| Origin {
            triangle,
            position: from.lerp(to, (piece as f32 + 0.5) / pieces).lerp(inside, 1e-3),
            size: 0.85,
            fan,
        })
    };
    chosen.flat_map(points).collect()
}

/// Places all over the surface where frost may grow, with fronds that set off upward.
fn climbers(rules: &Rules, up: Vec3, random: &mut Random) -> Vec<Origin> {
    let sample = |index: usize| rules.ground.sample((index as f64 + 0.5) / SAMPLES as f64, random);
    let mut found: Vec<Origin> = (0..SAMPLES)
        .map(sample)
        .map(|(triangle, position)| Origin { triangle, position, size: 1.2, fan: Some((up, 1)) })
        .collect();
    found.retain(|origin| {
        rules.allows(origin.position, Face::new(origin.triangle, rules.settings.sides != Sides::Back))
    });
    found
}

/// Adds the lowest place of each leg that has no origin yet.
fn add_feet(surface: &Surface, rules: &Rules, origins: &mut Vec<Origin>, random: &mut Random) {
    let (up, bounds) = (rules.settings.up(), surface.bounds());
    let mut places = climbers(rules, up, random);
    places.retain(|place| (place.position - bounds.min).dot(up) < FOOT_HEIGHT * bounds.size().dot(up));
    places.sort_by(|a, b| a.position.dot(up).total_cmp(&b.position.dot(up)));
    let reach = FOOT_REACH * (rules.ground.area() / SAMPLES as f32).sqrt();
    // By place: the lowest one of its leg, and whether that leg has an origin.
    let (mut feet, mut has_origin) = (Vec::new(), vec![false; places.len()]);
    let mut lower = Octree::new(bounds, 2.0 * reach);
    for (index, place) in places.iter().enumerate() {
        let mut foot = index;
        let _ = lower.within::<()>(place.position, reach, |_, other: usize| {
            foot = foot.min(feet[other]);
            Continue(())
        });
        feet.push(foot);
        lower.insert(place.position, index);
        has_origin[foot] |= origins.iter().any(|origin| origin.position.distance(place.position) < reach / 2.0);
    }
    origins.extend(
        (0..places.len()).filter(|&index| feet[index] == index && !has_origin[index]).map(|index| places[index]),
    );
}

/// The lowest part of the surface that is not an underside.
fn at_bottom(surface: &Surface, rules: &Rules, up: Vec3, random: &mut Random) -> Vec<Origin> {
    let mut found = climbers(rules, up, random);
    let count = found.len().div_ceil(30).min(SAMPLES / 30);
    let is_underside = |origin: &Origin| surface.normals[origin.triangle as usize].dot(up) < -0.9;
    found.sort_by(|a, b| is_underside(a).cmp(&is_underside(b)).then(a.position.dot(up).total_cmp(&b.position.dot(up))));
    found.truncate(count);
    found
}
