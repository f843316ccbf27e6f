//! glTF 2 and GLB.
//!
//! The description is read as plain JSON, and each value only when it is needed. So an odd value can refuse the file only
//! if it shapes the surface, and the message then has its key and line.

mod clips;
mod container;
mod data;
mod draco;
mod extensions;
mod field;
mod materials;
mod meshopt;
mod nodes;
mod primitive;

use super::Unshown;
use crate::mesh::Soup;
use crate::mesh::rig::{Part, Rig, Stance, Transform};
use crate::{Error, Progress, Result};
use data::Data;
use field::Field;
use glam::{DMat4, DVec3};
use materials::Materials;
use nodes::{Tree, Use};
use primitive::Primitive;
use std::collections::hash_map::{Entry, HashMap};
use std::path::Path;

/// How far a vertex may be from its true place for [`keep_released_positions`]: as a share of the square root of the
/// model's area; and where only rounding moved it, also in metres or as a share of the same, whichever is more.
const UNSEEN_SHARE: f64 = 5e-4;
const ROUNDING_METRES: f64 = 1e-3;
const ROUNDING_SHARE: f64 = 1e-5;

pub(super) fn read(bytes: &[u8], folder: &Path, unshown: Unshown, progress: &Progress) -> Result<Soup> {
    let (text, blob) = container::unpack(bytes)?;
    let mut warnings = Vec::new();
    let (description, text) = container::parse(text, &mut warnings)?;
    let file = Field::root(&description);
    Reader::new(&file, blob, folder, warnings)
        .and_then(|reader| reader.run(unshown, progress))
        .map_err(|error| field::with_line(error, &text))
}

struct Reader<'a> {
    file: &'a Field<'a>,
    data: Data<'a>,
    materials: Materials<'a>,
    tree: Tree,
    rig: Rig,
    soup: Soup,
    /// By vertex of the soup: where its node alone puts it, in single precision.
    released: Vec<DVec3>,
    /// Whether a skin, a morph target or instancing has had a say in any vertex.
    is_deformed: bool,
}

impl<'a> Reader<'a> {
    fn new(file: &'a Field<'a>, blob: Option<&'a [u8]>, folder: &'a Path, mut warnings: Vec<String>) -> Result<Self> {
        warnings.extend(extensions::check(file)?);
        let mut soup = Soup { is_unindexed: true, warnings, ..Soup::default() };
        let mut rig = Rig::default();
        let tree = Tree::read(file, &mut rig, &mut soup.warnings)?;
        let data = Data::new(file, blob, folder);
        let materials = Materials::new(file.value(), folder);
        Ok(Self { file, data, materials, tree, rig, soup, released: Vec::new(), is_deformed: false })
    }

    fn run(mut self, unshown: Unshown, progress: &Progress) -> Result<Soup> {
        let mut uses = std::mem::take(&mut self.tree.uses);
        let is_unshown = nodes::unshown(self.file, &self.rig);
        let name_if_unshown = |placed: &Use| is_unshown[placed.link].then(|| nodes::name(self.file, placed));
        unshown.sift(&mut uses, name_if_unshown, &mut self.soup.warnings);
        self.check_promises(&uses)?;
        let skins = self.tree.read_skins(self.file, &uses, &mut self.data, &mut self.rig, &mut self.soup.warnings)?;
        let stance = self.rig.at_rest();
        let rounded: Vec<Transform> = self.rig.transforms.iter().map(in_single_precision).collect();
        let released = self.rig.placements(&rounded);
        let mut meshes = HashMap::new();
        for (index, placed) in uses.iter().enumerate() {
            progress.report(index as f32 / uses.len() as f32)?;
            let primitives = match meshes.entry(placed.mesh) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(self.read_mesh(placed.mesh, progress)?),
            };
            let skin = placed.skin.and_then(|skin| skins[skin]);
            self.add(placed, primitives, skin, &stance, released[placed.link])?;
        }
        drop(meshes);
        keep_released_positions(&mut self.soup, self.released, self.is_deformed);

        let mut soup = self.soup;
        soup.host.cameras = self.tree.cameras(self.file, &self.rig, &stance);
        soup.host.lights = self.tree.lights(self.file, &self.rig, &stance);
        if soup.triangles.is_empty() && self.file.value()["meshes"].to_string().contains("gaussian_splat") {
            return Err(Error::invalid(super::sniff::SPLATS));
        }
        self.rig.clips = clips::read(self.file, &self.tree, &mut self.data, &mut soup.warnings, progress)?;
        soup.set_rig(self.rig);
        soup.warnings.append(&mut self.materials.warnings);
        soup.host.materials = self.materials.used;
        soup.inputs = self.data.inputs;
        Ok(soup)
    }

    /// Refuses too many triangles before any is read.
    fn check_promises(&self, uses: &[Use]) -> Result<()> {
        let mut by_mesh = HashMap::new();
        let mut triangles = 0u64;
        for placed in uses {
            let each = by_mesh.entry(placed.mesh).or_insert_with(|| {
                let mesh = self.file.item("meshes", placed.mesh);
                let counts =
                    mesh.items("primitives").map(|primitive| primitive::promised_triangles(self.file, &primitive));
                counts.fold(0, u64::saturating_add)
            });
            triangles = triangles.saturating_add(each.saturating_mul(nodes::promised_copies(self.file, placed)));
        }
        Soup::check_count(triangles)
    }

    fn read_mesh(&mut self, mesh: usize, progress: &Progress) -> Result<Vec<Primitive>> {
        let mut primitives = Vec::new();
        for primitive in self.file.item("meshes", mesh).items("primitives") {
            progress.check()?;
            let warnings = &mut self.soup.warnings;
            primitives.extend(Primitive::read(&primitive, &mut self.data, &mut self.materials, warnings)?);
        }
        Ok(primitives)
    }

    fn add(
        &mut self,
        placed: &Use,
        primitives: &[Primitive],
        skin: Option<usize>,
        stance: &Stance,
        released: DMat4,
    ) -> Result<()> {
        if primitives.is_empty() {
            return Ok(());
        }
        let object = self.soup.host.objects.len() as u32;
        self.soup.host.objects.push(nodes::name(self.file, placed));
        for offset in nodes::copies(self.file, placed, &mut self.data)? {
            for primitive in primitives {
                let shape = primitive.shape.clone();
                Soup::check_count((self.soup.positions.len() + shape.positions.len()) as u64 / 3)?;
                self.data.spend(shape.rig_numbers())?;
                self.released.extend(shape.positions.iter().map(|&position| released.transform_point3(position)));
                self.is_deformed |= skin.is_some() || offset.is_some() || !shape.targets.is_empty();
                let part = Part { shape, link: placed.link, offset, skin, first_weight: placed.first_weight, object };
                primitive.add(&part, stance, &mut self.soup)?;
                self.rig.parts.push(part);
            }
        }
        Ok(())
    }
}

fn in_single_precision(transform: &Transform) -> Transform {
    Transform {
        translation: transform.translation.as_vec3().as_dvec3(),
        rotation: transform.rotation.as_quat().as_dquat(),
        scale: transform.scale.as_vec3().as_dvec3(),
        matrix: transform.matrix.map(|matrix| matrix.as_mat4().as_dmat4()),
    }
}

/// Saved frost depends on the last bit of every vertex. Projects of format 1 and 2 were grown on vertices that were placed
/// by their nodes alone, in single precision. So those stand wherever that is the true model, as near as anyone can see.
fn keep_released_positions(soup: &mut Soup, released: Vec<DVec3>, is_deformed: bool) {
    let mut area = 0.0;
    let mut furthest: f64 = 0.0;
    for triangle in &soup.triangles {
        let [a, b, c] = triangle.map(|corner| soup.positions[corner as usize]);
        area += (b - a).cross(c - a).length() / 2.0;
        for &corner in triangle {
            let distance = released[corner as usize].distance(soup.positions[corner as usize]);
            furthest = furthest.max(if distance.is_nan() { f64::INFINITY } else { distance });
        }
    }
    let across = area.sqrt();
    let is_unseen = furthest <= UNSEEN_SHARE * across;
    if is_unseen && (is_deformed || furthest <= ROUNDING_METRES.max(ROUNDING_SHARE * across)) {
        soup.positions = released;
    }
}

/// Turns a fault in something that the surface can do without into a warning. Passing a limit still refuses the file.
fn or_warn<T>(read: Result<T>, outcome: &str, data: &Data, warnings: &mut Vec<String>) -> Result<Option<T>> {
    /// After this many warnings, the rest are left unsaid.
    const MOST_WARNINGS: usize = 32;
    data.check_spending()?;
    match read {
        Ok(value) => Ok(Some(value)),
        Err(Error::Cancelled) => Err(Error::Cancelled),
        Err(cause) => {
            if warnings.len() < MOST_WARNINGS {
                warnings.push(format!("{outcome} ({cause})"));
            }
            Ok(None)
        }
    }
}
