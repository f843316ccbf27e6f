//! Building a scene with the list, the handles and the lamps.

use super::Bench;
use crate::app::model::Stage;
use crate::app::model::commands::{Camera, Edit, File, Play, Show, Staging};
use crate::base::params::Change;
use crate::scene::Owner;
use crate::scene::lamp::LampKind;
use egui::{Key, Modifiers, Pos2, vec2};
use glam::DVec3;
use std::sync::Arc;

const CTRL: Modifiers = Modifiers::COMMAND;
const PLAIN: Modifiers = Modifiers::NONE;

impl Bench {
    /// Two vases of ferns, seen from the front, with the second selected.
    fn with_two() -> Self {
        let mut bench = Self::new();
        bench.app.apply(Edit::Choose(crate::Preset::Fern));
        bench.click("Duplicate");
        bench.app.apply(Camera::Face { yaw: 0.0, pitch: 0.0 });
        bench.settle();
        bench
    }

    /// Of a place in metres.
    fn point_of(&self, place: DVec3) -> Pos2 {
        let arrangement = self.app.scene().arrange(self.app.meshes(), &self.app.moment(), None);
        let camera = self.app.camera().unwrap();
        let offset =
            camera.project(arrangement.to_metres.inverse().apply(place).as_vec3()).unwrap() - camera.size / 2.0;
        // There are two points to a pixel.
        self.place_of("The view").unwrap().center() + 2.0 * vec2(offset.x, offset.y)
    }

    fn middle_of(&self, object: usize) -> DVec3 {
        self.app.scene().standing(self.app.meshes())[object].placement.translation
    }

    fn frosts(&self) -> Vec<Arc<crate::Frost>> {
        self.app.grower.grown(self.app.scene()).unwrap().frosts.clone()
    }

    fn pull(&mut self, from: Pos2, to: Pos2) {
        self.drag(PLAIN, &[from, from.lerp(to, 0.5), to]);
        self.settle();
    }
}

#[test]
fn handles_move_turn_and_size_an_object_without_regrowing_the_other_and_each_is_one_undo() {
    let mut bench = Bench::with_two();
    let (start, frosts, scene) = (bench.middle_of(1), bench.frosts(), bench.app.scene().clone());
    let (from, arrow) = (bench.point_of(start), vec2(0.0, -80.0));
    bench.pull(from + arrow, bench.point_of(start + DVec3::Y * 0.05) + arrow + vec2(15.0, 0.0));
    assert!(bench.middle_of(1).distance(start + DVec3::Y * 0.05) < 0.002, "{}", bench.middle_of(1) - start);
    assert!(frosts.iter().zip(bench.frosts()).all(|(before, now)| Arc::ptr_eq(before, &now)));

    let (raised, from) = (bench.middle_of(1), bench.point_of(bench.middle_of(1)));
    bench.pull(from + vec2(-30.0, 0.0), from);
    let turned = bench.app.scene().objects[1].traits.angles();
    assert!(
        turned.y > 20.0 && turned.x.abs() + turned.z.abs() < 1e-3 && bench.middle_of(1).distance(raised) < 1e-3,
        "{turned}"
    );

    bench.pull(from + vec2(59.0, -59.0), from + vec2(29.5, -29.5));
    assert!((bench.app.scene().objects[1].growth.real_size - 0.123).abs() < 0.003);
    assert!(Arc::ptr_eq(&frosts[0], &bench.frosts()[0]));
    bench.press(PLAIN, Key::T);
    assert!(bench.app.scene().standing(bench.app.meshes())[1].lowest().abs() < 2e-4);

    (0..4).for_each(|_| bench.press(CTRL, Key::Z));
    assert_eq!(bench.app.scene().objects, scene.objects);
}

#[test]
fn a_click_selects_and_the_panels_then_change_that_object_alone() {
    let mut bench = Bench::with_two();
    let frosts = bench.frosts();
    bench.click_at(bench.point_of(bench.middle_of(0) - DVec3::X * 0.05));
    assert_eq!(bench.app.selected, Owner::Object(0));
    bench.app.apply(Show::Stage(Stage::Frost));
    bench.click("Stars");
    bench.settle();
    assert!(frosts[0].hash() != bench.frosts()[0].hash() && Arc::ptr_eq(&frosts[1], &bench.frosts()[1]));

    bench.press(PLAIN, Key::Delete);
    bench.settle();
    assert!(matches!(&bench.frosts()[..], [left] if Arc::ptr_eq(left, &frosts[1])));
    (0..2).for_each(|_| bench.press(CTRL, Key::Z));
    bench.settle();
    assert!(frosts.iter().map(|frost| frost.hash()).eq(bench.frosts().iter().map(|frost| frost.hash())));
}

#[test]
fn a_dropped_file_is_added_and_a_set_splits_into_its_objects() {
    let mut bench = Bench::new();
    bench.app.apply(Edit::NewSeed);
    let set = "o a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\no b\nv 2 0 0\nv 3 0 0\nv 2 1 0\nf 4 5 6\n";
    std::fs::write(bench.path("set.obj"), set).unwrap();
    bench.app.apply(File::Drop(vec![bench.path("set.obj")]));
    bench.click("Add");
    bench.see("Select set");
    bench.click("Split");
    bench.see("Select b");
    bench.app.apply(File::Drop(vec![bench.path("set.obj")]));
    bench.see("Select set");
    bench.settle();
    assert!(bench.app.scene().names().eq(["vase", "a", "b", "set"]) && bench.frosts().len() == 4);
    (0..3).for_each(|_| bench.press(CTRL, Key::Z));
    bench.settle();
    assert!(!bench.app.scene().has_objects() && bench.has_frost());
}

#[test]
fn an_aimed_lamp_is_where_a_mirror_at_the_click_would_show_it() {
    let mut bench = Bench::new();
    std::fs::write(
        bench.path("a.frost"),
        "format = 3\nmodel = 'pane'\npreset = 'fern'\ngrowth.segments = 500\nlook.light = 'fast'",
    )
    .unwrap();
    bench.open("a.frost");
    bench.until("the project", |bench, _| bench.app.title().starts_with("a.frost"));
    bench.app.apply(Play::Seek(1.0));
    bench.app.apply(Staging::AddLamp(LampKind::Spot));
    bench.click("Aim its highlight");
    let spot = DVec3::new(0.1, 0.3, 0.0);
    bench.click_at(bench.point_of(spot));
    let lamp = &bench.app.scene().lights[0].lamp;
    let eye = bench.app.meshes()[0].frame().source(bench.app.camera().unwrap().eye);
    let half_way = (eye - spot).normalize() + (lamp.position() - spot).normalize();
    assert!(lamp.target().distance(spot) < 0.005 && half_way.angle_between(DVec3::Z) < 0.01);
    bench.press(PLAIN, Key::Escape);
    assert_eq!(bench.app.tools.tool, crate::app::model::tools::Tool::Orbit);
}

#[test]
fn the_first_key_of_the_camera_crops_nothing_that_was_in_view() {
    let mut bench = Bench::new();
    let extent =
        |bench: &Bench| bench.app.camera().map(|camera| camera.size * camera.pixel_size(camera.distance)).unwrap();
    let framed = extent(&bench);
    assert!(!bench.app.shows_gate());
    bench.press(PLAIN, Key::K);
    bench.settle();
    assert!(bench.app.shows_gate() && (extent(&bench) / framed).min_element() > 0.99);
    bench.app.apply(Show::Stage(Stage::Output));
    bench.see("On, since the camera matters");
}

#[test]
fn a_keyed_object_gets_a_lane_and_a_key_wherever_it_is_moved() {
    let mut bench = Bench::with_two();
    let start = bench.app.scene().objects[1].traits.position();
    bench.app.apply(Play::GoToFrame(1));
    bench.click("Key Position on frame 1");
    bench.app.apply(Play::GoToFrame(21));
    bench.app.apply(Edit::SetTriple(Owner::Object(1), "position", start + DVec3::Y));
    bench.see("vase 2 key 21");
    bench.app.apply(Edit::Set(Change::Number("first_frame", 1001.0)));
    assert!(bench.app.scene().traits_at(1, 1011.0).position().distance(start + DVec3::Y / 2.0) < 1e-9);
}
