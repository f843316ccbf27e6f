//! An FBX mesh's vertices, with its skin weights and blend shapes.

use super::vector;
use crate::mesh::rig::{Influence, Shape, Target};

pub(super) fn read(mesh: &ufbx::Mesh) -> Shape {
    let mut shape = Shape { positions: mesh.vertices.iter().map(|&at| vector(at)).collect(), ..Shape::default() };
    if let Some(skin) = mesh.skin_deformers.iter().next() {
        for vertex in 0..shape.positions.len() {
            shape.starts.push(shape.influences.len());
            let Some(held) = skin.vertices.get(vertex) else { continue };
            let weights = skin.weights.iter().skip(held.weight_begin as usize).take(held.num_weights as usize);
            for weight in weights.filter(|weight| weight.weight > 0.0 && weight.weight.is_finite()) {
                shape.influences.push(Influence { joint: weight.cluster_index, weight: weight.weight as f32 });
            }
        }
        shape.starts.push(shape.influences.len());
    }
    for channel in mesh.blend_deformers.iter().flat_map(|deformer| deformer.channels.iter()) {
        let stages: Vec<&ufbx::BlendKeyframe> =
            channel.keyframes.iter().filter(|stage| stage.target_weight > 0.0).collect();
        for (order, stage) in stages.iter().enumerate() {
            let moved = stage.shape.offset_vertices.iter().zip(stage.shape.position_offsets.iter());
            let offsets = moved.map(|(&vertex, &offset)| (vertex, vector(offset).as_vec3()));
            shape.targets.push(Target {
                weight: channel.element.typed_id as usize,
                peak: stage.target_weight,
                peak_before: order.checked_sub(1).map(|before| stages[before].target_weight),
                peak_after: stages.get(order + 1).map(|after| after.target_weight),
                offsets: offsets
                    .filter(|&(vertex, offset)| (vertex as usize) < mesh.num_vertices && offset.is_finite())
                    .collect(),
            });
        }
    }
    shape
}
