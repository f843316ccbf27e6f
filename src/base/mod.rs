//! What every other folder stands on. Nothing here knows of geometry or frost.

pub(crate) mod choice;
pub(crate) mod colour;
pub(crate) mod constants;
pub(crate) mod easing;
pub(crate) mod error;
pub(crate) mod files;
pub(crate) mod fingerprint;
pub(crate) mod json;
pub(crate) mod lanes;
pub(crate) mod noise;
pub(crate) mod params;
pub(crate) mod pictures;
pub(crate) mod progress;
pub(crate) mod random;
pub(crate) mod relay;
pub(crate) mod simd;
pub(crate) mod system;
pub(crate) mod text;
