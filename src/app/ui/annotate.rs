//! A demo's marks and report, painted with egui: in the window, and onto picture files.

use super::labels::Labels;
use super::overlay::Overlay;
use crate::app::model::Annotations;
use crate::lab::demos::{Part, Report};
use crate::lab::draw::{Ink, Mark};
use crate::render::{OUTPUT, Picture, Renderer, read_back, texture};

use crate::{Error, Result};
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, RichText, Shape, Stroke, Ui, vec2};
use glam::{UVec2, Vec3};
use std::sync::Arc;

/// The shorter side of a picture file, in interface points.
pub(crate) const PICTURE_POINTS: f32 = 760.0;
/// A label that has had to move farther than this many points from its place gets a line to it.
const LEADER: f32 = 10.0;

fn colour(Ink([red, green, blue, alpha]): Ink) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

/// Paints the marks and the headline over the picture at `rect`, and beyond it as far as the painter goes. The headline keeps clear of `inset`
/// points at the left.
pub(super) fn marks(painter: &Painter, rect: Rect, Annotations { camera, marks, report }: &Annotations, inset: f32) {
    let scale = rect.width() / camera.size.x;
    // Far outside the picture, a point is only drawn toward.
    let place = |point: &Vec3| {
        camera.project(*point).filter(|at| at.abs().max_element() < 1e6).map(|at| rect.min + vec2(at.x, at.y) * scale)
    };
    let both = |ends: &[Vec3; 2]| Some([place(&ends[0])?, place(&ends[1])?]);
    let paint = |mark: &Mark, ink: Color32| {
        match mark {
            Mark::Path { points, closed, width } => {
                let points: Vec<Pos2> = points.iter().map(place).collect::<Option<_>>()?;
                painter.add(if *closed && points.len() > 2 {
                    Shape::closed_line(points, (*width, ink))
                } else {
                    Shape::line(points, (*width, ink))
                });
            }
            Mark::Dashes(ends) => {
                let ends = both(ends)?;
                let dash = (ends[0].distance(ends[1]) / 400.0).max(5.0);
                painter.extend(Shape::dashed_line(&ends, (1.2, ink), dash, dash * 0.8));
            }
            Mark::Arrow(ends) => arrow(painter, both(ends)?, ink),
            Mark::Triangles(triangles) => {
                let mut mesh = egui::Mesh::default();
                for corners in
                    triangles.iter().filter_map(|corners| corners.iter().map(place).collect::<Option<Vec<Pos2>>>())
                {
                    mesh.indices.extend((0..3).map(|corner| mesh.vertices.len() as u32 + corner));
                    corners.into_iter().for_each(|corner| mesh.colored_vertex(corner, ink));
                }
                painter.add(mesh);
            }
            Mark::Dot(at, radius) => drop(painter.circle_filled(place(at)?, *radius, ink)),
            Mark::Knob(at, is_hot) => {
                painter.circle(
                    place(at)?,
                    if *is_hot { 10.0 } else { 8.0 },
                    Color32::from_black_alpha(170),
                    Stroke::new(1.8, ink),
                );
                painter.circle_filled(place(at)?, if *is_hot { 5.5 } else { 3.5 }, ink);
            }
            Mark::Label(..) => {}
        }
        Some(())
    };
    let mut room = Labels::within(painter.clip_rect().with_min_x(painter.clip_rect().left() + inset));
    for (mark, ink) in marks {
        paint(mark, colour(*ink));
        if let Mark::Knob(at, _) = mark {
            room.keep_clear(place(at).map_or(Rect::NOTHING, |at| Rect::from_center_size(at, vec2(16.0, 16.0))));
        }
    }
    if let Some((text, ink)) = &report.headline {
        let plate = Plate::new(painter, text, 19.0, colour(*ink), rect.width() - inset - 40.0);
        let top = rect.center_top() + vec2(inset / 2.0, 14.0);
        let spot = Align2::CENTER_TOP.anchor_size(top, plate.size());
        room.keep_clear(spot);
        plate.paint(painter, spot);
    }
    for (mark, ink) in marks {
        let Mark::Label(at, text, above) = mark else { continue };
        let Some(at) = place(at) else { continue };
        let plate = Plate::new(painter, text, 13.0, colour(*ink), rect.width());
        let wanted = Rect::from_center_size(at - vec2(0.0, *above), plate.size());
        let Some(spot) = room.place(wanted) else { continue };
        if spot != wanted && spot.distance_to_pos(at) > LEADER {
            painter.line_segment([at, spot.clamp(at)], (1.0, colour(ink.faded(0.6))));
        }
        plate.paint(painter, spot);
    }
}

fn arrow(painter: &Painter, [from, to]: [Pos2; 2], ink: Color32) {
    let head = (to - from).normalized() * from.distance(to).min(12.0);
    painter.line_segment([from, to - head * 0.8], (2.2, ink));
    painter.add(Shape::convex_polygon(
        vec![to, to - head + head.rot90() * -0.42, to - head + head.rot90() * 0.42],
        ink,
        Stroke::NONE,
    ));
}

/// Text on a dark plate, so that it reads on anything.
struct Plate {
    text: Arc<egui::Galley>,
    margin: egui::Vec2,
}

impl Plate {
    fn new(painter: &Painter, text: &str, size: f32, ink: Color32, widest: f32) -> Self {
        Self {
            text: painter.layout(text.into(), FontId::proportional(size), ink, widest),
            margin: vec2(0.35, 0.1) * size,
        }
    }

    fn size(&self) -> egui::Vec2 {
        self.text.size() + 2.0 * self.margin
    }

    fn paint(self, painter: &Painter, spot: Rect) {
        painter.rect_filled(spot, 4, Color32::from_black_alpha(150));
        painter.galley(spot.min + self.margin, self.text, Color32::WHITE);
    }
}

/// The rows of a report: label, bar and value.
pub(super) fn rows(ui: &mut Ui, report: &Report) {
    let font = FontId::proportional(13.0);
    for (text, ink) in &report.verdicts {
        ui.colored_label(colour(*ink), text);
    }
    for row in &report.rows {
        let (rect, _) = ui
            .allocate_exact_size(vec2(ui.available_width(), 19.0 - ui.spacing().item_spacing.y), egui::Sense::hover());
        ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, &row.label, font.clone(), colour(Ink::GREY));
        ui.painter().text(rect.right_center(), Align2::RIGHT_CENTER, &row.value, font.clone(), colour(row.ink));
        if let Some([from, to]) = row.bar {
            let rail = Rect::from_x_y_ranges(
                rect.left() + 98.0..=rect.right() - 88.0,
                rect.center().y - 3.0..=rect.center().y + 3.0,
            );
            let at = |share: f32| rail.left() + share * rail.width();
            ui.painter().rect_filled(rail, 2, Color32::from_white_alpha(14));
            ui.painter().rect_filled(
                rail.with_min_x(at(from)).with_max_x(at(to).max(at(from) + 1.5)),
                2,
                colour(row.ink),
            );
        }
    }
    report.notes.iter().for_each(|note| drop(ui.colored_label(colour(Ink::YELLOW), note)));
}

impl Renderer {
    /// Adds a demo's marks to its picture, and a card with its words and figures.
    pub fn annotate(&self, picture: &mut Picture, annotations: &Annotations, part: &Part) -> Result<()> {
        if picture.size.max_element() > self.gpu.largest_texture() {
            return Err(Error::invalid(format!(
                "this adapter draws demos up to {} pixels a side",
                self.gpu.largest_texture()
            )));
        }
        let (context, target) = (Overlay::context(), texture(&self.gpu, picture.size, OUTPUT, 1));
        let (texture, scale) = (target.texture(), (picture.size.min_element() as f32 / PICTURE_POINTS).max(0.1));
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(picture.size.x * 4), rows_per_image: None };
        self.gpu.queue.write_texture(texture.as_image_copy(), picture.pixels.as_flattened(), layout, texture.size());

        let rect = Rect::from_min_size(Pos2::ZERO, vec2(picture.size.x as f32, picture.size.y as f32) / scale);
        let mut input = egui::RawInput {
            screen_rect: Some(rect),
            max_texture_side: Some(self.gpu.largest_texture() as usize),
            ..Default::default()
        };
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
        let mut output = context.run_ui(input, |ui| {
            marks(&ui.painter_at(rect), rect, annotations, 300.0);
            egui::Frame::new()
                .fill(Color32::from_black_alpha(150))
                .corner_radius(6)
                .outer_margin(12)
                .inner_margin(12)
                .show(ui, |ui| {
                    ui.set_width(270.0);
                    ui.label(
                        RichText::new(format!("{}: {}", part.entry().title, part.title))
                            .size(16.0)
                            .color(colour(Ink::BLUE)),
                    );
                    ui.label(RichText::new(part.about).size(13.0).color(colour(Ink::WHITE.faded(0.8))));
                    ui.add_space(8.0);
                    rows(ui, &annotations.report);
                });
        });
        Overlay::new(&self.gpu, texture.format()).paint(&self.gpu, &context, &mut output, texture, true);
        read_back(&self.gpu, &target, &mut picture.pixels, picture.size, UVec2::ZERO)
    }
}
