//! The timeline and its buttons.

use crate::app::state::App;
use crate::app::ui::theme::ACCENT;
use crate::app::work::grower::Counts;
use crate::base::params::Table;
use crate::base::text::{counted, grouped};
use crate::frost::count_at;
use crate::scene::Output;
use egui::{Button, DragValue, Layout, Rect, Sense, Ui, vec2};

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    scrubber(ui, app);
    ui.horizontal(|ui| {
        let (timeline, duration) = (&mut app.timeline, &mut app.document.scene.output.duration);
        ui.spacing_mut().item_spacing.x = 4.0;
        if button(ui, "|<", 30.0, "Replay from the start (R)") {
            timeline.restart();
        }
        if button(ui, "<<", 30.0, "Step back (Left)") {
            timeline.step(-1.0, *duration);
        }
        if button(ui, if timeline.playing { "| |" } else { ">" }, 46.0, "Play or pause (Space)") {
            timeline.toggle();
        }
        if button(ui, ">>", 30.0, "Step forward (Right)") {
            timeline.step(1.0, *duration);
        }
        if button(ui, ">|", 30.0, "Go to the end (End)") {
            timeline.seek(1.0);
        }
        ui.add_space(6.0);
        ui.checkbox(&mut timeline.looping, "Loop");
        ui.add_sized([64.0, 24.0], egui::Label::new(format!("{:.1} s  of", timeline.playhead * *duration)));
        ui.add(DragValue::new(duration).range(0.1..=600.0).speed(0.1).max_decimals(1).suffix(" s"))
            .on_hover_text(Output::PARAMS[0].help);

        let Counts { segments, branches, nuclei } = app.grower.counts;
        let shown = grouped(count_at(timeline.playhead, segments));
        let counts = format!(
            "{shown} of {}  ·  {}  ·  {}",
            counted(segments, "segment"),
            counted(branches, "branch"),
            counted(nuclei, "nucleus")
        );
        ui.with_layout(Layout::right_to_left(egui::Align::Center), |ui| {
            ui.add(egui::Label::new(egui::RichText::new(counts).weak()).truncate())
        });
    });
}

/// A button whose sign is drawn, not typeset, from `<`, `>`, `|` and spaces.
fn button(ui: &mut Ui, sign: &str, width: f32, tooltip: &str) -> bool {
    let response = ui.add_sized([width, 24.0], Button::new("")).on_hover_text(tooltip);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, tooltip));
    let colour = ui.style().interact(&response).text_color();
    let breadth = |part: char| if matches!(part, '<' | '>') { 14.0 / (1 + sign.len()) as f32 + 3.0 } else { 3.0 };
    let mut at = response.rect.center() - vec2(sign.chars().map(breadth).sum::<f32>() / 2.0, 0.0);
    for part in sign.chars() {
        let cell = Rect::from_x_y_ranges(at.x..=at.x + breadth(part), at.y - 5.5..=at.y + 5.5);
        let outline = match part {
            '<' => vec![cell.right_top(), cell.right_bottom(), cell.left_center()],
            '>' => vec![cell.left_top(), cell.right_center(), cell.left_bottom()],
            '|' => vec![cell.left_top(), cell.right_top(), cell.right_bottom(), cell.left_bottom()],
            _ => Vec::new(),
        };
        ui.painter().add(egui::Shape::convex_polygon(outline, colour, egui::Stroke::NONE));
        at.x = cell.right();
    }
    response.clicked()
}

fn scrubber(ui: &mut Ui, app: &mut App) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width().max(20.0), 18.0), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::slider(true, app.timeline.playhead.into(), "Timeline"));
    let rail = Rect::from_center_size(rect.center(), vec2(rect.width() - 14.0, 5.0));
    if let Some(pointer) = response.interact_pointer_pos() {
        app.timeline.seek((pointer.x - rail.left()) / rail.width());
    }
    let head = rail.lerp_inside([app.timeline.playhead, 0.5]);
    ui.painter().rect_filled(rail, 3, ui.visuals().widgets.inactive.bg_fill);
    ui.painter().rect_filled(rail.with_max_x(head.x), 3, ACCENT);
    ui.painter().circle_filled(
        head,
        if response.hovered() || response.dragged() { 7.5 } else { 6.0 },
        egui::Color32::WHITE,
    );
}
