//! What the masks say about each place of a surface. Places are in the mesh's local coordinates.

use super::{Controls, Mask, Source, Spread, Stencil};
use crate::base::noise::noise;
use crate::frost::Face;
use crate::mesh::Surface;
use crate::mesh::exposure::{Exposure, Survey};
use crate::spatial::Octree;
use crate::{Error, Progress, Result};
use glam::{Vec2, Vec3};
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

/// The blur of a picture at a softness of 1, as a share of its shorter side.
const SOFTEST: f32 = 0.25;
/// With `facing_only`, a face is black once its cosine to the plane's normal is under this.
const TURNED_AWAY: f32 = -0.1;
/// The size of a frond on black, as a share of its size on white.
const SMALLEST: f32 = 0.25;
/// The grey that leaves the ice as thick as it is, and how many times its thickness doubles from black to white.
const USUAL_THICKNESS: f32 = 0.6;
const THICKNESS_DOUBLINGS: f32 = 3.2;
/// On grey, frost keeps to patches about this many steps across.
const PATCH: f32 = 7.0;
/// Greys this near to black or white count as that, since JPEG and 8 bits leave them a little off.
const NEARLY: f32 = 0.04;
/// In local units. No model is wider.
const WIDEST_DAB: f64 = 4.0;
/// For a mask from exposure.
const PROBES: usize = 24_000;

/// One mask, made ready for a surface.
pub(crate) struct Reading<'a> {
    surface: &'a Surface,
    mask: &'a Mask,
    shape: Shape<'a>,
}

enum Shape<'a> {
    /// `scale` fits a text into its plane, about the middle.
    Picture {
        stencil: &'a Stencil,
        projection: Option<Projection>,
        scale: Vec2,
    },
    VertexColour(usize),
    Gradient {
        start: Vec3,
        slope: Vec3,
    },
    Radial {
        middle: Vec3,
        radius: f32,
    },
    Exposure(Arc<Exposure>),
    Brush {
        radii: Octree<f32>,
        widest: f32,
    },
}

struct Projection {
    corner: Vec3,
    /// Their dot products with an offset from the corner are its place in the picture.
    axes: [Vec3; 2],
    normal: Vec3,
}

impl<'a> Reading<'a> {
    /// An error starts with the key that is at fault.
    pub fn new(surface: &'a Surface, mask: &'a Mask) -> Result<Self> {
        let frame = surface.frame;
        let shape = match (&mask.source, mask.stencil()) {
            (_, Some(stencil)) => picture(surface, mask, stencil)?,
            (Source::VertexColour(_), _) if surface.vertex_colours().is_empty() => {
                return Err(Error::invalid(
                    "vertex_color: the mesh has no vertex colours; paint some, and export them with it",
                ));
            }
            (Source::VertexColour(channel), _) => Shape::VertexColour(*channel as usize),
            (&Source::Gradient([middle, rim], Spread::Radial), _) => {
                Shape::Radial { middle: frame.local(middle), radius: (middle.distance(rim) / frame.unit) as f32 }
            }
            (&Source::Height(up), _) => {
                let bounds = surface.bounds();
                let height = bounds.size()[up as usize].max(f32::EPSILON);
                Shape::Gradient { start: bounds.min, slope: Vec3::AXES[up as usize] / height }
            }
            (&Source::Exposure(up), _) => {
                let survey = Survey { probes: PROBES, reach: 0.0, up: Vec3::AXES[up as usize], has_backs: false };
                Shape::Exposure(surface.exposure(survey, &Progress::default())?)
            }
            (&Source::Gradient([start, end], Spread::Linear), _) => {
                let along = (end - start) / frame.unit;
                Shape::Gradient { start: frame.local(start), slope: (along / along.length_squared()).as_vec3() }
            }
            (Source::Brush(dabs), _) => {
                let radius = |dab: &glam::DVec4| (dab.w / frame.unit).min(WIDEST_DAB) as f32;
                let widest = dabs.iter().map(radius).fold(1e-4, f32::max);
                let mut radii = Octree::new(surface.bounds(), 2.0 * widest);
                dabs.iter().for_each(|dab| radii.insert(frame.local(dab.truncate()), radius(dab)));
                Shape::Brush { radii, widest }
            }
            _ => return Err(Error::invalid("image: the file is missing")),
        };
        Ok(Self { surface, mask, shape })
    }

    /// From 0 to 1. The point may lie a little past the edge of its triangle.
    pub fn grey(&self, point: Vec3, triangle: u32, normal: Vec3) -> f32 {
        let surface = self.surface;
        let point = surface.home(point);
        let grey = match &self.shape {
            Shape::Picture { projection: Some(projection), .. }
                if self.mask.facing_only && normal.dot(projection.normal) < TURNED_AWAY =>
            {
                0.0
            }
            Shape::Picture { stencil, projection, scale } => {
                let place = match projection {
                    Some(Projection { corner, axes, .. }) => Vec2::from(axes.map(|axis| axis.dot(point - corner))),
                    None => wrapped(surface.uvs[triangle as usize], surface.free_weights(triangle, point)),
                };
                stencil.at((place - 0.5) * scale + 0.5, self.mask.softness * SOFTEST)
            }
            Shape::VertexColour(channel) => {
                let colours =
                    if self.mask.literal { surface.opaque_vertex_colours() } else { surface.vertex_colours() };
                let corners = colours[triangle as usize].map(|colour| f32::from(colour[*channel]) / 255.0);
                Vec3::from(corners).dot(surface.free_weights(triangle, point))
            }
            Shape::Gradient { start, slope } => slope.dot(point - start),
            Shape::Radial { middle, radius } => middle.distance(point) / radius,
            Shape::Exposure(exposure) => {
                let is_front = normal.dot(surface.normals[triangle as usize]) >= 0.0;
                let mut open = 0.0;
                exposure.lattice.blend(point, surface.facing(triangle, point, is_front), |probe, weight| {
                    open += weight * exposure.probes[probe].sky * exposure.probes[probe].air;
                });
                open
            }
            Shape::Brush { radii, widest } => {
                let mut most: f32 = 0.0;
                let _ = radii.within(point, *widest, |center, radius| {
                    most = most.max((1.0 - center.distance(point) / radius) / self.mask.softness.max(0.01));
                    if most >= 1.0 { Break(()) } else { Continue(()) }
                });
                most
            }
        };
        // This also takes NaN, from a face without UVs, to black.
        let grey = if grey > 0.0 { grey.min(1.0) } else { 0.0 };
        if self.mask.invert { 1.0 - grey } else { grey }
    }
}

fn picture<'a>(surface: &Surface, mask: &Mask, stencil: &'a Stencil) -> Result<Shape<'a>> {
    if mask.plane.is_none() && !surface.info.has_uvs {
        return Err(Error::invalid(
            "plane: the mesh has no UVs for the mask to follow; give it a `plane` to project from",
        ));
    }
    let projection = mask.plane.map(|plane| {
        let normal = plane.right.cross(plane.up);
        let axes = [plane.up.cross(normal), normal.cross(plane.right)];
        Projection {
            corner: surface.frame.local(plane.corner),
            axes: axes.map(|axis| (axis * surface.frame.unit / normal.length_squared()).as_vec3()),
            normal: normal.normalize().as_vec3(),
        }
    });
    let room = mask.plane.map_or(1.0, |plane| (plane.right.length() / plane.up.length()) as f32);
    let scale = match mask.source {
        Source::Text(_) => Vec2::new(room / stencil.aspect(), stencil.aspect() / room).max(Vec2::ONE),
        _ => Vec2::ONE,
    };
    Ok(Shape::Picture { stencil, projection, scale })
}

/// A mask repeats over UVs that leave the unit square, as a texture does.
fn wrapped([a, b, c]: [Vec2; 3], weights: Vec3) -> Vec2 {
    let uv = a * weights.x + b * weights.y + c * weights.z;
    let is_within = [a, b, c].iter().all(|corner| corner.min_element() > -1e-3 && corner.max_element() < 1.001);
    if is_within { uv.clamp(Vec2::ZERO, Vec2::ONE) } else { uv - uv.floor() }
}

/// All of a recipe's masks that are in use.
pub(crate) struct Masks<'a> {
    /// By [`Controls`].
    readings: [Vec<Reading<'a>>; 5],
}

impl<'a> Masks<'a> {
    /// Refuses the first that does not suit this surface.
    pub fn check(surface: &Surface, masks: &[Mask]) -> Result<()> {
        for (number, mask) in (1..).zip(masks).filter(|(_, mask)| mask.is_in_use()) {
            Reading::new(surface, mask).map_err(|cause| Error::invalid(format!("mask {number}, {cause}")))?;
        }
        Ok(())
    }

    pub fn new(surface: &'a Surface, masks: &'a [Mask]) -> Self {
        let mut readings: [Vec<Reading>; 5] = Default::default();
        for mask in masks.iter().filter(|mask| mask.is_in_use()) {
            readings[mask.controls as usize].extend(Reading::new(surface, mask));
        }
        Self { readings }
    }

    #[inline]
    pub fn has(&self, controls: Controls) -> bool {
        !self.readings[controls as usize].is_empty()
    }

    fn greys(&self, controls: Controls, point: Vec3, face: Face) -> impl ExactSizeIterator<Item = f32> {
        let grey = move |reading: &Reading| reading.grey(point, face.triangle(), face.normal(reading.surface));
        self.readings[controls as usize].iter().map(grey)
    }

    /// How much frost there may be, from 0 to 1. Plain masks each add a place for it, and inverted ones each take one away.
    pub fn cover(&self, point: Vec3, face: Face) -> f32 {
        let mut added: Option<f32> = None;
        let mut left = 1.0;
        for (reading, grey) in
            self.readings[Controls::Where as usize].iter().zip(self.greys(Controls::Where, point, face))
        {
            if reading.mask.invert {
                left *= grey;
            } else {
                added = Some(grey.max(added.unwrap_or(0.0)));
            }
        }
        added.unwrap_or(1.0) * left
    }

    pub fn is_black(&self, point: Vec3, face: Face) -> bool {
        self.cover(point, face) <= NEARLY
    }

    /// Whether frost may grow here. On grey it may in patches, which take about that share of the surface.
    pub fn is_open(&self, point: Vec3, face: Face, step: f32, seed: u32) -> bool {
        let cover = self.cover(point, face);
        // Noise seldom nears its ends, so it is stretched.
        let lot = || 0.5 + 1.7 * (noise(point / (PATCH * step) + 0.37, seed) - 0.5);
        cover > NEARLY && (cover > 1.0 - NEARLY || cover > lot())
    }

    /// The mean grey of the masks that control the time of growth or of melting.
    pub fn time(&self, controls: Controls, point: Vec3, face: Face) -> f32 {
        let greys = self.greys(controls, point, face);
        let count = greys.len().max(1);
        greys.sum::<f32>() / count as f32
    }

    /// What the size of a frond is multiplied by.
    pub fn size(&self, point: Vec3, face: Face) -> f32 {
        self.greys(Controls::Size, point, face)
            .map(|grey| SMALLEST + (1.0 - SMALLEST) * grey)
            .product::<f32>()
            .max(SMALLEST * SMALLEST)
    }

    /// What the thickness of the ice is multiplied by.
    pub fn thickness(&self, point: Vec3, face: Face) -> f32 {
        let doublings: f32 = self
            .greys(Controls::Thickness, point, face)
            .map(|grey| THICKNESS_DOUBLINGS * (grey - USUAL_THICKNESS))
            .sum();
        libm::exp2f(doublings.clamp(-THICKNESS_DOUBLINGS, THICKNESS_DOUBLINGS / 2.0))
    }
}
