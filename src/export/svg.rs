//! SVG: the frost as the camera sees it, with hidden lines removed. Each level is a layer, for a plotter's pens.

use super::{Item, SQUARE_PAGE, pace};
use crate::Progress;
use crate::geometry::Ray;
use crate::mesh::{Instance, Instances};
use crate::scene::camera::{Camera, View};
use glam::{Vec2, Vec3};
use rayon::prelude::*;
use std::io::{self, Write};

/// A path ends, and the next starts, when the line's width has changed by this factor.
const WIDTH_STEP: f32 = 1.15;

pub(super) fn write(items: &[Item], out: &mut impl Write, progress: &Progress) -> io::Result<()> {
    let (camera, instances) = items[0].options.sight.clone().unwrap_or_else(|| {
        let model = Instance::alone(items[0].frost.mesh(), items[0].frost.pose().cloned());
        (View::default().camera((&model.mesh).into(), SQUARE_PAGE), model.into())
    });
    let [width, height] = camera.size.to_array();
    let spaces = r#"xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape""#;
    writeln!(
        out,
        r#"<svg {spaces} width="{width}" height="{height}" viewBox="0 0 {width} {height}" fill="none" stroke-linecap="round" stroke-linejoin="round">"#
    )?;
    for (number, item) in items.iter().enumerate() {
        let Some(object) = &item.options.object else {
            write_layers(*item, "", (camera, &instances, number), out, progress)?;
            continue;
        };
        let label: String = object.name.chars().filter(|letter| !letter.is_control()).map(escaped).collect();
        writeln!(out, r#"<g id="object-{number}" inkscape:groupmode="layer" inkscape:label="{label}">"#)?;
        write_layers(*item, &format!("object-{number}-"), (camera, &instances, number), out, progress)?;
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</svg>")
}

fn escaped(letter: char) -> String {
    if "<>&\"".contains(letter) { format!("&#{};", u32::from(letter)) } else { letter.into() }
}

/// The frost is that of the instance of this number. `prefix` begins each layer's id.
fn write_layers(
    Item { frost, .. }: Item,
    prefix: &str,
    (camera, instances, number): (Camera, &Instances, usize),
    out: &mut impl Write,
    progress: &Progress,
) -> io::Result<()> {
    let (step, placement) = (frost.local_step(), instances[number].placement);
    let camera = camera.moved(placement.inverse());
    let seen = |position: Vec3| {
        let pixel = camera.project(position).filter(|at| at.cmpge(Vec2::ZERO).all() && at.cmple(camera.size).all())?;
        let to_eye = camera.ray(pixel).origin - position;
        let sight = Ray::new(position + to_eye.normalize_or_zero() * 0.05 * step, to_eye).ok()?;
        instances.cast(&placement.ray(&sight)).is_none_or(|(_, hit)| hit.t > 1.0).then_some(pixel)
    };
    let pixels: Vec<Option<Vec2>> =
        (0..frost.vertex_count()).into_par_iter().map(|index| seen(frost.vertex(index).position())).collect();
    let curves = frost.curves();
    for level in 0..=frost.settings().levels as u8 {
        writeln!(
            out,
            r##"<g id="{prefix}level-{level}" inkscape:groupmode="layer" inkscape:label="{level} level" stroke="#173a66">"##
        )?;
        for (branch, curve) in curves.iter().enumerate().filter(|(_, curve)| curve.level() == level) {
            pace(progress, branch, frost.branch_count())?;
            // The width of the path that is open.
            let mut open: Option<f32> = None;
            for order in 1..curve.len() {
                let end = curve.at(order);
                let both = pixels[curve.at(order - 1).index()].zip(pixels[end.index()]);
                let wide = end.width() * step / camera.pixel_size(camera.depth(end.position()));
                if open.take_if(|open| both.is_none() || (*open / wide).max(wide / *open) > WIDTH_STEP).is_some() {
                    writeln!(out, r#""/>"#)?;
                }
                let Some((from, to)) = both else { continue };
                if open.is_none() {
                    write!(out, r#"<path stroke-width="{:.3}" d="M{:.2} {:.2}"#, open.insert(wide), from.x, from.y)?;
                }
                write!(out, " {:.2} {:.2}", to.x, to.y)?;
            }
            if open.is_some() {
                writeln!(out, r#""/>"#)?;
            }
        }
        writeln!(out, "</g>")?;
    }
    if frost.laid_down().is_some() {
        writeln!(
            out,
            r##"<g id="{prefix}deposits" inkscape:groupmode="layer" inkscape:label="deposits" stroke="#173a66">"##
        )?;
        for (_, piece) in frost.pieces() {
            let Some((from, to)) = camera.project(piece.ends[0]).zip(seen(piece.ends[1])) else { continue };
            let wide = piece.widths[0] / camera.pixel_size(camera.depth(piece.ends[1]));
            writeln!(
                out,
                r#"<path stroke-width="{wide:.3}" d="M{:.2} {:.2} {:.2} {:.2}"/>"#,
                from.x, from.y, to.x, to.y
            )?;
        }
        writeln!(out, "</g>")?;
    }
    Ok(())
}
