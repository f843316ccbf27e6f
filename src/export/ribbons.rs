//! GLB: the frost as ribbons of triangles, because engines do not draw wide lines.
//!
//! `TEXCOORD_0` runs across a ribbon and along it. `TEXCOORD_1` holds birth and level, as Blender would cut a colour
//! to 8 bits, and `TEXCOORD_2` holds death if that is asked for.

use super::glb::Glb;
use super::{needs_double, pace};
use crate::{Frost, Progress};
use glam::{DVec3, Vec3};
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
}

pub(super) fn write(frost: &Frost, out: &mut impl Write, progress: &Progress) -> io::Result<()> {
    let step = frost.local_step();
    let mut file = Glb::default();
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
            });
        }
    }
    add(&mut file, "Frost", frost, &rungs);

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
                }
            }));
        }
    }
    add(&mut file, "Hoar", frost, &rungs);
    let ice = json!({"baseColorFactor": [0.82, 0.9, 1.0, 1.0], "metallicFactor": 0.0, "roughnessFactor": 0.35});
    file.write(json!({"name": "frost", "doubleSided": true, "pbrMetallicRoughness": ice}), out)
}

fn add(file: &mut Glb, name: &str, frost: &Frost, rungs: &[Rung]) {
    if rungs.is_empty() {
        return;
    }
    let frame = frost.mesh().frame();
    let origin = if needs_double(frost) { frame.origin } else { DVec3::ZERO };
    let edges = || rungs.iter().flat_map(|rung| [(rung, 1.0), (rung, -1.0)]);
    let mut attributes = json!({
        "POSITION": file.attribute(edges().map(|(rung, side)| (frame.source(rung.middle + rung.half * side) - origin).as_vec3().to_array())),
        "NORMAL": file.attribute(edges().map(|(rung, _)| rung.normal.to_array())),
        "TEXCOORD_0": file.attribute(edges().map(|(rung, side)| [0.5 - 0.5 * side, rung.along])),
        "TEXCOORD_1": file.attribute(edges().map(|(rung, _)| [rung.birth, rung.level.into()])),
    });
    if frost.has_deaths() {
        attributes["TEXCOORD_2"] = file.attribute(edges().map(|(rung, _)| [rung.death, 0.0])).into();
    }
    let spans = (0..rungs.len() as u32).filter(|&rung| rungs[rung as usize].along < 1.0);
    file.object(
        name,
        origin.to_array(),
        attributes,
        spans.flat_map(|rung| [0, 1, 2, 2, 1, 3].map(|corner| 2 * rung + corner)),
    );
}
