//! The tables of the models, each made when it is first wanted and kept until what it follows from changes.

use super::frost_map::FrostMaps;
use super::lamps;
use super::maps::Maps;
use super::materials::{MaterialTable, Needs};
use super::shapes::Shapes;
use super::tables::{self, ObjectRecord};
use crate::Mesh;
use crate::render::ice::materials::Textures;
use crate::render::ice::{Own, Sample, Stage};
use crate::render::{Actor, Gpu, Prop};
use crate::scene::ice::WALL_TINT;
use crate::scene::look::Material;
use glam::Vec2;

/// What an object's materials follow from: its mesh, its surface, its tint and its scale.
type Finish = (usize, Material, u32, f64);

pub(super) struct Materials {
    /// By object.
    finishes: Vec<Finish>,
    numbers: Vec<[u32; 2]>,
    pub texture: wgpu::TextureView,
    pub needs: Needs,
}

pub(super) struct ModelTables {
    /// Each mesh once, with the brightness of its triangles.
    meshes: Vec<(Mesh, Vec<f32>)>,
    pub maps: Maps,
    pub shapes: Shapes,
    pub materials: Materials,
}

/// The first prop of each mesh.
pub(super) fn originals(props: &[Prop]) -> Vec<&Prop> {
    let mut seen = std::collections::HashSet::new();
    props.iter().filter(|prop| seen.insert(address(&prop.model.mesh))).collect()
}

fn address(mesh: &Mesh) -> usize {
    std::ptr::from_ref(mesh.surface()).addr()
}

fn finish_of(Actor { prop, shot, placement, .. }: &Actor) -> Finish {
    (address(&prop.model.mesh), shot.look.surface_of(&prop.model.mesh), shot.look.surface_color, placement.scale)
}

impl Materials {
    fn new(gpu: &Gpu, actors: &[Actor], maps: &Maps) -> Self {
        let finishes: Vec<Finish> = actors.iter().map(finish_of).collect();
        let (mut table, mut numbers) = (MaterialTable::default(), Vec::new());
        for (actor, finish) in actors.iter().zip(&finishes) {
            let same = finishes.iter().zip(&numbers).find(|(other, _)| *other == finish).map(|(_, &numbers)| numbers);
            numbers.push(same.unwrap_or_else(|| {
                let (mesh, is_own) = (&actor.prop.model.mesh, finish.1 == Material::Own);
                let mut materials = actor.shot.look.materials(mesh);
                if !is_own {
                    // The whole model is then one piece of one stuff.
                    materials.truncate(1);
                }
                let unit = (mesh.frame().unit / actor.placement.scale) as f32;
                table.append(&materials, maps, unit, if is_own { 1.0 } else { WALL_TINT })
            }));
        }
        Self { finishes, numbers, texture: tables::upload(gpu, "traced materials", table.texels), needs: table.needs }
    }
}

impl ModelTables {
    pub fn suit(&self, stage: &Stage) -> bool {
        let originals = originals(&stage.renderer.props);
        self.meshes.iter().map(|(mesh, _)| address(mesh)).eq(originals.iter().map(|prop| address(&prop.model.mesh)))
    }

    pub fn new(Stage { renderer, actors, shot, .. }: &Stage) -> Self {
        let (gpu, originals) = (&renderer.gpu, originals(&renderer.props));
        let meshes: Vec<(Mesh, Vec<f32>)> = originals
            .iter()
            .map(|prop| (prop.model.mesh.clone(), lamps::brightness(prop.model.mesh.surface())))
            .collect();
        let textures: Textures = originals.iter().flat_map(|prop| prop.ice.materials.textures.clone()).collect();
        let maps = Maps::new(gpu, &meshes.iter().map(|(mesh, _)| &mesh.surface().host).collect::<Vec<_>>(), &textures);
        let mut shapes = Shapes::new(gpu, actors, shot.staging.is_some(), &meshes);
        if shot.staging.is_some() {
            shapes.place(gpu, actors);
        }
        Self { shapes, materials: Materials::new(gpu, actors, &maps), meshes, maps }
    }

    /// Makes again what a new place, pose, frost or look has changed.
    pub fn follow(&mut self, Stage { renderer, actors, shot, .. }: &Stage) {
        let (gpu, is_scene) = (&renderer.gpu, shot.staging.is_some());
        if !self.shapes.suit(actors, is_scene) {
            self.shapes = Shapes::new(gpu, actors, is_scene, &self.meshes);
        }
        if is_scene {
            self.shapes.place(gpu, actors);
        }
        if !self.materials.finishes.iter().copied().eq(actors.iter().map(finish_of)) {
            self.materials = Materials::new(gpu, actors, &self.maps);
        }
    }

    pub fn records(&self, stage: &Stage, frost: &FrostMaps, sample: Sample) -> Vec<ObjectRecord> {
        let power = |actor: &Actor| {
            let is_glowing = self.materials.finishes[actor.number].1 == Material::Own;
            f64::from(self.shapes.all[actor.number].lamp_power * f32::from(is_glowing)) * actor.placement.scale.powi(2)
        };
        let total = stage.actors.iter().map(power).sum::<f64>().max(f64::MIN_POSITIVE);
        let mut so_far = 0.0;
        let record = |actor: &Actor| {
            let (number, placement) = (actor.number, actor.placement);
            let (shape, [first_material, last_material]) = (self.shapes.all[number], self.materials.numbers[number]);
            let mut own = Own::of(stage, actor, sample.region(stage.shot, stage.layer.size), sample);
            (own.rotation, own.origin, own.scale) =
                (placement.rotation.as_quat().into(), placement.translation.as_vec3(), placement.scale as f32);
            let (map, before) = (frost.place_of(number), so_far);
            so_far += power(actor);
            ObjectRecord {
                own,
                root: shape.root,
                piece_root: shape.piece_root,
                listed: self.shapes.listed[number],
                is_drawn: (!stage.is_left_to_rays(actor)).into(),
                first_material,
                last_material,
                has_frost: (actor.shot.playhead > 0.0 && !actor.prop.frost.is_empty()).into(),
                has_map: map.is_some().into(),
                first_frost_word: map.map_or(0, |(word, _)| word),
                frost_texel: map.map_or(1.0, |(_, texel)| texel),
                lamp_span: Vec2::new((before / total) as f32, (so_far / total) as f32),
                lamp_density: (power(actor) / total / placement.scale.powi(2)) as f32,
                first_lamp: shape.first_lamp,
                lamp_count: shape.lamp_count,
            }
        };
        stage.actors.iter().map(record).collect()
    }
}
