// The textures of the world about the model. src/render/ice/world.rs binds them.

// This one repeats around the horizon.
@group(2) @binding(0) var around: sampler;
@group(2) @binding(1) var clamped: sampler;
// Each level is twice as blurred as the last.
@group(2) @binding(2) var light: texture_2d<f32>;
@group(2) @binding(3) var backdrop: texture_2d<f32>;
@group(2) @binding(4) var soft_backdrop: texture_2d<f32>;
// How much of each quarter of the sky the model hides from the floor.
@group(2) @binding(5) var shadow: texture_2d<f32>;
// For each object in a block of its own: when dew begins to form, how thick it becomes, and when the frost there melts.
@group(2) @binding(6) var veil: texture_3d<f32>;
// The backplate in pages, row by row. Each has a border of one texel from its neighbours.
@group(2) @binding(7) var plate_pages: texture_2d_array<f32>;
// The lattice of the exposure, and what has been laid down at each of its probes.
@group(2) @binding(8) var layers: texture_2d<u32>;
