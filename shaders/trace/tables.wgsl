// What the tracer reads of the scene. src/render/trace/mod.rs binds it.
//
// Points are in the mesh's frame, or in the scene's, which keeps their precision from afar. Directions are in the camera's, as the light is.
// Tables are storage textures, which software Vulkan reads faster than buffers or sampled textures.

#import Object
#import Trace
#import lib/colour
#import lib/ice
#import lib/packing

// What the scene has. `MAPS` has a bit for each slot that any material fills.
override MAPS: u32 = 0u;
override HAS_FROST: bool = false;
override HAS_PIECES: bool = false;
override HAS_LAMPS: bool = false;
override HAS_UNDRAWN: bool = false;
override HAS_CLEARCOAT: bool = false;
// Whether any surface lets a ray straight through, and whether any is the wall of a solid that refracts it.
override HAS_THIN_WALLS: bool = false;
override HAS_VOLUMES: bool = false;

alias Table = texture_storage_2d<rgba32uint, read>;

@group(3) @binding(0) var<uniform> trace: Trace;
@group(3) @binding(1) var tree: Table;
@group(3) @binding(2) var triangles: Table;
@group(3) @binding(3) var materials: Table;
@group(3) @binding(4) var maps: texture_2d_array<f32>;
@group(3) @binding(5) var repeating: sampler;
@group(3) @binding(6) var sky_table: texture_2d<u32>;
@group(3) @binding(7) var matt_light: texture_2d<f32>;
@group(3) @binding(8) var gloss_table: texture_2d<f32>;
@group(3) @binding(17) var<storage, read> objects: array<Object>;

var<private> met_number: u32;

// For a scene: makes this the object whose tables and ice are meant from now on.
fn meet(number: u32) {
    if IS_SCENE {
        met_number = number;
        met = objects[number].own;
    }
}

fn met_object() -> Object {
    return objects[select(0u, met_number, IS_SCENE)];
}

fn table_place(index: u32) -> vec2u {
    return vec2u(index % TABLE_WIDTH, index / TABLE_WIDTH);
}

// Each table has its own, since naga cannot pass a storage texture to a function for Metal.
fn tree_words(index: u32) -> vec4u {
    return textureLoad(tree, table_place(index));
}

fn triangle_words(index: u32) -> vec4u {
    return textureLoad(triangles, table_place(index));
}

fn material_words(material: u32, texel: u32) -> vec4u {
    return textureLoad(materials, table_place(MATERIAL_TEXELS * material + texel));
}

fn tree_numbers(index: u32) -> vec4f {
    return bitcast<vec4f>(tree_words(index));
}

fn triangle_numbers(index: u32) -> vec4f {
    return bitcast<vec4f>(triangle_words(index));
}

fn material_numbers(material: u32, texel: u32) -> vec4f {
    return bitcast<vec4f>(material_words(material, texel));
}
