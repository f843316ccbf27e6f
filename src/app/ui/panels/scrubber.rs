//! The timeline's rail, with the frames that have keys.

use super::keyed::{KEY_COLOUR, diamond};
use crate::app::model::App;
use crate::app::model::commands::{Commands, Edit, Play};
use crate::app::ui::theme::ACCENT;
use crate::base::params::Kind;
use crate::base::text::capitalised;
use crate::frost::AMOUNTS;
use crate::scene::Owner;
use crate::scene::camera::View;
use crate::scene::keys::{Channel, Ease, Key};
use egui::{Align2, Color32, FontId, Rect, Sense, Ui, pos2, vec2};
use std::collections::BTreeMap;

/// In points.
const LANE: f32 = 15.0;
const NAMES_WIDTH: f32 = 62.0;
const KNOB_ROOM: f32 = 7.0;
/// Of objects and lamps with keys, so many have a lane beside the one that is selected.
const MOST_MEMBERS: usize = 4;

/// The keys of one lane on one frame, by channel.
type Stack = Vec<(&'static str, Key)>;

/// Whose keys it has, with its place among that owner's lanes and its name.
type Lane<'a> = (Owner, (usize, &'a str));

/// The lane that a channel's keys are shown in, and its place among the lanes.
fn lane_of(channel: &str) -> (usize, &'static str) {
    match channel {
        "time" => (4, "Time"),
        _ if AMOUNTS.contains(&channel) => (5, "Weather"),
        "progress" => (0, "Growth"),
        "melt" => (1, "Melt"),
        _ if View::ORBIT.contains(&channel) => (2, "Camera"),
        "focus" | "aperture" | "focal_length" => (3, "Lens"),
        _ => (6, "Look"),
    }
}

pub(super) fn show<'a>(ui: &mut Ui, app: &'a App, out: &mut Commands) {
    let scene = app.scene();
    let mut lanes: BTreeMap<Lane, BTreeMap<u32, Stack>> = BTreeMap::new();
    let mut add = |owner: Owner, name: Option<&'a str>| {
        for (channel, frame, key) in scene.keys_of(owner).iter() {
            let lane = name.map_or(lane_of(channel), |name| (0, name));
            lanes.entry((owner, lane)).or_default().entry(frame).or_default().push((channel, key));
        }
    };
    add(Owner::Scene, None);
    let keyed = scene.owners().skip(1).zip(scene.names()).filter(|&(owner, _)| !scene.keys_of(owner).is_empty());
    for (count, (owner, name)) in keyed.enumerate() {
        if count < MOST_MEMBERS || owner == app.selected {
            add(owner, Some(name));
        }
    }
    let size = vec2(ui.available_width().max(100.0), 18.0 + LANE * lanes.len() as f32);
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::slider(true, app.timeline.playhead.into(), "Timeline"));
    let left = rect.left() + if lanes.is_empty() { KNOB_ROOM } else { NAMES_WIDTH };
    let rail = Rect::from_x_y_ranges(left..=rect.right() - KNOB_ROOM, rect.bottom() - 11.5..=rect.bottom() - 6.5);
    if let Some(pointer) = response.interact_pointer_pos() {
        out.send(Play::GoToFrame(frame_under(pointer.x, rail, app)));
    }
    let head = rail.lerp_inside([app.timeline.playhead, 0.5]);
    let painter = ui.painter().clone();
    painter.vline(head.x, rect.top()..=head.y, (1.0, Color32::from_white_alpha(if lanes.is_empty() { 0 } else { 70 })));
    painter.rect_filled(rail, 3, ui.visuals().widgets.inactive.bg_fill);
    painter.rect_filled(rail.with_max_x(head.x), 3, ACCENT);
    painter.circle_filled(head, if response.hovered() || response.dragged() { 7.5 } else { 6.0 }, Color32::WHITE);

    for (row, (&(owner, (_, name)), stacks)) in lanes.iter().enumerate() {
        let y = rect.top() + LANE * (row as f32 + 0.5);
        painter.with_clip_rect(rect.with_max_x(left - KNOB_ROOM)).text(
            pos2(rect.left(), y),
            Align2::LEFT_CENTER,
            name,
            FontId::proportional(11.5),
            ui.visuals().weak_text_color(),
        );
        painter.hline(rail.x_range(), y, (1.0, Color32::from_white_alpha(18)));
        for (order, (&frame, stack)) in stacks.iter().enumerate() {
            let x = rail.left() + rail.width() * app.scene().output.share_at(frame.into());
            let place = Rect::from_center_size(pos2(x, y), vec2(13.0, LANE));
            let response = ui.interact(place, egui::Id::unique(("key", row, order)), Sense::CLICK | Sense::DRAG);
            response.widget_info(|| {
                egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, format!("{name} key {frame}"))
            });
            let is_held = stack.iter().all(|(_, key)| key.ease == Ease::Hold);
            let edge = if response.hovered() || frame == app.frame() { Color32::WHITE } else { KEY_COLOUR };
            diamond(&painter, place.center(), 5.0, if is_held { Color32::from_gray(40) } else { KEY_COLOUR }, edge);
            // A key stays between its neighbours, so that it never lands on one.
            let earliest = stacks.range(..frame).next_back().map_or(0, |(&before, _)| before + 1);
            let latest = stacks.range(frame + 1..).next().map_or(u32::MAX, |(&after, _)| after - 1);
            if let Some(pointer) =
                response.interact_pointer_pos().filter(|_| response.dragged_by(egui::PointerButton::Primary))
            {
                let to = frame_under(pointer.x, rail, app).clamp(earliest, latest);
                out.send(Edit::MoveKeys { owner, keys: stack.clone(), from: frame, to: Some(to) });
                out.send(Play::GoToFrame(to));
            } else if response.clicked() {
                out.send(Play::GoToFrame(frame));
            }
            response.context_menu(|ui| menu(ui, out, owner, stack, frame));
            response.on_hover_ui(|ui| drop(ui.label(describe(owner, stack, frame))));
        }
    }
}

fn frame_under(x: f32, rail: Rect, app: &App) -> u32 {
    app.scene().output.frame_at(((x - rail.left()) / rail.width()).clamp(0.0, 1.0)).round() as u32
}

fn menu(ui: &mut Ui, out: &mut Commands, owner: Owner, stack: &Stack, frame: u32) {
    ui.weak("On to the next key");
    for &ease in Ease::ALL {
        if ui.selectable_label(stack.iter().all(|(_, key)| key.ease == ease), capitalised(ease.name())).clicked() {
            let keys = stack.iter().map(|&(channel, key)| (channel, Key { ease, ..key })).collect();
            out.send(Edit::MoveKeys { owner, keys, from: frame, to: Some(frame) });
        }
    }
    ui.separator();
    if ui.button("Delete key").clicked() {
        out.send(Edit::MoveKeys { owner, keys: stack.clone(), from: frame, to: None });
    }
}

fn describe(owner: Owner, stack: &Stack, frame: u32) -> String {
    let line = |&(channel, key): &(&str, Key)| match Channel::named(owner, channel)? {
        Channel { label, kind: kind @ Kind::Colour, .. } => Some(format!("\n{label} {}", kind.format(key.value))),
        Channel { label, .. } => Some(format!("\n{label} {:.3}", key.value)),
    };
    let values: String = stack.iter().filter_map(line).collect();
    format!("Frame {frame}{values}\n\nDrag to move it. Right-click for its easing, or to delete it.")
}
