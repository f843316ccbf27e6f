//! A model's materials on their way out, and the textures that an engine takes.

use crate::cli::{json, read_png};
use crate::gltf_file::Gltf;
use serde_json::{Value, json};
use std::fs;
use std::path::Path;

const CARD: &str =
    "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl a\nf 1/1 2/2 3/3 4/4\n";
const QUICK: &str = "--segments 300 --size 128x128 --set surface=own --json";

/// As the `gltf` crate reads it.
struct Written(gltf::Gltf, Value);

impl Written {
    fn read(path: &Path) -> Self {
        let bytes = fs::read(path).unwrap();
        let description = serde_json::from_slice(&gltf::Glb::from_slice(&bytes).unwrap().json).unwrap();
        Self(gltf::Gltf::from_slice(&bytes).unwrap(), description)
    }

    fn picture(&self, reference: &Value) -> image::RgbaImage {
        let texture = self.0.textures().nth(reference["index"].as_u64().unwrap() as usize).unwrap();
        let gltf::image::Source::View { view, .. } = texture.source().source() else { panic!() };
        image::load_from_memory(&self.0.blob.as_ref().unwrap()[view.offset()..][..view.length()]).unwrap().into_rgba8()
    }
}

/// A card with this library, beside pictures that have one grey on the left and one on the right.
fn baked_card(library: &str) -> (Written, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    for (name, greys) in [("metal", [0, 255]), ("rough", [50, 200]), ("holes", [255, 0])] {
        image::GrayImage::from_raw(2, 1, greys.into())
            .unwrap()
            .save(folder.path().join(format!("{name}.png")))
            .unwrap();
    }
    fs::write(folder.path().join("m.obj"), CARD).unwrap();
    fs::write(folder.path().join("m.mtl"), library).unwrap();
    json(folder.path(), &format!("bake m.obj {QUICK} -o maps"));
    (Written::read(&folder.path().join("maps/model.glb")), folder)
}

#[test]
fn separate_maps_are_packed_and_heights_are_no_normals() {
    for maps in
        ["newmtl a\nmap_Pm metal.png\nmap_Pr rough.png", "# Blender 5\nnewmtl a\nmap_refl metal.png\nmap_Ns rough.png"]
    {
        let (file, folder) = baked_card(&format!("{maps}\nmap_d holes.png\nmap_Bump rough.png"));
        let (material, pbr) = (&file.1["materials"][0], &file.1["materials"][0]["pbrMetallicRoughness"]);
        assert!(pbr["metallicFactor"] == 1.0 && pbr["roughnessFactor"] == 1.0 && material["normalTexture"].is_null());
        assert_eq!(*file.picture(&pbr["metallicRoughnessTexture"]), [255, 50, 0, 255, 255, 200, 255, 255]);
        assert_eq!(*file.picture(&pbr["baseColorTexture"]), [255, 255, 255, 255, 255, 255, 255, 0]);
        json(folder.path(), "grow m.obj --segments 300 --set surface=own --set with_model=true -o a.usda --json");
        let usd = fs::read_to_string(folder.path().join("a.usda")).unwrap();
        assert!(
            ["metallic", "roughness", "opacity"].iter().all(|input| usd.contains(&format!("inputs:{input}.connect")))
        );
    }
}

#[test]
fn blenders_colour_is_linear_and_glass_needs_no_dissolve() {
    let material = |library: &str| baked_card(library).0.1["materials"][0].clone();
    let red = |library: &str| material(library)["pbrMetallicRoughness"]["baseColorFactor"][0].as_f64().unwrap();
    assert!(
        (red("# Blender\nnewmtl a\nKd 0.5 0 0") - 0.5).abs() < 0.01
            && (red("newmtl a\nKd 0.5 0 0") - 0.214).abs() < 0.01
    );
    for (library, is_glass) in [
        ("newmtl a\nillum 7", true),
        ("# Blender\nnewmtl a\nd 1\nTf 1 1 1", true),
        ("newmtl a\nillum 4\nTf 1 1 1", false),
    ] {
        assert_eq!(material(library)["extensions"]["KHR_materials_transmission"].is_object(), is_glass, "{library}");
    }
}

#[test]
fn glass_keeps_its_extensions_and_specular_gold_is_metal() {
    let folder = tempfile::tempdir().unwrap();
    let written = |extensions: &Value, output: &str, file: &str| {
        let mut model = Gltf::of_box();
        model.json["materials"] = json!([{"extensions": extensions}]);
        model.primitive()["material"] = 0.into();
        fs::write(folder.path().join("m.glb"), model.glb()).unwrap();
        json(folder.path(), &format!("bake m.glb {QUICK} -o {output}"));
        Written::read(&folder.path().join(file)).1["materials"][0].clone()
    };
    let glass = json!({
        "KHR_materials_ior": {"ior": 2.5},
        "KHR_materials_volume": {"thicknessFactor": 0.25, "attenuationDistance": 0.5, "attenuationColor": [1.0, 1.0, 1.0]},
        "KHR_materials_clearcoat": {"clearcoatFactor": 0.75, "clearcoatRoughnessFactor": 0.125},
    });
    assert_eq!(written(&glass, "a.glb", "a.glb")["extensions"], glass);
    let gold = json!({"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.75, 0.25], "glossinessFactor": 0.75}});
    let wanted = json!({"baseColorFactor": [1.0, 0.75, 0.25, 1.0], "metallicFactor": 1.0, "roughnessFactor": 0.25});
    assert_eq!(written(&gold, "maps", "maps/model.glb")["pbrMetallicRoughness"], wanted);
}

#[test]
fn a_bare_label_keeps_its_own_picture() {
    let folder = tempfile::tempdir().unwrap();
    json(folder.path(), &format!("bake bottle --except label {QUICK} -o a.glb"));
    let file = Written::read(&folder.path().join("a.glb"));
    let label = file.1["materials"].as_array().unwrap().iter().find(|material| material["name"] == "label").unwrap();
    let own = image::load_from_memory(include_bytes!("../../assets/label.png")).unwrap().into_rgba8();
    assert!(file.picture(&label["pbrMetallicRoughness"]["baseColorTexture"]) == own);
}

#[test]
fn the_screen_freezes_from_its_edges_in_maps_of_its_shape_and_spares_the_users_files() {
    let folder = tempfile::tempdir().unwrap();
    let maps = folder.path().join("maps");
    fs::create_dir(&maps).unwrap();
    fs::write(maps.join("normal.png"), "mine").unwrap();
    for _ in 0..2 {
        json(folder.path(), "bake screen --segments 8000 --size 200x400 -o maps --json");
    }
    assert!(fs::read(maps.join("normal.png")).unwrap() == b"mine" && maps.join("baked-normal.png").exists());
    let (size, reveal) = read_png(&maps.join("reveal.png"));
    let reveal = reveal.as_chunks::<4>().0;
    assert!(size == (200, 400) && maps.join("frost_screen.gdshader").exists());
    for (channel, name, bytes) in [(0, "mask", 1), (1, "thickness", 1), (2, "arrival", 2), (3, "death", 2)] {
        let alone = read_png(&maps.join(format!("{name}.png"))).1;
        assert!(
            reveal.iter().zip(alone.chunks(bytes)).all(|(packed, own)| packed[channel].abs_diff(own[0]) <= 1),
            "{name}"
        );
    }
    let arrival = |x: usize, y: usize| reveal[200 * y + x][2];
    assert!([(3, 200), (196, 200), (100, 3), (100, 396)].iter().all(|&(x, y)| arrival(x, y) + 60 < arrival(100, 200)));
}

#[test]
fn the_screen_just_fills_a_picture_of_any_shape() {
    let folder = tempfile::tempdir().unwrap();
    for size in ["64x24", "30x60"] {
        json(
            folder.path(),
            &format!(
                "render screen --segments 300 --size {size} --samples 2 --set surface=glaze --set light=fast --transparent -o a.png --json"
            ),
        );
        assert!(read_png(&folder.path().join("a.png")).1.chunks(4).all(|pixel| pixel[3] > 100), "{size}");
    }
}

#[test]
fn no_column_of_a_tile_is_whiter_whatever_the_seed() {
    let folder = tempfile::tempdir().unwrap();
    let mut quarters = [0.0; 4];
    for seed in 0..6 {
        json(
            folder.path(),
            &format!("bake pane --tileable --seed {seed} --segments 10000 --size 256x256 -o tile --json"),
        );
        for (index, thickness) in read_png(&folder.path().join("tile/thickness.png")).1.into_iter().enumerate() {
            quarters[index % 256 / 64] += f64::from(thickness);
        }
    }
    assert!(
        quarters.iter().all(|quarter| (4.0 * quarter / quarters.iter().sum::<f64>() - 1.0).abs() < 0.1),
        "{quarters:?}"
    );
}

#[test]
#[cfg(unix)]
fn an_mp4_needs_no_x264() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let (stand_in, path) = (folder.path().join("ffmpeg"), std::env::var("PATH").unwrap());
    let script = "#!/bin/sh\nPATH=${PATH#*:}\ncase $* in *-encoders*) echo ' V mpeg4 ';; *264*) exit 1;; *) exec ffmpeg \"$@\";; esac\n";
    fs::write(&stand_in, script).unwrap();
    fs::set_permissions(&stand_in, fs::Permissions::from_mode(0o755)).unwrap();
    let mut render = crate::cli::program(
        folder.path(),
        "render pane --segments 300 --size 32x32 --set style=lines --set duration=0.1 -o a.mp4",
    );
    let output = render.env("PATH", format!("{}:{path}", folder.path().display())).output().unwrap();
    assert!(output.status.success() && folder.path().join("a.mp4").exists(), "{output:?}");
}
