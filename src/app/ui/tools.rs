//! Directing the frost with the mouse, on the model in the viewport.

use crate::base::choice::choice;
use crate::base::params::settings;
use crate::frost::{Effect, Instant, Lens, Stroke};
use crate::geometry::planar::Lasso;
use crate::lab::demos::Pointer;
use crate::lab::draw::{Drawing, Ink, circle};
use crate::mesh::{Figure, Pose};
use crate::scene::camera::Camera;
use crate::{Frost, Mesh, Settings};
use glam::{DVec2, DVec3, Vec2, Vec3};

/// In interface points: how near a nucleus a click must be, and the drag that makes a full wind.
const GRAB: f32 = 10.0;
const FULL_WIND: f32 = 250.0;

choice! {
    pub(crate) enum Tool {
        Orbit = "orbit",
        Nucleus = "nucleus",
        Brush = "brush",
        Lasso = "lasso",
        Wind = "wind",
    }
}

impl Tool {
    pub fn hint(self) -> &'static str {
        match self {
            Self::Orbit => "Drag to orbit",
            Self::Nucleus => "Click to place or remove a nucleus  ·  drag to scratch a row  ·  middle-drag to orbit",
            Self::Brush => "Drag on the model to paint  ·  middle-drag to orbit",
            Self::Lasso => "Draw around frost to clear it  ·  middle-drag to orbit",
            Self::Wind => "Drag the way the wind blows  ·  click for calm  ·  middle-drag to orbit",
        }
    }
}

settings! {
    pub(crate) struct Brush {
        /// How frost grows where you paint. Erase undoes the brush and the lasso there.
        effect: Effect = ("", "Frost grows", Choice(Effect::NAMES)),
        /// The brush's radius on the screen, in points.
        radius: f32 = ("", "Brush size", Scale(4.0, 200.0)),
    }
}

pub(in crate::app) struct Tools {
    pub tool: Tool,
    pub brush: Brush,
    /// The pixels of the drag so far. Empty when the tool does not have the pointer.
    drag: Vec<Vec2>,
}

impl Default for Tools {
    fn default() -> Self {
        Self { tool: Tool::Orbit, brush: Brush { effect: Effect::Never, radius: 36.0 }, drag: Vec::new() }
    }
}

/// The model as the camera shows it. Strokes are places on the model at rest, whatever pose it is seen in.
pub(in crate::app) struct Sight<'a> {
    pub mesh: &'a Mesh,
    pub pose: Option<&'a Pose>,
    pub camera: Camera,
    /// Pixels to an interface point.
    pub scale: f32,
}

impl Sight<'_> {
    fn figure(&self) -> Figure<'_> {
        Figure { mesh: self.mesh, pose: self.pose }
    }

    /// At rest.
    fn under(&self, pixel: Vec2) -> Option<DVec3> {
        self.figure().rest_point(&self.camera.ray(pixel)).map(|(_, point)| self.mesh.frame().source(point))
    }

    /// Where a stroke's point is seen. It may have been made on another version of the mesh, so it goes to the nearest surface.
    fn placed(&self, point: DVec3) -> Option<DVec3> {
        let (triangle, nearest) = self.mesh.surface().nearest(point)?;
        Some(self.mesh.frame().source(self.figure().carry(triangle, nearest)))
    }

    fn on_surface(&self, points: &[DVec3]) -> Vec<DVec3> {
        points.iter().filter_map(|&point| self.placed(point)).collect()
    }

    /// The pixel of a point of the surface as it is seen, unless it is hidden.
    fn pixel_of(&self, point: DVec3) -> Option<Vec2> {
        let local = self.mesh.frame().local(point);
        let pixel = self.camera.project(local)?;
        let ray = self.camera.ray(pixel);
        self.figure().bvh().cast(&ray).filter(|hit| ray.at(hit.t).distance(local) < 0.01).map(|_| pixel)
    }

    /// The length of an interface point at a place.
    fn point_size(&self, at: DVec3) -> f64 {
        f64::from(self.camera.pixel_size(self.camera.depth(self.mesh.frame().local(at))) * self.scale)
            * self.mesh.frame().unit
    }

    /// A pixel's place on the plane of the pivot.
    fn in_space(&self, pixel: Vec2) -> DVec3 {
        self.mesh.frame().source(self.camera.beside(pixel, self.camera.pivot()))
    }

    fn ring(&self, center: DVec3, radius: f64) -> Vec<DVec3> {
        circle(center, self.camera.axes.x_axis.as_dvec3() * radius, self.camera.axes.y_axis.as_dvec3() * radius)
    }
}

fn ink_of(effect: Effect) -> Ink {
    [Ink::RED, Ink::VIOLET, Ink::GREEN, Ink::GREY][effect as usize]
}

impl Tools {
    pub fn has_pointer(&self) -> bool {
        !self.drag.is_empty()
    }

    /// Follows the pointer, changes the settings when a drag ends, and draws what the tool shows.
    pub fn run(&mut self, pointer: Pointer, sight: &Sight, settings: &mut Settings, frost: Option<&Frost>) -> Drawing {
        // Beside the model, a drag with the nucleus tool still orbits.
        let starts =
            |pixel: &Vec2| self.tool != Tool::Orbit && (self.tool != Tool::Nucleus || sight.under(*pixel).is_some());
        if let Some(pixel) = pointer.pressed_at {
            self.drag = Some(pixel).filter(starts).into_iter().collect();
        }
        if let (Some(&last), Some(now)) = (self.drag.last(), pointer.at) {
            let spacing =
                sight.scale * if self.tool == Tool::Brush { (0.35 * self.brush.radius).max(2.0) } else { 6.0 };
            let pieces = (last.distance(now) / spacing) as usize;
            self.drag.extend((1..=pieces).map(|piece| last.lerp(now, piece as f32 / pieces as f32)));
            self.drag.truncate(5000);
        }
        let mut draw = Drawing::new(sight.mesh.frame());
        let nuclei = if self.tool == Tool::Nucleus { nuclei(settings, frost) } else { Vec::new() };
        let pending = self.stroke(sight);
        if self.has_pointer() && !pointer.is_down {
            self.finish(pending, sight, settings, &nuclei);
            self.drag.clear();
        } else if let Some(stroke) = &pending {
            show(stroke, sight, &mut draw);
        }

        match self.tool {
            Tool::Orbit => {}
            Tool::Nucleus => {
                settings
                    .strokes
                    .iter()
                    .filter(|stroke| matches!(stroke, Stroke::Scratch { .. }))
                    .for_each(|stroke| show(stroke, sight, &mut draw));
                for &(at, stroke) in &nuclei {
                    if let Some(at) = sight.placed(at).filter(|&at| sight.pixel_of(at).is_some()) {
                        draw.knob(at, if stroke.is_some() { Ink::YELLOW } else { Ink::GREY }, false);
                    }
                }
            }
            Tool::Brush => {
                settings
                    .strokes
                    .iter()
                    .filter(|stroke| matches!(stroke, Stroke::Brush { .. }))
                    .for_each(|stroke| show(stroke, sight, &mut draw));
                if let Some(at) = pointer.at.map(|pixel| sight.in_space(pixel)) {
                    draw.outline(
                        &sight.ring(at, f64::from(self.brush.radius) * sight.point_size(at)),
                        ink_of(self.brush.effect),
                        1.5,
                    );
                }
            }
            Tool::Lasso => {
                let path: Vec<DVec3> = self.drag.iter().map(|&pixel| sight.in_space(pixel)).collect();
                draw.path(&path, Ink::YELLOW, 2.0);
                path.first()
                    .zip(path.last())
                    .into_iter()
                    .for_each(|(first, last)| draw.dashes([*last, *first], Ink::YELLOW));
            }
            Tool::Wind => {
                let from = sight.in_space(self.drag.first().copied().unwrap_or(sight.camera.size / 2.0));
                let wind = if self.has_pointer() { self.wind(sight) } else { settings.wind() };
                draw.arrow([from, from + wind.as_dvec3() * f64::from(FULL_WIND) * sight.point_size(from)], Ink::YELLOW);
                draw.label(from, format!("wind {:.2}", wind.length()), Ink::YELLOW);
            }
        }
        draw
    }

    fn wind(&self, sight: &Sight) -> Vec3 {
        let moved = (self.drag[self.drag.len() - 1] - self.drag[0]) / (FULL_WIND * sight.scale);
        ((sight.camera.axes * Vec3::new(moved.x, -moved.y, 0.0)).clamp_length_max(1.0) * 100.0).round() / 100.0
    }

    /// What the drag amounts to so far.
    fn stroke(&self, sight: &Sight) -> Option<Stroke> {
        let points: Vec<DVec3> = self.drag.iter().filter_map(|&pixel| sight.under(pixel)).collect();
        match self.tool {
            Tool::Nucleus if self.drag.len() > 2 => Some(Stroke::Scratch { points }),
            Tool::Nucleus => Some(Stroke::Nucleus { at: *points.first()? }),
            Tool::Brush => Some(Stroke::Brush {
                effect: self.brush.effect,
                front_only: false,
                radius: f64::from(self.brush.radius) * sight.point_size(sight.placed(*points.first()?)?),
                points,
            }),
            Tool::Lasso => {
                let Camera { eye, axes, orthographic, .. } = sight.camera;
                let lens = Lens {
                    eye: sight.mesh.frame().source(eye),
                    right: axes.x_axis.as_dvec3(),
                    up: axes.y_axis.as_dvec3(),
                    orthographic,
                };
                // Letting go closes the loop.
                let outline: Vec<DVec2> = self
                    .drag
                    .iter()
                    .chain(self.drag.first())
                    .filter_map(|&pixel| lens.place_of(sight.in_space(pixel)))
                    .collect();
                let instant = |pose: &Pose| Instant {
                    animation: sight.mesh.rig().clips[pose.clip].name.clone(),
                    time: pose.seconds,
                };
                Some(Stroke::Lasso { lens, outline, pose: sight.pose.map(instant) })
            }
            Tool::Orbit | Tool::Wind => None,
        }
    }

    fn finish(
        &self,
        stroke: Option<Stroke>,
        sight: &Sight,
        settings: &mut Settings,
        nuclei: &[(DVec3, Option<usize>)],
    ) {
        let is_clicked = |at: DVec3| {
            sight
                .placed(at)
                .and_then(|at| sight.pixel_of(at))
                .is_some_and(|pixel| pixel.distance(self.drag[0]) <= GRAB * sight.scale)
        };
        let scratch = settings.strokes.iter().position(
            |stroke| matches!(stroke, Stroke::Scratch { points } if points.iter().any(|&point| is_clicked(point))),
        );
        match (stroke, nuclei.iter().find(|nucleus| is_clicked(nucleus.0)), scratch) {
            _ if self.tool == Tool::Wind => {
                [settings.wind_x, settings.wind_y, settings.wind_z] = (self.wind(sight) + 0.0).to_array()
            }
            (Some(Stroke::Nucleus { .. }), Some(&(_, Some(index))), _)
            | (Some(Stroke::Nucleus { .. }), _, Some(index)) => drop(settings.strokes.remove(index)),
            (Some(Stroke::Nucleus { .. }), Some(&(at, None)), _) => settings.strokes.push(Stroke::NoNucleus { at }),
            (Some(Stroke::Lasso { outline, .. }), ..) if !Lasso::new(&outline).is_ok_and(|lasso| lasso.is_closed()) => {
            }
            (stroke, ..) => settings.strokes.extend(stroke),
        }
    }
}

/// The nuclei that a click can remove: each placed one with the index of its stroke, then the scattered ones.
fn nuclei(settings: &Settings, frost: Option<&Frost>) -> Vec<(DVec3, Option<usize>)> {
    let placed = settings.strokes.iter().enumerate().filter_map(|(index, stroke)| {
        if let Stroke::Nucleus { at } = stroke { Some((*at, Some(index))) } else { None }
    });
    placed
        .chain(
            frost
                .into_iter()
                .flat_map(|frost| frost.scattered_nuclei().iter().map(|&at| (frost.mesh().frame().source(at), None))),
        )
        .collect()
}

fn show(stroke: &Stroke, sight: &Sight, draw: &mut Drawing) {
    match stroke {
        Stroke::Scratch { points } => sight
            .on_surface(points)
            .chunk_by(|a, b| [a, b].iter().all(|&&end| sight.pixel_of(end).is_some()))
            .for_each(|run| draw.path(run, Ink::YELLOW, 2.0)),
        Stroke::Brush { effect, radius, points, .. } => {
            for at in sight.on_surface(points).into_iter().filter(|&at| sight.pixel_of(at).is_some()) {
                draw.dot(at, ink_of(*effect).faded(0.07), (radius / sight.point_size(at)) as f32);
            }
        }
        _ => {}
    }
}
