//! The records that the shaders read for each segment, needle and piece.

use crate::frost::Foothold;
use glam::{Vec2, Vec3, Vec3Swizzles};

/// In place of a level.
pub(super) const GRAIN: u16 = 8;
pub(super) const NEEDLE: u16 = 9;

/// Mirrors `Segment` in `lib/segment.wgsl`. There is one for each point; a nucleus has one of no length.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Segment {
    pub start: [f32; 3],
    pub offset: [i16; 3],
    pub level: u16,
    pub normal: u32,
    pub arrival: u32,
    /// A grain's or a needle's birth; for a line, how many segments of its branch come before it.
    pub birth: u16,
    pub frond: u16,
}

impl Segment {
    /// One that is no part of a branch, and so has its own length and birth. `offset` is in steps.
    pub fn apart(start: Vec3, offset: Vec3, kind: u16, normal: Vec3, birth: f32) -> Self {
        let sixteenths = (offset.length() * 16.0).ceil().clamp(1.0, 4095.0);
        Self {
            start: start.to_array(),
            offset: (offset * (16.0 * 32767.0 / sixteenths)).to_array().map(|part| part as i16),
            level: kind | ((sixteenths as u16) << 4),
            normal: pack_direction(normal),
            arrival: 0,
            birth: share(birth),
            frond: 0,
        }
    }
}

/// Mirrors `Anchors` in `raster/pose.wgsl`: where a segment's start and end are fixed to the surface.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Anchors {
    weights: [[f32; 2]; 2],
    triangles: [u32; 2],
}

impl Anchors {
    pub fn new(ends: [Foothold; 2]) -> Self {
        Self { weights: ends.map(|end| [end.weights.y, end.weights.z]), triangles: ends.map(|end| end.triangle) }
    }

    /// For what is no part of a branch: its start is this high over these weights.
    pub fn over(triangle: u32, (weights, height): (Vec3, f32)) -> Self {
        Self { weights: [[weights.y, weights.z], [height, 0.0]], triangles: [triangle; 2] }
    }
}

/// What is sent of some segments. The last two lists may be empty.
#[derive(Default)]
pub(super) struct Records {
    pub segments: Vec<Segment>,
    /// For the last so many of all that have been sent.
    pub tapers: Vec<Taper>,
    /// One for each segment, if the model has a clip.
    pub anchors: Vec<Anchors>,
}

/// What depends on the future of a segment's branch: the steps still to come, the time until the next, its death, and its
/// thickness in 4096ths. Mirrors `Taper` in `lib/segment.wgsl`.
pub(super) type Taper = [u16; 4];

pub(super) fn share(of_timeline: f32) -> u16 {
    (of_timeline * 65535.0) as u16
}

/// A direction as a point of the unfolded octahedron, 16 bits an axis.
pub(super) fn pack_direction(direction: Vec3) -> u32 {
    let point = direction / direction.abs().element_sum();
    let flat = if point.z >= 0.0 { point.xy() } else { (Vec2::ONE - point.yx().abs()) * point.xy().signum() };
    bytemuck::cast((flat * 32767.0).to_array().map(|part| part as i16))
}

pub(super) fn unpack_direction(packed: u32) -> Vec3 {
    let flat = Vec2::from(bytemuck::cast::<u32, [i16; 2]>(packed).map(f32::from)) / 32767.0;
    let z = 1.0 - flat.abs().element_sum();
    (flat - (-z).max(0.0) * flat.signum()).extend(z).normalize()
}
