//! Simple shapes that make a layout readable. An object's id picks its shape; its own mesh replaces that.

use super::footprint::Pose;
use super::room::Object;
use super::{Role, Room};
use crate::export::Piece;
use crate::geometry::planar::{lifted, signed_area};
use crate::geometry::{DAabb, triangulate};
use crate::lab::draw::{BOX_FACES, Ink};
use glam::{DVec3, dvec3};

impl Piece {
    fn add_block(&mut self, corners: [DVec3; 8], ink: Ink) {
        let first = self.corners.len();
        self.corners.extend(corners.map(|corner| (corner, ink)));
        self.triangles.extend(
            BOX_FACES
                .into_iter()
                .flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]].map(|face| face.map(|corner| first + corner))),
        );
    }
}

const WOOD: Ink = Ink::rgb(0xc79a68);
const DARK: Ink = Ink::rgb(0x6d5540);
const CLOTH: Ink = Ink::rgb(0x6f9bc9);
const LINEN: Ink = Ink::rgb(0xeee8dc);
const BLACK: Ink = Ink::rgb(0x22262e);
const GLOW: Ink = Ink::rgb(0xffe9a0);
const LEAF: Ink = Ink::rgb(0x62b071);
const CLAY: Ink = Ink::rgb(0xd1705c);

/// Ranges of X, Y and Z in hundredths of the object's box, whose front is at Z = 100; how wide its top is, in
/// hundredths of its bottom; and its colour. A block that starts left of the middle and ends there too is mirrored.
type Block = ([u8; 6], u16, Ink);

const TABLE: &[Block] =
    &[([0, 100, 92, 100, 0, 100], 100, WOOD), ([4, 11, 0, 92, 5, 14], 100, DARK), ([4, 11, 0, 92, 86, 95], 100, DARK)];
const DESK: &[Block] = &[
    ([0, 100, 93, 100, 0, 100], 100, WOOD),
    ([0, 5, 0, 93, 0, 100], 100, DARK),
    ([62, 95, 45, 93, 0, 96], 100, WOOD),
    ([72, 86, 72, 77, 96, 100], 100, BLACK),
];
const CHAIR: &[Block] = &[
    ([0, 100, 44, 52, 0, 100], 100, CLAY),
    ([0, 100, 62, 100, 0, 10], 100, CLAY),
    ([0, 11, 0, 62, 0, 10], 100, DARK),
    ([0, 11, 0, 44, 89, 100], 100, DARK),
];
const SOFA: &[Block] = &[
    ([0, 100, 0, 32, 0, 100], 100, CLOTH),
    ([0, 100, 32, 100, 0, 24], 100, CLOTH),
    ([0, 12, 32, 68, 24, 100], 100, CLOTH),
    ([13, 87, 32, 50, 24, 98], 96, LINEN),
];
const BED: &[Block] = &[
    ([0, 100, 0, 100, 0, 4], 100, DARK),
    ([0, 100, 0, 40, 4, 100], 100, WOOD),
    ([2, 98, 40, 68, 4, 99], 100, LINEN),
    ([1, 99, 45, 74, 32, 100], 100, CLOTH),
    ([9, 45, 68, 88, 8, 26], 85, LINEN),
];
const CABINET: &[Block] = &[
    ([0, 100, 0, 100, 0, 92], 100, WOOD),
    ([2, 49, 5, 96, 92, 97], 100, DARK),
    ([41, 46, 45, 60, 97, 100], 100, LINEN),
];
const SHELVES: &[Block] = &[
    ([0, 100, 0, 100, 0, 8], 100, DARK),
    ([0, 4, 0, 100, 8, 100], 100, WOOD),
    ([4, 96, 0, 3, 8, 100], 100, WOOD),
    ([4, 96, 32, 35, 8, 100], 100, WOOD),
    ([4, 96, 65, 68, 8, 100], 100, WOOD),
    ([4, 96, 97, 100, 8, 100], 100, WOOD),
    ([8, 62, 35, 54, 15, 85], 100, CLAY),
    ([35, 92, 68, 85, 15, 85], 100, CLOTH),
];
const SCREEN: &[Block] = &[
    ([0, 100, 10, 100, 25, 65], 100, BLACK),
    ([3, 97, 15, 96, 65, 70], 100, CLOTH),
    ([35, 65, 0, 10, 0, 100], 50, BLACK),
];
const LAPTOP: &[Block] = &[([0, 100, 0, 80, 0, 100], 100, LINEN), ([8, 92, 80, 100, 10, 62], 100, BLACK)];
const LAMP: &[Block] = &[
    ([20, 80, 0, 6, 20, 80], 100, BLACK),
    ([45, 55, 6, 58, 45, 55], 100, BLACK),
    ([0, 100, 58, 100, 0, 100], 55, GLOW),
];
const PENDANT: &[Block] = &[([47, 53, 60, 100, 47, 53], 100, BLACK), ([0, 100, 0, 60, 0, 100], 25, GLOW)];
const PLANT: &[Block] = &[
    ([28, 72, 0, 24, 28, 72], 140, CLAY),
    ([46, 54, 24, 40, 46, 54], 100, DARK),
    ([0, 100, 38, 72, 0, 100], 35, LEAF),
    ([14, 86, 64, 100, 14, 86], 5, LEAF),
];
const VASE: &[Block] = &[
    ([25, 75, 0, 45, 25, 75], 200, CLOTH),
    ([0, 100, 45, 80, 0, 100], 35, CLOTH),
    ([33, 67, 80, 100, 33, 67], 150, CLOTH),
];
const BAUBLE: &[Block] = &[([42, 58, 0, 50, 42, 58], 625, CLAY), ([0, 100, 50, 100, 0, 100], 30, CLAY)];
const RUG: &[Block] = &[([0, 100, 0, 80, 0, 100], 100, CLAY), ([6, 94, 80, 100, 8, 92], 100, LINEN)];
const CRATE: &[Block] = &[([0, 100, 0, 100, 0, 97], 100, WOOD), ([30, 70, 55, 80, 97, 100], 100, LINEN)];

/// The last word of an id that is listed here decides, so `desk-chair-1` is a chair.
const SHAPES: &[(&str, &[Block])] = &[
    ("table bench island", TABLE),
    ("desk workbench", DESK),
    ("chair stool seat", CHAIR),
    ("sofa couch armchair settee", SOFA),
    ("bed cot bunk", BED),
    ("wardrobe closet cabinet cupboard dresser sideboard nightstand stand counter fridge locker chest", CABINET),
    ("shelf shelves bookcase bookshelf rack", SHELVES),
    ("tv television screen monitor till mirror picture painting", SCREEN),
    ("laptop keyboard book", LAPTOP),
    ("lamp lantern", LAMP),
    ("pendant light chandelier", PENDANT),
    ("plant tree fern", PLANT),
    ("vase bottle jar pot cup", VASE),
    ("balloon mobile ball", BAUBLE),
];

fn blocks(object: &Object) -> &'static [Block] {
    if object.is_rug() {
        return RUG;
    }
    let id = object.id.to_lowercase();
    let named =
        |word: &str| SHAPES.iter().find(|(words, _)| words.split(' ').any(|known| known == word)).map(|shape| shape.1);
    id.rsplit(|letter: char| !letter.is_alphabetic()).find_map(named).unwrap_or(match object.role {
        Role::Lighting | Role::DecorationHanging => PENDANT,
        Role::DecorationFloating => BAUBLE,
        _ => CRATE,
    })
}

pub(super) fn is_bed(object: &Object) -> bool {
    blocks(object) == BED
}

pub(super) fn is_sofa(object: &Object) -> bool {
    blocks(object) == SOFA
}

pub(super) fn is_television(object: &Object) -> bool {
    let id = object.id.to_lowercase();
    blocks(object) == SCREEN
        && id.split(|letter: char| !letter.is_alphabetic()).any(|word| ["tv", "television"].contains(&word))
}

/// Whether the top of its box is a surface that a person would put things on.
pub(super) fn has_flat_top(object: &Object) -> bool {
    [TABLE, DESK, CABINET, SHELVES, CRATE].contains(&blocks(object))
}

/// The corners of an object's box at a pose.
pub(crate) fn corners_of(room: &Room, index: usize, pose: Pose) -> [DVec3; 8] {
    pose.shape(room.objects[index].size).corners()
}

impl Room {
    /// The floor, and each placed object.
    pub(crate) fn pieces(&self, poses: &[Option<Pose>]) -> Vec<Piece> {
        [self.floor_piece()]
            .into_iter()
            .chain((0..poses.len()).filter_map(|index| Some(self.piece(index, poses[index]?))))
            .collect()
    }

    pub(crate) fn piece(&self, index: usize, pose: Pose) -> Piece {
        let object = &self.objects[index];
        let (shape, mut piece) = (pose.shape(object.size), Piece { name: object.id.clone(), ..Piece::default() });
        let placed = |share: DVec3| shape.center + shape.axes * ((share - 0.5) * object.size);
        if let Some(surface) = object.mesh.as_ref().map(|mesh| mesh.surface()) {
            let bounds = surface.bounds();
            let share = |position: &glam::Vec3| {
                ((*position - bounds.center()) / bounds.size().max(glam::Vec3::splat(1e-20))).as_dvec3() + 0.5
            };
            piece.corners = surface.positions.iter().map(|position| (placed(share(position)), WOOD)).collect();
            piece.triangles = surface.triangles.iter().map(|corners| corners.map(|corner| corner as usize)).collect();
            return piece;
        }
        for &(ranges, top, ink) in blocks(object) {
            let [x0, x1, y0, y1, z0, z1] = ranges.map(|hundredths| f64::from(hundredths) / 100.0);
            for [x0, x1] in [[x0, x1], [1.0 - x1, 1.0 - x0]].into_iter().take(if x1 < 0.5 { 2 } else { 1 }) {
                let (block, taper) = (DAabb { min: dvec3(x0, y0, z0), max: dvec3(x1, y1, z1) }, f64::from(top) / 100.0);
                piece.add_block(
                    block
                        .corners()
                        .map(|at| placed(if at.y == y1 { block.center().lerp(at, taper).with_y(y1) } else { at })),
                    ink,
                );
            }
        }
        piece
    }

    /// The floor, with a pillar in each hole.
    pub(crate) fn floor_piece(&self) -> Piece {
        let mut piece = Piece { name: "floor".into(), ..Piece::default() };
        for (index, ring) in self.plan().rings.iter().enumerate() {
            let (first, count, is_hole) = (piece.corners.len(), ring.len(), index > 0);
            let (top, ink) = if is_hole { (self.height, Ink::rgb(0x8893a3)) } else { (0.0, Ink::rgb(0x465368)) };
            let mut lid: Vec<DVec3> = ring.iter().map(|&corner| lifted(corner, top)).collect();
            // Counter-clockwise in X and Z faces down.
            if signed_area(ring) > 0.0 {
                lid.reverse();
            }
            triangulate(&lid, |picked| piece.triangles.push(picked.map(|corner| first + corner)));
            piece.corners.extend(
                lid.iter()
                    .copied()
                    .chain(lid.iter().map(|corner| corner.with_y(0.0)).filter(|_| is_hole))
                    .map(|corner| (corner, ink)),
            );
            for (a, b) in (0..count).filter(|_| is_hole).map(|a| (first + a, first + (a + 1) % count)) {
                piece.triangles.extend([[a, a + count, b + count], [a, b + count, b]]);
            }
        }
        piece
    }
}
