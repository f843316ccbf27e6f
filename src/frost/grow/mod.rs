//! All that decides the hash. A saved project is a recipe, so this code is a file format: what a released recipe
//! grows must never change. A new behaviour is a new setting, whose neutral value draws no random number.

mod accept;
pub(super) mod front;
pub(super) mod growth;
pub(super) mod guides;
pub(super) mod leads;
pub(super) mod nuclei;
mod propose;
pub(super) mod proximity;
pub(super) mod replay;
pub(super) mod rules;
pub(super) mod sizing;
mod starts;
pub(super) mod timing;
pub(super) mod timing_wheel;
pub(super) mod tip;
pub(super) mod walk;
