//! Draws an SVG, or refuses one that asks for too much. A few bytes can ask for any amount, and resvg gives it, so what
//! parsing and drawing will take is worked out before each.

mod css;
mod drawing_cost;
mod tree_size;

use crate::base::files::{self, Inputs};
use crate::{Error, Result};
use encoding_rs::{Encoding, UTF_8};
use glam::{UVec2, Vec2};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, ImageHrefResolver, Tree};
use std::borrow::Cow;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

/// In bytes: the parsed drawing, with every copy that it makes and every picture that it names.
const LARGEST_TREE: f64 = (1u64 << 30) as f64;
const LARGEST_PICTURE_FILE: u64 = 256 << 20;
/// In bytes. Parsing and drawing recurse as deep as the groups go, and a job's own stack may be small.
const STACK: usize = 64 << 20;

/// In the encoding that its first line declares, as XML has it. A stray byte matters only if there is text to draw.
fn text_of(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let declaration = bytes.split(|&byte| byte == b'>').next().filter(|first| first.starts_with(b"<?xml"));
    let mut pieces = declaration.unwrap_or_default().split(|byte| b"\"'".contains(byte));
    let label = pieces.find(|piece| piece.ends_with(b"encoding=")).and_then(|_| pieces.next());
    // A declaration that can be read as it stands is not in UTF-16, whatever it says.
    let encoding = label.and_then(Encoding::for_label).map_or(UTF_8, Encoding::output_encoding);
    let (text, _, is_malformed) = encoding.decode(bytes);
    if is_malformed && text.contains("<text") { crate::base::text::decode(bytes) } else { Ok(text) }
}

/// `side` is the longer one, in pixels. `inputs` gains the pictures that it names, which are looked for from `folder`.
pub(super) fn draw(bytes: &[u8], folder: &Path, side: f32, literal: bool, inputs: &mut Inputs) -> Result<Pixmap> {
    let mut text = text_of(bytes)?;
    if !literal {
        text = css::plain(&text).map_err(|cause| refusal(&cause))?.into();
    }
    let job = || draw_tree(&parse(text.trim_start(), folder, inputs)?, side);
    let outcome = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, job);
        thread.ok()?.join().ok()
    });
    outcome.unwrap_or_else(|| Err(refusal("it could not be drawn")))
}

fn refusal(cause: &str) -> Error {
    Error::invalid(format!("{cause}; simplify the SVG, or export it as a PNG"))
}

fn draw_tree(tree: &Tree, side: f32) -> Result<Pixmap> {
    let page = Vec2::new(tree.size().width(), tree.size().height());
    let scale = side / page.max_element();
    let size = (page * scale).round().as_uvec2().max(UVec2::ONE);
    let mut drawn = Pixmap::new(size.x, size.y).ok_or_else(|| Error::invalid("its page has no size"))?;
    let transform = Transform::from_scale(scale, scale);
    drawing_cost::check(tree, transform, size).map_err(|cause| refusal(&cause))?;
    resvg::render(tree, transform, &mut drawn.as_mut());
    Ok(drawn)
}

/// What a drawing and the pictures in it have taken so far.
struct Account<'a> {
    bytes: f64,
    fault: Option<Error>,
    inputs: &'a mut Inputs,
}

impl Account<'_> {
    /// Whether this picture or drawing may be parsed too.
    fn admits(&mut self, data: &[u8]) -> bool {
        let size = str::from_utf8(data).map_or(Ok(0.0), |text| tree_size::of(text, LARGEST_TREE));
        match size {
            Ok(size) => self.bytes += size + data.len() as f64,
            Err(cause) => self.fault = Some(refusal(cause)),
        }
        if self.bytes > LARGEST_TREE {
            self.fault = Some(refusal("with all that it copies, links and repeats, it is over the limit of 1 GiB"));
        }
        self.fault.is_none()
    }

    /// A name that leads to no file is passed over, as a browser does.
    fn admits_file(&mut self, path: &Path) -> bool {
        if self.fault.is_some() || !path.exists() || path.is_dir() {
            return false;
        }
        self.inputs.add(path);
        match files::read(path, LARGEST_PICTURE_FILE) {
            Ok(data) => self.admits(&data),
            Err(cause) => {
                self.fault = Some(Error::invalid(format!("a picture that it links: {cause}")));
                false
            }
        }
    }
}

fn parse(text: &str, folder: &Path, inputs: &mut Inputs) -> Result<Tree> {
    let shared = Mutex::new(Account { bytes: 0.0, fault: None, inputs });
    let account = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    let (embedded, linked) = (ImageHrefResolver::default_data_resolver(), ImageHrefResolver::default_string_resolver());
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|kind, data, options, resolvers| {
            let is_admitted = account().admits(&data);
            is_admitted.then(|| embedded(kind, data, options, resolvers))?
        }),
        resolve_string: Box::new(|name, options, resolvers| {
            let is_admitted = account().admits_file(&options.get_abs_path(Path::new(name)));
            is_admitted.then(|| linked(name, options, resolvers))?
        }),
    };
    let options = usvg::Options { resources_dir: Some(folder.into()), ..Default::default() };
    let fonts = usvg::FontdbResolver::new(|| super::fonts::fonts(true));
    let is_admitted = account().admits(text.as_bytes());
    let parsed = is_admitted.then(|| Tree::from_str(text, &options, &usvg::Resolvers { font: &fonts, image_href }));
    let fault = account().fault.take();
    match (parsed, fault) {
        (Some(parsed), None) => {
            parsed.map_err(|cause| Error::invalid(format!("it is not an SVG that can be read ({cause})")))
        }
        (_, fault) => Err(fault.unwrap_or_else(|| refusal("it could not be read"))),
    }
}
