//! What the user chooses about growth.

mod presets;

use super::direct::mask::{Controls, Mask};
use super::{Paint, Sides, Stroke, Surroundings};
use crate::Mesh;
use crate::Result;
use crate::base::choice::choice;
use crate::base::params::{Table, settings, unknown_key};
use glam::Vec3;

pub use presets::Preset;

/// In millimetres.
const USUAL_CRYSTAL: f32 = 3.0;

/// The keys of the amounts of the deposits, and their values in that order.
pub(crate) const AMOUNTS: [&str; 5] = ["hoar_amount", "rime_amount", "icicle_amount", "drop_amount", "glaze_mm"];
pub(crate) type Amounts = [f32; AMOUNTS.len()];

choice! {
    /// Where growth begins.
    pub enum Start {
        /// At some of the scattered nuclei.
        Scattered = "scattered",
        /// Along open borders; on a closed mesh, along ridges.
        Borders = "borders",
        /// Along outward creases.
        Ridges = "ridges",
        /// At the lowest part, climbing.
        Bottom = "bottom",
    }
}

choice! {
    /// The order in which frost arrives.
    pub enum Advance {
        /// As it happens to grow: the large fronds first, wherever they are, and then the gaps.
        Free = "free",
        /// By distance over the surface from where it starts.
        Front = "front",
    }
}

settings! {
    /// Everything that decides the frost on a given mesh. Start from [`Settings::preset`] or the default.
    pub struct Settings {
        /// How many segments the ferns have, to about a fifth. As many crystals and drops are kept one by one. More gives finer frost.
        segments: u32 = ("", "Detail", Count(100.0, 50_000_000.0)),
        /// The same seed always gives the same frost.
        seed: u32 = ("", "Seed", Count(0.0, 4_294_967_295.0)),
        /// The model's longest side, in metres. At 0 it is the file's own, or 0.25 if the file has no units or is under 1 cm or over 30 m long.
        real_size: f32 = ("Size", "Size in metres", Number(0.0, 1000.0)),
        /// Grains and tufts of hoar, most on rims and where the sky is open.
        hoar_amount: f32 = ("Weather", "Hoar", Number(0.0, 3.0)),
        /// Feathers of rime, on the side that faces the wind.
        rime_amount: f32 = ("Weather", "Rime", Number(0.0, 3.0)),
        /// How long icicles grow, and how wet the surface is above them.
        icicle_amount: f32 = ("Weather", "Icicles", Number(0.0, 4.0)),
        /// Mist, and drops of water.
        drop_amount: f32 = ("Weather", "Drops", Number(0.0, 2.0)),
        /// The thickness of a shell of clear ice, in millimetres.
        glaze_mm: f32 = ("Weather", "Glaze, mm", Number(0.0, 30.0)),
        /// The length of a well-fed crystal of hoar or rime, in millimetres.
        crystal_mm: f32 = ("Weather", "Crystal, mm", Scale(0.2, 50.0)),
        /// How much of the surface hoar and rime leave out, in patches.
        patchiness: f32 = ("Weather", "Patchiness", Number(0.0, 1.0)),
        /// The share of the drops that have frozen. Among hoar, all have.
        frozen_drops: f32 = ("Weather", "Frozen drops", Number(0.0, 1.0)),
        /// Whether ferns grow: flat fronds that creep over the surface.
        ferns: bool = ("Ferns", "Ferns", Switch),
        /// At 1 ferns reach the whole surface. Less leaves bare glass between the fronds.
        coverage: f32 = ("Ferns", "Coverage", Number(0.05, 1.0)),
        /// The length of a full frond, as a share of the square root of the model's area.
        frond_size: f32 = ("Ferns", "Frond size", Scale(0.02, 2.0)),
        /// Over 0, a full frond is no longer than this many millimetres, unless it would have too few segments to look like one.
        fern_mm: f32 = ("Ferns", "At most, mm", Number(0.0, 1000.0)),
        /// How much ferns keep to where the sky is open, and stay small on what is not glass or polished metal.
        fern_exposure: f32 = ("Ferns", "By exposure", Number(0.0, 1.0)),
        /// How far a stem turns over its whole length, in degrees.
        curl: f32 = ("Ferns", "Curl", Number(0.0, 360.0)),
        /// How much the size and density of the fronds drift over the surface. At 0 they are even.
        drift: f32 = ("Ferns", "Drift", Number(0.0, 1.0)),
        /// Later fronds lie over earlier ones, and shade the model only away from the light. At 0 each has an even outline.
        layering: f32 = ("Ferns", "Layering", Number(0.0, 1.0)),
        /// Over 0, a grey mask thins the fronds out and leaves them whole, and they feather this far past its edges.
        feathering: f32 = ("Ferns", "Feathering", Number(0.0, 1.0)),
        /// Where growth begins: at scattered nuclei, or along the borders, the ridges or the bottom.
        start: Start = ("Start", "Start from", Choice(Start::NAMES)),
        /// Front sweeps over the surface from where growth begins. Free lets fronds spring up anywhere.
        advance: Advance = ("Start", "Advance", Choice(Advance::NAMES)),
/// From the bottom, growth begins on every leg, however near together they stand.
every_foot: bool = ("Start", "Every foot", Switch),
        /// No frost on faces that cannot be seen from outside the model, such as the inside of a closed bottle.
        outside_only: bool = ("Parts", "Outside only", Switch),
        /// No ferns where a material's alpha cuts the surface away, as around a leaf on a card.
        skip_holes: bool = ("Parts", "Skip holes", Switch),
        /// How many nuclei are scattered over the surface.
        nuclei: u32 = ("Nuclei", "Count", Count(0.0, 2000.0)),
        /// Gaps that remain get smaller nuclei of their own. Without them, neither coverage nor detail is held.
        fill_gaps: bool = ("Nuclei", "Fill gaps", Switch),
/// The gaps that are left shrink with the fronds, so that small ones keep their coverage.
close_gaps: bool = ("Nuclei", "Close gaps", Switch),
        /// The share of the nuclei that grow from the start. The rest sleep until frost comes near.
        awake: f32 = ("Nuclei", "Awake at first", Number(0.0, 1.0)),
        /// How near frost must come to wake a nucleus, as a share of the model's diagonal.
        wake_radius: f32 = ("Nuclei", "Wake radius", Number(0.0, 0.5)),
        /// The most stems that leave a nucleus. They point in evenly spaced directions.
        arms: u32 = ("Nuclei", "Arms", Count(1.0, 8.0)),
        /// The share of its arms that a nucleus may lack.
        missing_arms: f32 = ("Nuclei", "Missing arms", Number(0.0, 1.0)),
        /// Which side of the faces frost grows on. The front is the side that is seen.
        sides: Sides = ("Nuclei", "Side", Choice(Sides::NAMES)),
        /// The angle between a side branch and its parent, in degrees.
        angle: f32 = ("Branches", "Angle", Number(20.0, 90.0)),
        /// The distance between side branches, in steps. Long ones stand further apart.
        gap: f32 = ("Branches", "Gap", Scale(1.5, 20.0)),
        /// How many generations of side branches there are.
        levels: u32 = ("Branches", "Levels", Count(1.0, 4.0)),
        /// The length of a side branch as a share of its parent's, at a coverage of 0.7.
        spread: f32 = ("Branches", "Spread", Number(0.05, 1.0)),
        /// How far a side branch bends toward its parent's tip, in degrees. Below 0 it bends away.
        sweep: f32 = ("Branches", "Sweep", Number(-60.0, 60.0)),
        /// How many side branches of a full stem become stems themselves, on average.
        forks: f32 = ("Branches", "Forks", Number(0.0, 8.0)),
        /// Side branches come in pairs, one on each side.
        mirrored: bool = ("Branches", "Mirrored", Switch),
        /// How much gaps, angles and lengths vary.
        irregularity: f32 = ("Branches", "Irregularity", Number(0.0, 1.0)),
        /// How fast a side branch starts, as a share of its parent's speed.
        branch_speed: f32 = ("Pace and spacing", "Branch speed", Number(0.1, 0.9)),
        /// How much a side branch slows as it lengthens.
        slowing: f32 = ("Pace and spacing", "Slowing", Number(0.0, 10.0)),
        /// A tip stops this near to other frost, in steps.
        stop_radius: f32 = ("Pace and spacing", "Stop radius", Number(0.5, 0.95)),
        /// The bare strip between different fronds, in steps. It closes as coverage nears 1.
        moat: f32 = ("Pace and spacing", "Moat", Number(0.0, 5.0)),
        /// Grows again until the count is near `segments`. Format 1 projects with strokes have this off, to keep their frost.
        settle_step: bool = ("Pace and spacing", "Hold the detail", Switch),
        /// Where the wind comes from, along X. Fronds lean into it, and rime grows toward it.
        wind_x: f32 = ("Wind", "Wind X", Number(-1.0, 1.0)),
        /// Where the wind comes from, along Y.
        wind_y: f32 = ("Wind", "Wind Y", Number(-1.0, 1.0)),
        /// Where the wind comes from, along Z.
        wind_z: f32 = ("Wind", "Wind Z", Number(-1.0, 1.0)),
        /// The share of the ferns' points that carry a plain needle, as projects of formats 1 and 2 may have. For hoar, see `hoar_amount`.
        hoar: f32 = ("Needles", "Needles", Number(0.0, 1.0)),
        /// The usual length of a needle, as a share of the square root of the model's area.
        hoar_length: f32 = ("Needles", "Needle length", Scale(0.002, 0.1)),
    } and {
        pub(crate) strokes: Vec<Stroke>,
        pub(crate) masks: Vec<Mask>,
        /// The materials and objects that take frost; if there are none, all do.
        pub only: Vec<String>,
        /// Those that never do.
        pub except: Vec<String>,
        /// Which way is up. It is set only while that matters, so that turning the view regrows nothing.
        pub(crate) z_up: bool,
        /// Set only in what an object of a scene grows by, while it has deposits.
        pub(crate) surroundings: Option<Surroundings>,
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::preset(Preset::default())
    }
}

impl Settings {
    /// All that decides the length of a step. Strokes, masks and a front leave it alone: clearing half of the model must
    /// not make the frost on the other half finer.
    pub(crate) fn undirected(&self) -> Self {
        Self { advance: Advance::Free, ..self.without_strokes() }.without_deposits()
    }

    fn without_strokes(&self) -> Self {
        let (only, except) = (self.only.clone(), self.except.clone());
        Self { strokes: Vec::new(), masks: Vec::new(), surroundings: None, only, except, ..*self }
    }

    /// All that decides the ferns.
    pub(crate) fn without_deposits(&self) -> Self {
        Self {
            hoar_amount: 0.0,
            rime_amount: 0.0,
            icicle_amount: 0.0,
            drop_amount: 0.0,
            glaze_mm: 0.0,
            crystal_mm: USUAL_CRYSTAL,
            patchiness: 0.0,
            frozen_drops: 0.0,
            surroundings: None,
            ..self.clone()
        }
    }

    pub(crate) fn amounts(&self) -> Amounts {
        [self.hoar_amount, self.rime_amount, self.icicle_amount, self.drop_amount, self.glaze_mm]
    }

    pub(crate) fn has_deposits(&self) -> bool {
        self.amounts().iter().any(|&amount| amount > 0.0)
    }

    pub(crate) fn has_lock(&self) -> bool {
        self.strokes.iter().any(|stroke| matches!(stroke, Stroke::Lock { .. }))
    }

    /// For an object that takes no frost.
    pub(crate) fn bare() -> Self {
        Self { ferns: false, ..Self::preset(Preset::Fern) }
    }

    /// Takes a preset's pattern, and keeps the choices that are not part of a pattern.
    pub(crate) fn choose(&mut self, preset: Preset) {
        let kept = std::mem::take(self);
        *self = Self {
            real_size: kept.real_size,
            seed: kept.seed,
            segments: kept.segments,
            sides: kept.sides,
            start: kept.start,
            advance: kept.advance,
            outside_only: kept.outside_only,
            skip_holes: kept.skip_holes,
            fill_gaps: kept.fill_gaps,
            wind_x: kept.wind_x,
            wind_y: kept.wind_y,
            wind_z: kept.wind_z,
            z_up: kept.z_up,
            strokes: kept.strokes,
            masks: kept.masks,
            only: kept.only,
            except: kept.except,
            ..Self::preset(preset)
        };
    }

    /// Whether the model's size in metres changes the frost.
    pub(crate) fn is_true_to_size(&self) -> bool {
        self.has_deposits() || (self.ferns && self.fern_mm > 0.0)
    }

    /// Whether it changes the frost which way is up.
    pub(crate) fn feels_gravity(&self) -> bool {
        self.start == Start::Bottom || self.has_deposits() || self.fern_exposure > 0.0
    }

    pub(crate) fn up(&self) -> Vec3 {
        if self.z_up { Vec3::Z } else { Vec3::Y }
    }

    /// The same pattern and start, without what belongs to one mesh.
    pub(crate) fn for_another_mesh(&self) -> Self {
        Self { only: Vec::new(), except: Vec::new(), real_size: 0.0, ..self.without_strokes() }
    }

    /// Whether neither `only` nor `except` leaves out the material or the object of this name.
    pub(crate) fn frosts_part(&self, name: &str) -> bool {
        let is_in = |names: &[String]| names.iter().any(|other| other.eq_ignore_ascii_case(name));
        !is_in(&self.except) && (self.only.is_empty() || is_in(&self.only))
    }

    pub(crate) fn frost_part(&mut self, name: &str, is_frosted: bool) {
        self.except.retain(|other| !other.eq_ignore_ascii_case(name));
        if !is_frosted {
            self.except.push(name.into());
        } else if !self.frosts_part(name) {
            self.only.push(name.into());
        }
    }

    pub(crate) fn is_directed(&self) -> bool {
        !self.strokes.is_empty() || !self.masks.is_empty()
    }

    /// Whether its points are put into another order once they have grown.
    pub(crate) fn is_retimed(&self) -> bool {
        self.advance == Advance::Front
            || self.masks.iter().any(|mask| mask.is_in_use() && mask.controls == Controls::When)
            || self.strokes.iter().any(|stroke| matches!(stroke, Stroke::Guide { .. } | Stroke::Lock { .. }))
    }

    pub(crate) fn wind(&self) -> Vec3 {
        Vec3::new(self.wind_x, self.wind_y, self.wind_z)
    }

    pub(super) fn paint<'a>(&self, mesh: &'a Mesh) -> Option<Paint<'a>> {
        Paint::new(mesh, &self.strokes, self.sides)
    }

    /// Changes the setting named `key`, reading `value` as `--set` does.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        self.assign(key, value).unwrap_or_else(|| Err(unknown_key(key, Self::keys())))
    }
}
