//! A stage's tree of prims: which meshes and cameras it has, and where.

use super::values::{Values, binding_of, type_of};
use super::{DEEPEST, damaged};
use crate::base::text::{counted, grouped};
use crate::mesh::host::FileCamera;
use crate::{Error, Progress, Result};
use glam::{DMat4, DQuat, DVec3};
use openusd::schemas::geom::{Imageable, Xformable};
use openusd::sdf;
use openusd::usd::{Prim, SchemaBase, SchemaKind, Stage};
use std::collections::HashSet;

/// Counting each copy.
const MOST_PRIMS: usize = 2_000_000;
const PLAIN_SHAPES: [&str; 7] = ["Cube", "Sphere", "Cylinder", "Cone", "Capsule", "Plane", "NurbsPatch"];
/// The schema's own, in tenths of a unit.
const USUAL_FOCAL_LENGTH: f64 = 50.0;
const USUAL_APERTURE: f64 = 15.2908;

/// A prim in the scene. Instances meet the same prim many times.
#[derive(Clone)]
pub(super) struct Placed {
    pub prim: Prim,
    /// That of the object that it is, or is part of.
    pub name: String,
    /// To metres with Y up: from its parent while it waits, and then from itself.
    pub placement: DMat4,
    pub material: Option<sdf::Path>,
    /// Among the tree's nodes: its parent while it waits, and then itself.
    pub node: usize,
    /// Whether what is under it goes by its name.
    is_instanced: bool,
    depth: usize,
}

#[derive(Default)]
pub(super) struct Tree {
    /// Each one's name, its parent, and whether it is hidden.
    pub nodes: Vec<(String, Option<usize>, bool)>,
    pub meshes: Vec<Placed>,
    pub cameras: Vec<FileCamera>,
    plain_shapes: usize,
}

/// Any prim may have a transform.
struct Anything<'a>(&'a Prim);

impl SchemaBase for Anything<'_> {
    const KIND: SchemaKind = SchemaKind::AbstractTyped;

    fn prim(&self) -> &Prim {
        self.0
    }
}

impl Imageable for Anything<'_> {}
impl Xformable for Anything<'_> {}

fn name_of(prim: &Prim) -> String {
    prim.path().name().unwrap_or_default().into()
}

fn is_part_of_the_scene(prim: &Prim) -> bool {
    let is_concrete = prim.specifier().is_ok_and(|specifier| specifier == Some(sdf::Specifier::Def));
    is_concrete && prim.is_active().unwrap_or(false) && !["Material", "Shader", "GeomSubset"].contains(&&*type_of(prim))
}

impl Tree {
    pub fn of(stage: &Stage, to_metres: DMat4, values: Values, progress: &Progress) -> Result<Self> {
        let mut tree = Self { nodes: vec![(String::new(), None, false)], ..Self::default() };
        let prim = stage.prim(sdf::Path::abs_root());
        let root = Placed {
            prim,
            name: String::new(),
            placement: to_metres,
            material: None,
            node: 0,
            is_instanced: false,
            depth: 0,
        };
        let mut waiting = children_of(&root)?;
        while let Some(mut placed) = waiting.pop() {
            progress.check()?;
            if tree.nodes.len() + waiting.len() > MOST_PRIMS || placed.depth > DEEPEST {
                return Err(Error::invalid(format!(
                    "with its instances it is over the limit of {} prims, or {DEEPEST} deep; export a part of it",
                    grouped(MOST_PRIMS)
                )));
            }
            let (prim, moved) = (&placed.prim, Anything(&placed.prim));
            let above = if moved.resets_xform_stack().map_err(damaged)? { to_metres } else { placed.placement };
            placed.placement =
                above * DMat4::from_cols_array(&moved.local_to_parent_transform(values.0).map_err(damaged)?.0);
            placed.material = binding_of(prim).or(placed.material);
            placed.is_instanced |= prim.is_instance().unwrap_or(false);
            let is_hidden = values.text(prim, "visibility") == "invisible"
                || ["guide", "proxy"].contains(&&*values.text(prim, "purpose"));
            tree.nodes.push((name_of(prim), Some(placed.node), is_hidden));
            placed.node = tree.nodes.len() - 1;
            placed.depth += 1;
            match &*type_of(prim) {
                "PointInstancer" => {
                    waiting.extend(instances_of(&placed, values));
                    continue;
                }
                "Mesh" => tree.meshes.push(placed.clone()),
                "Camera" => tree.cameras.extend(camera(&placed, values)),
                other => tree.plain_shapes += usize::from(PLAIN_SHAPES.contains(&other) && !is_hidden),
            }
            waiting.extend(children_of(&placed)?);
        }
        Ok(tree)
    }

    pub fn warnings(&self) -> Vec<String> {
        let shapes = counted(self.plain_shapes, "shape");
        Vec::from_iter(
            (self.plain_shapes > 0)
                .then(|| format!("left out {shapes}, such as a Cube or a Sphere; convert them to meshes")),
        )
    }
}

/// Last first. The one mesh or camera under a transform is that object, as Blender writes them.
fn children_of(parent: &Placed) -> Result<Vec<Placed>> {
    let mut children = parent.prim.children().map_err(damaged)?;
    children.retain(is_part_of_the_scene);
    let is_content = |prim: &Prim| ["Mesh", "Camera"].contains(&&*type_of(prim));
    let holds_one = parent.depth > 1
        && type_of(&parent.prim) == "Xform"
        && children.iter().filter(|child| is_content(child)).count() == 1;
    let place = |prim: Prim| {
        let name =
            if parent.is_instanced || (holds_one && is_content(&prim)) { parent.name.clone() } else { name_of(&prim) };
        Placed { prim, name, ..parent.clone() }
    };
    Ok(children.into_iter().rev().map(place).collect())
}

/// Last first, and no more than would pass the limit.
fn instances_of(instancer: &Placed, values: Values) -> Vec<Placed> {
    let prim = &instancer.prim;
    let prototypes = prim.relationship("prototypes").targets().unwrap_or_default();
    let [kinds, positions, scales, ids, hidden] =
        ["protoIndices", "positions", "scales", "ids", "invisibleIds"].map(|name| values.numbers(prim, name));
    let turns = ["orientationsf", "orientations"]
        .into_iter()
        .map(|name| values.numbers(prim, name))
        .find(|turns| !turns.is_empty())
        .unwrap_or_default();
    let hidden: HashSet<i64> = hidden.into_iter().map(|id| id as i64).collect();
    let mut instances = Vec::new();
    for (index, (kind, &position)) in kinds.iter().zip(positions.as_chunks::<3>().0).enumerate().take(MOST_PRIMS) {
        let is_shown = !hidden.contains(&ids.get(index).map_or(index as i64, |&id| id as i64));
        let Some(prototype) = prototypes.get(*kind as usize).filter(|_| is_shown) else { continue };
        let scale = scales.as_chunks::<3>().0.get(index).map_or(DVec3::ONE, |&scale| scale.into());
        let turn = turns
            .as_chunks()
            .0
            .get(index)
            .map_or(DQuat::IDENTITY, |&[w, x, y, z]| DQuat::from_xyzw(x, y, z, w).normalize());
        let placement = instancer.placement * DMat4::from_scale_rotation_translation(scale, turn, position.into());
        instances.push(Placed {
            prim: prim.stage().prim(prototype.clone()),
            placement,
            is_instanced: true,
            ..instancer.clone()
        });
    }
    instances.reverse();
    instances
}

fn camera(Placed { prim, name, placement, .. }: &Placed, values: Values) -> Option<FileCamera> {
    let (scale, turn, place) =
        placement.determinant().is_normal().then(|| placement.to_scale_rotation_translation())?;
    let half_aperture = values.number(prim, "verticalAperture").unwrap_or(USUAL_APERTURE) / 2.0;
    let orthographic = values.text(prim, "projection") == "orthographic";
    let half_height = if orthographic {
        half_aperture / 10.0 * scale.y.abs()
    } else {
        half_aperture / values.number(prim, "focalLength").unwrap_or(USUAL_FOCAL_LENGTH)
    };
    let placement = DMat4::from_rotation_translation(turn.normalize(), place);
    (half_height.is_normal() && half_height > 0.0).then(|| FileCamera {
        name: name.clone(),
        link: 0,
        placement,
        half_height,
        orthographic,
    })
}
