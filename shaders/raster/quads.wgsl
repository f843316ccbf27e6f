// What a pass reads that draws a quad for each listed segment of a chunk.

#import raster/chunk

@group(1) @binding(1) var<storage, read> tapers: array<Taper>;
@group(1) @binding(2) var<storage, read> visible: array<u32>;
// These two are read only in a pose.
@group(1) @binding(3) var<storage, read> resting: array<Segment>;
@group(1) @binding(4) var<storage, read> strains: array<Strain>;

// A quad whose corners are all here is not drawn.
const OFF_SCREEN = vec4f(2.0, 2.0, 0.5, 1.0);
