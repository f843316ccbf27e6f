//! The comments that a person wrote in a project. Saving writes the file afresh, and puts each back where it was.

use super::FIRST_LINES;
use std::collections::HashMap;

/// A line of a project: its table, which of that name it is, and its key, which is empty for the table's own header.
type Place = (String, usize, String);

#[derive(Clone, Debug, Default)]
pub(crate) struct Comments(Vec<Comment>);

#[derive(Clone, Debug)]
struct Comment {
    place: Place,
    /// At the end of its line, and not above it.
    is_trailing: bool,
    text: String,
}

/// Follows the tables and keys of a text, line by line.
#[derive(Default)]
struct Reader {
    place: Place,
    tables: HashMap<String, usize>,
}

impl Reader {
    /// Whether this line starts a table or a key, and is not blank or the rest of a list.
    fn advance(&mut self, code: &str) -> bool {
        let name = code.trim().trim_matches(['[', ']']).trim();
        if code.trim_start().starts_with('[') && name.starts_with(char::is_alphabetic) {
            let count = self.tables.entry(name.into()).or_default();
            *count += 1;
            self.place = (name.into(), *count, String::new());
        } else if let Some((key, _)) = code.split_once('=') {
            self.place.2 = key.trim().into();
        } else {
            return false;
        }
        true
    }
}

/// The code of a line, and its comment with the `#`.
fn split(line: &str) -> (&str, &str) {
    let mut quote = None;
    let mut letters = line.char_indices();
    while let Some((at, letter)) = letters.next() {
        match (quote, letter) {
            (None, '#') => return line.split_at(at),
            (None, '"' | '\'') => quote = Some(letter),
            (Some('"'), '\\') => drop(letters.next()),
            (Some(open), _) if open == letter => quote = None,
            _ => {}
        }
    }
    (line, "")
}

impl Comments {
    pub fn of(text: &str) -> Self {
        let mut reader = Reader::default();
        let mut comments: Vec<Comment> = Vec::new();
        // Those from here on stand above a line that is yet to come.
        let mut unplaced = 0;
        for line in text.lines().filter(|line| !FIRST_LINES.contains(&line.trim())) {
            let (code, comment) = split(line);
            if !comment.is_empty() {
                comments.push(Comment { place: Place::default(), is_trailing: false, text: comment.trim_end().into() });
            }
            let is_start = reader.advance(code);
            if !code.trim().is_empty() {
                for earlier in &mut comments[unplaced..] {
                    earlier.place.clone_from(&reader.place);
                }
                if let Some(own) = comments[unplaced..].last_mut() {
                    own.is_trailing = is_start && !comment.is_empty();
                }
                unplaced = comments.len();
            }
        }
        Self(comments)
    }

    /// `text` with the comments in it. One whose line is gone goes to the top, under the first line.
    pub fn put_into(&self, text: &str) -> String {
        let mut by_place: HashMap<Place, Vec<&Comment>> = HashMap::new();
        for comment in &self.0 {
            by_place.entry(comment.place.clone()).or_default().push(comment);
        }
        let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
        let mut reader = Reader::default();
        let mut body = String::new();
        for line in rest.lines() {
            let mut line = line.to_owned();
            let own = if reader.advance(&line) { by_place.remove(&reader.place) } else { None };
            for comment in own.unwrap_or_default() {
                // Nothing may follow the closing hash, or a file that was cut there would pass for whole.
                if comment.is_trailing && reader.place.0 != "frost" {
                    line += &format!(" {}", comment.text);
                } else {
                    body += &format!("{}\n", comment.text);
                }
            }
            body += &format!("{line}\n");
        }
        let homeless = self.0.iter().filter(|comment| by_place.contains_key(&comment.place));
        format!("{first}\n{}{body}", homeless.map(|comment| format!("{}\n", comment.text)).collect::<String>())
    }
}
