//! GLB: the frost as ribbons of triangles, because engines do not draw wide lines.
//!
//! `TEXCOORD_0` runs across a ribbon and along it. `TEXCOORD_1` holds birth and level, as Blender would cut a colour
//! to 8 bits, and `TEXCOORD_2` holds death if that is asked for. Anchors are in `_TRIANGLE`, `_WEIGHTS` and `_UV`.

use super::glb::Glb;
use super::{ExportOptions, Item, Kept, origin_of, pace, solids};
use crate::{Anchor, Frost, Progress};
use glam::Vec3;
use serde_json::json;
use std::io::{self, Write};

/// How far ribbons float over the surface, in steps.
const LIFT: f32 = 0.12;

/// A ribbon's two edges at one point, in local coordinates.
struct Rung {
    middle: Vec3,
    /// To its left edge.
    half: Vec3,
    normal: Vec3,
    /// From 0 at the ribbon's start to 1 at its end.
    along: f32,
    birth: f32,
    death: f32,
    level: u8,
    /// The point of the frost that it is fixed to.
    point: u32,
}

pub(super) fn write(items: &[Item], out: &mut impl Write, progress: &Progress) -> io::Result<()> {
    let mut file = Glb::default();
    for item in items {
        add_frost(&mut file, *item, progress)?;
        file.gather(item.options.object.as_ref());
    }
    file.write(out)
}

fn add_frost(file: &mut Glb, Item { frost, options }: Item, progress: &Progress) -> io::Result<()> {
    let step = frost.local_step();
    let mut rungs = Vec::new();
    for (branch, curve) in frost.curves().iter().enumerate() {
        pace(progress, branch, frost.branch_count())?;
        let last = curve.len() - 1;
        for order in 0..=last {
            let [before, here, after] = [order.saturating_sub(1), order, (order + 1).min(last)].map(|at| curve.at(at));
            let normal = here.shading_normal();
            // A chord sinks into a ridge, so its ends are lifted by as much as the surface turns.
            let turn = before.normal().distance(here.normal()).max(after.normal().distance(here.normal()));
            let left = normal.cross(after.position() - before.position()).normalize_or(normal.any_orthonormal_vector());
            rungs.push(Rung {
                middle: here.position() + normal * step * (LIFT + 0.4 * turn),
                half: left * curve.width(order) * step / 2.0,
                normal,
                along: order as f32 / last as f32,
                birth: here.birth(),
                death: here.death(),
                level: curve.level(),
                point: here.index() as u32,
            });
        }
    }
    add(file, "Frost", frost, options, &rungs);

    // A needle is two crossed blades.
    rungs.clear();
    for needle in frost.needles() {
        let (first, second) = (needle.ends[1] - needle.ends[0]).normalize_or(needle.normal).any_orthonormal_pair();
        for (side, normal) in [(first, -second), (second, first)] {
            rungs.extend([0, 1].map(|end| {
                let (half, birth) =
                    (side * needle.width * [0.5, 0.1][end], (needle.birth + 0.05 * end as f32).min(1.0));
                Rung {
                    middle: needle.ends[end],
                    half,
                    normal,
                    along: end as f32,
                    birth,
                    death: frost.death_of(&needle),
                    level: 0,
                    point: needle.point,
                }
            }));
        }
    }
    add(file, "Hoar", frost, options, &rungs);
    solids::add_to_glb(file, frost, Kept::All, options);
    Ok(())
}

fn add(file: &mut Glb, name: &str, frost: &Frost, options: &ExportOptions, rungs: &[Rung]) {
    if rungs.is_empty() {
        return;
    }
    let frame = frost.mesh().frame();
    let origin = origin_of(frost);
    let (scale, turn) = options.to_gltf();
    let placed = |point: Vec3| (turn * (frame.source(point) - origin) * scale).as_vec3();
    let edges = || rungs.iter().flat_map(|rung| [(rung, 1.0), (rung, -1.0)]);
    let mut attributes = json!({
        "POSITION": file.attribute(edges().map(|(rung, side)| placed(rung.middle + rung.half * side).to_array())),
        "NORMAL": file.attribute(edges().map(|(rung, _)| (turn.as_quat() * rung.normal).to_array())),
        "TEXCOORD_0": file.attribute(edges().map(|(rung, side)| [0.5 - 0.5 * side, rung.along])),
        "TEXCOORD_1": file.attribute(edges().map(|(rung, _)| [frost.birth_in_scene(rung.birth), rung.level.into()])),
    });
    if frost.has_deaths() {
        attributes["TEXCOORD_2"] =
            file.attribute(edges().map(|(rung, _)| [frost.death_in_scene(rung.death), 0.0])).into();
    }
    if options.anchors {
        let anchors: Vec<Anchor> = rungs.iter().map(|rung| frost.vertex(rung.point as usize).file_anchor()).collect();
        file.add_anchors(&mut attributes, anchors.iter().flat_map(|anchor| [anchor; 2]));
    }
    let ice = json!({"baseColorFactor": [0.82, 0.9, 1.0, 1.0], "metallicFactor": 0.0, "roughnessFactor": 0.35});
    let spans = (0..rungs.len() as u32).filter(|&rung| rungs[rung as usize].along < 1.0);
    file.object(
        name,
        (turn * origin * scale).to_array(),
        attributes,
        spans.flat_map(|rung| [0, 1, 2, 2, 1, 3].map(|corner| 2 * rung + corner)),
        &json!({"name": "frost", "doubleSided": true, "pbrMetallicRoughness": ice}),
    );
}
