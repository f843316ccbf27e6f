//! The model itself as a file, with the UVs of a bake.

mod materials;
mod primitive;
mod rig;

use super::glb::Glb;
use super::{ExportOptions, Kept, solids};
use crate::mesh::host::Material;

use crate::{Frost, Mesh};
use glam::{DVec3, Vec2};
use materials::Materials;
pub(crate) use primitive::{corner_tint, tangent_of};
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

#[derive(Clone)]
pub(crate) struct Model<'a> {
    mesh: &'a Mesh,
    /// By [`crate::mesh::Surface::material_of`].
    materials: &'a [Material],
    /// Each by triangle. The materials' textures use the first two.
    uv_sets: Vec<&'a [[Vec2; 3]]>,
    /// Which of them is the bake's.
    texcoord: usize,
    /// In the file's order.
    triangles: Vec<u32>,
    options: ExportOptions,
    /// In a frosted model, by triangle: whether it has its own material and not the baked one. Empty otherwise.
    is_bare: &'a [bool],
    /// Its icicles and rim crystals go into the GLB too.
    frost: Option<&'a Frost>,
}

impl<'a> Model<'a> {
    /// The baked UVs take the first place that no texture needs for others.
    pub fn new(options: &ExportOptions, mesh: &'a Mesh, materials: &'a [Material], baked: &'a [[Vec2; 3]]) -> Self {
        let surface = mesh.surface();
        let maps = materials.iter().flat_map(|material| material.maps.iter().flatten());
        let needed = maps.map(|map| 1 + usize::from(map.uses_second_uvs)).max().unwrap_or(0);
        let mut uv_sets = [&surface.uvs[..], &surface.host.second_uvs[..]][..needed].to_vec();
        let texcoord = uv_sets.iter().position(|own| *own == baked).unwrap_or(needed);
        uv_sets.extend((texcoord == needed).then_some(baked));
        let triangles = surface.host.numbering.in_file_order();
        Self { mesh, materials, uv_sets, texcoord, triangles, options: options.clone(), is_bare: &[], frost: None }
    }

    /// For a model whose materials come twice: with their textures baked, and then as they were, for its bare triangles.
    pub fn frosted_but_for(self, is_bare: &'a [bool]) -> Self {
        Self { is_bare, ..self }
    }

    fn material_of(&self, triangle: u32) -> usize {
        let is_bare = self.is_bare.get(triangle as usize) == Some(&true);
        self.mesh.surface().material_of(triangle) + if is_bare { self.materials.len() / 2 } else { 0 }
    }

    fn uv_sets_of(&self, material: usize) -> &[&'a [[Vec2; 3]]] {
        let is_baked = !self.is_bare.is_empty() && material < self.materials.len() / 2;
        if is_baked { &self.uv_sets[self.texcoord..=self.texcoord] } else { &self.uv_sets }
    }

    pub fn with_deposits_of(self, frost: Option<&'a Frost>) -> Self {
        Self { frost, ..self }
    }

    pub fn only(&self, triangles: &[u32]) -> Self {
        let mut triangles = triangles.to_vec();
        triangles.sort_unstable_by_key(|&triangle| self.mesh.surface().host.numbering.triangle(triangle));
        Self { triangles, uv_sets: self.uv_sets.clone(), options: self.options.clone(), ..*self }
    }

    /// The number of the GLB's `TEXCOORD` that the maps are in.
    pub fn texcoord(&self) -> usize {
        self.texcoord
    }

    /// One mesh with the baked UVs, in the coordinates of the file that was read.
    pub fn write_obj(&self, out: &mut dyn Write) -> io::Result<()> {
        /// Writes a line unless it is there already, and returns its number among those of its kind.
        fn line<const N: usize>(
            out: &mut dyn Write,
            kind: &str,
            value: [f32; N],
            known: &mut HashMap<[u32; N], usize>,
        ) -> io::Result<usize> {
            let next = known.len() + 1;
            let number = *known.entry(value.map(f32::to_bits)).or_insert(next);
            if number == next {
                out.write_all(kind.as_bytes())?;
                value.iter().try_for_each(|part| write!(out, " {part}"))?;
                writeln!(out)?;
            }
            Ok(number)
        }
        let surface = self.mesh.surface();
        // Enough for all that local coordinates hold.
        let decimals = (8.0 - surface.frame.unit.log10()).ceil().max(0.0) as usize;
        writeln!(out, "# Frostwork\no model")?;
        let mut numbers = vec![0; surface.positions.len()];
        let mut count = 0;
        let mut uvs = HashMap::new();
        let mut normals = HashMap::new();
        let mut faces = Vec::with_capacity(self.triangles.len());
        for &triangle in &self.triangles {
            let triangle = triangle as usize;
            let mut face = [[0; 3]; 3];
            for (corner, normal) in surface.file_normals(triangle).into_iter().enumerate() {
                let vertex = surface.triangles[triangle][corner] as usize;
                if numbers[vertex] == 0 {
                    count += 1;
                    numbers[vertex] = count;
                    let [x, y, z] = surface.frame.source(surface.positions[vertex]).to_array();
                    writeln!(out, "v {x:.decimals$} {y:.decimals$} {z:.decimals$}")?;
                }
                let uv = line(out, "vt", self.uv_sets[self.texcoord][triangle][corner].to_array(), &mut uvs)?;
                let normal = line(out, "vn", ((normal * 1e4).round() / 1e4).to_array(), &mut normals)?;
                face[corner] = [numbers[vertex], uv, normal].map(|number| number as u32);
            }
            faces.push(face);
        }
        for [[a, b, c], [d, e, f], [g, h, i]] in faces {
            writeln!(out, "f {a}/{b}/{c} {d}/{e}/{f} {g}/{h}/{i}")?;
        }
        Ok(())
    }

    /// In metres with Y up, with its materials, skins, morph targets and clips.
    pub fn write_glb(&self, out: &mut dyn Write, warnings: &mut Vec<String>) -> io::Result<()> {
        let mut file = Glb::default();
        self.add_to(&mut file, warnings);
        file.write(out)
    }

    pub fn add_to(&self, file: &mut Glb, warnings: &mut Vec<String>) {
        let mut described = self.materials.to_vec();
        let surface = self.mesh.surface();
        // Where repair has turned or merged faces, culling would hide other ones than it did.
        for &triangle in self.triangles.iter().filter(|&&triangle| surface.reversible[triangle as usize]) {
            described[self.material_of(triangle)].is_one_sided = false;
        }
        let mut materials = Materials::new(&described, warnings);
        let (scale, rotation) = self.options.to_gltf();
        let root = file.push("nodes", json!({"name": "Model", "rotation": rotation, "scale": DVec3::splat(scale)}));
        file.roots.push(root);
        if self.mesh.rig().parts.is_empty() {
            self.add_objects(file, root, &mut materials);
        } else {
            self.add_rig(file, root, &mut materials);
        }
        if let Some(frost) = self.frost {
            solids::add_to_glb(file, frost, Kept::BesideMaps, &self.options);
        }
        file.gather(self.options.object.as_ref());
    }

    /// Its triangles by the group that each is in, and then by material.
    fn grouped<Group: Ord>(&self, group_of: impl Fn(u32) -> Group) -> BTreeMap<Group, BTreeMap<usize, Vec<u32>>> {
        let mut groups: BTreeMap<Group, BTreeMap<usize, Vec<u32>>> = BTreeMap::new();
        for &triangle in &self.triangles {
            let material = self.material_of(triangle);
            groups.entry(group_of(triangle)).or_default().entry(material).or_default().push(triangle);
        }
        groups
    }

    fn object_name(&self, number: u32) -> &str {
        self.mesh.surface().host.objects.get(number as usize).map_or("Mesh", String::as_str)
    }

    fn add_objects(&self, file: &mut Glb, root: usize, materials: &mut Materials) {
        let surface = self.mesh.surface();
        let frame = surface.frame;
        // Far from the origin, single precision would round the shape.
        let origin = if frame.origin.length() > 64.0 * frame.unit { frame.origin } else { DVec3::ZERO };
        for (object, by_material) in self.grouped(|triangle| surface.host.object_of.get(triangle as usize).copied()) {
            let mut primitives: Vec<Value> = Vec::new();
            for (material, triangles) in by_material {
                let place =
                    |vertex: u32| (frame.source(surface.positions[vertex as usize]) - origin, glam::DMat3::IDENTITY);
                primitives.push(self.primitive(file, materials, material, &triangles, &surface.triangles, place).0);
            }
            let name = self.object_name(object.unwrap_or(u32::MAX));
            let mesh = file.push("meshes", json!({"name": name, "primitives": primitives}));
            file.child(root, json!({"name": name, "mesh": mesh, "translation": origin}));
        }
    }
}
