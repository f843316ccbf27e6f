//! The bottle's label, drawn with a pen: a border, a snow crystal and two lines of lettering.

use glam::{Vec2, Vec3, vec2};
use image::RgbImage;
use std::f32::consts::TAU;

/// In pixels.
const SIDE: u32 = 768;
const PAPER: Vec3 = Vec3::new(22.0, 36.0, 68.0);
const GOLD: Vec3 = Vec3::new(222.0, 182.0, 104.0);
const CREAM: Vec3 = Vec3::new(244.0, 236.0, 216.0);

/// A straight stroke of the pen. The label is a unit square, with Y running down.
struct Stroke {
    ends: [Vec2; 2],
    radius: f32,
    ink: Vec3,
}

/// Part of an ellipse, from one share of a turn to another.
fn arc(center: Vec2, radii: Vec2, from: f32, to: f32) -> Vec<Vec2> {
    (0..=24).map(|piece| center + radii * Vec2::from_angle(TAU * (from + (to - from) * piece as f32 / 24.0))).collect()
}

/// A letter's width and its lines, for a height of 1.
fn letter(sign: char) -> (f32, Vec<Vec<Vec2>>) {
    let line = |points: &[(f32, f32)]| points.iter().map(|&point| point.into()).collect::<Vec<Vec2>>();
    let stem = line(&[(0.0, 0.0), (0.0, 1.0)]);
    let top = line(&[(0.0, 0.0), (0.5, 0.0)]);
    let middle = line(&[(0.0, 0.48), (0.42, 0.48)]);
    match sign {
        'C' => (0.8, vec![arc(vec2(0.48, 0.5), vec2(0.48, 0.5), 0.13, 0.87)]),
        'D' => (
            0.75,
            vec![
                stem,
                [line(&[(0.0, 0.0)]), arc(vec2(0.27, 0.5), vec2(0.48, 0.5), -0.25, 0.25), line(&[(0.0, 1.0)])].concat(),
            ],
        ),
        'E' => (0.5, vec![stem, top, middle, line(&[(0.0, 1.0), (0.5, 1.0)])]),
        'F' => (0.5, vec![stem, top, middle]),
        'I' => (0.0, vec![stem]),
        'K' => (0.58, vec![stem, line(&[(0.54, 0.0), (0.02, 0.48), (0.58, 1.0)])]),
        'O' => (0.96, vec![arc(vec2(0.48, 0.5), vec2(0.48, 0.5), 0.0, 1.0)]),
        'R' => {
            let bowl = arc(vec2(0.24, 0.26), Vec2::splat(0.26), -0.25, 0.25);
            (0.55, vec![stem, [line(&[(0.0, 0.0)]), bowl, line(&[(0.12, 0.52), (0.55, 1.0)])].concat()])
        }
        'S' => (
            0.56,
            vec![
                arc(vec2(0.28, 0.24), vec2(0.25, 0.24), 0.25, 0.92),
                arc(vec2(0.28, 0.74), vec2(0.28, 0.26), -0.25, 0.42),
            ],
        ),
        'T' => (0.62, vec![line(&[(0.0, 0.0), (0.62, 0.0)]), line(&[(0.31, 0.0), (0.31, 1.0)])]),
        'W' => (1.2, vec![line(&[(0.0, 0.0), (0.3, 1.0), (0.6, 0.08), (0.9, 1.0), (1.2, 0.0)])]),
        _ => (0.3, Vec::new()),
    }
}

fn strokes() -> Vec<Stroke> {
    let mut strokes = Vec::new();
    let mut pen = |points: &[Vec2], radius: f32, ink: Vec3| {
        strokes.extend(points.windows(2).map(|ends| Stroke { ends: [ends[0], ends[1]], radius, ink }));
    };
    for (inset, radius) in [(0.035, 0.006), (0.058, 0.0018)] {
        let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0), (0.0, 0.0)];
        pen(&corners.map(|corner| Vec2::from(corner) * (1.0 - 2.0 * inset) + inset), radius, GOLD);
    }
    let center = vec2(0.5, 0.34);
    for arm in 0..6 {
        let way = Vec2::from_angle(TAU * (arm as f32 + 0.5) / 6.0);
        pen(&[center, center + way * 0.2], 0.005, GOLD);
        for (along, length) in [(0.06, 0.06), (0.11, 0.058), (0.155, 0.034)] {
            let [left, right] = [1.0, -1.0].map(|side| way.rotate(Vec2::from_angle(side * TAU / 6.0)) * length);
            pen(&[left, Vec2::ZERO, right].map(|offset| center + way * along + offset), 0.004, GOLD);
        }
    }
    for (text, top, height, space, ink) in
        [("FROSTWORK", 0.625, 0.086, 0.3, CREAM), ("ICE CIDER", 0.79, 0.045, 0.6, GOLD)]
    {
        let width: f32 = text.chars().map(|sign| letter(sign).0 + space).sum::<f32>() - space;
        let mut corner = vec2(0.5 - width * height / 2.0, top);
        for (width, lines) in text.chars().map(letter) {
            for line in lines {
                pen(&line.iter().map(|&point| corner + point * height).collect::<Vec<_>>(), 0.062 * height, ink);
            }
            corner.x += (width + space) * height;
        }
    }
    strokes
}

pub fn draw() -> RgbImage {
    let strokes = strokes();
    RgbImage::from_fn(SIDE, SIDE, |x, y| {
        let at = (vec2(x as f32, y as f32) + 0.5) / SIDE as f32;
        let mut colour = PAPER;
        for Stroke { ends: [from, to], radius, ink } in &strokes {
            let share = ((at - from).dot(to - from) / from.distance_squared(*to).max(1e-12)).clamp(0.0, 1.0);
            let cover = (radius - at.distance(from.lerp(*to, share))) * SIDE as f32 + 0.5;
            colour = colour.lerp(*ink, cover.clamp(0.0, 1.0));
        }
        colour.round().to_array().map(|channel| channel as u8).into()
    })
}
