//! The tables of the model, each made when it is first wanted and kept until what it follows from changes.

use super::maps::Maps;
use super::materials::MaterialTable;
use super::tables::{self, DEEPEST_TREE, LAMP_TEXELS, TABLE_WIDTH};
use super::{lamps, pieces, tree, triangles};
use crate::Mesh;
use crate::frost::Deposits;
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
    deposits: Option<Arc<Deposits>>,
    /// As [`pieces::append`] gives them.
    pub pieces: Option<[u32; 2]>,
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

fn deposits_of<'a>(stage: &'a Stage) -> Option<&'a Arc<Deposits>> {
    stage.renderer.frost.deposits.as_ref().map(|(deposits, _)| deposits)
}

impl Shape {
    fn new(stage: &Stage, mesh: &Mesh, brightness: &[f32]) -> Self {
        let (gpu, shot, deposits) = (&stage.renderer.gpu, stage.shot, deposits_of(stage).cloned());
        let figure = Figure { mesh, pose: shot.pose.as_deref() };
        let (mut tree, first_leaf) = tree::table(figure.bvh());
        let pieces = deposits.as_ref().and_then(|deposits| pieces::append(deposits, figure.pose, &mut tree));
        let tree = tables::upload(gpu, "traced tree", tree);
        let table = triangles::table(figure, brightness);
        Self {
            pose: shot.pose.clone(),
            deposits,
            pieces,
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
            shape: Shape::new(stage, mesh, &brightness),
            finish: finish_of(shot, mesh),
            materials: material_table(gpu, mesh, shot, &maps),
            brightness,
            maps,
        }
    }

    /// Makes again what a new pose, frost or look has changed.
    pub fn follow(&mut self, stage: &Stage, mesh: &Mesh) {
        let (gpu, shot) = (&stage.renderer.gpu, stage.shot);
        if self.shape.pose != shot.pose
            || self.shape.deposits.as_ref().map(Arc::as_ptr) != deposits_of(stage).map(Arc::as_ptr)
        {
            self.shape = Shape::new(stage, mesh, &self.brightness);
        }
        if self.finish != finish_of(shot, mesh) {
            self.finish = finish_of(shot, mesh);
            self.materials = material_table(gpu, mesh, shot, &self.maps);
        }
    }
}
