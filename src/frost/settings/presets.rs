//! The named patterns, and the settings of each.

use super::{Advance, Settings, Start, USUAL_CRYSTAL};
use crate::base::choice::choice;
use crate::frost::Sides;

choice! {
    /// A named pattern: a starting point for [`Settings`].
    #[derive(Default)]
    pub enum Preset {
        /// A freezing night: ferns lead, and hoar builds on them and on the model's rims.
        #[default]
        Winter = "winter",
        /// A still, clear night: grains and tufts, most where the air is open.
        Hoar = "hoar",
        /// Freezing fog in a wind: feathers on the windward side.
        Rime = "rime",
        /// Meltwater that ran off and froze.
        Icicles = "icicles",
        /// A cold drink: mist, drops and their tracks, with patches of frost.
        Chilled = "chilled",
        /// Curling fronds that fork, with barbed side branches.
        Fern = "fern",
        /// Plumes of fine, close side branches.
        Feather = "feather",
        /// Six-armed crystals, like snowflakes.
        Stars = "stars",
        /// Straight arms with mirrored side branches that never fork.
        Classic = "classic",
        /// Broad, close plumes that fuse into plates, in sizes that drift.
        Plumes = "plumes",
        /// A crowd of small crystals.
        Flurry = "flurry",
        /// Long, straight blades that fork at narrow angles.
        Blades = "blades",
        }
}

impl Preset {
    /// Whether it is of things that stand outside, which then are not glass and have the sky over them.
    pub(crate) fn is_outdoors(self) -> bool {
        matches!(self, Self::Winter | Self::Hoar | Self::Rime | Self::Icicles)
    }
}

impl Settings {
    /// The settings of a preset, with seed 1.
    pub fn preset(preset: Preset) -> Self {
        let fern = Self {
            real_size: 0.0,
            hoar_amount: 0.0,
            rime_amount: 0.0,
            icicle_amount: 0.0,
            drop_amount: 0.0,
            glaze_mm: 0.0,
            crystal_mm: USUAL_CRYSTAL,
            patchiness: 0.0,
            frozen_drops: 0.0,
            ferns: true,
            fern_mm: 0.0,
            fern_exposure: 0.0,
            layering: 0.0,
            feathering: 0.0,
            every_foot: false,
            close_gaps: false,
            start: Start::Scattered,
            fill_gaps: true,
            settle_step: true,
            wind_x: 0.0,
            wind_y: 0.0,
            wind_z: 0.0,
            hoar: 0.0,
            hoar_length: 0.014,
            advance: Advance::Free,
            outside_only: false,
            skip_holes: true,
            strokes: Vec::new(),
            masks: Vec::new(),
            only: Vec::new(),
            except: Vec::new(),
            z_up: false,
            surroundings: None,
            segments: 150_000,
            coverage: 0.86,
            frond_size: 0.38,
            curl: 120.0,
            drift: 0.0,
            seed: 1,
            nuclei: 12,
            awake: 0.25,
            wake_radius: 0.12,
            arms: 3,
            missing_arms: 0.0,
            sides: Sides::Front,
            angle: 42.0,
            gap: 3.4,
            levels: 3,
            spread: 0.15,
            sweep: -4.0,
            forks: 4.5,
            mirrored: false,
            irregularity: 0.65,
            branch_speed: 0.5,
            slowing: 3.0,
            stop_radius: 0.7,
            moat: 3.2,
        };
        let outdoors = Self {
            fern_mm: 140.0,
            fern_exposure: 1.0,
            layering: 1.0,
            feathering: 0.6,
            every_foot: true,
            close_gaps: true,
            drift: 0.35,
            coverage: 0.88,
            curl: 100.0,
            nuclei: 30,
            missing_arms: 0.5,
            moat: 1.6,
            gap: 3.0,
            ferns: false,
            ..fern.clone()
        };
        match preset {
            Preset::Winter => Self { ferns: true, hoar_amount: 0.75, ..outdoors },
            Preset::Hoar => Self { hoar_amount: 0.9, ..outdoors },
            Preset::Rime => Self { rime_amount: 1.0, crystal_mm: 5.0, ..outdoors },
            Preset::Icicles => Self { icicle_amount: 1.0, ..outdoors },
            Preset::Chilled => {
                Self { drop_amount: 1.0, hoar_amount: 0.6, crystal_mm: 1.6, patchiness: 0.8, ..outdoors }
            }
            Preset::Fern => fern,
            Preset::Feather => Self {
                moat: 3.6,
                coverage: 0.88,
                frond_size: 0.32,
                curl: 170.0,
                nuclei: 22,
                arms: 2,
                angle: 36.0,
                gap: 2.0,
                levels: 1,
                spread: 0.15,
                sweep: -14.0,
                forks: 3.5,
                irregularity: 0.45,
                ..fern
            },
            Preset::Stars => Self {
                moat: 2.0,
                coverage: 0.8,
                frond_size: 0.1,
                curl: 0.0,
                nuclei: 30,
                awake: 0.15,
                arms: 6,
                angle: 60.0,
                gap: 3.6,
                spread: 0.22,
                sweep: 0.0,
                forks: 0.0,
                mirrored: true,
                irregularity: 0.0,
                ..fern
            },
            Preset::Plumes => Self {
                drift: 0.45,
                coverage: 0.92,
                frond_size: 0.4,
                curl: 110.0,
                nuclei: 10,
                moat: 2.0,
                gap: 3.0,
                ..fern
            },
            Preset::Flurry => Self {
                drift: 0.7,
                coverage: 0.9,
                frond_size: 0.09,
                nuclei: 400,
                curl: 25.0,
                moat: 1.5,
                angle: 55.0,
                spread: 0.3,
                missing_arms: 0.6,
                awake: 0.03,
                wake_radius: 0.06,
                ..fern
            },
            Preset::Blades => Self {
                drift: 0.4,
                coverage: 0.9,
                frond_size: 0.4,
                curl: 10.0,
                moat: 1.0,
                angle: 28.0,
                gap: 2.4,
                arms: 5,
                missing_arms: 0.7,
                forks: 7.0,
                spread: 0.12,
                levels: 2,
                irregularity: 1.0,
                ..fern
            },
            Preset::Classic => Self {
                coverage: 0.85,
                frond_size: 0.3,
                curl: 0.0,
                nuclei: 50,
                awake: 0.1,
                wake_radius: 0.06,
                arms: 6,
                missing_arms: 1.0,
                angle: 60.0,
                gap: 2.6,
                levels: 1,
                spread: 0.16,
                sweep: 0.0,
                forks: 0.0,
                mirrored: true,
                irregularity: 0.0,
                branch_speed: 0.2,
                slowing: 0.0,
                ..fern
            },
        }
    }
}
