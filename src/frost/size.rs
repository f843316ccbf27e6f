//! How large a model is in metres, which crystals, icicles and drops take their size from.

use super::Settings;
use crate::Mesh;
use crate::base::params::Field;

/// In metres: the longest side of a model that does not say, or that says what cannot be.
const USUAL_SIZE: f32 = 0.25;
/// A file that is smaller or larger than this is more likely in the wrong unit.
const LIKELY_SIZES: std::ops::RangeInclusive<f64> = 0.01..=30.0;

/// A model's longest side, and where that came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TrueSize {
    pub metres: f32,
    pub basis: Basis,
    /// A millimetre, in local units.
    pub mm: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Basis {
    Setting,
    File,
    NoUnits,
    /// The file's own size, in metres.
    Unlikely(f64),
}

impl Settings {
    pub(crate) fn true_size(&self, mesh: &Mesh) -> TrueSize {
        let own = mesh.info().bounds.size().max_element();
        // The objects of a set keep their sizes beside each other.
        let in_file = mesh.surface().host.whole_side.unwrap_or(own);
        let usual = USUAL_SIZE * (own / in_file) as f32;
        let (metres, basis) = if self.real_size > 0.0 {
            (self.real_size, Basis::Setting)
        } else if !mesh.surface().host.is_in_metres {
            (usual, Basis::NoUnits)
        } else if LIKELY_SIZES.contains(&in_file) {
            (own as f32, Basis::File)
        } else {
            (usual, Basis::Unlikely(in_file))
        };
        // Nothing is smaller than a millimetre, which keeps every length finite.
        TrueSize { metres, basis, mm: mesh.surface().bounds().size().max_element() / (1000.0 * metres).max(1.0) }
    }

    /// The length of one of the file's units, in metres.
    pub(crate) fn scale_of(&self, mesh: &Mesh) -> f64 {
        let size = self.true_size(mesh);
        if size.basis == Basis::File { 1.0 } else { size.metres.to_number() / mesh.info().bounds.size().max_element() }
    }
}

impl TrueSize {
    /// What was assumed, if anything was.
    pub fn assumption(&self) -> Option<String> {
        let why = match self.basis {
            Basis::Setting | Basis::File => return None,
            Basis::NoUnits => "the model's file has no units".into(),
            Basis::Unlikely(metres) => {
                let rounded: f64 = format!("{metres:.2e}").parse().unwrap_or(metres);
                format!("the model's file makes it {rounded} m long, which may be the wrong unit")
            }
        };
        Some(format!("{why}, so it is taken to be {} m long; `real_size` sets that", self.metres))
    }
}
