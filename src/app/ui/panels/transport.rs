//! The timeline and its buttons.

use crate::app::jobs::grower::Counts;
use crate::app::model::App;
use crate::app::model::commands::{Commands, Edit, Play};
use crate::base::text::{counted, grouped};
use crate::scene::Owner;
use crate::scene::keys::PROGRESS;
use egui::{Button, DragValue, Layout, Rect, Ui, vec2};

/// In points: the widths that every control needs, and that the last frame's field does. The menus have what is left out.
const WIDE: f32 = 480.0;
const NARROW: f32 = 330.0;
/// The most that growth and melt take together.
const SLIDERS_WIDTH: f32 = 640.0;

pub(super) fn show(ui: &mut Ui, app: &App, out: &mut Commands) {
    super::scrubber::show(ui, app, out);
    buttons(ui, app, out);
    growth_and_melt(ui, app, out);
}

fn buttons(ui: &mut Ui, app: &App, out: &mut Commands) {
    let width = ui.available_width();
    let is_wide = width >= WIDE;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        if button(ui, "|<", 30.0, "Replay from the start (R)") {
            out.send(Play::Restart);
        }
        if is_wide && button(ui, "<<", 30.0, "Step back (Left)") {
            out.send(Play::Step(-1));
        }
        if button(ui, if app.timeline.playing { "| |" } else { ">" }, 46.0, "Play or pause (Space)") {
            out.send(Play::Toggle);
        }
        if is_wide && button(ui, ">>", 30.0, "Step forward (Right)") {
            out.send(Play::Step(1));
        }
        if button(ui, ">|", 30.0, "Go to the end (End)") {
            out.send(Play::Seek(1.0));
        }
        ui.add_space(6.0);
        if is_wide {
            let mut loops = app.timeline.looping;
            if ui.checkbox(&mut loops, "Loop").changed() {
                out.send(Play::Loop(loops));
            }
            ui.add_space(16.0);
        }
        this_frame(ui, app, out);
        if width < NARROW {
            return;
        }
        last_frame(ui, app, out);

        let Counts { segments, branches, nuclei } = app.grower.counts;
        if segments == 0 {
            return;
        }
        let shown = grouped(app.grower.shown(app.moment().progress).min(segments));
        let counts = format!("{shown} of {}", counted(segments, "segment"));
        let more = format!("{} from {}", counted(branches, "branch"), counted(nuclei, "nucleus"));
        ui.add_space(12.0);
        ui.with_layout(Layout::right_to_left(egui::Align::Center), |ui| {
            ui.add(egui::Label::new(egui::RichText::new(counts).weak()).truncate()).on_hover_text(more)
        });
    });
}

/// Side by side, where there is room.
fn growth_and_melt(ui: &mut Ui, app: &App, out: &mut Commands) {
    let mut slider = |ui: &mut Ui, key: &str| super::keyed::number(ui, app, out, Owner::Scene, key);
    let keys = [PROGRESS, "melt"];
    if ui.available_width() >= WIDE {
        ui.set_max_width(ui.available_width().min(SLIDERS_WIDTH));
        ui.spacing_mut().item_spacing.x = 24.0;
        ui.columns(keys.len(), |columns| {
            for (column, key) in columns.iter_mut().zip(keys) {
                column.spacing_mut().item_spacing.x = 8.0;
                slider(column, key);
            }
        });
    } else {
        keys.into_iter().for_each(|key| slider(ui, key));
    }
}

fn this_frame(ui: &mut Ui, app: &App, out: &mut Commands) {
    let all = app.scene().output.frames();
    let mut frame = app.frame();
    ui.label("Frame");
    let field = DragValue::new(&mut frame).range(all).speed(0.3).update_while_editing(false);
    if ui.add_sized([52.0, 24.0], field).on_hover_text("Drag, or type a frame to go to").changed() {
        out.send(Play::GoToFrame(frame));
    }
}

fn last_frame(ui: &mut Ui, app: &App, out: &mut Commands) {
    let output = &app.scene().output;
    let all = output.frames();
    ui.label("of");
    let mut last = *all.end();
    let field = DragValue::new(&mut last).range(*all.start()..=u32::MAX).speed(0.3).update_while_editing(false);
    if ui.add_sized([52.0, 24.0], field).on_hover_text("The last frame, which sets the length of the shot").changed() {
        out.send(Edit::SetFrameCount(last - all.start() + 1));
    }
    ui.weak(format!("{:.1} s", output.duration));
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
