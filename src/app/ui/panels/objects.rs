//! The list of the scene's objects, and the controls of the one that is selected.

use super::{fields, keyed};
use crate::Model;
use crate::app::document::{Addition, Event, Intent};
use crate::app::model::commands::{Commands, Edit, File, Staging};
use crate::app::model::{App, Purpose, SIZES};
use crate::base::params::{Change, Field, Kind};
use crate::frost::Basis;
use crate::mesh::Source;
use crate::scene::Owner;
use crate::scene::look::Material;
use egui::{Button, RichText, Ui};

/// In points. A longer list scrolls.
const TALLEST_LIST: f32 = 150.0;
const ROW: f32 = 21.0;
const WHOLE_SCENE: &str = "Whole scene";
/// What a drag of one point does to a position, as a share of the object's size; and to an angle, in degrees.
const MOVE_SPEED: f64 = 0.005;
const TURN_SPEED: f64 = 0.5;

pub(super) fn show(ui: &mut Ui, app: &App, out: &mut Commands) {
    let scene = app.scene();
    fields::heading_with_menu(ui, "Objects", "Add…", |ui| {
        if ui.button("A model's file…").clicked() {
            out.send(File::Ask(Purpose::AddObject));
        }
        ui.separator();
        for &model in Model::ALL.iter().filter(|&&model| model != Model::Screen) {
            if ui.button(format!("Add a {}", model.name())).clicked() {
                out.send(Event::Intend(Intent::Add(Addition::Objects(vec![Source::Embedded(model)]))));
            }
        }
    });
    if scene.has_objects() {
        let row = |number: usize| {
            let object = &scene.objects[number];
            (Owner::Object(number), &*object.name, if scene.frosts(number) { object.preset.name() } else { "no frost" })
        };
        list(ui, app, out, scene.objects.len(), row);
    }
    let Some(mesh) = app.mesh() else {
        ui.weak("Click an object, here or in the view. Drop a file on the window to add it.");
        return;
    };
    let can_split = app.object().is_some_and(|object| scene.source_of(object).parts(mesh).is_ok());
    let is_among_others = scene.objects.len() > 1;
    actions(
        ui,
        out,
        [
            ("Duplicate", "A copy beside it, with frost of its own (Ctrl+D)", true, Staging::Duplicate),
            ("Set down", "Lowers it onto what is below (T)", is_among_others, Staging::SetDown),
            ("Split", "Makes an object of each that its file holds", can_split, Staging::Split),
            ("Delete", "Takes it out of the scene (Delete)", is_among_others, Staging::Delete),
        ],
    );
    let owner @ Owner::Object(number) = app.selected else { return };
    let object = &scene.objects[number];
    ui.separator();
    name(ui, out, owner, &object.name);
    keyed::group(ui, app, out, owner, &object.traits, "");
    keyed::triple(ui, app, out, owner, "position", MOVE_SPEED * f64::from(object.growth.true_size(mesh).metres));
    keyed::triple(ui, app, out, owner, "rotation", TURN_SPEED);
    true_size(ui, app, out);
    keyed::group(ui, app, out, owner, &object.traits, "Surface");
    if !matches!(object.traits.surface, Material::Auto | Material::Own) {
        keyed::group(ui, app, out, owner, &object.traits, "Tint");
    }
}

/// `row` gives each one's owner, its name and a note. A click selects it, and another lets it go.
pub(super) fn list<'a>(
    ui: &mut Ui,
    app: &App,
    out: &mut Commands,
    count: usize,
    row: impl Fn(usize) -> (Owner, &'a str, &'a str),
) {
    let area = egui::ScrollArea::vertical().id_salt("members").max_height(TALLEST_LIST).auto_shrink([false, true]);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        area.show_rows(ui, ROW, count, |ui, shown| {
            for (owner, name, note) in shown.map(row) {
                let is_selected = app.selected == owner;
                let note = if is_selected { RichText::new(note) } else { RichText::new(note).weak() };
                let button = Button::selectable(is_selected, name).right_text(note).truncate();
                let response = ui.add_sized([ui.available_width(), ROW], button);
                response.widget_info(|| {
                    egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, format!("Select {name}"))
                });
                if response.clicked() {
                    out.send(Staging::Select(if is_selected { Owner::Scene } else { owner }));
                }
            }
        });
    });
}

/// A line of buttons, each with its tooltip and whether it can be used.
pub(super) fn actions<const N: usize>(ui: &mut Ui, out: &mut Commands, actions: [(&str, &str, bool, Staging); N]) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let size = egui::vec2((ui.available_width() + 3.0) / N as f32 - 3.0, 22.0);
        for (label, tooltip, is_possible, command) in actions {
            let button = ui.add_enabled_ui(is_possible, |ui| ui.add_sized(size, Button::new(label).truncate())).inner;
            if button.on_hover_text(tooltip).on_disabled_hover_text(tooltip).clicked() {
                out.send(command);
            }
        }
    });
}

/// A new name takes effect when its field loses the cursor.
pub(super) fn name(ui: &mut Ui, out: &mut Commands, owner: Owner, current: &str) {
    let id = egui::Id::unique(("name", owner));
    let mut draft = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| current.into());
    fields::row(ui, "Name", "Exports, bakes and `--set NAME.KEY=…` go by it", |ui| {
        let response = ui.add(egui::TextEdit::singleline(&mut draft).id(id).desired_width(f32::INFINITY));
        if response.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, draft));
        } else if draft != current {
            out.send(Staging::Rename(owner, draft));
        }
    });
}

/// For the pages that change frost: whose it is.
pub(super) fn whose(ui: &mut Ui, app: &App, out: &mut Commands) {
    let objects = &app.scene().objects;
    if objects.is_empty() {
        return;
    }
    let tooltip = "A setting of the whole scene changes in every object. Its masks, strokes and front cross them all";
    fields::row(ui, "For", tooltip, |ui| {
        let current = app.object().map_or(WHOLE_SCENE, |object| &objects[object].name);
        let list = egui::ComboBox::from_id_salt("whose").width(ui.available_width()).height(400.0).truncate();
        list.selected_text(current).show_ui(ui, |ui| {
            let named = objects.iter().enumerate().map(|(number, object)| (Owner::Object(number), &*object.name));
            for (owner, name) in [(Owner::Scene, WHOLE_SCENE)].into_iter().chain(named) {
                if ui.selectable_label(app.edited() == owner, name).clicked() {
                    out.send(Staging::Select(owner));
                }
            }
        });
    });
    ui.separator();
}

/// The model's size in metres, and where that came from.
pub(super) fn true_size(ui: &mut Ui, app: &App, out: &mut Commands) {
    let Some(mesh) = app.mesh() else { return };
    let size = app.growth().true_size(mesh);
    let tooltip =
        "The model's longest side, in metres. Crystals, icicles and drops take their size from it\n\n--set real_size=…";
    let mut metres = size.metres.to_number();
    let mut is_touched = false;
    fields::row(ui, "Size, m", tooltip, |ui| {
        is_touched = fields::edit(ui, &mut metres, Kind::Scale(SIZES[0], SIZES[1]), tooltip)
    });
    if is_touched {
        out.send(Edit::Set(Change::Number("real_size", metres)));
    }
    match size.basis {
        Basis::File => {}
        Basis::Setting => {
            if ui.small_button("Reset the size").clicked() {
                out.send(Edit::Set(Change::Number("real_size", 0.0)));
            }
        }
        Basis::NoUnits => _ = ui.small("Assumed, since the file has no units."),
        Basis::Unlikely(metres) => {
            _ = ui.small(format!("Assumed. The file says {} m, which may be the wrong unit.", metres as f32))
        }
    }
}
