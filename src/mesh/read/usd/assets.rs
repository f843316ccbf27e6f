//! Opens the files of a stage as any other input is opened: within limits, remembered, and in whatever encoding.

use super::DEEPEST;
use crate::base::files::Inputs;
use crate::mesh::read::{LARGEST_FILE, encoding};
use openusd::ar::{self, Asset, DefaultResolver, ResolvedPath, Resolver};
use std::cell::RefCell;
use std::io::{self, Cursor};
use std::rc::Rc;

#[derive(Clone, Default)]
pub(super) struct Assets(Rc<RefCell<Inputs>>);

impl Assets {
    pub fn inputs(&self) -> Inputs {
        self.0.borrow().clone()
    }

    /// A file in a package, by its resolved path.
    pub fn packed(&self, path: &str) -> Option<Vec<u8>> {
        let resolved = ar::is_package_relative_path(path).then(|| self.resolve(path))??;
        self.open_asset(&resolved).ok()?.read_all().ok()
    }
}

/// `None` for any other file than a layer in text.
pub(super) fn text_of(bytes: &[u8]) -> io::Result<Option<String>> {
    if bytes.starts_with(b"PXR-USDC") || !super::is_usd(bytes, "") {
        return Ok(None);
    }
    let text = String::from_utf8_lossy(encoding::narrowed(bytes).trim_ascii_start()).into_owned();
    let mut depth = 0usize;
    for byte in text.bytes() {
        match byte {
            b'{' | b'[' | b'(' if depth == DEEPEST => {
                return Err(io::Error::other(format!("it is nested over the limit of {DEEPEST} deep")));
            }
            b'{' | b'[' | b'(' => depth += 1,
            b'}' | b']' | b')' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    // A comment runs to the next line feed.
    let mut text = if text.contains('\n') { text } else { text.replace('\r', "\n") };
    // The parser takes a header that has anything after it for a comment.
    let line_end = text.find('\n').unwrap_or(text.len());
    text.drain(text[..line_end].trim_end().len()..line_end);
    Ok(Some(text))
}

impl Resolver for Assets {
    fn create_identifier(&self, path: &str, anchor: Option<&ResolvedPath>) -> String {
        let path = if anchor.is_some() { path.replace('\\', "/") } else { path.into() };
        DefaultResolver::new().create_identifier(&path, anchor)
    }

    fn resolve(&self, path: &str) -> Option<ResolvedPath> {
        DefaultResolver::new().resolve(path)
    }

    fn resolve_for_new_asset(&self, _: &str) -> Option<ResolvedPath> {
        None
    }

    fn open_asset(&self, path: &ResolvedPath) -> io::Result<Box<dyn Asset>> {
        let bytes = if ar::is_package_relative_path(&path.to_string_lossy()) {
            DefaultResolver::new().open_asset(path)?.read_all()?
        } else {
            self.0.borrow_mut().read(path, LARGEST_FILE).map_err(io::Error::other)?
        };
        Ok(Box::new(Cursor::new(text_of(&bytes)?.map_or(bytes, String::into_bytes))))
    }
}
