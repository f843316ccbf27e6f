//! Gathers lines into queries. Most are a line each; one that is pretty-printed runs on until its brackets close.

use crate::base::json::end_of_string;

/// In bytes.
pub(super) const LONGEST_QUERY: usize = 256 << 20;

#[derive(Default)]
pub(crate) struct Records {
    /// The query that is under way, and the line that it began on.
    text: Vec<u8>,
    line: usize,
    depth: isize,
    /// Whether the queries are the items of one list.
    is_in_a_list: bool,
}

/// The bytes of a text, with each string as its opening quote alone.
fn outside_strings(text: &[u8]) -> impl Iterator<Item = u8> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let byte = *text.get(next)?;
        next = if byte == b'"' { end_of_string(text, next) } else { next + 1 };
        Some(byte)
    })
}

/// How many more brackets a line opens than it closes.
fn opened(line: &[u8]) -> isize {
    outside_strings(line).map(|byte| isize::from(b"{[".contains(&byte)) - isize::from(b"}]".contains(&byte))).sum()
}

/// The number of items in the longest list of a text, which takes no memory to find. Parsed, an item takes 72 bytes.
pub(super) fn longest_list(text: &[u8]) -> usize {
    /// Past serde_json's own limit, so that deeper text is refused anyway.
    const DEEPEST: usize = 256;
    let mut commas = [0; DEEPEST];
    let mut depth = 0;
    let mut most = 0;
    for byte in outside_strings(text) {
        match byte {
            b'[' | b'{' => {
                depth = (depth + 1).min(DEEPEST - 1);
                commas[depth] = 0;
            }
            b']' | b'}' => depth = depth.saturating_sub(1),
            b',' => {
                commas[depth] += 1;
                most = most.max(commas[depth]);
            }
            _ => {}
        }
    }
    most + 1
}

impl Records {
    /// Takes a line, and hands over each query that it ends, with the number of that query's first line.
    pub fn take(&mut self, line: usize, text: &[u8], found: &mut impl FnMut(usize, &[u8])) {
        if self.is_cut_short_by(text) {
            self.finish(found);
        }
        let trimmed = text.trim_ascii();
        if self.text.is_empty() {
            self.line = line;
            match trimmed {
                [] => return,
                b"[" | b"]" if self.is_in_a_list == (trimmed == b"]") => return self.is_in_a_list ^= true,
                [.., b'{' | b'[' | b',' | b':'] if opened(text) > 0 => {}
                _ => return found(line, self.without_comma(text)),
            }
        }
        self.text.extend(text);
        self.text.push(b'\n');
        self.depth += opened(text);
        if self.depth <= 0 || self.text.len() > LONGEST_QUERY {
            self.finish(found);
        }
    }

    /// Hands over what is left.
    pub fn finish(&mut self, found: &mut impl FnMut(usize, &[u8])) {
        let text = std::mem::take(&mut self.text);
        self.depth = 0;
        if !text.is_empty() {
            found(self.line, self.without_comma(&text));
        }
    }

    /// Whether a line starts the next query, so that one with a bracket missing does not take the rest with it.
    fn is_cut_short_by(&self, text: &[u8]) -> bool {
        let expects_a_value = self.text.trim_ascii_end().last().is_some_and(|last| b":[,".contains(last));
        text.starts_with(b"{") && !(expects_a_value && self.text.starts_with(b"{\n"))
    }

    fn without_comma<'a>(&self, text: &'a [u8]) -> &'a [u8] {
        text.trim_ascii_end().strip_suffix(b",").filter(|_| self.is_in_a_list).unwrap_or(text)
    }
}
