//! Constants that are written once, in Rust, and declared from there in shaders and scripts.

use glam::{Mat3, UVec3, Vec2, Vec3, Vec4};
use std::collections::HashSet;

/// Defines constants, and a table of them with the given name.
macro_rules! constants {
    ($table:ident: $($(#[doc = $doc:literal])* $name:ident: $kind:ty = $value:expr;)+) => {
        $($(#[doc = $doc])* pub(crate) const $name: $kind = $value;)+

        pub(crate) const $table: &[$crate::base::constants::Constant] = &[
            $($crate::base::constants::Constant { name: stringify!($name), doc: &[$($doc),*], value: &$name }),+
        ];
    };
}
pub(crate) use constants;

pub(crate) struct Constant {
    pub name: &'static str,
    /// By line.
    pub doc: &'static [&'static str],
    pub value: &'static dyn Value,
}

pub(crate) trait Value {
    /// In WGSL, and in GLSL.
    fn types(&self) -> [&'static str; 2];
    /// With commas between them. Each reads back as the very same number.
    fn numbers(&self) -> String;
}

macro_rules! values {
    ($($kind:ty: $wgsl:literal, $glsl:literal, $numbers:expr;)+) => {$(
        impl Value for $kind {
            fn types(&self) -> [&'static str; 2] {
                [$wgsl, $glsl]
            }

            fn numbers(&self) -> String {
                $numbers(self).map(|number| format!("{number:?}")).join(", ")
            }
        }
    )+};
}

values! {
    f32: "f32", "float", |number: &f32| [*number];
    u32: "u32", "uint", |number: &u32| [*number];
    Vec2: "vec2f", "vec2", Vec2::to_array;
    Vec3: "vec3f", "vec3", Vec3::to_array;
    Vec4: "vec4f", "vec4", Vec4::to_array;
    UVec3: "vec3u", "uvec3", UVec3::to_array;
    Mat3: "mat3x3f", "mat3", Mat3::to_cols_array;
}

#[derive(Clone, Copy)]
pub(crate) enum Language {
    Wgsl,
    /// Godot's too.
    Glsl,
    Hlsl,
    Python,
}

impl Language {
    /// Declares those of the constants that `source` names, each under its comment.
    pub fn declare<'a>(self, constants: impl IntoIterator<Item = &'a Constant>, source: &str) -> String {
        let words: HashSet<&str> = source.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
        let comment = if matches!(self, Self::Python) { "#" } else { "//" };
        let mut lines = Vec::new();
        for constant in constants.into_iter().filter(|constant| words.contains(constant.name)) {
            // In JavaScript a shader is quoted with backticks.
            lines.extend(constant.doc.iter().map(|line| format!("{comment}{}", line.replace('`', ""))));
            lines.push(self.declaration(constant));
        }
        lines.join("\n") + "\n"
    }

    fn declaration(self, Constant { name, value, .. }: &Constant) -> String {
        let [wgsl, glsl] = value.types();
        let numbers = value.numbers();
        match (self, numbers.contains(',')) {
            (Self::Wgsl, false) => format!("const {name}: {wgsl} = {numbers};"),
            (Self::Wgsl, true) => format!("const {name} = {wgsl}({numbers});"),
            (Self::Glsl | Self::Hlsl, false) => format!("const {glsl} {name} = {numbers};"),
            (Self::Glsl, true) => format!("const {glsl} {name} = {glsl}({numbers});"),

            (Self::Hlsl, true) => format!("const {0} {name} = {0}({numbers});", glsl.replace("vec", "float")),
            (Self::Python, false) => format!("{name} = {numbers}"),
            (Self::Python, true) => format!("{name} = ({numbers})"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    constants! { TABLE:
        /// In `steps`.
        WIDTH: f32 = 2.0;
        WIDTHS: Vec2 = Vec2::new(-0.5, 1e-7);
    }

    #[test]
    fn each_language_gets_the_constants_that_its_source_names() {
        assert_eq!(Language::Wgsl.declare(TABLE, "WIDTHS.x"), "const WIDTHS = vec2f(-0.5, 1e-7);\n");
        assert_eq!(Language::Glsl.declare(TABLE, "2*WIDTH"), "// In steps.\nconst float WIDTH = 2.0;\n");
        let both = "# In steps.\nWIDTH = 2.0\nWIDTHS = (-0.5, 1e-7)\n";
        assert_eq!(Language::Python.declare(TABLE, "f(WIDTHS, WIDTH)"), both);
    }
}
