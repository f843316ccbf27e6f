//! Directing the frost with the mouse, on the model in the viewport.

mod crystals;
mod list;
pub(in crate::app) mod masks;
mod show;
mod sight;

use crate::base::choice::choice;
use crate::base::params::settings;
use crate::frost::{Effect, Instant, Lens, Stroke};
use crate::geometry::planar::Lasso;
use crate::lab::demos::Pointer;
use crate::lab::draw::{Drawing, Ink};
use crate::mesh::{Pose, Similarity};
use crate::scene::camera::Camera;
use crate::{Advance, Frost, Settings};
pub(super) use crystals::lock_all;
use glam::{DVec2, DVec3, Vec2, Vec3};
pub(in crate::app) use list::{Item, Row, rows};
pub(in crate::app) use sight::{GRAB, Sight};
use std::sync::Arc;

/// In interface points: the drag that makes a full wind, and the spacing of a drag's pixels.
const FULL_WIND: f32 = 250.0;
const SPACING: f32 = 6.0;
/// A drag with no more pixels than this is a click.
const CLICK: usize = 2;
const LONGEST_DRAG: usize = 5000;

choice! {
    pub(crate) enum Tool {
        Orbit = "orbit",
        Nucleus = "nucleus",
        Guide = "guide",
        Lock = "lock",
        Brush = "brush",
        Lasso = "lasso",
        Wind = "wind",
        Melt = "melt",
        Mask = "mask",
        Parts = "parts",
Aim = "aim",
    }
}

impl Tool {
    /// How many of them have a button. The others come with a selected mask, with the list of parts, and with a lamp.
    pub const LISTED: usize = 8;

    pub fn hint(self) -> &'static str {
        match self {
            Self::Orbit => "Drag to orbit",
            Self::Nucleus => {
                "Click to start frost there  ·  drag a dot to move its frond, or click it to remove it  ·  drag elsewhere to scratch"
            }
            Self::Guide => "Draw a curve on the model, from root to tip, and a stem follows it",
            Self::Lock => "Click a frond to lock or unlock it",
            Self::Brush => "Drag on the model to paint",
            Self::Lasso => "Draw around frost to clear it",
            Self::Wind => "Drag the way the wind blows  ·  click for calm",
            Self::Melt => "Click where melting starts, then raise Melt",
            Self::Aim => "Click or drag on the model, and the lamp moves so that its highlight lands there",
            Self::Mask => "Drag the mask's handles",
            Self::Parts => "Click a part to leave it bare, or to frost it again",
        }
    }
}

settings! {
    pub(crate) struct Brush {
        /// How frost grows where you paint. Erase undoes the brush and the lasso there.
        effect: Effect = ("Strokes", "Frost grows", Choice(Effect::NAMES)),
        /// Takes paint off the mask.
        erases: bool = ("Masks", "Erase", Switch),
        /// The brush's radius on the screen, in points.
        radius: f32 = ("", "Brush size", Scale(4.0, 200.0)),
    }
}

pub(in crate::app) struct Tools {
    pub tool: Tool,
    pub brush: Brush,
    pub selected: Option<Item>,
    /// The row that the pointer is over, in this frame.
    pub hovered: Option<Item>,
    /// Whether a click picks an object, and not a material.
    pub picks_objects: bool,
    /// Something that a tool has done beyond what it was asked, for the user to be told.
    pub news: Option<String>,
    /// The pixels of the drag so far. Empty when the tool does not have the pointer.
    drag: Vec<Vec2>,
    knobs: crystals::Knobs,
    held_knob: Option<crystals::Knob>,
    held_handle: Option<masks::Grip>,
}

impl Default for Tools {
    fn default() -> Self {
        Self {
            tool: Tool::Orbit,
            brush: Brush { effect: Effect::Never, erases: false, radius: 36.0 },
            selected: None,
            hovered: None,
            picks_objects: false,
            news: None,
            drag: Vec::new(),
            knobs: crystals::Knobs::default(),
            held_knob: None,
            held_handle: None,
        }
    }
}

/// The frost that is on show, and how many of its points are.
pub(in crate::app) type Shown<'a> = Option<(&'a Arc<Frost>, usize)>;

impl Tools {
    pub fn has_pointer(&self) -> bool {
        !self.drag.is_empty()
    }

    pub fn choose(&mut self, tool: Tool) {
        self.tool = tool;
        self.selected = None;
    }

    pub fn select(&mut self, item: Option<Item>) {
        self.selected = item;
        if matches!(item, Some(Item::Mask(_))) {
            self.tool = Tool::Mask;
        } else if self.tool == Tool::Mask {
            self.tool = Tool::Orbit;
        }
    }

    pub fn selected_mask(&self) -> Option<usize> {
        if let Some(Item::Mask(index)) = self.selected { Some(index) } else { None }
    }

    /// Follows the pointer, changes the settings, and draws what the tool and the list show.
    pub fn run(
        &mut self,
        pointer: Pointer,
        trail: &[Vec2],
        sight: &Sight,
        settings: &mut Settings,
        frost: Shown,
    ) -> Drawing {
        if self.tool == Tool::Mask && self.selected_mask().is_none_or(|index| index >= settings.masks.len()) {
            self.choose(Tool::Orbit);
        }
        if self.tool == Tool::Nucleus {
            self.knobs.follow(frost);
        }
        if let Some(pixel) = pointer.pressed_at {
            self.drag = self.takes(pixel, sight, settings).then_some(pixel).into_iter().collect();
        }
        let known = self.drag.len();
        // Where the pointer went before a press is no part of the drag.
        let passed = if pointer.pressed_at.is_some() { &[] } else { trail };
        for &pixel in passed.iter().chain(&pointer.at) {
            self.extend_drag(pixel, sight);
        }
        let mut draw = Drawing::new(sight.frame);
        if self.tool == Tool::Mask {
            let fresh = if pointer.pressed_at.is_some() { 0 } else { known };
            self.edit_mask(pointer, fresh, sight, settings, &mut draw);
        }
        let pending = self.stroke(sight, settings, frost);
        if self.has_pointer() && !pointer.is_down {
            self.finish(pending, sight, settings, frost);
            self.drag.clear();
        } else if let Some(stroke) = &pending {
            show::stroke(stroke, sight, &mut draw, true);
        }
        self.show(pointer, sight, settings, &mut draw);
        draw
    }

    /// Whether a press is the tool's. Where it has nothing to do, a drag orbits.
    fn takes(&mut self, pixel: Vec2, sight: &Sight, settings: &Settings) -> bool {
        self.held_knob = if self.tool == Tool::Nucleus { self.knobs.at(pixel, sight, settings) } else { None };
        match self.tool {
            Tool::Orbit | Tool::Aim => false,
            Tool::Lasso | Tool::Wind | Tool::Brush => true,
            Tool::Mask => self.grips_mask(pixel, sight, settings),
            _ => self.held_knob.is_some() || sight.under(pixel).is_some(),
        }
    }

    fn extend_drag(&mut self, now: Vec2, sight: &Sight) {
        let Some(&last) = self.drag.last() else { return };
        let is_painting = matches!(self.tool, Tool::Brush | Tool::Mask);
        let spacing = sight.scale * if is_painting { (0.35 * self.brush.radius).max(2.0) } else { SPACING };
        let pieces = (last.distance(now) / spacing) as usize;
        self.drag.extend((1..=pieces).map(|piece| last.lerp(now, piece as f32 / pieces as f32)));
        self.drag.truncate(LONGEST_DRAG);
    }

    fn show(&mut self, pointer: Pointer, sight: &Sight, settings: &Settings, draw: &mut Drawing) {
        let listed = [self.selected, self.hovered];
        for (index, stroke) in settings.strokes.iter().enumerate() {
            let is_listed = listed.contains(&Some(Item::of_stroke(index, stroke)));
            let is_the_tools = matches!(
                (self.tool, stroke),
                (Tool::Nucleus, Stroke::Scratch { .. })
                    | (Tool::Guide, Stroke::Guide { .. })
                    | (Tool::Lock, Stroke::Lock { .. })
                    | (Tool::Brush, Stroke::Brush { .. })
                    | (Tool::Melt, Stroke::Melt { .. })
            );
            if is_listed || is_the_tools {
                show::stroke(stroke.inner(), sight, draw, is_listed);
            }
        }
        match self.tool {
            Tool::Nucleus => self.knobs.show(sight, settings, pointer.at, draw),
            Tool::Brush => self.show_brush(pointer, sight, show::ink_of(self.brush.effect), draw),
            Tool::Lasso => {
                let path: Vec<DVec3> = self.drag.iter().map(|&pixel| sight.in_space(pixel)).collect();
                draw.path(&path, Ink::YELLOW, 2.0);
                if let [first, .., last] = path[..] {
                    draw.dashes([last, first], Ink::YELLOW);
                }
            }
            Tool::Wind => {
                let from = sight.in_space(self.drag.first().copied().unwrap_or(sight.camera.size / 2.0));
                let wind = if self.has_pointer() { self.wind(sight) } else { settings.wind() };
                draw.arrow([from, from + wind.as_dvec3() * f64::from(FULL_WIND) * sight.point_size(from)], Ink::YELLOW);
                draw.label(from, format!("wind {:.2}", wind.length()), Ink::YELLOW);
            }
            Tool::Parts => {
                if let Some((pixel, name)) = pointer.at.and_then(|pixel| Some((pixel, self.part_under(pixel, sight)?)))
                {
                    draw.label(sight.in_space(pixel), name, Ink::YELLOW);
                }
            }
            _ => {}
        }
    }

    fn show_brush(&self, pointer: Pointer, sight: &Sight, ink: Ink, draw: &mut Drawing) {
        if let Some(at) = pointer.at.map(|pixel| sight.in_space(pixel)) {
            draw.outline(&sight.ring(at, f64::from(self.brush.radius) * sight.point_size(at)), ink, 1.5);
        }
    }

    fn part_under(&self, pixel: Vec2, sight: &Sight) -> Option<String> {
        let (_, triangle, _) = sight.hit(&sight.camera.ray(pixel))?;
        let [material, object] = sight.model()?.mesh.parts_of(triangle as usize);
        if self.picks_objects { object.or(material) } else { material.or(object) }.cloned()
    }

    fn wind(&self, sight: &Sight) -> Vec3 {
        let moved = (self.drag[self.drag.len() - 1] - self.drag[0]) / (FULL_WIND * sight.scale);
        ((sight.camera.axes * Vec3::new(moved.x, -moved.y, 0.0)).clamp_length_max(1.0) * 100.0).round() / 100.0
    }

    /// What the drag amounts to so far.
    fn stroke(&mut self, sight: &Sight, settings: &Settings, frost: Shown) -> Option<Stroke> {
        let on_model =
            |pixels: &[Vec2]| -> Vec<DVec3> { pixels.iter().filter_map(|&pixel| sight.under(pixel)).collect() };
        let points = on_model(&self.drag);
        let is_click = self.drag.len() <= CLICK;
        match (self.tool, &mut self.held_knob) {
            (Tool::Nucleus, Some(knob)) if !is_click => {
                let mut moved = knob.stroke(settings, frost.map(|frost| &**frost.0))?;
                let to = *points.last()?;
                match sight.model() {
                    Some(model) => moved.move_to(model.mesh.surface(), to),
                    None => moved = moved.moved(Similarity { translation: to - moved.root()?, ..Similarity::IDENTITY }),
                }
                Some(moved)
            }
            (Tool::Nucleus, Some(_)) => None,
            (Tool::Nucleus, None) if is_click => Some(Stroke::Nucleus { at: *points.first()? }),
            (Tool::Nucleus, None) => Some(Stroke::Scratch { points }),
            (Tool::Guide, _) => (points.len() > CLICK)
                .then(|| Stroke::Guide { points: on_model(&smoothed(&self.drag)) })
                .filter(Stroke::is_sound),
            (Tool::Melt, _) => Some(Stroke::Melt { at: *points.last()? }),
            (Tool::Brush, _) => Some(Stroke::Brush {
                effect: self.brush.effect,
                front_only: false,
                radius: f64::from(self.brush.radius) * sight.point_size(sight.placed(*points.first()?)?),
                points,
            }),
            (Tool::Lasso, _) => self.lasso(sight),
            _ => None,
        }
    }

    fn lasso(&self, sight: &Sight) -> Option<Stroke> {
        let Camera { eye, axes, orthographic, .. } = sight.camera;
        let lens = Lens {
            eye: sight.frame.source(eye),
            right: axes.x_axis.as_dvec3(),
            up: axes.y_axis.as_dvec3(),
            orthographic,
        };
        // Letting go closes the loop.
        let pixels = self.drag.iter().chain(self.drag.first());
        let outline: Vec<DVec2> = pixels.filter_map(|&pixel| lens.place_of(sight.in_space(pixel))).collect();
        let instant =
            |pose: &Pose| Instant { animation: pose.mesh().rig().clips[pose.clip].name.clone(), time: pose.seconds };
        let is_closed = Lasso::new(&outline).is_ok_and(|lasso| lasso.is_closed());
        is_closed.then(|| Stroke::Lasso {
            lens,
            outline,
            pose: sight.model().and_then(|model| model.pose.as_deref()).map(instant),
            open: false,
        })
    }

    fn finish(&mut self, stroke: Option<Stroke>, sight: &Sight, settings: &mut Settings, frost: Shown) {
        let pixel = self.drag[0];
        let is_click = self.drag.len() <= CLICK;
        let is_clicked = |point: &DVec3| sight.seen(*point).is_some_and(|at| sight.is_at(at, pixel));
        let clicked = settings.strokes.iter().position(|old| match (self.tool, old) {
            (Tool::Nucleus, Stroke::Scratch { points }) => is_click && points.iter().any(is_clicked),
            (Tool::Melt, Stroke::Melt { at }) => is_click && is_clicked(at),
            _ => false,
        });
        match (self.tool, self.held_knob.take(), stroke, clicked) {
            (Tool::Wind, ..) => {
                [settings.wind_x, settings.wind_y, settings.wind_z] = (self.wind(sight) + 0.0).to_array()
            }
            (Tool::Lock, ..) => crystals::toggle_lock(sight.under(pixel), settings, frost),
            (Tool::Parts, ..) => self
                .part_under(pixel, sight)
                .into_iter()
                .for_each(|name| settings.frost_part(&name, !settings.frosts_part(&name))),
            (_, Some(knob), Some(moved), _) => self.news = knob.put(moved, settings, frost.map(|frost| &**frost.0)),
            (_, Some(knob), None, _) if is_click => knob.remove(settings),
            (_, _, _, Some(index)) => drop(settings.strokes.remove(index)),
            (_, _, Some(stroke), _) => {
                let is_a_start = |stroke: &Stroke| matches!(stroke, Stroke::Nucleus { .. } | Stroke::Scratch { .. });

                if is_a_start(&stroke) && !settings.strokes.iter().any(is_a_start) && !settings.has_lock() {
                    settings.advance = Advance::Front;
                }
                settings.strokes.push(stroke);
            }
            _ => {}
        }
    }
}

/// Takes the shake of a hand out of a line, and keeps its ends.
fn smoothed(pixels: &[Vec2]) -> Vec<Vec2> {
    const PASSES: usize = 8;
    let mut line = pixels.to_vec();
    for _ in 0..PASSES {
        let before = line.clone();
        for (point, [a, b, c]) in line.iter_mut().skip(1).zip(before.array_windows()) {
            *point = (a + 2.0 * b + c) / 4.0;
        }
    }
    line
}
