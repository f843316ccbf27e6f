//! The trees and the triangles of all the models, each once however many objects have it. Moving an object changes only the
//! tree over them all, which has the first rows of its table.

use super::lamps::{self, Lamps};
use super::tables::{self, DEEPEST_TREE, LAMP_TEXELS, NODE_TEXELS, PIECE_TEXELS, TABLE_WIDTH};
use super::{pieces, tree, triangles};
use crate::Mesh;
use crate::frost::Deposits;
use crate::geometry::Aabb;
use crate::mesh::{Figure, Instance, Similarity};
use crate::render::{Actor, Gpu};
use crate::spatial::BoxTree;
use std::sync::Arc;
use wgpu::TextureView;

/// The most that any adapter is asked to trace.
const MOST_TRIANGLES: u64 = 7_000_000;

/// What an object's part of the tables follows from.
struct Body {
    model: Instance,
    deposits: Option<Arc<Deposits>>,
}

/// Where that part is.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub root: u32,
    pub piece_root: u32,
    pub first_lamp: u32,
    pub lamp_count: u32,
    /// In its local units.
    pub lamp_power: f32,
    bounds: Aabb,
}

pub(super) struct Shapes {
    /// By object.
    bodies: Vec<Body>,
    pub all: Vec<Shape>,
    /// Those that the tree over the objects was made for. Empty if there is none.
    placements: Vec<Similarity>,
    /// By leaf of that tree: its object.
    pub listed: Vec<u32>,
    pub tree: TextureView,
    pub first_leaf: u32,
    pub first_piece: u32,
    pub triangles: TextureView,
    pub triangle_texels: u32,
}

/// By mesh and then by triangle, as [`lamps::brightness`] gives it.
pub(super) type Brightness = [(Mesh, Vec<f32>)];

/// Why these meshes cannot be traced, if they cannot.
pub(super) fn obstacle(gpu: &Gpu, meshes: &[&Mesh]) -> Option<String> {
    let room = u64::from(TABLE_WIDTH * gpu.largest_texture()) - lamps::MOST_LAMPS as u64 * u64::from(LAMP_TEXELS);
    let most = MOST_TRIANGLES.min(room / u64::from(triangles::MOST_TEXELS));
    let total = |count: fn(&Mesh) -> usize| meshes.iter().map(|mesh| count(mesh) as u64).sum::<u64>();
    let fits = total(|mesh| mesh.surface().triangles.len()) <= most
        && 4 * total(|mesh| mesh.surface().bvh.leaf_count()) * u64::from(triangles::MOST_TEXELS) <= room;
    (!fits || meshes.iter().any(|mesh| mesh.surface().bvh.levels() > DEEPEST_TREE as usize))
        .then(|| format!("there are more than the {most} triangles that can be traced"))
}

impl Body {
    fn of(Actor { prop, shot, .. }: &Actor) -> Self {
        let deposits = prop.frost.deposits.as_ref().map(|(deposits, _)| Arc::clone(deposits));
        Self { model: Instance::alone(&prop.model.mesh, shot.pose.clone()), deposits }
    }
}

impl PartialEq for Body {
    fn eq(&self, other: &Self) -> bool {
        self.model == other.model && self.deposits.as_ref().map(Arc::as_ptr) == other.deposits.as_ref().map(Arc::as_ptr)
    }
}

impl Shapes {
    pub fn suit(&self, actors: &[Actor], is_scene: bool) -> bool {
        self.placements.is_empty() != is_scene && self.bodies == actors.iter().map(Body::of).collect::<Vec<_>>()
    }

    pub fn new(gpu: &Gpu, actors: &[Actor], is_scene: bool, brightness: &Brightness) -> Self {
        let bodies: Vec<Body> = actors.iter().map(Body::of).collect();
        let mut models: Vec<&Instance> = Vec::new();
        let mut model_of = Vec::new();
        for Body { model, .. } in &bodies {
            model_of.push(models.iter().position(|other| *other == model).unwrap_or(models.len()));
            models.extend((model_of.last() == Some(&models.len())).then_some(model));
        }
        let figures: Vec<Figure> = models.iter().map(|model| model.figure()).collect();
        let parts = triangles::Parts::of(&figures);
        // The tree over the objects has no more nodes than leaves.
        let reserved =
            if is_scene { (bodies.len() * NODE_TEXELS as usize).next_multiple_of(TABLE_WIDTH as usize) } else { 0 };
        let (mut tree, mut triangles, mut lamp_texels) = (vec![[0; 4]; reserved], Vec::new(), Vec::new());
        let mut of_models = Vec::new();
        let mut leaves = 0;
        for &figure in &figures {
            let glow = brightness.iter().find(|(mesh, _)| mesh.is(figure.mesh)).map_or(&[][..], |(_, glow)| glow);
            let (bvh, lamps) = (figure.bvh(), Lamps::new(figure, glow));
            let root = tree::append_nodes(&bvh.flattened(), leaves, &mut tree);
            let first_lamp = lamp_texels.len() as u32;
            of_models.push(Shape {
                root,
                piece_root: 0,
                first_lamp,
                lamp_count: lamps.count(),
                lamp_power: lamps.power,
                bounds: bvh.bounds(),
            });
            triangles::append(figure, &lamps, parts, &mut triangles);
            lamp_texels.extend(lamps.texels(4 * leaves));
            leaves += bvh.leaf_count() as u32;
        }
        of_models.iter_mut().for_each(|shape| shape.first_lamp += triangles.len() as u32);
        triangles.extend(lamp_texels);
        let first_leaf = tree.len() as u32;
        figures.iter().for_each(|figure| tree::append_leaves(figure.bvh(), &mut tree));

        let mut all: Vec<Shape> = model_of.iter().map(|&model| of_models[model]).collect();
        let with_deposits = bodies.iter().filter(|body| body.deposits.is_some()).count();
        let mut piece_leaves = Vec::new();
        for (Body { model, deposits }, shape) in bodies.iter().zip(&mut all) {
            let Some(pieces) =
                deposits.as_ref().and_then(|deposits| pieces::tree(deposits, model.pose.as_deref(), with_deposits))
            else {
                continue;
            };
            shape.piece_root = tree::append_nodes(&pieces.nodes, piece_leaves.len() as u32 / PIECE_TEXELS, &mut tree);
            shape.bounds = shape.bounds.union(pieces.bounds);
            piece_leaves.extend(pieces.leaves);
        }
        let first_piece = tree.len() as u32;
        tree.extend(piece_leaves);
        Self {
            all,
            placements: Vec::new(),
            listed: vec![0],
            tree: tables::upload(gpu, "traced tree", tree),
            first_leaf,
            first_piece,
            triangles: tables::upload(gpu, "traced triangles", triangles),
            triangle_texels: parts.texels(),
            bodies,
        }
    }

    /// Puts a scene's objects where its actors are.
    pub fn place(&mut self, gpu: &Gpu, actors: &[Actor]) {
        let placements: Vec<Similarity> = actors.iter().map(|actor| actor.placement).collect();
        if self.placements == placements {
            return;
        }
        let boxes: Vec<Aabb> =
            self.all.iter().zip(&placements).map(|(shape, placement)| placement.around(shape.bounds)).collect();
        let (top, mut texels) = (BoxTree::new(&boxes), Vec::new());
        tree::append_nodes(&top.nodes, 0, &mut texels);
        tables::write_rows(gpu, &self.tree, texels);
        (self.placements, self.listed) = (placements, top.leaves);
    }
}
