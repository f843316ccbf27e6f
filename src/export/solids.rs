//! Deposits as triangles: prisms for crystals, tubes for icicles, caps for drops and a shell for a thick glaze.

use super::glb::Glb;
use super::{ExportOptions, origin_of};
use crate::Frost;
use crate::frost::{DROP_HEIGHT, Foothold, Life, Piece, Shape};
use glam::{Vec2, Vec3};
use serde_json::{Value, json};
use std::f32::consts::TAU;

const CRYSTAL_SIDES: usize = 4;
const ICICLE_SIDES: usize = 12;
/// The sides and the rings of a drop: if it is narrower than a well-fed crystal is long, and if it is not.
const DROP_DETAILS: [[usize; 2]; 2] = [[8, 2], [16, 4]];
/// In its width: how far the end of a crystal slants.
const END_SLANT: f32 = 0.4;
/// As a share of a well-fed crystal. Shorter ones are left to a bake's maps.
const SHORTEST_ON_A_RIM: f32 = 0.35;
pub(super) const ICE_INDEX: f32 = 1.31;

/// Which of the deposits are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kept {
    /// With the grains of the layer too, as far as `segments` goes.
    All,
    /// What maps cannot hold: icicles, and the crystals of rims.
    BesideMaps,
}

impl Kept {
    pub fn holds(self, frost: &Frost, piece: &Piece) -> bool {
        let crystal = frost.laid_down().map_or(0.0, |deposits| deposits.crystal);
        match piece.shape {
            Shape::Glaze => false,
            Shape::Ring => true,
            Shape::Drop | Shape::FrozenDrop => self == Self::All,
            Shape::Column | Shape::Barb => self == Self::All || piece.length() > SHORTEST_ON_A_RIM * crystal,
        }
    }
}

pub(super) struct Corner {
    /// In local coordinates.
    pub position: Vec3,
    pub normal: Vec3,
    pub birth: f32,
    pub death: f32,
    pub foothold: Foothold,
}

/// All the pieces of one kind.
pub(super) struct Solid {
    pub name: &'static str,
    /// Whether it is clear and smooth, and not white and faceted.
    pub is_clear: bool,
    pub corners: Vec<Corner>,
    pub triangles: Vec<[u32; 3]>,
}

/// A circle about a piece's axis.
struct Hoop {
    middle: Vec3,
    axis: Vec3,
    radius: f32,
    /// How far its normals lean along the axis, and how far its plane slants.
    rise: f32,
    slant: f32,
}

impl Solid {
    fn new(name: &'static str, is_clear: bool) -> Self {
        Self { name, is_clear, corners: Vec::new(), triangles: Vec::new() }
    }

    /// `across` is square to the axis, or nearly. It `joins` the hoop before it.
    fn add_hoop(&mut self, hoop: Hoop, sides: usize, across: Vec3, joins: bool, (life, foothold): (Life, Foothold)) {
        let first = self.corners.len() as u32;
        let across = across.reject_from_normalized(hoop.axis).normalize_or(hoop.axis.any_orthonormal_vector());
        for side in 0..sides {
            let turn = Vec2::from_angle(TAU * side as f32 / sides as f32);
            let out = across * turn.x + hoop.axis.cross(across) * turn.y;
            let position = hoop.middle + out * hoop.radius + hoop.axis * (hoop.slant * turn.x);
            let normal = (out + hoop.axis * hoop.rise).normalize();
            self.corners.push(Corner { position, normal, birth: life.birth, death: life.death, foothold });
        }
        let sides = sides as u32;
        for side in (0..sides).filter(|_| joins) {
            let [here, next] = [first + side, first + (side + 1) % sides];
            self.triangles.extend([[here - sides, next - sides, next], [here - sides, next, here]]);
        }
    }

    /// Closes the last hoop.
    fn add_lid(&mut self, sides: usize) {
        let first = (self.corners.len() - sides) as u32;
        self.triangles.extend((2..sides as u32).map(|side| [first, first + side - 1, first + side]));
    }

    fn add_crystal(&mut self, piece: &Piece, foothold: Foothold) {
        let axis = (piece.ends[1] - piece.ends[0]).normalize_or(piece.normal);
        // Its place gives it a twist of its own.
        let across = (piece.ends[0] * 1e4).fract_gl() - 0.5;
        for end in 0..2 {
            let (radius, slant) = (0.6 * piece.widths[end], END_SLANT * piece.widths[end] * end as f32);
            let hoop = Hoop { middle: piece.ends[end], axis, radius, rise: 0.0, slant };
            self.add_hoop(hoop, CRYSTAL_SIDES, across, end == 1, (piece.life, foothold));
        }
        self.add_lid(CRYSTAL_SIDES);
    }

    fn add_ring(&mut self, piece: &Piece, foothold: Foothold, is_tip: bool) {
        let axis = (piece.ends[1] - piece.ends[0]).normalize_or(piece.normal);
        let rise = (piece.widths[0] - piece.widths[1]) / (2.0 * piece.length()).max(f32::MIN_POSITIVE);
        for end in usize::from(piece.parent > 0)..2 {
            let hoop = Hoop { middle: piece.ends[end], axis, radius: piece.widths[end] / 2.0, rise, slant: 0.0 };
            self.add_hoop(hoop, ICICLE_SIDES, Vec3::ONE, end == 1, (piece.life, foothold));
        }
        if is_tip {
            self.add_lid(ICICLE_SIDES);
        }
    }

    /// Each piece reaches from a corner of one of the model's triangles out to the shell.
    fn add_shell(&mut self, pieces: [Piece; 3]) {
        let first = self.corners.len() as u32;
        for (Piece { ends, normal, life, face, .. }, weights) in pieces.into_iter().zip(Vec3::AXES) {
            let foothold = Foothold { triangle: face.triangle(), weights };
            self.corners.push(Corner { position: ends[1], normal, birth: life.birth, death: life.death, foothold });
        }
        let order = if pieces[0].face.is_front() { [0, 1, 2] } else { [0, 2, 1] };
        self.triangles.push(order.map(|corner| first + corner));
    }

    fn add_drop(&mut self, piece: &Piece, foothold: Foothold, [sides, rings]: [usize; 2]) {
        let contact = 2.0 * DROP_HEIGHT.atan();
        let ball = piece.widths[0] / 2.0 / contact.sin();
        for ring in 0..=rings {
            let angle = contact * (1.0 - ring as f32 / (rings as f32 + 0.5));
            let middle = piece.ends[0] + piece.normal * (ball * (angle.cos() - contact.cos()));
            let hoop =
                Hoop { middle, axis: piece.normal, radius: ball * angle.sin(), rise: angle.tan().recip(), slant: 0.0 };
            self.add_hoop(hoop, sides, Vec3::ONE, ring > 0, (piece.life, foothold));
        }
        self.add_lid(sides);
    }
}

/// Those that are not empty.
pub(super) fn solids(frost: &Frost, kept: Kept) -> Vec<Solid> {
    let [mut crystals, mut icicles, mut drops] =
        [("Crystals", false), ("Icicles", true), ("Drops", true)].map(|(name, is_clear)| Solid::new(name, is_clear));
    let crystal = frost.laid_down().map_or(0.0, |deposits| deposits.crystal);
    let mut pieces = frost.pieces().filter(|(_, piece)| kept.holds(frost, piece)).peekable();
    while let Some((index, piece)) = pieces.next() {
        let foothold = frost.piece_anchor(index);
        if piece.shape.is_crystal() {
            crystals.add_crystal(&piece, foothold);
        } else if piece.shape.is_drop() {
            drops.add_drop(&piece, foothold, DROP_DETAILS[usize::from(piece.widths[0] > crystal)]);
        } else {
            icicles.add_ring(&piece, foothold, pieces.peek().is_none_or(|(_, next)| next.parent == 0));
        }
    }
    let [mut grains, mut glaze] = [Solid::new("Grains", false), Solid::new("Glaze", true)];
    if kept == Kept::All {
        frost.each_grain(|grain, foothold| grains.add_crystal(&grain, foothold));
        frost.each_glazed(|pieces| glaze.add_shell(pieces));
    }
    let mut all = [crystals, grains, icicles, drops, glaze];
    for corner in all.iter_mut().flat_map(|solid| &mut solid.corners) {
        (corner.birth, corner.death) = (frost.birth_in_scene(corner.birth), frost.death_in_scene(corner.death));
    }
    all.into_iter().filter(|solid| !solid.triangles.is_empty()).collect()
}

fn material(file: &mut Glb, is_clear: bool) -> Value {
    if !is_clear {
        let white = json!({"baseColorFactor": [0.92, 0.96, 1.0, 1.0], "metallicFactor": 0.0, "roughnessFactor": 0.3});
        return json!({"name": "hoar", "pbrMetallicRoughness": white});
    }
    let extensions = json!({
        "KHR_materials_transmission": {"transmissionFactor": 1.0},
        "KHR_materials_ior": {"ior": ICE_INDEX},
        "KHR_materials_volume": {"thicknessFactor": 0.005},
    });
    for name in extensions.as_object().into_iter().flat_map(|extensions| extensions.keys()) {
        if file.has("extensionsUsed", &json!(name)).is_none() {
            file.push("extensionsUsed", json!(name));
        }
    }
    json!({"name": "clear ice", "pbrMetallicRoughness": {"metallicFactor": 0.0, "roughnessFactor": 0.04}, "extensions": extensions})
}

/// With the attributes that ribbons have.
pub(super) fn add_to_glb(file: &mut Glb, frost: &Frost, kept: Kept, options: &ExportOptions) {
    let frame = frost.mesh().frame();
    let origin = origin_of(frost);
    let (scale, turn) = options.to_gltf();
    for Solid { name, is_clear, corners, triangles } in solids(frost, kept) {
        let placed = |corner: &Corner| (turn * (frame.source(corner.position) - origin) * scale).as_vec3().to_array();
        let mut attributes = json!({
            "POSITION": file.attribute(corners.iter().map(placed)),
            "TEXCOORD_0": file.attribute(corners.iter().map(|_| [0.5; 2])),
            "TEXCOORD_1": file.attribute(corners.iter().map(|corner| [corner.birth, 0.0])),
        });
        if is_clear {
            attributes["NORMAL"] =
                file.attribute(corners.iter().map(|corner| (turn.as_quat() * corner.normal).to_array())).into();
        }
        if frost.has_deaths() {
            attributes["TEXCOORD_2"] = file.attribute(corners.iter().map(|corner| [corner.death, 0.0])).into();
        }
        if options.anchors {
            let anchors: Vec<_> = corners.iter().map(|corner| frost.file_anchor(corner.foothold)).collect();
            file.add_anchors(&mut attributes, anchors.iter());
        }
        let material = material(file, is_clear);
        file.object(name, (turn * origin * scale).to_array(), attributes, triangles.into_iter().flatten(), &material);
    }
}

impl Frost {
    /// Writes a GLB of the deposits that maps cannot hold.
    pub(crate) fn write_solids(&self, options: &ExportOptions, out: &mut dyn std::io::Write) -> std::io::Result<()> {
        let mut file = Glb::default();
        add_to_glb(&mut file, self, Kept::BesideMaps, options);
        file.gather(options.object.as_ref());
        file.write(out)
    }
}
