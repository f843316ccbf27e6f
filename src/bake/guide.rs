//! The page at the top of a bake's folder that says which of its files to take.

/// It sorts before the rest.
pub(super) const NAME: &str = "0-START-HERE.txt";

pub(super) struct Contents {
    pub is_ice: bool,
    pub is_screen: bool,
    pub is_per_material: bool,
    pub has_deposits: bool,
    pub texcoord: usize,
}

const STILL: &str = "\
FROST THAT STAYS AS IT IS needs no shader. Give the model a material with:
  base_color.png    sRGB
  orm.png           linear: occlusion, roughness and metal, in red, green and blue
  normal.png        linear, with green up. In Unreal, tick Flip Green Channel
  emission.png, transmission.png, if they are here
Unity reads a GLB, and orm.png, through its glTFast package: take one of its glTF shaders for the material.
";

const GROWING: &str = "\
FROST THAT GROWS AND MELTS goes over the model's own material. Open frost.html to see it.
  Godot      frost.gdshader, and the six maps that it names
  Unity      the folder unity, with reveal.png and normal_gl.png
  Unreal     run unreal/import_frost.py in the editor
  three.js   frost.js, and the six maps that it names
";

const OVERLAY: &str = "\
AN OVERLAY THAT CREEPS IN needs reveal.png and normal_gl.png, and one shader:
  Godot      frost_screen.gdshader
  Unity      the folder unity, and its FrostScreen.shader
  Unreal     run unreal/import_frost.py in the editor
";

const THE_REST: &str = "\
Each shader's first lines say how to set it up. Import its maps as linear data, with no compression.
The other files hold one thing each, for shaders of your own; docs/baking.md in Frostwork lists them.
";

impl Contents {
    pub fn text(&self) -> String {
        let mut parts = vec!["A Frostwork bake. You need only a few of these files.\n".to_owned()];
        if self.is_screen && self.is_ice {
            parts.push(OVERLAY.into());
        } else {
            let mut model = format!(
                "THE MODEL is model.glb, with the maps in its UV set {}, counting from 0; or model.obj, with only that set.\n",
                self.texcoord
            );
            if self.is_per_material {
                model += "Each of its materials has its maps in a folder of its name.\n";
            }
            if self.has_deposits && self.is_ice {
                model += "Put deposits.glb in the same place, for the crystals and icicles that stand off it. They do not grow.\n";
            }
            parts.extend([model, STILL.into()]);
            parts.extend(self.is_ice.then(|| GROWING.into()));
        }
        parts.push(THE_REST.into());
        parts.join("\n")
    }
}
