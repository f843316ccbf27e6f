//! The models embedded in the program. `examples/make_models.rs` writes them.

use super::{Mesh, read};
use crate::Progress;
use crate::base::choice::choice;
use std::path::Path;

choice! {
    /// An embedded model. Each has UVs that do not overlap.
    #[derive(Default)]
    pub enum Model {
        /// A round vase on a foot.
        #[default]
        Vase = "vase",
        /// A thin-walled goblet with a faceted stem.
        Goblet = "goblet",
        /// A flat square window pane, whose UVs fill the unit square.
        Pane = "pane",
    }
}

impl Mesh {
    /// One of the embedded models.
    pub fn embedded(model: Model) -> Self {
        let text: &[u8] = match model {
            Model::Vase => include_bytes!("../../assets/vase.obj"),
            Model::Goblet => include_bytes!("../../assets/goblet.obj"),
            Model::Pane => include_bytes!("../../assets/pane.obj"),
        };
        let progress = Progress::default();
        read::bytes(text, Path::new("embedded.obj"), &progress)
            .and_then(|soup| Self::repair(soup, &progress))
            .expect("the embedded models are valid, as the tests check")
    }
}
