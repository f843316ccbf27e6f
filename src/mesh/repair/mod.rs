//! From faces as they were read to a surface that frost can walk on. No vertex moves.

mod cracks;
mod order;
mod orient;
mod spares;
mod strays;
pub(super) mod topology;
mod weld;

use super::host::Host;
use super::{Frame, Mesh, MeshInfo, Soup, Surface, area_vector};
use crate::base::text::counted;
use crate::geometry::Aabb;
use crate::spatial::TriangleBvh;
use crate::{Error, Progress, Result};
use glam::Vec3;
use rayon::prelude::*;
use std::sync::{Arc, OnceLock};

impl Mesh {
    pub(crate) fn repair(mut soup: Soup, progress: &Progress) -> Result<Self> {
        progress.begin("Repairing")?;
        let (bounds, area) = soup.measure()?;
        let fingerprint = soup.fingerprint();
        let frame = Frame::around(bounds);
        let mut warnings = soup.take_warnings();
        let mut note = |count: usize, verb: &str, noun: &str, rest: &str| {
            if count > 0 {
                warnings.push(format!("{verb} {} {rest}", counted(count, noun)).trim_end().into());
            }
        };

        let (positions, welded) = weld::weld(&mut soup, frame);
        note(if soup.is_unindexed { 0 } else { welded }, "welded", "repeated vertex", "");
        progress.report(0.25)?;
        let kept = weld::distinct_faces(&positions, &soup.triangles);
        note(kept.flat, "dropped", "face", "without area");
        note(kept.repeated, "merged", "duplicated or double-sided face", "");
        if kept.faces.is_empty() {
            let cause = soup.shrunken.as_deref().unwrap_or("every face is a line or a point");
            return Err(Error::invalid(format!("no faces with any area: {cause}")));
        }
        progress.report(0.4)?;

        let center = |&face: &u32| Aabb::of(soup.triangles[face as usize].map(|at| positions[at as usize])).center();
        let sorted = order::of(&kept.faces.par_iter().map(center).collect::<Vec<Vec3>>());
        let order = gather(&kept.faces, &sorted.triangles);
        let mut triangles = gather(&soup.triangles, &order);
        let mut uvs = gather(&soup.uvs, &order);
        let mut colours = gather(&soup.colours, &order);
        let mut host = Host {
            is_in_metres: soup.host.is_in_metres,
            whole_side: soup.host.whole_side,
            lights: std::mem::take(&mut soup.host.lights),
            spares: spares::among_dropped(&soup, &kept.faces),
            colours_are_painted: soup.host.colours_are_painted,
            painted: gather(&soup.host.painted, &order),
            numbering: std::mem::take(&mut soup.host.numbering),
            cameras: std::mem::take(&mut soup.host.cameras),
            objects: std::mem::take(&mut soup.host.objects),
            object_of: gather(&soup.host.object_of, &order),
            rig: std::mem::take(&mut soup.host.rig),
            rig_vertices: gather(&soup.host.rig_vertices, &order),
            materials: std::mem::take(&mut soup.host.materials),
            material_of: gather(&soup.host.material_of, &order),
            normals: gather(&soup.host.normals, &order),
            second_uvs: gather(&soup.host.second_uvs, &order),
        };
        let inputs = std::mem::take(&mut soup.inputs);
        let animations = host.rig.clips[..soup.own_clips].iter().map(|clip| clip.name.clone()).collect();
        drop(soup);
        let mut bvh = TriangleBvh::new(&positions, &triangles)?;
        progress.report(0.65)?;

        let mut links = topology::link(positions.len(), &triangles);
        let (mut joints, bridged) = cracks::bridge(&positions, &triangles, links.borders(&triangles));
        note(bridged, "joined", "vertex", "across hairline cracks");
        if bridged > 0 {
            links = topology::link(positions.len(), &joints);
        }
        note(links.crowded_edges, "found", "non-manifold edge", "(shared by three faces or more)");
        progress.report(0.8)?;
        let two_sided = gather(&kept.two_sided, &order);
        let sides = orient::choose(
            &positions,
            [&triangles, if bridged > 0 { &joints } else { &triangles }],
            &links,
            &two_sided,
            &bvh,
        );
        note(sides.repaired, "turned", "flipped face", "toward the side that is seen");
        for index in (0..triangles.len()).filter(|&index| sides.flip[index]) {
            reverse(&mut triangles, index);
            reverse(&mut joints, index);
            reverse(&mut uvs, index);
            reverse(&mut colours, index);
            reverse(&mut host.painted, index);
            reverse(&mut host.normals, index);
            reverse(&mut host.second_uvs, index);
            reverse(&mut host.rig_vertices, index);
            links.neighbours[index].swap(0, 2);
        }
        bvh.flip(&sides.flip);
        host.numbering.after_repair(&order, &sides.flip);
        progress.report(0.95)?;

        let measure = |corners: &[u32; 3]| {
            let twice = area_vector(corners.map(|corner| positions[corner as usize]));
            (twice.normalize().as_vec3(), twice.length() / 2.0)
        };
        let (parts, (normals, mut areas)): (usize, (Vec<Vec3>, Vec<f64>)) = rayon::join(
            || topology::count_parts(positions.len(), if bridged > 0 { &joints } else { &triangles }),
            || triangles.par_iter().map(measure).unzip(),
        );
        for index in 1..areas.len() {
            areas[index] += areas[index - 1];
        }
        let reach = |axes: Vec3| positions.iter().map(|&at| (at * axes).length_squared()).fold(0.0, f32::max).sqrt();
        let has_uvs = uvs.iter().any(|corners| corners[0].is_finite());
        let mut surface = Surface {
            info: MeshInfo {
                triangles: triangles.len(),
                area,
                bounds,
                parts,
                has_uvs,
                materials: names_in_use(host.materials.iter().map(|material| &material.name), &host.material_of),
                objects: names_in_use(host.objects.iter(), &host.object_of),
                animations,
                warnings,
            },
            neighbours: links.neighbours,
            reversible: two_sided.iter().zip(&sides.flip).map(|(both, flipped)| both | flipped).collect(),
            patches: sides.patches,
            patch_count: sides.patch_count,
            turned_patches: sides.turned_patches,
            patch_kinds: OnceLock::new(),
            corner_normals: OnceLock::new(),
            exposed: Default::default(),
            exposures: Default::default(),
            stencils: Default::default(),
            is_tile: false,
            radius: reach(Vec3::ONE),
            girths: [reach(Vec3::new(1.0, 0.0, 1.0)), reach(Vec3::new(1.0, 1.0, 0.0))],
            frame,
            positions,
            triangles,
            joints,
            normals,
            uvs,
            colours,
            host,
            areas,
            bvh,
            lanes: sorted.lanes,
            inputs,
            fingerprint,
        };
        let strays = strays::warning(&surface);
        surface.info.warnings.extend(strays);
        Ok(Self(Arc::new(surface)))
    }
}

/// The chosen items, in the order given. An empty list stays empty.
fn gather<T: Copy + Send + Sync>(items: &[T], chosen: &[u32]) -> Vec<T> {
    if items.is_empty() { Vec::new() } else { chosen.par_iter().map(|&index| items[index as usize]).collect() }
}

/// Those that some triangle has the number of, each once.
fn names_in_use<'a>(names: impl ExactSizeIterator<Item = &'a String>, numbers: &[u32]) -> Vec<String> {
    let mut is_used = vec![false; names.len()];
    for &number in numbers {
        if let Some(flag) = is_used.get_mut(number as usize) {
            *flag = true;
        }
    }
    let mut seen = std::collections::HashSet::new();
    names.zip(is_used).filter(|&(name, is_used)| is_used && seen.insert(name)).map(|(name, _)| name.clone()).collect()
}

/// Swaps the last two corners of a triangle, if the list has any.
fn reverse<T>(by_triangle: &mut [[T; 3]], index: usize) {
    if let Some(corners) = by_triangle.get_mut(index) {
        corners.swap(1, 2);
    }
}
