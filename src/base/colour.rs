//! Colours: sRGB bytes, linear light, and the inks that drawings are made in.

pub(crate) fn to_linear(byte: u8) -> f32 {
    share_to_linear(f32::from(byte) / 255.0)
}

/// From sRGB that runs from 0 to 1.
pub(crate) fn share_to_linear(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

/// Linear light from `0xRRGGBB`.
pub(crate) fn linear(colour: u32) -> glam::Vec3 {
    let [_, channels @ ..] = colour.to_be_bytes();
    channels.map(to_linear).into()
}

pub(crate) fn to_srgb(light: f64) -> f64 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// sRGB and straight alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ink(pub [u8; 4]);

impl Ink {
    pub const BLUE: Self = Self::rgb(0x5fb0ff);
    pub const ORANGE: Self = Self::rgb(0xffa64d);
    pub const RED: Self = Self::rgb(0xff6673);
    pub const GREEN: Self = Self::rgb(0x66dd99);
    pub const YELLOW: Self = Self::rgb(0xffe066);
    pub const VIOLET: Self = Self::rgb(0xc49bff);
    pub const WHITE: Self = Self::rgb(0xf0f4fa);
    pub const GREY: Self = Self::rgb(0x93a0b2);
    /// For X, Y and Z.
    pub const AXES: [Self; 3] = [Self::RED, Self::GREEN, Self::BLUE];

    pub const fn rgb(hex: u32) -> Self {
        Self([(hex >> 16) as u8, (hex >> 8) as u8, hex as u8, 255])
    }

    pub fn faded(self, opacity: f64) -> Self {
        Self([self.0[0], self.0[1], self.0[2], (f64::from(self.0[3]) * opacity) as u8])
    }

    pub fn mixed(self, other: Self, share: f64) -> Self {
        Self(std::array::from_fn(|k| {
            (f64::from(self.0[k]) + (f64::from(other.0[k]) - f64::from(self.0[k])) * share.clamp(0.0, 1.0)) as u8
        }))
    }

    /// Green for good, and red for bad.
    pub fn verdict(is_good: bool) -> Self {
        if is_good { Self::GREEN } else { Self::RED }
    }
}
