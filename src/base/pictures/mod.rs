//! The formats of pictures that the `image` crate reads only in part.

pub(crate) mod dds;
pub(crate) mod exr;
