//! Making a layer ready for a shot: what its actors need of the shaders, and which of them are drawn.

use super::floor::{self, Plane};
use super::targets::{FarWall, Layer, REST};
use super::world::Stand;
use super::{Features, Purpose, Sample, Stage, UniformGroup, uniforms};
use crate::mesh::Instance;
use crate::render::targets::target;
use crate::render::{Actor, Renderer, Shot};
use crate::scene::look::Material;
use glam::UVec2;

fn has_glass(Actor { prop, shot, .. }: &Actor) -> bool {
    match shot.look.surface_of(&prop.model.mesh) {
        Material::Own => prop.model.mesh.surface().host.materials.iter().any(|material| material.is_seen_through()),
        surface => surface == Material::Glass,
    }
}

impl Features {
    /// With those that follow from these actors in place of its own.
    pub(super) fn for_actors(self, actors: &[Actor]) -> Self {
        let any = |has: fn(&Actor) -> bool| actors.iter().any(has);
        let has_deposits = any(|actor| actor.prop.frost.deposits.is_some());
        Self {
            has_glass: any(has_glass),
            is_melting: any(|actor| actor.shot.look.melt > 0.0),
            is_posed: any(|actor| actor.shot.pose.is_some()),
            // One model that waits for its frost needs no pipelines of its own.
            has_ferns: any(|Actor { prop, shot, .. }| {
                prop.frost.state.total > 0 || (prop.frost.is_empty() && shot.staging.is_none())
            }),
            has_deposits,
            shows_exposure: has_deposits && any(|actor| actor.shot.look.show_exposure),
            ..self
        }
    }
}

impl<'a> Stage<'a> {
    /// Makes the uniforms ready for the nearest surface.
    pub(super) fn nearest(
        renderer: &'a Renderer,
        shot: &'a Shot,
        actors: &'a [Actor],
        layer: &'a Layer,
        sample: Sample,
        purpose: Purpose<'a>,
    ) -> Self {
        let Renderer { gpu, ice, props, .. } = renderer;
        ice.world.atlas.borrow_mut().follow(gpu, props.iter().map(|prop| prop.ice.entry.clone()).collect());
        let is_solid = actors.len() > 1 || actors.iter().any(|actor| !actor.prop.model.is_sheet);
        let mut features = Features {
            has_floor: shot.look.floor && is_solid && !sample.is_frost_only,
            has_plate: ice.world.plate_size.is_some(),
            is_transparent: sample.is_transparent,
            is_frost_only: sample.is_frost_only,
            has_emitters: !shot.lamps.is_empty(),
            ..Features::default().for_actors(actors)
        };
        features.has_far_wall = features.has_glass && is_solid && matches!(purpose, Purpose::Shading);
        let mut stage = Self {
            renderer,
            shot,
            actors,
            features,
            is_far_wall: false,
            uniforms: &ice.near,
            layer,
            purpose,
            scissors: Vec::new(),
        };
        stage.scissors = uniforms::write(&stage, sample.region(shot, layer.size), sample);
        if matches!(purpose, Purpose::Tracing(_)) && shot.staging.is_some() {
            stage.leave_dense_models_to_rays();
        }
        stage
    }

    /// A bare model with more triangles than pixels is found sooner by a ray for each pixel. That pays only if there are many.
    fn leave_dense_models_to_rays(&mut self) {
        let triangles = |actor: &Actor| actor.prop.model.mesh.info().triangles;
        let is_dense = |actor: &&Actor| {
            actor.prop.frost.is_empty() && triangles(actor) > self.scissors[actor.number][1].element_product() as usize
        };
        let dense: Vec<&Actor> = self.drawn().filter(is_dense).collect();
        if dense.iter().map(|actor| triangles(actor)).sum::<usize>() > self.layer.size.element_product() as usize {
            for number in dense.iter().map(|actor| actor.number).collect::<Vec<_>>() {
                self.scissors[number] = [UVec2::MAX, UVec2::ZERO];
            }
        }
    }

    pub(super) fn is_left_to_rays(&self, actor: &Actor) -> bool {
        self.scissors[actor.number][0] == UVec2::MAX
    }

    /// The actors whose models are drawn.
    pub(super) fn drawn(&self) -> impl Iterator<Item = &'a Actor<'a>> {
        self.actors.iter().filter(|actor| self.scissors[actor.number][1].min_element() > 0)
    }

    pub(super) fn features_of(&self, actor: &Actor) -> Features {
        let own = self.features.for_actors(std::slice::from_ref(actor));
        Features { has_far_wall: own.has_far_wall && own.has_glass, ..own }
    }

    pub(super) fn uniforms_of<'b>(&self, actor: &'b Actor) -> &'b UniformGroup {
        if self.is_far_wall { &actor.prop.ice.far } else { &actor.prop.ice.near }
    }

    /// What casts a shadow on the floor, if there is one. What may move has a coarse shadow while there is only time for one sample.
    pub(super) fn stand(&self, is_hurried: bool) -> Option<Stand> {
        let (shot, mesh) = (self.shot, &self.actors.first().filter(|_| self.features.has_floor)?.prop.model.mesh);
        let may_move = shot.pose.is_some() || shot.staging.is_some();
        Some(Stand {
            plane: Plane::under(mesh, shot),
            instances: shot
                .staging
                .as_ref()
                .map_or_else(|| Instance::alone(mesh, shot.pose.clone()).into(), |staging| staging.instances.clone()),
            side: if is_hurried && may_move { floor::QUICK_SIDE } else { floor::SIDE },
        })
    }

    /// What `raster/ice/layer.wgsl` reads.
    pub(super) fn textures(&'a self, far: Option<&'a FarWall>) -> [&'a wgpu::TextureView; 7] {
        let layer = self.layer;
        // Without a far wall, any textures will do.
        let [wall, soft_wall] = far.map_or([&layer.halo; 2], |far| [&far.layer.light, &far.soft.blurred]);
        [&layer.distance, &layer.host, &layer.plate, &layer.halo, wall, soft_wall, self.rests()]
    }

    /// Draws the nearest surface, with the blades and the halos over it. Returns where that is, for the pieces.
    pub(super) fn draw_nearest(&self, encoder: &mut wgpu::CommandEncoder) -> wgpu::BindGroup {
        let Renderer { gpu, ice, .. } = self.renderer;
        ice.host.draw(encoder, self, None);
        gpu.flush(encoder);
        let distances = ice.blades.distances(self);
        ice.blades.draw(encoder, self, &distances);
        gpu.flush(encoder);
        ice.blades.draw_halos(encoder, self, &distances);
        gpu.flush(encoder);
        distances
    }

    /// Where the layer's points lie at rest. Without a pose it is never read, and any packed texture will do.
    pub(super) fn rests(&self) -> &wgpu::TextureView {
        if !self.features.is_posed {
            return &self.layer.host;
        }
        self.layer.rest.get_or_init(|| target(&self.renderer.gpu, "rests", self.layer.size, REST, 1))
    }
}
