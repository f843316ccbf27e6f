//! Rewrites the CSS of today's browsers into what usvg knows. It would draw the rest black, or not at all.

use color::Srgb;
use std::collections::HashMap;

/// Colours that are worked out here. usvg has only the older forms of the last two.
const COLOURS: [&str; 8] = ["oklch", "oklab", "lch", "lab", "hwb", "color", "rgb", "hsl"];
const DEEPEST: usize = 16;
/// In bytes: the arguments of one function, and all that variables may add.
const LONGEST_CALL: usize = 1024;
const MOST_ADDED: usize = 16 << 20;

fn is_in_a_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '-' || letter == '_'
}

/// The first value of each. A later one is usually for a dark theme.
fn variables(text: &str) -> HashMap<&str, &str> {
    let mut variables = HashMap::new();
    for piece in text.split([';', '{', '}', '"', '\'']) {
        let piece = piece.rsplit("*/").next().unwrap_or(piece).trim();
        if let Some((name, value)) = piece.split_once(':').filter(|_| piece.starts_with("--")) {
            variables.entry(name.trim()).or_insert(value.trim());
        }
    }
    variables
}

/// Where the first of these is that is in no inner brackets.
fn find_outside_brackets(text: &str, wanted: u8) -> Option<usize> {
    let mut depth = 0;
    text.bytes().take(LONGEST_CALL).position(|byte| {
        let is_found = depth == 0 && byte == wanted;
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        is_found
    })
}

struct Rewriter<'a> {
    variables: HashMap<&'a str, &'a str>,
    /// In bytes: how much more it may read.
    allowance: usize,
}

impl Rewriter<'_> {
    fn rewrite(&mut self, mut text: &str, depth: usize) -> Result<String, String> {
        let left = self.allowance.checked_sub(text.len() + 1).filter(|_| depth < DEEPEST);
        self.allowance = left.ok_or("its CSS variables refer to each other without end")?;
        let mut plain = String::new();
        while let Some((before, after)) = text.split_once('(') {
            let (before, function) = before.split_at(before.trim_end_matches(is_in_a_name).len());
            plain += before;
            let is_known = COLOURS.contains(&function) || ["var", "light-dark", "color-mix"].contains(&function);
            if let Some(end) = is_known.then(|| find_outside_brackets(after, b')')).flatten() {
                plain += &self.call(function, &after[..end], depth + 1)?;
                text = &after[end + 1..];
            } else {
                plain += function;
                plain.push('(');
                text = after;
            }
        }
        Ok(plain + text)
    }

    fn call(&mut self, function: &str, arguments: &str, depth: usize) -> Result<String, String> {
        let (first, rest) = arguments.split_at(find_outside_brackets(arguments, b',').unwrap_or(arguments.len()));
        match function {
            "var" => {
                let value = self.variables.get(first.trim()).copied().or(rest.strip_prefix(','));
                self.rewrite(value.unwrap_or("inherit").trim(), depth)
            }
            "light-dark" => self.rewrite(first.trim(), depth),
            "color-mix" => Err("it has the CSS function `color-mix`, which is not read".into()),
            _ => {
                let written = format!("{function}({})", self.rewrite(arguments, depth)?);
                let Ok(colour) = color::parse_color(&written) else { return Ok(written) };
                let bytes = colour.to_alpha_color::<Srgb>().to_rgba8();
                Ok(format!("#{:02x}{:02x}{:02x}{:02x}", bytes.r, bytes.g, bytes.b, bytes.a))
            }
        }
    }
}

pub(super) fn plain(text: &str) -> Result<String, String> {
    let mut rewriter = Rewriter { variables: variables(text), allowance: 2 * text.len() + MOST_ADDED };
    let mut plain = String::new();
    for piece in rewriter.rewrite(text, 0)?.split_inclusive("</style>") {
        let (markup, style) = piece.split_at(piece.rfind("<style").unwrap_or(piece.len()));
        plain += markup;
        plain += &style.replace(":root", "svg");
    }
    Ok(plain)
}

#[cfg(test)]
mod tests {
    use super::plain;

    #[test]
    fn variables_and_new_colours_become_plain_ones_and_all_else_stays() {
        for (given, wanted) in [
            ("<style>:root{--a: red; --b:var(--a)}</style>var(--b, blue)", "<style>svg{--a: red; --b:red}</style>red"),
            ("var(--none, oklch(100% 0 0))", "#ffffffff"),
            ("color(display-p3 0 0 0) rgb(255 0 0 / 50%)", "#000000ff #ff000080"),
            ("light-dark(var(--x, tan), black)", "tan"),
            ("url(#a) :root lab(notes) é( translate(1,2)", "url(#a) :root lab(notes) é( translate(1,2)"),
        ] {
            assert_eq!(plain(given).unwrap(), wanted);
        }
        assert!(plain("{--a: var(--a) var(--a)}").unwrap_err().contains("without end"));
    }
}
