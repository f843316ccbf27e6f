//! Writes the embedded models into `assets/`: `cargo run --release --example make_models`.

mod label;
mod lantern;
mod shapes;
mod table;
mod twig;

use glam::DVec2;
use std::f64::consts::TAU;
use std::fmt::Write;

/// A point of an outline: radius, height, whether the outline has a corner there, and how much of an octagon
/// (rather than a circle) its ring is.
type Knot = (f64, f64, bool, f64);

const VASE: &[Knot] = &[
    (0.0, 0.004, true, 0.0),
    (0.034, 0.004, true, 0.0),
    (0.037, 0.0, true, 0.0),
    (0.046, 0.0, true, 0.0),
    (0.047, 0.006, true, 0.0),
    (0.042, 0.013, true, 0.0),
    (0.066, 0.038, false, 0.0),
    (0.088, 0.078, false, 0.0),
    (0.094, 0.118, false, 0.0),
    (0.081, 0.155, false, 0.0),
    (0.053, 0.178, false, 0.0),
    (0.034, 0.194, false, 0.0),
    (0.030, 0.213, false, 0.0),
    (0.036, 0.231, false, 0.0),
    (0.047, 0.243, true, 0.0),
    (0.046, 0.246, false, 0.0),
    (0.042, 0.246, true, 0.0),
    (0.031, 0.232, false, 0.0),
    (0.025, 0.213, false, 0.0),
    (0.017, 0.196, false, 0.0),
    (0.0, 0.191, true, 0.0),
];

const GOBLET: &[Knot] = &[
    (0.0, 0.003, true, 0.0),
    (0.041, 0.0, true, 0.0),
    (0.042, 0.003, true, 0.0),
    (0.026, 0.007, false, 0.0),
    (0.012, 0.014, false, 0.3),
    (0.0065, 0.027, true, 1.0),
    (0.006, 0.040, true, 1.0),
    (0.013, 0.051, true, 1.0),
    (0.0065, 0.061, true, 1.0),
    (0.009, 0.071, true, 0.6),
    (0.029, 0.081, false, 0.0),
    (0.048, 0.101, false, 0.0),
    (0.055, 0.128, false, 0.0),
    (0.052, 0.158, false, 0.0),
    (0.045, 0.185, true, 0.0),
    (0.0438, 0.186, false, 0.0),
    (0.0428, 0.1845, true, 0.0),
    (0.0496, 0.158, false, 0.0),
    (0.0525, 0.128, false, 0.0),
    (0.0455, 0.103, false, 0.0),
    (0.027, 0.085, false, 0.0),
    (0.0, 0.079, true, 0.0),
];

const BOTTLE: &[Knot] = &[
    (0.0, 0.016, false, 0.0),
    (0.014, 0.012, false, 0.0),
    (0.027, 0.001, false, 0.0),
    (0.036, 0.002, false, 0.0),
    (0.041, 0.012, true, 0.0),
    (0.041, 0.040, true, 0.0),
    (0.041, 0.075, true, 0.0),
    (0.041, 0.108, true, 0.0),
    (0.041, 0.135, false, 0.0),
    (0.0385, 0.158, false, 0.0),
    (0.029, 0.184, false, 0.0),
    (0.0185, 0.211, false, 0.0),
    (0.0148, 0.238, false, 0.0),
    (0.0142, 0.256, true, 0.0),
    (0.0147, 0.2565, true, 0.0),
    (0.0145, 0.279, true, 0.0),
    (0.0162, 0.281, true, 0.0),
    (0.0162, 0.288, true, 0.0),
    (0.0148, 0.2895, true, 0.0),
    (0.0146, 0.294, true, 0.0),
    (0.0130, 0.2955, true, 0.0),
    (0.0, 0.2955, true, 0.0),
];

/// The bottle's material at a height, and at a share of the way around from its back.
fn bottle_material(height: f64, around: f64) -> &'static str {
    if height > 0.256 {
        "foil"
    } else if (0.040..0.108).contains(&height) && (0.375..0.625).contains(&around) {
        "label"
    } else {
        "glass"
    }
}

const PANE: &str = "# A window pane, in metres.
v -0.25 0 0\nv 0.25 0 0\nv 0.25 0.5 0\nv -0.25 0.5 0
vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1
f 1/1 2/2 3/3 4/4
";

/// The outline as a cubic spline, with rings closer together where it bends.
fn rings(knots: &[Knot]) -> Vec<(DVec2, f64)> {
    let at = |index: usize| DVec2::new(knots[index].0, knots[index].1);
    let mut rings = vec![(at(0), knots[0].3)];
    for index in 0..knots.len() - 1 {
        let (from, to) = (at(index), at(index + 1));
        let heading = |k: usize| if knots[k].2 || k == 0 { to - from } else { at(k + 1) - at(k - 1) }.normalize();
        let [leave, arrive] = [index, index + 1].map(|k| heading(k) * from.distance(to));
        let pieces =
            (leave.angle_to(arrive).abs() / 0.12).max(from.distance(to) / 0.009).ceil().clamp(1.0, 6.0) as usize;
        for t in (1..=pieces).map(|piece| piece as f64 / pieces as f64) {
            let bulge = (leave * (1.0 - t) - arrive * t) * (t * (1.0 - t));
            let point = from.lerp(to, t * t * (3.0 - 2.0 * t)) + bulge;
            rings.push((point, knots[index].3 + (knots[index + 1].3 - knots[index].3) * t));
        }
    }
    rings
}

/// Turns the outline about Y. U runs around, and V along the outline, inside a margin.
fn lathe(
    title: &str,
    knots: &[Knot],
    sides: usize,
    material: fn(f64, f64) -> &'static str,
) -> Result<String, std::fmt::Error> {
    let rings = rings(knots);
    let length: f64 = rings.windows(2).map(|pair| pair[0].0.distance(pair[1].0)).sum();
    let (mut text, mut travelled) = (format!("# {title}, in metres.\n"), 0.0);
    let last = rings.len() - 1;
    for (ring, &(point, faceted)) in rings.iter().enumerate() {
        travelled += point.distance(rings[ring.saturating_sub(1)].0);
        for side in 0..if ring == 0 || ring == last { 1 } else { sides } {
            let angle = side as f64 / sides as f64 * TAU;
            let octagon = (TAU / 16.0).cos() / (angle % (TAU / 8.0) - TAU / 16.0).cos();
            let radius = point.x * (1.0 + (octagon - 1.0) * faceted);
            writeln!(text, "v {:.6} {:.6} {:.6}", -radius * angle.sin(), point.y, -radius * angle.cos())?;
        }
        for side in 0..=sides {
            let [u, v] = [side as f64 / sides as f64, travelled / length].map(|share| 0.01 + 0.98 * share);
            writeln!(text, "vt {u:.5} {v:.5}")?;
        }
    }
    let corner = |ring: usize, side: usize| {
        let vertex = if ring == 0 { 1 } else { 2 + (ring - 1) * sides + if ring == last { 0 } else { side % sides } };
        format!(" {vertex}/{}", 1 + ring * (sides + 1) + side)
    };
    let mut current = "";
    for (ring, side) in (0..last).flat_map(|ring| (0..sides).map(move |side| (ring, side))) {
        let here = material(rings[ring].0.y.midpoint(rings[ring + 1].0.y), (side as f64 + 0.5) / sides as f64);
        if std::mem::replace(&mut current, here) != here {
            writeln!(text, "usemtl {here}")?;
        }
        let low = if ring == 0 { String::new() } else { corner(ring, side + 1) };
        let high = if ring + 1 == last { String::new() } else { corner(ring + 1, side + 1) };
        writeln!(text, "f{}{low}{high}{}", corner(ring, side), corner(ring + 1, side))?;
    }
    Ok(text)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let assets = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("assets");
    std::fs::write(assets.join("vase.obj"), lathe("A vase", VASE, 96, |_, _| "")?)?;
    std::fs::write(assets.join("goblet.obj"), lathe("A goblet", GOBLET, 80, |_, _| "")?)?;
    std::fs::write(assets.join("bottle.obj"), lathe("A bottle", BOTTLE, 96, bottle_material)?)?;
    std::fs::write(assets.join("twig.obj"), twig::draw())?;
    std::fs::write(assets.join("lantern.obj"), lantern::draw())?;
    std::fs::write(assets.join("table.obj"), table::draw())?;
    label::draw().save(assets.join("label.png"))?;
    Ok(std::fs::write(assets.join("pane.obj"), PANE)?)
}
