//! What a Rust program uses in place of the window: a project, and the strokes and masks that direct its frost.

mod mask;
#[cfg(feature = "render")]
mod picture;
mod project;
mod stroke;

pub use mask::Mask;
#[cfg(feature = "render")]
pub use picture::Renderer;
pub use project::Project;
pub use stroke::Stroke;
