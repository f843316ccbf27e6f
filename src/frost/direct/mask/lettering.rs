//! Text as a mask. It is shaped once into outlines, and a project stores those, since fonts differ from machine to machine.

use super::fonts::fonts;
use super::stencil::{DRAWN_SIDE, Stencil};
use crate::base::files;
use crate::base::fingerprint::Fingerprint;
use crate::base::text::excerpt;
use crate::{Error, Result};
use resvg::tiny_skia::{self, PathSegment, Point};
use resvg::usvg::{self, fontdb};
use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

pub(crate) const FONT_EXTENSIONS: &[&str] = &["ttf", "otf", "ttc"];
/// The built-in font is light, and frost needs room, so it is made this much bolder.
pub(crate) const USUAL_WEIGHT: f32 = 0.6;
/// The name that the chosen font has in the SVG that is shaped.
const CHOSEN: &str = "chosen";
/// Outlines are in these units to the em, and whole.
const EM: f32 = 1000.0;
/// In ems: from one line to the next, and what a weight of 1 adds to the width of a stroke.
const LINE_HEIGHT: f32 = 1.15;
const HEAVIEST: f32 = 0.13;
const MOST_LETTERS: usize = 1000;
/// Unicode's marks around what is read from the right.
const RIGHT_TO_LEFT: [char; 2] = ['\u{202b}', '\u{202c}'];
const LARGEST_FONT: u64 = 256 << 20;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lettering {
    pub text: String,
    /// A font file, the name of an installed family, or empty for the built-in one.
    pub font: String,
    /// From 0 to 1: how much bolder than the font it is.
    pub weight: f32,
    /// As an SVG path, with Y downward.
    pub outline: Arc<str>,
    pub stencil: Stencil,
}

impl Lettering {
    pub fn names_a_file(font: &str) -> bool {
        FONT_EXTENSIONS.contains(&files::extension(Path::new(font)).as_str())
    }

    /// The families that are installed, in order.
    pub fn families() -> Vec<String> {
        let mut names: Vec<String> =
            fonts(true).faces().skip(1).filter_map(|face| Some(face.families.first()?.0.clone())).collect();
        names.sort();
        names.dedup();
        names
    }

    /// An error starts with the key that is at fault.
    pub fn shape(text: &str, font: &str, weight: f32) -> Result<Self> {
        if text.chars().count() > MOST_LETTERS {
            return Err(Error::invalid(format!("text: it is over the limit of {MOST_LETTERS} letters")));
        }
        // Searching the installed fonts is slow, and is only for letters that the chosen one lacks.
        let is_installed = !font.is_empty() && !Self::names_a_file(font);
        let outline =
            outline(text, with_chosen(font, is_installed)?).or_else(|_| outline(text, with_chosen(font, true)?))?;
        Self::of_outline(text, font, weight, outline.into())
    }

    /// Needs no font.
    pub fn of_outline(text: &str, font: &str, weight: f32, outline: Arc<str>) -> Result<Self> {
        let stencil = draw(&outline, weight)
            .ok_or_else(|| Error::invalid("outline: it is damaged; delete it, and the text is set again"))?;
        Ok(Self { text: text.into(), font: font.into(), weight, outline, stencil })
    }

    /// Of a text and a font's name, so that a stored outline is not used for others.
    pub fn fingerprint(text: &str, font: &str) -> String {
        let mut fingerprint = Fingerprint::default();
        fingerprint.add_text(text);
        fingerprint.add_text(font.rsplit(['/', '\\']).next().unwrap_or(font));
        format!("{:016x}", fingerprint.0)
    }
}

/// Fonts among which the wanted one goes by [`CHOSEN`].
fn with_chosen(font: &str, with_installed: bool) -> Result<fontdb::Database> {
    let mut all = fonts(with_installed);
    let fault = |cause: String| Error::invalid(format!("font: {cause}"));
    let chosen = if Lettering::names_a_file(font) {
        let bytes = files::read(Path::new(font), LARGEST_FONT).map_err(|cause| fault(cause.to_string()))?;
        let first = all.load_font_source(fontdb::Source::Binary(Arc::new(bytes))).first().copied();
        first.ok_or_else(|| fault(format!("{font} is not a TrueType or OpenType font")))?
    } else {
        let is_named = |face: &&fontdb::FaceInfo| {
            font.is_empty() || face.families.iter().any(|family| family.0.eq_ignore_ascii_case(font))
        };
        let oddness = |face: &&fontdb::FaceInfo| {
            (face.style != fontdb::Style::Normal, face.stretch != fontdb::Stretch::Normal, face.weight.0.abs_diff(400))
        };
        let named = all.faces().take(if font.is_empty() { 1 } else { usize::MAX }).filter(is_named).min_by_key(oddness);
        let advice = "install it, or name a .ttf or .otf file";
        named.ok_or_else(|| fault(format!("no font named `{}` is installed; {advice}", excerpt(font.as_bytes()))))?.id
    };
    if let Some(mut face) = all.face(chosen).cloned() {
        face.families = vec![(CHOSEN.into(), fontdb::Language::English_UnitedStates)];
        all.push_face_info(face);
    }
    Ok(all)
}

/// Each line is centred.
fn outline(text: &str, fonts: fontdb::Database) -> Result<String> {
    let mut svg = String::from(r#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1">"#);
    for (number, line) in text.lines().enumerate() {
        // As numbers, no letter can be taken for markup.
        let mut letters: Vec<char> = line.trim().chars().filter(|letter| !letter.is_control()).collect();
        // usvg sets every line as if it began from the left.
        if unicode_bidi::get_base_direction(line) == unicode_bidi::Direction::Rtl {
            letters.insert(0, RIGHT_TO_LEFT[0]);
            letters.push(RIGHT_TO_LEFT[1]);
        }
        let escaped: String = letters.into_iter().map(|letter| format!("&#{};", u32::from(letter))).collect();
        let y = number as f32 * LINE_HEIGHT * EM;
        let style = format!(r#"font-family="{CHOSEN}" font-size="{EM}" text-anchor="middle" xml:space="preserve""#);
        svg += &format!(r#"<text y="{y}" {style}>{escaped}</text>"#);
    }
    let fonts = usvg::FontdbResolver::new(move || fonts);
    let resolvers = usvg::Resolvers { font: &fonts, ..Default::default() };
    let tree = usvg::Tree::from_str(&(svg + "</svg>"), &Default::default(), &resolvers);
    let mut outline = String::new();
    trace(tree.map_err(|_| Error::invalid("text: it has a character that cannot be set"))?.root(), &mut outline)?;
    if outline.is_empty() {
        return Err(Error::invalid("text: it has no letters that can be seen"));
    }
    outline.pop();
    Ok(outline)
}

fn trace(group: &usvg::Group, outline: &mut String) -> Result<()> {
    for node in group.children() {
        match node {
            usvg::Node::Group(inner) => trace(inner, outline)?,
            usvg::Node::Text(text) => {
                let mut glyphs = text.layouted().iter().flat_map(|span| &span.positioned_glyphs);
                if let Some(missing) = glyphs.find(|glyph| glyph.id.0 == 0) {
                    let letter = &missing.text;
                    return Err(Error::invalid(format!(
                        "text: no font here has `{letter}`; set `font` to one that does"
                    )));
                }
                trace(text.flattened(), outline)?;
            }
            usvg::Node::Path(path) => {
                for segment in
                    path.data().clone().transform(path.abs_transform()).iter().flat_map(|path| path.segments())
                {
                    let (verb, points) = match segment {
                        PathSegment::MoveTo(a) => ('M', vec![a]),
                        PathSegment::LineTo(a) => ('L', vec![a]),
                        PathSegment::QuadTo(a, b) => ('Q', vec![a, b]),
                        PathSegment::CubicTo(a, b, c) => ('C', vec![a, b, c]),
                        PathSegment::Close => ('Z', Vec::new()),
                    };
                    let _ = write!(outline, "{verb} ");
                    for Point { x, y } in points {
                        let _ = write!(outline, "{} {} ", x.round() as i32, y.round() as i32);
                    }
                }
            }
            usvg::Node::Image(_) => {}
        }
    }
    Ok(())
}

/// Reads what [`trace`] writes.
fn parse(outline: &str) -> Option<tiny_skia::Path> {
    let mut path = tiny_skia::PathBuilder::new();
    let mut words = outline.split_whitespace();
    while let Some(verb) = words.next() {
        let mut number =
            || Some(words.next()?.parse::<i32>().ok().filter(|number| number.unsigned_abs() < 1 << 24)? as f32);
        match verb {
            "M" => path.move_to(number()?, number()?),
            "L" => path.line_to(number()?, number()?),
            "Q" => path.quad_to(number()?, number()?, number()?, number()?),
            "C" => path.cubic_to(number()?, number()?, number()?, number()?, number()?, number()?),
            "Z" => path.close(),
            _ => return None,
        }
    }
    path.finish()
}

/// The stencil just holds the letters.
fn draw(outline: &str, weight: f32) -> Option<Stencil> {
    /// Black texels around the letters.
    const BORDER: f32 = 4.0;
    let path = parse(outline)?;
    let added = weight * HEAVIEST * EM;
    let bounds = path.compute_tight_bounds()?.outset(added / 2.0 + 1.0, added / 2.0 + 1.0)?;
    let scale = DRAWN_SIDE / bounds.width().max(bounds.height());
    let [width, height] = [bounds.width(), bounds.height()].map(|side| (side * scale + 2.0 * BORDER).ceil() as u32);
    let mut drawn = tiny_skia::Pixmap::new(width, height)?;
    let placed = tiny_skia::Transform::from_translate(-bounds.x(), -bounds.y())
        .post_scale(scale, scale)
        .post_translate(BORDER, BORDER);
    let ink = tiny_skia::Paint::default();
    drawn.fill_path(&path, &ink, tiny_skia::FillRule::Winding, placed, None);
    if added > 0.0 {
        let pen = tiny_skia::Stroke { width: added, miter_limit: 1.5, ..Default::default() };
        drawn.stroke_path(&path, &ink, &pen, placed, None);
    }
    Some(Stencil::of_cover(&drawn))
}
