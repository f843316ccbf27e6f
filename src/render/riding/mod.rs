//! Carries the frost into a pose, with `raster/pose.wgsl`. Only the model's vertices and strains are uploaded: the segments and
//! their anchors are on the GPU already.

#[cfg(test)]
mod tests;

use super::pipeline::{READ_ONLY, UNIFORM, UniformBuffer, Variants, compute, compute_pass};
use super::uniforms::Uniforms;
use super::{Actor, Gpu, Prop};
use crate::Mesh;
use crate::mesh::Pose;
use crate::scene::look::Style;
use glam::Quat;
use std::cell::RefCell;
use std::sync::Arc;
use wgpu::{BufferUsages, ShaderStages};

/// The segments that one workgroup of `raster/pose.wgsl` covers.
const WORKGROUP: usize = 64;

/// Mirrors `Strain` in `lib/segment.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct GpuStrain {
    turn: [i16; 4],
    most: f32,
    least: f32,
}

pub(super) fn pack_rotation(rotation: Quat) -> [i16; 4] {
    rotation.to_array().map(|part| (part * 32767.0) as i16)
}

pub(super) struct Rider {
    module: wgpu::ShaderModule,
    /// For the frame, and for the model.
    layouts: [wgpu::BindGroupLayout; 2],
    frame: UniformBuffer<Uniforms>,
    positions: wgpu::Buffer,
    strains: wgpu::Buffer,
    groups: [wgpu::BindGroup; 2],
    /// By whether the segments are for ice.
    pipelines: Variants<bool, wgpu::ComputePipeline>,
    /// The pose that the GPU has, and the prop's revision when it was given.
    taken: RefCell<Option<(Arc<Pose>, u64)>>,
}

impl Rider {
    /// `None` if the mesh has no clip.
    pub fn new(gpu: &Gpu, mesh: &Mesh) -> Option<Self> {
        let corners = &mesh.surface().host.rig_vertices;
        if mesh.rig().clips.is_empty() {
            return None;
        }
        let vertices: usize = mesh.rig().parts.iter().map(|part| part.shape.positions.len()).sum();
        let layouts =
            [&[UNIFORM][..], &[READ_ONLY; 3]].map(|types| gpu.group_layout("pose", ShaderStages::COMPUTE, types));
        let frame = UniformBuffer::new(gpu);
        let positions = gpu.buffer("posed positions", BufferUsages::STORAGE, vertices * size_of::<[f32; 3]>());
        let strains = gpu.buffer("triangles' strains", BufferUsages::STORAGE, corners.len() * size_of::<GpuStrain>());
        let corners = gpu.filled_buffer("triangles' corners", BufferUsages::STORAGE, corners);
        let groups = [
            gpu.group("pose's uniforms", &layouts[0], [frame.binding()]),
            gpu.group("pose", &layouts[1], [&corners, &positions, &strains].map(wgpu::Buffer::as_entire_binding)),
        ];
        let module = gpu.shader("raster/pose");
        Some(Self {
            module,
            layouts,
            frame,
            positions,
            strains,
            groups,
            pipelines: Variants::default(),
            taken: RefCell::default(),
        })
    }
}

impl Actor<'_> {
    /// Puts the model and its frost into the shot's pose, unless they are in it.
    pub(super) fn take_pose(&self, gpu: &Gpu) {
        let Prop { model, frost, revision, .. } = self.prop;
        let Some(pose) = &self.shot.pose else { return };
        // Made on first use, so that a model too large to pose can still be shown at rest.
        let Some(rider) = model.rider.get_or_init(|| Rider::new(gpu, &model.mesh)) else { return };
        let wanted = Some((Arc::clone(pose), *revision));
        if rider.taken.replace(wanted.clone()) == wanted {
            return;
        }
        model.take_pose(gpu, pose);
        let positions: Vec<[f32; 3]> = pose.positions.iter().map(|position| position.to_array()).collect();
        let strain = |strain: &crate::mesh::rig::Strain| GpuStrain {
            turn: pack_rotation(strain.turn),
            most: strain.most,
            least: strain.least,
        };
        let strains: Vec<GpuStrain> = pose.strains.iter().map(strain).collect();
        gpu.queue.write_buffer(&rider.positions, 0, bytemuck::cast_slice(&positions));
        gpu.queue.write_buffer(&rider.strains, 0, bytemuck::cast_slice(&strains));
        rider.frame.write(gpu, &Uniforms::of_step(frost.state.step));

        let is_ice = frost.state.style == Style::Ice;
        let pipeline = rider.pipelines.get(is_ice, || {
            let layout = gpu.layout("pose", &[&rider.layouts[0], &frost.layouts.posing, &rider.layouts[1]]);
            compute(gpu, &rider.module, "pose", Some(&layout), &[("HAS_LINEAGE", is_ice.into())])
        });
        let mut encoder = gpu.encoder("pose");
        let mut pass = compute_pass(&mut encoder, "pose");
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &rider.groups[0], &[]);
        pass.set_bind_group(2, &rider.groups[1], &[]);
        for (chunk, count) in frost.chunks() {
            if let Some(riding) = &chunk.riding {
                pass.set_bind_group(1, &riding.posing, &[]);
                pass.dispatch_workgroups(count.div_ceil(WORKGROUP) as u32, 1, 1);
            }
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}
