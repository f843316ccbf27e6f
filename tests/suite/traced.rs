//! Traced light against formulas, and against the CPU's own rays.

use crate::cli::{program, read_png};
use crate::set::*;
use frostwork::geometry::DRay;
use frostwork::glam::{DVec3, dvec3};
use serde_json::{Value, json};
use std::f64::consts::PI;

#[track_caller]
fn assert_near(found: impl Into<f64>, wanted: f64, tolerance: f64) {
    let found = found.into();
    assert!((found - wanted).abs() < tolerance, "{found}, not {wanted}");
}

/// The share of unpolarised light that is mirrored, by Fresnel's sine and tangent laws.
fn fresnel(degrees: f64, index: f64) -> f64 {
    let outside = degrees.to_radians().max(1e-6);
    let inside = (outside.sin() / index).asin();
    (((outside - inside).sin() / (outside + inside).sin()).powi(2)
        + ((outside - inside).tan() / (outside + inside).tan()).powi(2))
        / 2.0
}

/// Two units from the origin, this far from straight above it toward +X.
fn slanted(degrees: f64) -> [f64; 3] {
    [2.0 * degrees.to_radians().sin(), 2.0 * degrees.to_radians().cos(), 0.0]
}

fn lamp(strength: f64) -> Value {
    let mut lamp = matt(0.0);
    lamp["emissiveFactor"] = json!([1, 1, 1]);
    lamp["extensions"]["KHR_materials_emissive_strength"] = json!({"emissiveStrength": strength});
    lamp
}

#[test]
fn under_an_even_white_sky_white_and_clear_things_vanish() {
    let mut veil = matt(1.0);
    veil["alphaMode"] = "BLEND".into();
    veil["pbrMetallicRoughness"]["baseColorFactor"][3] = 0.4.into();
    let lacquer = json!({"KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.2}});
    let materials = [
        dielectric(1.0, 0.5, Value::Null),
        dielectric(1.0, 1.0, lacquer),
        metal(0.0),
        metal(0.8),
        veil,
        glass(1.5, 0.0, Value::Null),
        glass(1.5, 0.5, Value::Null),
        solid_glass(1.5, 0.0),
        solid_glass(1.33, 0.4),
    ];
    // They stand close, so that each is lit by the others.
    let mut set = Set::new().sheet([0.0; 3], 2.0, matt(1.0)).camera([0.5, 3.0, 1.0], [0.0, 0.5, 0.0], 1.6);
    for (index, material) in materials.into_iter().enumerate() {
        let [x, z] = [index % 3, index / 3].map(|place| place as f64 - 1.4);
        set = set.block([x, 0.1, z], [x + 0.8, 0.8, z + 0.8], material);
    }
    let light = set.draw("--samples 64 --set denoise=false");
    assert_near(light.mean().y, 1.0, 0.01);
    for (left, top) in (0..SIDE / 8).flat_map(|across| (0..SIDE / 8).map(move |down| (8 * across, 8 * down))) {
        assert_near((0..64).map(|pixel| light.at(left + pixel % 8, top + pixel / 8).y).sum::<f32>() / 64.0, 1.0, 0.04);
    }
}

#[test]
fn a_black_dielectric_mirrors_what_fresnel_says() {
    for (degrees, index) in [(0.0, 1.5), (60.0, 1.5), (80.0, 1.33), (45.0, 2.4)] {
        let black = dielectric(0.0, 0.0, json!({"KHR_materials_ior": {"ior": index}}));
        let light = Set::new().sheet([0.0; 3], 2.0, black).camera(slanted(degrees), [0.0; 3], 0.1).draw("--samples 4");
        assert_near(light.mean().y, fresnel(degrees, index), 0.02 * fresnel(degrees, index));
    }
}

#[test]
fn a_slab_lets_through_what_fresnel_and_beer_say_and_shifts_the_view_as_snell_does() {
    let (degrees, index, thickness) = (50.0_f64, 1.5, 0.4);
    let volume = json!({"thicknessFactor": 1, "attenuationColor": [1, 0.5, 1], "attenuationDistance": 0.3});
    // Under it, only the half past X = 0 is lit.
    let set = Set::new()
        .sky(|_| 0.0)
        .block([-3.0, 0.01, -1.0], [3.0, 0.01 + thickness, 1.0], glass(index, 0.0, volume))
        .sheet([3.0, 0.0, 0.0], 3.0, lamp(1.0))
        .camera(slanted(degrees), [0.0; 3], 0.5);
    let light = set.draw("--samples 32");
    let inside = (degrees.to_radians().sin() / index).asin();
    let (mirrored, left) = (fresnel(degrees, index), 0.5_f64.powf(thickness / inside.cos() / 0.3));
    assert_near(light.column(SIDE - 1), (1.0 - mirrored).powi(2) * left, 0.01);
    let shift = thickness * (degrees.to_radians() - inside).sin() / inside.cos();
    let dark: f64 = (0..SIDE).map(|column| 1.0 - light.column(column) / light.column(SIDE - 1)).sum();
    assert_near(dark / SIDE as f64 - 0.5, -shift, 0.01);
}

#[test]
fn a_drink_that_overlaps_its_glass_has_no_air_between_them() {
    let light = Set::new()
        .sky(|way| f32::from(way.y < 0.0))
        .block([-1.0, 0.0, -1.0], [1.0, 0.3, 1.0], solid_glass(1.5, 0.0))
        .block([-0.9, 0.25, -0.9], [0.9, 0.6, 0.9], solid_glass(1.33, 0.0))
        .camera([0.0, 2.0, 0.0], [0.0; 3], 0.1)
        .draw("--samples 16");
    // Stokes's pile of plates: the ratios of what is mirrored to what passes add up.
    let ratios: f64 =
        [1.33, 1.5 / 1.33, 1.5].map(|index| fresnel(0.0, index)).map(|share| share / (1.0 - share)).iter().sum();
    assert_near(light.mean().y, 1.0 / (1.0 + ratios), 0.005);
}

#[test]
fn a_shadows_edge_is_the_share_of_the_suns_disc_that_is_seen() {
    let (radius, height) = (0.1_f64, 1.0);
    let set = Set::new()
        .sun(DVec3::Y, radius, 0.0)
        .sheet([0.0; 3], 1.0, matt(1.0))
        .sheet([-2.0, height, 0.0], 2.0, matt(0.0))
        .camera([0.0, 0.2, 0.9], [0.0; 3], 0.15);
    let light = set.draw("");
    for column in 0..SIDE {
        let chord = (set.offset_of(column) / (height * radius.tan())).clamp(-1.0, 1.0);
        let seen = 1.0 - (chord.acos() - chord * (1.0 - chord * chord).sqrt()) / PI;
        assert_near((20..28).map(|row| light.at(column, row).y).sum::<f32>() / 8.0, seen, 0.04);
    }
}

#[test]
fn a_lamp_lights_the_ground_by_its_form_factor() {
    for half_side in [0.02_f64, 0.5] {
        let strength = half_side.powi(-2);
        let light = Set::new()
            .sky(|_| 0.0)
            .sheet([0.0; 3], 1.0, matt(0.5))
            .sheet([0.0, 1.0, 0.0], half_side, lamp(strength))
            .camera(slanted(70.0), [0.0; 3], 0.01)
            .draw("");
        let sine = half_side / half_side.hypot(1.0);
        let wanted = 0.5 * strength * 4.0 / PI * sine * sine.atan();
        assert_near(light.mean().y, wanted, 0.01 * wanted);
        assert!(light.0.iter().all(|pixel| (f64::from(pixel.y) / wanted - 1.0).abs() < 0.1));
    }
}

#[test]
fn shadows_fall_where_the_cpus_rays_are_blocked() {
    let toward = dvec3(1.0, 0.6, 0.3).normalize();
    let mut set =
        Set::new().sun(toward, 0.015, 0.0).sheet([0.0; 3], 1.2, matt(1.0)).camera([0.0, 3.0, 0.0], [0.0; 3], 1.0);
    // A cloud of black specks, out of the picture, between the ground and the sun.
    let mut specks = crate::shapes::Shape { positions: Vec::new(), triangles: Vec::new() };
    let lot =
        |index: u32| f64::from(index.wrapping_mul(index).wrapping_mul(2_654_435_761) >> 8) / f64::from(1 << 24) - 0.5;
    for corner in 0..240_u32 {
        let vector = |first: u32| dvec3(lot(first), lot(first + 7919), lot(first + 104_729));
        specks.positions.push(3.0 * toward + 2.0 * vector(corner / 3) + 0.7 * vector(corner + 1000));
        specks.triangles.extend((corner % 3 == 0).then_some([corner, corner + 1, corner + 2]));
    }
    set = set.part(&specks, matt(0.0));
    let (light, mesh) = (set.draw("--set denoise=false"), set.file.load().unwrap());
    let mut counts = [0; 2];
    for (column, row) in (0..SIDE * SIDE).map(|pixel| (pixel % SIDE, pixel / SIDE)) {
        let is_blocked = |shift: u32| {
            let about = 0.03 * dvec3(f64::from(shift % 5) - 2.0, 0.0, f64::from(shift / 5) - 2.0);
            let origin = dvec3(set.offset_of(column), 1e-4, set.offset_of(row)) + about;
            mesh.cast(&DRay::new(origin, toward).unwrap()).is_some()
        };
        if (0..25).all(|shift| is_blocked(shift) == is_blocked(0)) {
            let wanted = if is_blocked(0) { 0.0 } else { toward.y };
            counts[usize::from((f64::from(light.at(column, row).y) - wanted).abs() > 0.15)] += 1;
        }
    }
    assert!(counts[0] > 200 && counts[1] * 50 < counts[0], "{counts:?}");
}

#[test]
fn a_shadow_goes_with_a_pose_and_through_a_blend() {
    let mut veil = matt(0.0);
    veil["alphaMode"] = "BLEND".into();
    veil["pbrMetallicRoughness"]["baseColorFactor"][3] = 0.75.into();
    let mut set = Set::new()
        .sun(dvec3(1.0, 1.0, 0.0), 0.02, 0.0)
        .sheet([0.0; 3], 1.0, matt(1.0))
        .sheet([1.5, 2.0, 0.0], 0.2, veil)
        .camera([0.0, 3.0, 0.0], [0.0; 3], 1.0);
    set.file = set.file.clone().animated("slide", 2, "translation", "VEC3", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    let light = set.draw("--animation slide --time 2 --set follow=false --set denoise=false");
    assert_near((34..38).map(|column| light.at(column, 24).y).sum::<f32>() / 4.0 / light.at(12, 24).y, 0.25, 0.02);
}

/// A glass block and a metal one on the ground, under a small sun.
fn sunlit() -> Set {
    Set::new()
        .sun(dvec3(0.6, 0.7, -0.4), 0.015, 0.1)
        .sheet([0.0; 3], 2.0, matt(0.7))
        .block([0.1, 0.01, -0.3], [0.6, 0.7, 0.3], solid_glass(1.5, 0.0))
        .block([-0.7, 0.0, -0.3], [-0.3, 0.6, 0.3], metal(0.1))
        .camera([0.2, 3.0, 1.0], [0.0; 3], 1.0)
}

#[test]
fn denoising_comes_nearer_the_truth_and_a_sun_makes_no_fireflies() {
    let set = sunlit();
    let [truth, noisy, usual] =
        ["--samples 256 --set denoise=false", "--set denoise=false", ""].map(|more| set.draw(more));
    assert!(
        usual.distance(&truth) < 0.8 * noisy.distance(&truth),
        "{} from {}",
        usual.distance(&truth),
        noisy.distance(&truth)
    );
    assert_near(usual.mean().y / truth.mean().y, 1.0, 0.02);
    // Sunlit ground has about 0.55.
    let brightest_speck = |light: &Light| {
        let mut most = 0.0_f32;
        for (column, row) in (1..SIDE - 1).flat_map(|column| (1..SIDE - 1).map(move |row| (column, row))) {
            let about = [0, 1, 2, 3, 5, 6, 7, 8].map(|place| light.at(column + place % 3 - 1, row + place / 3 - 1).y);
            most = most.max(light.at(column, row).y - about.into_iter().fold(0.0, f32::max));
        }
        most
    };
    assert!(brightest_speck(&usual) < 0.4 && brightest_speck(&noisy) > 0.8, "{}", brightest_speck(&usual));
}

#[test]
fn denoising_leaves_the_grain_of_ice() {
    let set = Set::new().sun(dvec3(0.6, 0.7, -0.4), 0.05, 0.1).sheet([0.0; 3], 1.0, matt(0.2));
    let set = set.block([-1.0, 0.0, -1.0], [-0.6, 1.0, 1.0], matt(0.8)).camera([0.0, 3.0, 0.0], [0.0; 3], 0.3);
    let detail = |more: &str| {
        let light = set.draw(&format!("--segments 20000 --progress 1 --only part0 {more}"));
        light.0.windows(2).map(|pair| (pair[0].y - pair[1].y).abs()).sum::<f32>()
    };
    assert_near(detail("") / detail("--set denoise=false"), 1.0, 0.08);
}

#[test]
fn frost_in_a_mirror_is_the_frost_that_is_seen_directly() {
    let tilted = [dvec3(-1.0, 1.0, -1.0), dvec3(-1.0, 1.0, 1.0), dvec3(1.0, 3.0, 1.0), dvec3(1.0, 3.0, -1.0)];
    let mirror = crate::shapes::Shape { positions: tilted.into(), triangles: vec![[0, 1, 2], [0, 2, 3]] };
    let set = Set::new().sheet([0.0; 3], 0.5, matt(0.02)).part(&mirror, metal(0.0));
    let frost = "--segments 3000 --progress 0.4 --only part0 --set haze=0";
    // The mirror turns the first camera's view down on to the sheet.
    let set = set.camera([3.0, 2.0, 0.0], [0.0, 2.0, 0.0], 0.4);
    let mirrored = set.draw(frost);
    let mut set = set.camera([0.0, 0.5, 0.0], [0.0; 3], 0.4);
    // For the second it is a hole, but still there, so the frost is the same.
    set.file.json["materials"][1]["alphaMode"] = "MASK".into();
    set.file.json["materials"][1]["alphaCutoff"] = 2.into();
    let direct = set.draw(frost);
    let flipped = Light((0..SIDE * SIDE).map(|pixel| mirrored.at(SIDE - 1 - pixel % SIDE, pixel / SIDE)).collect());
    let spread = direct.distance(&Light(vec![direct.mean(); SIDE * SIDE]));
    assert!(spread > 0.08 && flipped.distance(&direct) < 0.5 * spread, "{} of {spread}", flipped.distance(&direct));
}

#[test]
fn frost_on_a_pane_casts_a_shadow() {
    let set = Set::new()
        .sun(dvec3(1.0, 1.0, 0.0), 0.02, 0.0)
        .sheet([0.0; 3], 0.5, matt(1.0))
        .sheet([1.0, 1.0, 0.0], 0.4, glass(1.5, 0.0, Value::Null))
        .camera([0.0, 3.0, 0.0], [0.0; 3], 0.3);
    let [bare, iced] = ["", "--segments 5000 --progress 1 --only part1"].map(|more| set.draw(more).mean().y);
    assert_near(bare, 45_f64.to_radians().cos() * (1.0 - fresnel(45.0, 1.5)), 0.05);
    assert!((0.3..0.8).contains(&(iced / bare)), "{iced} of {bare}");
}

#[test]
fn over_nothing_glass_has_its_own_alpha_and_the_floor_only_a_shadow() {
    let set = Set::new()
        .sun(dvec3(1.0, 1.0, 0.0), 0.02, 0.0)
        .block([0.0, 0.0, -0.2], [0.4, 0.4, 0.2], matt(0.5))
        .sheet([0.0, 0.4, 0.7], 0.2, glass(2.0, 0.0, Value::Null))
        .camera([0.0, 3.0, 0.0], [0.0; 3], 1.0);
    let light = set.draw("--transparent --set floor=true");
    let [block, shadow, ground, pane] =
        [(29, 24), (19, 24), (40, 8), (26, 41)].map(|(column, row)| light.at(column, row));
    assert!(
        block.w == 1.0 && shadow.w > 0.8 && shadow.y < 0.01 && ground.w < 0.02 && ground.y < 0.01,
        "{block} {shadow} {ground}"
    );
    assert_near(pane.w, fresnel(0.0, 2.0), 0.03);
}

#[test]
fn over_nothing_a_tinted_glass_keeps_its_hue_above_a_floor() {
    let mut amber = glass(1.0, 0.0, Value::Null);
    amber["pbrMetallicRoughness"]["baseColorFactor"] = json!([0.9, 0.4, 0.1, 1]);
    let set = Set::new().block([1.0, 0.0, 0.0], [1.01, 0.01, 0.01], matt(0.5)).sheet([0.0, 1.0, 0.0], 0.1, amber);
    let light = set
        .camera([0.0, 3.0, 0.0], [0.0; 3], 0.05)
        .draw("--transparent --set floor=true --set floor_color=#808080")
        .mean();
    assert_near(light.w, 0.9, 0.01);
    assert_near(light.y / light.x, (0.4 - 0.1) / (0.9 - 0.1), 0.02);
}

#[test]
fn a_smooth_floor_mirrors_the_model_and_a_rough_one_blurs_it() {
    let set = Set::new().sky(|_| 0.0).block([-0.5, 0.0, -0.5], [0.0, 1.0, 0.5], lamp(1.0));
    let set = set.camera([2.0, 0.5, 0.0], [0.3, 0.0, 0.0], 0.02);
    let [smooth, rough] = [0.0, 1.0].map(|roughness| {
        set.draw(&format!("--set floor=true --set floor_color=#000000 --set floor_roughness={roughness}")).mean().y
    });
    let mirrored = fresnel((1.7_f64 / 0.5).atan().to_degrees(), 1.5);
    assert_near(smooth, mirrored, 0.1 * mirrored);
    assert!(rough < 0.3 * smooth, "{rough}");
}

#[test]
fn a_frame_is_the_same_whichever_frames_came_before_it() {
    let folder = tempfile::tempdir().unwrap();
    let clip = "render vase --segments 3000 --size 48x48 --samples 2 --set floor=true --set motion=turntable --set duration=0.2 --json";
    let [late, alone] = ["2-4", "4-4"].map(|frames| {
        crate::cli::json(folder.path(), &format!("{clip} --frames {frames} -o {frames}-%d.exr"));
        read_exr(&folder.path().join(format!("{frames}-4.exr")))
    });
    assert!(late == alone);
}

#[test]
#[cfg(target_os = "linux")]
fn an_adapter_that_cannot_trace_draws_fast_light_and_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let [(traced, told), (fast, silent)] = ["traced", "fast"].map(|light| {
        let arguments = format!("render vase --segments 500 --size 32x32 --samples 1 --set light={light} -o a.png");
        let output = program(folder.path(), &arguments).env("WGPU_BACKEND", "gl").output().unwrap();
        (read_png(&folder.path().join("a.png")).1, String::from_utf8(output.stderr).unwrap())
    });
    assert!(traced == fast && told.contains("`light=fast` is drawn") && !silent.contains("light="), "{told}");
}
