//! SVG: the frost as the camera sees it, with hidden lines removed. Each level is a layer, for a plotter's pens.

use super::{ExportOptions, pace};
use crate::geometry::Ray;
use crate::{Frost, Progress};
use glam::Vec2;
use rayon::prelude::*;
use std::io::{self, Write};

/// A path ends, and the next starts, when the line's width has changed by this factor.
const WIDTH_STEP: f32 = 1.15;

pub(super) fn write(
    frost: &Frost,
    options: &ExportOptions,
    out: &mut impl Write,
    progress: &Progress,
) -> io::Result<()> {
    let (surface, camera) = (&*frost.mesh.0, options.view.camera((&frost.mesh).into(), options.page));
    let seen = |node: &crate::frost::Node| {
        let pixel =
            camera.project(node.position).filter(|at| at.cmpge(Vec2::ZERO).all() && at.cmple(camera.size).all())?;
        let to_eye = camera.ray(pixel).origin - node.position;
        let sight = Ray::new(node.position + to_eye.normalize_or_zero() * 0.05 * frost.step, to_eye).ok()?;
        surface.bvh.cast(&sight).is_none_or(|hit| hit.t > 1.0).then_some(pixel)
    };
    let pixels: Vec<Option<Vec2>> = frost.nodes.par_iter().map(seen).collect();

    let [width, height] = camera.size.to_array();
    let spaces = r#"xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape""#;
    writeln!(
        out,
        r#"<svg {spaces} width="{width}" height="{height}" viewBox="0 0 {width} {height}" fill="none" stroke-linecap="round" stroke-linejoin="round">"#
    )?;
    let curves = frost.curves();
    for level in 0..=frost.settings.levels as u8 {
        writeln!(
            out,
            r##"<g id="level-{level}" inkscape:groupmode="layer" inkscape:label="{level} level" stroke="#173a66">"##
        )?;
        for (branch, curve) in curves.iter().enumerate().filter(|&(branch, _)| frost.branches[branch].level == level) {
            pace(progress, branch, frost.branches.len())?;
            // The width of the path that is open.
            let mut open: Option<f32> = None;
            for ends in curve.windows(2) {
                let (node, both) =
                    (&frost.nodes[ends[1] as usize], pixels[ends[0] as usize].zip(pixels[ends[1] as usize]));
                let wide = frost.width(node) * frost.step / camera.pixel_size(camera.depth(node.position));
                open.take_if(|open| both.is_none() || (*open / wide).max(wide / *open) > WIDTH_STEP)
                    .iter()
                    .try_for_each(|_| writeln!(out, r#""/>"#))?;
                let Some((from, to)) = both else { continue };
                if open.is_none() {
                    write!(out, r#"<path stroke-width="{:.3}" d="M{:.2} {:.2}"#, open.insert(wide), from.x, from.y)?;
                }
                write!(out, " {:.2} {:.2}", to.x, to.y)?;
            }
            open.iter().try_for_each(|_| writeln!(out, r#""/>"#))?;
        }
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</svg>")
}
