//! Chooses the UVs to bake into: the model's own if they are fit, and otherwise new ones.

use super::raster::{Layout, RUN, tile_of};
use crate::base::choice::choice;
use crate::base::text::counted;
use crate::mesh::Surface;
use crate::{Error, Mesh, Progress, Result};
use glam::{USizeVec2, Vec2};
use std::collections::BTreeMap;

/// As shares of the surface: the most that may lack UVs, cross the square's edge or overlap; and that may be starved of texels.
const MOST_FAULTY: f64 = 0.005;
const MOST_STARVED: f64 = 0.03;
/// A face is starved if it has under this share of the texels that its area is due.
const STARVED: f64 = 0.02;
/// The least of the square that must be used.
const LEAST_USED: f64 = 0.03;
/// The side of the map in which overlaps are looked for.
const TRIAL_SIZE: USizeVec2 = USizeVec2::splat(1024);
const MOST_SHEETS: usize = 256;
const SET_NAMES: [&str; 2] = ["first", "second"];

choice! {
    pub(crate) enum Uvs {
        Auto = "auto",
        First = "0",
        Second = "1",
        New = "new",
    }
}

/// The faces that share one set of maps.
pub(super) struct Sheet {
    /// With a sheet for each material: its name, which is empty for the faces that have none.
    pub material: Option<String>,
    pub triangles: Vec<u32>,
    pub warnings: Vec<String>,
}

/// UVs that have been chosen, but perhaps not yet made.
pub(crate) struct Plan {
    /// A sentence for the user.
    pub reason: String,
    /// Its UVs are empty if they are to be new.
    atlas: Atlas,
}

pub(crate) struct Atlas {
    /// By triangle. NaN where a face has none.
    pub(super) uvs: Vec<[Vec2; 3]>,
    /// Never auto.
    pub(super) set: Uvs,
    pub(super) sheets: Vec<Sheet>,
}

fn own_set(surface: &Surface, set: usize) -> Option<&[[Vec2; 3]]> {
    let uvs = if set == 0 { &surface.uvs } else { &surface.host.second_uvs };
    uvs.iter().any(|corners| corners[0].is_finite()).then_some(uvs)
}

fn crosses_an_edge(uvs: [Vec2; 3]) -> bool {
    let tile = tile_of(uvs).as_vec2();
    uvs.iter().any(|uv| (uv - tile).min_element() < -1e-3 || (uv - tile).max_element() > 1.001)
}

fn percent(share: f64) -> f64 {
    (100.0 * share).min(100.0).ceil()
}

/// Why these faces' UVs are not fit to bake into, if they are not.
fn fault(surface: &Surface, uvs: &[[Vec2; 3]], triangles: &[u32]) -> Option<String> {
    let uv_area = |[a, b, c]: [Vec2; 3]| f64::from((b - a).perp_dot(c - a).abs()) / 2.0;
    let faces = || triangles.iter().map(|&triangle| (uvs[triangle as usize], f64::from(surface.area_of(triangle))));
    let area: f64 = faces().map(|face| face.1).sum();
    let share = |is: &dyn Fn([Vec2; 3], f64) -> bool| {
        faces().filter(|face| is(face.0, face.1)).map(|face| face.1).sum::<f64>() / area
    };

    let missing = share(&|uvs, _| !uvs.iter().all(|uv| uv.is_finite()));
    if missing > MOST_FAULTY {
        return Some(format!("is missing on {}% of the surface", percent(missing)));
    }
    if share(&|uvs, _| crosses_an_edge(uvs)) > MOST_FAULTY {
        return Some("repeats past the edges of the square".into());
    }
    let used: f64 = faces().map(|face| uv_area(face.0)).filter(|area| area.is_finite()).sum();
    if used < LEAST_USED {
        return Some(format!("covers under {}% of the square", percent(used.max(0.001))));
    }
    let starved = share(&|uvs, own_area| uv_area(uvs) < STARVED * used * own_area / area);
    if starved > MOST_STARVED {
        return Some(format!("gives {}% of the surface almost no texels", percent(starved)));
    }
    let layout = Layout::new(surface, uvs, triangles, TRIAL_SIZE);
    let trial = layout.fill::<RUN, _, _>((), &Progress::default(), |_, _, _, _: &mut ()| {}).ok()?;
    let overlap = trial.overlaps as f64 / (trial.used + trial.overlaps) as f64;
    (overlap > MOST_FAULTY).then(|| format!("overlaps itself on {}% of its faces' texels", percent(overlap)))
}

/// A triangle's UVs as its material's textures have them, after any `KHR_texture_transform`.
fn transformed(surface: &Surface, set: usize, triangle: u32, uvs: [Vec2; 3]) -> [Vec2; 3] {
    let material = surface.host.materials.get(surface.material_of(triangle));
    let mut maps = material.into_iter().flat_map(|material| material.maps.iter().flatten());
    let Some(map) = maps.find(|map| usize::from(map.uses_second_uvs) == set) else { return uvs };
    let flipped = |uv: Vec2| Vec2::new(uv.x, 1.0 - uv.y);
    if map.transform == glam::Affine2::IDENTITY {
        uvs
    } else {
        uvs.map(|uv| flipped(map.transform.transform_point2(flipped(uv))))
    }
}

/// Leaves these faces' UVs as they are if that is fit, and otherwise transforms them if that is better. Returns any fault that is left.
fn settle(surface: &Surface, set: usize, uvs: &mut [[Vec2; 3]], triangles: &[u32]) -> Option<String> {
    let as_given = fault(surface, uvs, triangles)?;
    let moved = |&triangle: &u32| transformed(surface, set, triangle, uvs[triangle as usize]);
    let all_moved: Vec<[Vec2; 3]> = triangles.iter().map(moved).collect();
    let is_same = triangles.iter().zip(&all_moved).all(|(&triangle, moved)| uvs[triangle as usize] == *moved);
    if is_same
        || all_moved.iter().filter(|&&uvs| crosses_an_edge(uvs)).count() as f64 > MOST_FAULTY * triangles.len() as f64
    {
        return Some(as_given);
    }
    for (&triangle, moved) in triangles.iter().zip(all_moved) {
        uvs[triangle as usize] = moved;
    }
    fault(surface, uvs, triangles)
}

fn whole(surface: &Surface) -> Sheet {
    Sheet { material: None, triangles: (0..surface.triangles.len() as u32).collect(), warnings: Vec::new() }
}

fn by_material(surface: &Surface) -> Result<Vec<Sheet>> {
    let mut groups: BTreeMap<&str, Vec<u32>> = BTreeMap::new();
    for triangle in 0..surface.triangles.len() as u32 {
        let name = surface.host.materials.get(surface.material_of(triangle)).map_or("", |material| &material.name);
        groups.entry(name).or_default().push(triangle);
    }
    if groups.len() > MOST_SHEETS {
        return Err(Error::invalid(format!("it has over {MOST_SHEETS} materials; bake it as one")));
    }
    let sheet =
        |(name, triangles): (&str, Vec<u32>)| Sheet { material: Some(name.into()), triangles, warnings: Vec::new() };
    Ok(groups.into_iter().map(sheet).collect())
}

impl Plan {
    pub fn new(mesh: &Mesh, wanted: Uvs, is_per_material: bool) -> Result<Self> {
        let surface = mesh.surface();
        let unwrapped = |reason: String| Self {
            reason,
            atlas: Atlas { uvs: Vec::new(), set: Uvs::New, sheets: vec![whole(surface)] },
        };
        match (wanted, is_per_material) {
            (Uvs::New, true) => {
                Err(Error::invalid("a bake for each material keeps the model's own UVs, so they cannot be new"))
            }
            (Uvs::New, false) => Ok(unwrapped("unwrapping new UVs".into())),
            (Uvs::Auto, false) => {
                let mut faults = Vec::new();
                for set in (0..SET_NAMES.len()).filter(|&set| own_set(surface, set).is_some()) {
                    let (plan, fault) = Self::on_own(surface, set, vec![whole(surface)])?;
                    let Some(fault) = fault else { return Ok(plan) };
                    faults.push(format!("its {} set {fault}", SET_NAMES[set]));
                }
                let why = if faults.is_empty() { "the model has none".into() } else { faults.join(", and ") };
                Ok(unwrapped(format!("unwrapping new UVs, since {why}")))
            }
            _ => {
                let sheets = if is_per_material { by_material(surface)? } else { vec![whole(surface)] };
                Ok(Self::on_own(surface, usize::from(wanted == Uvs::Second), sheets)?.0)
            }
        }
    }

    /// With the fault of its last sheet that has one.
    fn on_own(surface: &Surface, set: usize, mut sheets: Vec<Sheet>) -> Result<(Self, Option<String>)> {
        let name = SET_NAMES[set];
        let absent = || {
            Error::invalid(format!(
                "the mesh has no {name} set of UVs; leave the choice to the bake, and it unwraps new ones"
            ))
        };
        let mut uvs = own_set(surface, set).ok_or_else(absent)?.to_vec();
        let mut last_fault = None;
        for sheet in &mut sheets {
            if let Some(fault) = settle(surface, set, &mut uvs, &sheet.triangles) {
                sheet.warnings.push(format!(
                    "the {name} set of UVs {fault}, so some faces will show wrong frost; new UVs would not"
                ));
                last_fault = Some(fault);
            }
        }
        let apart = if sheets[0].material.is_some() {
            format!(", apart for {}", counted(sheets.len(), "material"))
        } else {
            String::new()
        };
        let reason = format!("baking into the model's {name} set of UVs{apart}");
        Ok((Self { reason, atlas: Atlas { uvs, set: [Uvs::First, Uvs::Second][set], sheets } }, last_fault))
    }

    pub fn warnings(&self) -> Vec<String> {
        self.atlas.sheets.iter().flat_map(|sheet| sheet.named(&sheet.warnings)).collect()
    }

    /// `size` decides the gaps between new islands.
    pub fn carry_out(mut self, mesh: &Mesh, size: USizeVec2, progress: &Progress) -> Result<Atlas> {
        if self.atlas.set == Uvs::New {
            self.atlas.uvs = super::unwrap::unwrap(mesh.surface(), size.min_element(), progress)?;
        }
        Ok(self.atlas)
    }
}

impl Sheet {
    pub fn holds(&self, material: &crate::mesh::host::Material) -> bool {
        self.material.as_ref().is_none_or(|name| *name == material.name)
    }

    /// Each with the material that it is about.
    pub fn named(&self, warnings: &[String]) -> Vec<String> {
        let prefix = self.material.as_ref().map(|name| format!("`{}`: ", crate::base::text::excerpt(name.as_bytes())));
        warnings.iter().map(|warning| format!("{}{warning}", prefix.as_deref().unwrap_or_default())).collect()
    }
}

impl Atlas {
    /// By triangle, each moved into the unit square. A face without UVs is at its corner.
    pub(super) fn placed(&self) -> Vec<[Vec2; 3]> {
        let place = |&uvs: &[Vec2; 3]| {
            uvs.map(|uv| Some(uv - tile_of(uvs).as_vec2()).filter(|uv| uv.is_finite()).unwrap_or_default())
        };
        self.uvs.iter().map(place).collect()
    }
}
