//! Finds each label a spot where it covers no other.

use egui::{Rect, Vec2};

/// In interface points: between the rings of spots that are tried around a label's own, and between labels.
const RING: f32 = 9.0;
const GAP: f32 = 1.0;
const RINGS: usize = 9;
const SPOTS_A_RING: usize = 12;

pub(super) struct Labels {
    picture: Rect,
    taken: Vec<Rect>,
}

impl Labels {
    pub fn within(picture: Rect) -> Self {
        Self { picture, taken: Vec::new() }
    }

    pub fn keep_clear(&mut self, area: Rect) {
        self.taken.push(area);
    }

    /// The nearest free spot in the picture. With none near, the label is left out.
    pub fn place(&mut self, wanted: Rect) -> Option<Rect> {
        for ring in 0..=RINGS {
            for index in 0..if ring == 0 { 1 } else { SPOTS_A_RING } {
                let angle = std::f32::consts::TAU * (index as f32 / SPOTS_A_RING as f32 - 0.25);
                let spot = wanted.translate(Vec2::angled(angle) * RING * ring as f32);
                if self.picture.contains_rect(spot)
                    && !self.taken.iter().any(|other| other.expand(GAP).intersects(spot))
                {
                    self.taken.push(spot);
                    return Some(spot);
                }
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use egui::{pos2, vec2};

    #[test]
    fn labels_for_one_place_fan_out_within_the_picture_and_never_overlap() {
        let picture = Rect::from_min_size(pos2(0.0, 0.0), vec2(400.0, 300.0));
        let wanted = Rect::from_center_size(pos2(200.0, 40.0), vec2(60.0, 17.0));
        let mut labels = Labels::within(picture);
        let spots: Vec<Rect> = (0..100).filter_map(|_| labels.place(wanted)).collect();
        assert!(spots[0] == wanted && (8..100).contains(&spots.len()), "{}", spots.len());
        for (index, spot) in spots.iter().enumerate() {
            assert!(picture.contains_rect(*spot) && spots[..index].iter().all(|other| !other.intersects(*spot)));
        }
    }
}
