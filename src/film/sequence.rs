//! Names of numbered frames, such as `frame-%04d.png`.

use std::path::{Path, PathBuf};

const MOST_DIGITS: usize = 12;

pub(crate) struct Sequence<'a> {
    path: &'a Path,
    before: &'a str,
    digits: usize,
    after: &'a str,
}

impl<'a> Sequence<'a> {
    /// `None` for a plain name. A bare `%d` that starts a word, as in `50%done.png`, is only text.
    pub fn named(path: &'a Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        for (at, _) in name.match_indices('%') {
            let Some((width, after)) = name[at + 1..].split_once('d') else { break };
            let digits = match width.parse() {
                Ok(digits) if width.starts_with('0') && digits <= MOST_DIGITS => digits,
                _ if width.is_empty() && !after.starts_with(char::is_alphabetic) => 0,
                _ => continue,
            };
            return Some(Self { path, before: &name[..at], digits, after });
        }
        None
    }

    pub fn frame(&self, number: u32) -> PathBuf {
        let Self { before, digits, after, .. } = *self;
        self.path.with_file_name(format!("{before}{number:0digits$}{after}"))
    }

    /// The numbers of those of its frames that are in its folder already.
    pub fn existing(&self) -> Vec<u32> {
        let mut numbers = Vec::new();
        for entry in std::fs::read_dir(crate::base::files::folder_of(self.path)).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let middle = name.to_str().and_then(|name| name.strip_prefix(self.before)?.strip_suffix(self.after));
            if let Some(Ok(number)) = middle.map(str::parse)
                && self.frame(number).exists()
            {
                numbers.push(number);
            }
        }
        numbers
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_number_pattern_makes_a_sequence() {
        let seventh = |name: &str| Sequence::named(Path::new(name)).map(|sequence| sequence.frame(7));
        for (name, frame) in
            [("f-%04d.png", "f-0007.png"), ("%d_a.png", "7_a.png"), ("5%done%02dx.png", "5%done07x.png")]
        {
            assert_eq!(seventh(name), Some(frame.into()));
        }
        for name in ["50%done.png", "100% dry.png", "a%20d.png", "%04d/a.png", "%.png"] {
            assert_eq!(seventh(name), None, "{name}");
        }
    }
}
