//! The formats of the textures that every style draws into.

use wgpu::TextureFormat;

pub(super) const LIGHT: TextureFormat = TextureFormat::Rgba16Float;
pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
/// Holds sRGB values that the shader has already encoded, which is what egui and PNG both want.
pub(crate) const OUTPUT: TextureFormat = TextureFormat::Rgba8Unorm;
