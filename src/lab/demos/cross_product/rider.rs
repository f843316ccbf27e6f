//! A capsule that rides a drawn line.

use crate::geometry::planar::{Stance, Track};
use crate::lab::demos::{Canvas, Controls, Demo, Inputs, Shown, Stage};
use crate::lab::draw::Ink;
use glam::{DVec2, dvec2};
use std::f64::consts::PI;

const RADIUS: f64 = 0.28;
const HEIGHT: f64 = 0.7;
const SPEED: f64 = 1.6;

pub(in crate::lab::demos) struct Rider {
    line: Vec<DVec2>,
    /// How far along, from 0 to 1.
    share: f64,
    rides: bool,
}

impl Default for Rider {
    fn default() -> Self {
        let hills =
            (0..=70).map(|step| f64::from(step) / 14.0 - 4.4).map(|x| dvec2(x, 0.9 * (1.25 * x + 4.0).sin() - 0.3));
        Self {
            line: hills.chain([dvec2(2.2, -1.9), dvec2(3.3, 0.2), dvec2(4.4, 0.4)]).collect(),
            share: 0.3,
            rides: true,
        }
    }
}

impl Demo for Rider {
    fn stage(&mut self, _: Inputs) -> Stage {
        Stage::flat(DVec2::ZERO, 4.2)
    }

    fn controls(&mut self, controls: &mut dyn Controls) {
        self.rides &= !controls.number("Position", &mut self.share, 0.0..=1.0);
        controls.switch("Ride", &mut self.rides);
    }

    fn frame(&mut self, canvas: &mut Canvas) {
        if canvas.hand.pen(&mut self.line) {
            self.share = 0.0;
        }
        canvas.draw.path(&self.line, Ink::BLUE, 3.0);
        let Ok(track) = Track::new(&self.line) else { return canvas.report.headline("Drag to draw a line", Ink::GREY) };
        if self.rides {
            self.share = (self.share + canvas.tick(true) * SPEED / track.length()).fract();
        }
        let centers: Vec<DVec2> =
            (0..=240).map(|step| track.stance(f64::from(step) / 240.0 * track.length(), RADIUS).center).collect();
        canvas.draw.path(&centers, Ink::GREY.faded(0.3), 1.0);

        let Stance { ground, center, up } = track.stance(self.share * track.length(), RADIUS);
        let cap = |middle: DVec2, start: DVec2| {
            (0..=16).map(move |step| middle + DVec2::from_angle(f64::from(step) / 16.0 * PI).rotate(start) * RADIUS)
        };
        canvas.draw.panel(
            &cap(center, up.perp()).chain(cap(center + up * HEIGHT, -up.perp())).collect::<Vec<_>>(),
            Ink::ORANGE,
        );
        for (vector, name, ink) in [(up * 1.7, "normal", Ink::YELLOW), (-up.perp() * 1.1, "tangent", Ink::GREEN)] {
            canvas.draw.arrow([ground, ground + vector], ink);
            canvas.draw.label(ground + vector, name, ink);
            canvas.report.inked(name, vector.normalize().shown(), ink);
        }
        canvas.report.headline(format!("Leaning {:.0}°", up.angle_to(DVec2::Y).to_degrees().abs()), Ink::WHITE);
    }
}
