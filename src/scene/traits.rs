//! Where an object of a scene stands, and what it is beside its frost.

use super::camera::Up;
use super::look::{Look, Material};
use super::output::NONE;
use crate::base::params::{Kind, settings};
use glam::{DQuat, DVec3, EulerRot};

/// In metres: as far as survey coordinates go.
pub(crate) const COORDINATE: Kind = Kind::Number(-1e8, 1e8);
/// Keys may take an object through many turns.
const DEGREES: Kind = Kind::Number(-36_000.0, 36_000.0);

settings! {
    pub(crate) struct Traits {
        /// Whether frost grows on it. Without any it still shelters, shades and reflects.
        frost: bool = ("", "Frost", Switch),
        /// Of its file's origin, in metres.
        position_x: f64 = ("position", "Position X", COORDINATE),
        /// Upward.
        position_y: f64 = ("position", "Position Y", COORDINATE),
        /// Toward the front.
        position_z: f64 = ("position", "Position Z", COORDINATE),
        /// In degrees: about X, then Y, then Z.
        rotation_x: f64 = ("rotation", "Rotation X", DEGREES),
        /// The second turn.
        rotation_y: f64 = ("rotation", "Rotation Y", DEGREES),
        /// The third turn.
        rotation_z: f64 = ("rotation", "Rotation Z", DEGREES),
        /// The axis that points up in its file. It is stood upright before it is turned.
        up: Up = ("File", "Up axis", Choice(Up::NAMES)),
        /// What it is made of. Auto leaves that, and the tint, to the look.
        surface: Material = ("Surface", "Surface", Choice(Material::NAMES)),
        /// The tint of its glass, metal, glaze or slate.
        surface_color: u32 = ("Tint", "Tint", Colour),
        /// The clip that it plays, by its name or its number from 0. None leaves that to the scene's `animation`.
        animation: String = ("Animation", "Animation", Text),
    }
}

impl Default for Traits {
    fn default() -> Self {
        Self {
            frost: true,
            position_x: 0.0,
            position_y: 0.0,
            position_z: 0.0,
            rotation_x: 0.0,
            rotation_y: 0.0,
            rotation_z: 0.0,
            up: Up::Y,
            surface: Material::Auto,
            surface_color: Look::default().surface_color,
            animation: NONE.into(),
        }
    }
}

/// To a tenth of a millimetre, which keeps a project readable.
pub(super) fn tidy(number: f64) -> f64 {
    (number * 1e4).round() / 1e4 + 0.0
}

/// Saved deposits depend on it, so it is the same on every machine.
fn turn_about(axis: DVec3, degrees: f64) -> DQuat {
    let (sine, cosine) = libm::sincos(degrees.to_radians() / 2.0);
    DQuat::from_vec4((axis * sine).extend(cosine))
}

impl Up {
    /// From a file's axes to those whose Y is up.
    pub(crate) fn standing(self) -> DQuat {
        turn_about(DVec3::X, if self == Self::Z { -90.0 } else { 0.0 })
    }
}

impl Traits {
    pub fn position(&self) -> DVec3 {
        DVec3::new(self.position_x, self.position_y, self.position_z)
    }

    pub fn angles(&self) -> DVec3 {
        DVec3::new(self.rotation_x, self.rotation_y, self.rotation_z)
    }

    /// From its file's axes to the scene's.
    pub fn rotation(&self) -> DQuat {
        let [x, y, z] = [0, 1, 2].map(|axis| turn_about(DVec3::AXES[axis], self.angles()[axis]));
        z * y * x * self.up.standing()
    }

    /// The angles that give this rotation and are nearest to its own, so that keys between the two take the short way.
    pub fn angles_for(&self, rotation: DQuat) -> DVec3 {
        let (z, y, x) = (rotation * self.up.standing().conjugate()).to_euler(EulerRot::ZYX);
        let first = DVec3::new(x, y, z).map(f64::to_degrees);
        let second = DVec3::new(first.x + 180.0, 180.0 - first.y, first.z + 180.0);
        let [first, second] = [first, second].map(|angles| angles + ((self.angles() - angles) / 360.0).round() * 360.0);
        if first.distance(self.angles()) <= second.distance(self.angles()) { first } else { second }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    #[test]
    fn a_turn_by_a_handle_gives_angles_for_it_that_are_near_the_last() {
        let mut random = Random::new(1, 0);
        for up in [Up::Y, Up::Z].repeat(100) {
            let [rotation_x, rotation_y, rotation_z] = [(); 3].map(|()| 500.0 * f64::from(random.signed()));
            let before = Traits { rotation_x, rotation_y, rotation_z, up, ..Traits::default() };
            let wanted = DQuat::from_rotation_z(0.3) * before.rotation();
            let [rotation_x, rotation_y, rotation_z] = before.angles_for(wanted).to_array();
            let after = Traits { rotation_x, rotation_y, rotation_z, ..before.clone() };
            assert!(after.rotation().dot(wanted).abs() > 1.0 - 1e-9);
            assert!(after.angles().distance(before.angles() + DVec3::Z * 0.3f64.to_degrees()) < 1e-3);
        }
    }
}
