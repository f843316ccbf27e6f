//! Lamps against the laws of photometry, on a white floor that follows Lambert's law, under a black sky.

use crate::set::{Light, SIDE, Set, matt};
use serde_json::json;
use std::f64::consts::PI;

/// In candela a square metre: the light of a pixel of 1.
const WHITE: f64 = 20.0;
const MIDDLE: usize = SIDE / 2;

/// From above, a metre to each side.
fn floor() -> Set {
    Set::new().sky(|_| 0.0).sheet([0.0; 3], 2.0, matt(1.0)).camera([0.0, 3.0, 0.0], [0.0; 3], 1.0)
}

fn lit(set: &Set, lamp: &str, flags: &str) -> Light {
    std::fs::write(set.path().join("set.glb"), set.file.glb()).unwrap();
    let project =
        format!("format = 3\nmesh = 'set.glb'\npreset = 'fern'\nlook.surface = 'own'\noutput.camera = 'shot'\n{lamp}");
    std::fs::write(set.path().join("lit.frost"), project).unwrap();
    Light::of(set.path(), &format!("lit.frost --segments 100 --progress 0 --samples 64 {flags}"))
}

/// The lux on the middle row, at a column.
fn lux(light: &Light, column: usize) -> f64 {
    f64::from(light.at(column, MIDDLE).y) * WHITE * PI
}

#[track_caller]
fn assert_near(found: f64, wanted: f64) {
    assert!((found - wanted).abs() <= 0.03 * wanted + 0.01, "{found}, not {wanted}");
}

#[test]
fn each_kind_gives_the_lux_of_its_formula_in_both_lights() {
    let set = floor();
    let (off_axis, x) = (SIDE - 4, set.offset_of(SIDE - 4));
    let cosine = 1.0 / x.hypot(1.0);
    for flags in ["", "--set light=fast"] {
        let lamp = |more: &str| {
            lit(&set, &format!("[[lights]]\nintensity = 50\nsize = 0.02\nposition = [0, 1, 0]\n{more}"), flags)
        };
        assert_near(lux(&lamp("kind = 'point'"), off_axis), 50.0 * cosine.powi(3));
        assert_near(lux(&lamp("kind = 'panel'"), off_axis), 50.0 * cosine.powi(4));
        assert_near(lux(&lamp("kind = 'sun'\ntarget = [1, 0, 0]"), off_axis), 50.0 * 0.5f64.sqrt());
        let spot = lamp("kind = 'spot'\ncone = 60");
        assert_near(lux(&spot, MIDDLE), 50.0);
        assert_near(lux(&spot, off_axis), 0.0);
    }
}

#[test]
fn a_wide_panel_has_the_form_factor_of_a_square() {
    let light = lit(&floor(), "[[lights]]\nkind = 'panel'\nintensity = 40\nsize = 2\nposition = [0, 1, 0]", "");
    // Its luminance is its intensity over its area.
    let slant = 0.5f64.sqrt();
    assert_near(lux(&light, MIDDLE), 40.0 / 4.0 * 4.0 * slant * slant.atan());
}

#[test]
fn a_shadow_falls_where_similar_triangles_put_it() {
    // Its right edge is at X = 0, a quarter of the way up to the lamp.
    let set = floor().block([-0.1, 0.49, -2.0], [0.0, 0.5, 2.0], matt(0.0));
    let light = lit(&set, "[[lights]]\nintensity = 100\nsize = 0.001\nposition = [-1.5, 2, 0]", "");
    let column = |x: f64| ((x + 1.0) / 2.0 * SIDE as f64) as usize;
    assert!(lux(&light, column(0.43)) < 0.5 && lux(&light, column(0.3)) > 5.0 && lux(&light, column(0.57)) > 5.0);
}

#[test]
fn a_files_own_light_shines_until_it_is_turned_off() {
    let mut set = floor();
    set.file.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 30}]}});
    let node =
        set.file.push("nodes", json!({"translation": [0, 1, 0], "extensions": {"KHR_lights_punctual": {"light": 0}}}));
    set.file.json["scenes"][0]["nodes"].as_array_mut().unwrap().push(node.into());
    assert_near(lux(&lit(&set, "", ""), MIDDLE), 30.0);
    assert_near(lux(&lit(&set, "", "--set file_lights=0"), MIDDLE), 0.0);
}

#[test]
fn a_keyed_colour_is_blended_as_light() {
    let key =
        |frame: u32, colour: &str| format!("[[lights.keys]]\nframe = {frame}\nease = 'linear'\ncolor = '{colour}'\n");
    let lamp = format!("[[lights]]\nintensity = 50\n{}{}", key(1, "#ff0000"), key(5, "#00ff00"));
    assert_near(lux(&lit(&floor(), &lamp, "--frame 2"), MIDDLE), 50.0 / 4.0);
}
