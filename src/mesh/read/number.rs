//! Numbers as exporters in every locale write them.

use crate::base::text::{excerpt, words};

/// Whether the word is a decimal number that Rust reads as it stands.
#[inline]
pub(super) fn is_plain(word: &[u8]) -> bool {
    fn unsigned(text: &[u8]) -> &[u8] {
        if let [b'-' | b'+', rest @ ..] = text { rest } else { text }
    }
    let (word, mut digits, mut points) = (unsigned(word), 0, 0);
    for (index, byte) in word.iter().enumerate() {
        match byte {
            b'0'..=b'9' => digits += 1,
            b'.' => points += 1,
            b'e' | b'E' => {
                let exponent = unsigned(&word[index + 1..]);
                return digits > 0 && points < 2 && !exponent.is_empty() && exponent.iter().all(u8::is_ascii_digit);
            }
            _ => return false,
        }
    }
    digits > 0 && points < 2
}

/// The line up to its comment. The `#` in `1.#IND` starts none.
#[inline]
pub(super) fn uncommented(line: &[u8]) -> &[u8] {
    let in_number = |at: usize| {
        let after = &line[at + 1..];
        (line[..at].ends_with(b"1.") || line[..at].ends_with(b"1,"))
            && ["IN", "IO", "QN", "QO", "SN", "SO", "J", "R"].iter().any(|name| after.starts_with(name.as_bytes()))
    };
    &line[..memchr::memchr_iter(b'#', line).find(|&at| !in_number(at)).unwrap_or(line.len())]
}

/// Reads lists of numbers, and remembers what the commas of this file mean.
#[derive(Default)]
pub(super) struct Numbers {
    commas_separate: bool,
}

impl Numbers {
    /// The numbers of a statement that usually has `usual` of them.
    pub fn read(&mut self, text: &[u8], usual: usize) -> Result<Vec<f64>, String> {
        let text = String::from_utf8_lossy(text).replace(['\u{a0}', '\u{3000}', ';'], " ").replace('\u{2212}', "-");
        let fields: Vec<&str> = words(text.as_bytes())
            .filter_map(|word| Some(std::str::from_utf8(word).ok()?.trim_matches(',')).filter(|word| !word.is_empty()))
            .collect();
        let lone_pair = usual == 2 && !self.commas_separate && !text.contains('.');
        if (fields.len() >= usual || lone_pair)
            && let Some(numbers) = fields.iter().map(|field| localised(field)).collect()
        {
            return Ok(numbers);
        }
        let pieces: Vec<&str> = fields.iter().flat_map(|field| field.split(',')).collect();
        if fields.len() == 1 && pieces.len() == 2 * usual && !text.contains('.') {
            return Err(format!(
                "the commas in `{}` could be decimal marks or separators; export with decimal points",
                excerpt(text.trim().as_bytes())
            ));
        }
        self.commas_separate |= pieces.len() > fields.len() && pieces.len() >= usual;
        let read =
            |piece: &&str| single(piece).ok_or_else(|| format!("`{}` is not a number", excerpt(piece.as_bytes())));
        pieces.iter().map(read).collect()
    }
}

/// One word that is one number, in any locale.
#[inline]
pub(super) fn word(text: &[u8]) -> Option<f64> {
    let text = std::str::from_utf8(text).ok()?;
    text.parse().ok().or_else(|| localised(text.trim_matches(',')))
}

/// A number that may have a decimal comma, or marks between its thousands.
fn localised(field: &str) -> Option<f64> {
    let Some(at) = field.rfind(['.', ',']).filter(|_| field.contains(',')) else { return single(field) };
    let (whole, fraction) = (&field[..at], &field[at + 1..]);
    let groups: Vec<&str> = whole.split(if field[at..].starts_with(',') { '.' } else { ',' }).collect();
    groups[1..].iter().all(|group| group.len() == 3).then(|| single(&format!("{}.{fraction}", groups.concat())))?
}

fn single(field: &str) -> Option<f64> {
    let bare = field.trim_start_matches(['-', '+']).to_ascii_lowercase();
    if bare.starts_with("1.#") || bare.starts_with("nan") || bare == "∞" {
        return Some(f64::NAN);
    }
    // Fortran writes its exponents with a D.
    field.parse().or_else(|_| field.replace(['d', 'D'], "e").parse()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_way_of_writing_a_point() {
        for text in [
            "1234.5 -.5 2",
            "1234,5 -0,5 2",
            "1234.5,-0.5,2",
            "1234,5, -0,5, 2,0",
            "1,234.5 -0.5 2.0",
            "1.234,5 -0,5 2",
            "+1.2345E3 -5D-1 2.",
        ] {
            assert_eq!(Numbers::default().read(text.as_bytes(), 3).unwrap(), [1234.5, -0.5, 2.0], "{text}");
        }
        let odd = Numbers::default().read(b"-1.#IND00 -nan(ind) 1,#QNAN", 3).unwrap();
        assert!(odd.len() == 3 && odd.iter().all(|number| number.is_nan()));
        assert!(Numbers::default().read(b"1,5,2,0,3,5", 3).unwrap_err().contains("decimal"));
        assert!(Numbers::default().read(b"1 two 3", 3).unwrap_err().contains("`two`"));
    }

    #[test]
    fn plain_means_that_rust_reads_it() {
        let mut random = crate::base::random::Random::new(4, 0);
        for _ in 0..20_000 {
            let word: String = (0..1 + random.below(6)).map(|_| char::from(b"019.+-eE"[random.below(8)])).collect();
            assert_eq!(is_plain(word.as_bytes()), word.parse::<f64>().is_ok(), "{word}");
        }
    }
}
