//! What the user directs: strokes, masks, the parts that take frost, and where growth starts.

pub(super) mod ground;
pub(super) mod locks;
pub(crate) mod mask;
pub(super) mod paint;
pub(super) mod starts;
pub(super) mod strokes;
