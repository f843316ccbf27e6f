//! Finds the dropped faces that a pose may need: the lid that lay on a box, or a prop that is scaled to nothing at rest.

use crate::mesh::Soup;
use crate::mesh::host::Spare;
use std::collections::HashMap;

/// `soup` has been welded, and `kept` is in rising order.
pub(super) fn among_dropped(soup: &Soup, kept: &[u32]) -> Vec<Spare> {
    let host = &soup.host;
    if host.rig.clips.is_empty() || kept.len() == soup.triangles.len() {
        return Vec::new();
    }
    let place = |face: usize| {
        let mut corners = soup.triangles[face];
        corners.sort_unstable();
        corners
    };
    let objects: HashMap<[u32; 3], Option<&u32>> =
        kept.iter().map(|&face| (place(face as usize), host.object_of.get(face as usize))).collect();
    let mut spares = Vec::new();
    for face in 0..soup.triangles.len() {
        // Within one object, a repeated face is the back of a sheet, and moves with its front.
        if objects.get(&place(face)) != Some(&host.object_of.get(face)) {
            spares.push(Spare {
                rig_vertices: host.rig_vertices[face],
                uvs: soup.uvs.get(face).copied().filter(|uvs| uvs[0].is_finite()).unwrap_or_default(),
                colours: soup.colours.get(face).copied().unwrap_or_default(),
                material: host.material_of.get(face).copied().unwrap_or(u32::MAX),
            });
        }
    }
    spares
}
