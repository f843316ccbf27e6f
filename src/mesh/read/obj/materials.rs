//! The diffuse colours of an OBJ's materials. They only tint the picture, so a missing or odd library is no fault.

use crate::base::files::Inputs;
use crate::base::text::{Lines, decode};
use crate::mesh::Colour;
use crate::mesh::read::colour;
use crate::mesh::read::number::{Numbers, uncommented};
use std::collections::HashMap;
use std::path::Path;

const LARGEST_LIBRARY: u64 = 16 << 20;
const MOST_LIBRARIES: usize = 64;

/// The colour of each of `materials`, by its number.
pub(super) fn colours(
    folder: &Path,
    libraries: &[Vec<u8>],
    materials: &HashMap<Vec<u8>, u16>,
    inputs: &mut Inputs,
) -> Vec<Colour> {
    let mut palette = vec![[0; 4]; materials.len().min(u16::MAX.into())];
    for library in libraries.iter().take(MOST_LIBRARIES) {
        // A path from the exporter's machine is of no use here, so only the name counts.
        let library = String::from_utf8_lossy(library);
        let name = library.trim_matches('"').rsplit(['/', '\\']).next().unwrap_or_default();
        let Ok(bytes) = inputs.read(&folder.join(name), LARGEST_LIBRARY) else { continue };
        let mut current = None;
        for (_, line) in Lines::new(&decode(&bytes)) {
            let line = line.trim_ascii();
            if let Some(name) = line.strip_prefix(b"newmtl") {
                current = materials.get(name.trim_ascii()).map(|&number| usize::from(number));
            } else if let Some(slot) = current.and_then(|number| palette.get_mut(number))
                && let Some(values) = line.strip_prefix(b"Kd")
            {
                match Numbers::default().read(uncommented(values), 1).unwrap_or_default()[..] {
                    [red, green, blue, ..] => *slot = colour([red, green, blue]),
                    [grey] => *slot = colour([grey; 3]),
                    _ => {}
                }
            }
        }
    }
    palette
}
