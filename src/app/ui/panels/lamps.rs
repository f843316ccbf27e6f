//! The list of the scene's lamps, and the controls of the one that is selected.

use super::{fields, keyed, objects};
use crate::app::model::App;
use crate::app::model::commands::{Commands, Direct, Staging};
use crate::app::model::tools::Tool;
use crate::base::params::{Kind, Table};
use crate::base::text::capitalised;
use crate::scene::Owner;
use crate::scene::keys::Channel;
use crate::scene::lamp::{Lamp, LampKind};
use egui::Ui;

/// The slider reaches this many times the intensity that gives white at the lamp's target.
const INTENSITY_RANGE: f64 = 100.0;
const WHITE_LUX: f64 = 60.0;
/// What a drag of one point does to a place, as a share of the way to the target.
const MOVE_SPEED: f64 = 0.005;

pub(super) fn show(ui: &mut Ui, app: &App, out: &mut Commands) {
    let lights = &app.scene().lights;
    fields::heading_with_menu(ui, "Lamps", "Add a lamp…", |ui| {
        for &kind in LampKind::ALL {
            if ui.button(capitalised(kind.name())).clicked() {
                out.send(Staging::AddLamp(kind));
            }
        }
    });
    if !lights.is_empty() {
        let row = |number: usize| (Owner::Light(number), &*lights[number].name, lights[number].lamp.kind.name());
        objects::list(ui, app, out, lights.len(), row);
    }
    let owner @ Owner::Light(number) = app.selected else { return };
    let lamp = &app.moment().lamps[number];
    let is_aiming = app.tools.tool == Tool::Aim;
    if fields::pick(ui, &["Aim its highlight"], is_aiming.then_some(0), Tool::Aim.hint()).is_some() {
        out.send(Direct::Choose(if is_aiming { Tool::Orbit } else { Tool::Aim }));
    }
    objects::name(ui, out, owner, &lights[number].name);
    let distance = lamp.position().distance(lamp.target()).max(lamp.size.into());
    for param in Lamp::PARAMS.iter().filter(|param| ["", lamp.kind.name()].contains(&param.group)) {
        match Channel::named(owner, param.key).filter(|channel| channel.key == "intensity") {
            Some(channel) => {
                let white = WHITE_LUX * if lamp.kind == LampKind::Sun { 1.0 } else { distance * distance };
                let now = app.moment().number(owner, param.key);
                let kind = Kind::Scale(0.0, (white * INTENSITY_RANGE).max(now));
                keyed::number_at(ui, app, out, owner, Channel { kind, ..channel }, now);
            }
            None => keyed::field(ui, app, out, owner, lamp, param),
        }
    }
    keyed::triple(ui, app, out, owner, "position", MOVE_SPEED * distance);
    if lamp.kind != LampKind::Point {
        keyed::triple(ui, app, out, owner, "target", MOVE_SPEED * distance);
    }
    objects::actions(
        ui,
        out,
        [
            ("Duplicate", "A copy on the other side (Ctrl+D)", true, Staging::Duplicate),
            ("Delete", "Takes it out of the scene (Delete)", true, Staging::Delete),
        ],
    );
}
