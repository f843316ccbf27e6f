//! The tables of the model, each made when it is first wanted and kept until what it follows from changes.

use super::maps::Maps;
use super::materials::MaterialTable;
use super::tables::{self, DEEPEST_TREE, LAMP_TEXELS, TABLE_WIDTH};
use super::{lamps, tree, triangles};
use crate::Mesh;
use crate::mesh::{Figure, Pose};
use crate::render::ice::Stage;
use crate::render::{Gpu, Shot};
use crate::scene::ice::WALL_TINT;
use crate::scene::look::Material;
use std::sync::Arc;
use wgpu::TextureView;

/// The most that any adapter is asked to trace.
const MOST_TRIANGLES: u64 = 7_000_000;

pub(super) struct Shape {
    pose: Option<Arc<Pose>>,
    pub tree: TextureView,
    pub first_leaf: u32,
    pub triangles: TextureView,
    pub triangle_texels: u32,
    pub first_lamp: u32,
    pub lamp_count: u32,
}

pub(super) struct ModelTables {
    /// By triangle, as [`lamps::brightness`] gives it.
    brightness: Vec<f32>,
    pub maps: Maps,
    pub shape: Shape,
    /// With the surface and the tint that it is for.
    finish: (Material, u32),
    pub materials: MaterialTable,
}

/// Why a mesh cannot be traced, if it cannot.
pub(super) fn obstacle(gpu: &Gpu, mesh: &Mesh) -> Option<String> {
    let room = u64::from(TABLE_WIDTH * gpu.largest_texture()) - lamps::MOST_LAMPS as u64 * u64::from(LAMP_TEXELS);
    let most = MOST_TRIANGLES.min(room / u64::from(triangles::MOST_TEXELS));
    let bvh = &mesh.surface().bvh;
    let fits = mesh.surface().triangles.len() as u64 <= most
        && 4 * bvh.leaf_count() as u64 * u64::from(triangles::MOST_TEXELS) <= room;
    (!fits || bvh.levels() > DEEPEST_TREE as usize)
        .then(|| format!("the model has more than the {most} triangles that can be traced"))
}

impl Shape {
    fn new(gpu: &Gpu, mesh: &Mesh, shot: &Shot, brightness: &[f32]) -> Self {
        let figure = Figure { mesh, pose: shot.pose.as_deref() };
        let (tree, first_leaf) = tree::table(figure.bvh());
        let tree = tables::upload(gpu, "traced tree", tree);
        let table = triangles::table(figure, brightness);
        Self {
            pose: shot.pose.clone(),
            tree,
            first_leaf,
            triangles: tables::upload(gpu, "traced triangles", table.texels),
            triangle_texels: table.texels_each,
            first_lamp: table.first_lamp,
            lamp_count: table.lamp_count,
        }
    }
}

fn finish_of(shot: &Shot, mesh: &Mesh) -> (Material, u32) {
    (shot.look.surface_of(mesh), shot.look.surface_color)
}

fn material_table(gpu: &Gpu, mesh: &Mesh, shot: &Shot, maps: &Maps) -> MaterialTable {
    let mut materials = shot.look.materials(mesh);
    let is_own = shot.look.surface_of(mesh) == Material::Own;
    if !is_own {
        // The whole model is then one piece of one stuff.
        materials.truncate(1);
    }
    MaterialTable::new(gpu, &materials, maps, mesh.frame().unit as f32, if is_own { 1.0 } else { WALL_TINT })
}

impl ModelTables {
    pub fn new(stage: &Stage, mesh: &Mesh) -> Self {
        let Stage { renderer, shot, .. } = stage;
        let gpu = &renderer.gpu;
        let brightness = lamps::brightness(mesh.surface());
        let maps = Maps::new(gpu, &mesh.surface().host, &renderer.ice.materials.textures);
        Self {
            shape: Shape::new(gpu, mesh, shot, &brightness),
            finish: finish_of(shot, mesh),
            materials: material_table(gpu, mesh, shot, &maps),
            brightness,
            maps,
        }
    }

    /// Makes again what a new pose or look has changed.
    pub fn follow(&mut self, gpu: &Gpu, mesh: &Mesh, shot: &Shot) {
        if self.shape.pose != shot.pose {
            self.shape = Shape::new(gpu, mesh, shot, &self.brightness);
        }
        if self.finish != finish_of(shot, mesh) {
            self.finish = finish_of(shot, mesh);
            self.materials = material_table(gpu, mesh, shot, &self.maps);
        }
    }
}
