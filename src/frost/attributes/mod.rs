//! What is added to frost once it has grown. None of it changes the hash.

pub(super) mod lineage;
pub(super) mod melt;
pub(super) mod nearness;
pub(super) mod riding;
pub(super) mod rime;
pub(super) mod veil;
