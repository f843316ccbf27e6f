//! The files that grow and melt a bake in each engine.

use crate::base::constants::Language;
use crate::scene::ice::ICE;

const FOR_THREE: &str = include_str!("../../shaders/reveal/frost.js");
const FOR_GODOT: &str = include_str!("../../shaders/reveal/frost.gdshader");
const SCREEN_FOR_GODOT: &str = include_str!("../../shaders/reveal/frost_screen.gdshader");
/// Unity and Unreal share it.
const COAT: &str = include_str!("../../shaders/reveal/Frost.hlsl");
const FOR_UNITY: &str = include_str!("../../shaders/reveal/Frost.shader");
const SCREEN_FOR_UNITY: &str = include_str!("../../shaders/reveal/FrostScreen.shader");
const FOR_UNREAL: &str = include_str!("../../shaders/reveal/import_frost.py");

fn with_constants(shader: &str, language: Language) -> String {
    let indent = shader.lines().find_map(|line| line.strip_suffix("// constants")).unwrap_or_default();
    shader.replace("// constants", &language.declare(ICE, shader).trim_end().replace('\n', &format!("\n{indent}")))
}

pub(super) fn for_three() -> String {
    with_constants(FOR_THREE, Language::Glsl)
}

/// Each file's folder, name and text. `texcoord` is the set of UVs that the maps are in.
pub(super) fn shaders(texcoord: usize, is_screen: bool) -> Vec<(&'static str, &'static str, String)> {
    let in_uvs = |shader: &str| shader.replace("BAKED_TEXCOORD", &texcoord.to_string());
    let coat = with_constants(COAT, Language::Hlsl);
    let mut files = vec![
        ("", "frost.js", for_three()),
        ("", "frost.gdshader", with_constants(&in_uvs(FOR_GODOT), Language::Glsl)),
        ("unity", "Frost.hlsl", coat.clone()),
        ("unity", "Frost.shader", in_uvs(FOR_UNITY)),
        ("unreal", "Frost.hlsl", coat),
        ("unreal", "import_frost.py", FOR_UNREAL.into()),
    ];
    if is_screen {
        files.push(("", "frost_screen.gdshader", with_constants(SCREEN_FOR_GODOT, Language::Glsl)));
        files.push(("unity", "FrostScreen.shader", SCREEN_FOR_UNITY.into()));
    }
    files
}
