// What the samples of a pixel add up to. Only the light of matt and glossy paths is noisy, so it is kept apart from all
// that is known exactly: the denoiser filters it, and leaves colours, grain and glints alone.

// For each pixel, these four.
const DIRECT_SUM: u32 = 0u;
// The last number of each is a second moment: of the light, over the weight of its lobes.
const MATT_SUM: u32 = 1u;
const GLOSS_SUM: u32 = 2u;
// What the matt lobes take from the open sky, less what their samples of it came to; and the moment of what the scene changed.
const CORRECTION_SUM: u32 = 3u;
const SUMS: u32 = 4u;

// And these three guides. The weights of the matt lobes, and the brightness that they have under the open sky.
const MATT_GUIDE: u32 = 0u;
// The weights of the glossy lobes, and of a floor that only catches shadows.
const GLOSS_GUIDE: u32 = 1u;
// The normal and the depth, each times the weight of its lobes.
const SHAPE_GUIDE: u32 = 2u;
const GUIDES: u32 = 3u;
