//! About how many bytes an SVG takes once it is parsed, when each `use`, marker, mask and clip has become a copy of what it names.

use resvg::usvg::roxmltree::{Document, Node, NodeId, ParsingOptions};
use std::collections::HashMap;

/// In bytes once parsed: an element, each byte of its attributes, and each byte of a text, which becomes outlines.
const ELEMENT: f64 = 400.0;
const ATTRIBUTE_BYTE: f64 = 2.0;
const LETTER: f64 = 1000.0;
/// The fewest bytes of path data that a corner usually takes.
const CORNER_BYTES: f64 = 4.0;
/// Of groups and references together.
const DEEPEST: usize = 2048;
/// The most copies that the XML parser makes for one reference to an entity that holds others.
const NESTED_ENTITIES: f64 = 255.0;

#[derive(Clone, Copy, Default)]
struct Size {
    bytes: f64,
    /// What a paint or a marker that is set on it is repeated for.
    elements: f64,
    corners: f64,
}

/// A property, and the id that it names.
type Link<'a> = (&'a str, &'a str);

struct Measure<'a> {
    by_id: HashMap<&'a str, Node<'a, 'a>>,
    /// Those of the style sheets, by the last class, id or tag of their selector; or by "" if that is not plain.
    styled: HashMap<&'a str, Vec<Link<'a>>>,
    /// Each element is tried against each.
    rule_count: f64,
    known: HashMap<NodeId, Size>,
}

/// It may stop counting once past `most`. Text that is not XML takes nothing.
pub(super) fn of(text: &str, most: f64) -> Result<f64, &'static str> {
    let expanded = entity_bytes(text);
    if expanded > most {
        return Ok(expanded);
    }
    let options = ParsingOptions { allow_dtd: true, ..Default::default() };
    let Ok(document) = Document::parse_with_options(text, options) else { return Ok(0.0) };
    let mut measure = Measure { by_id: HashMap::new(), styled: HashMap::new(), rule_count: 0.0, known: HashMap::new() };
    for node in document.descendants() {
        if let Some(id) = node.attribute("id") {
            measure.by_id.entry(id).or_insert(node);
        }
        if node.tag_name().name() == "style" {
            measure.add_sheet(node.text().unwrap_or_default());
        }
    }
    Ok(measure.size(document.root_element(), 0)?.bytes)
}

/// The most that the references to its entities can stand for.
fn entity_bytes(text: &str) -> f64 {
    let mut longest: f64 = 0.0;
    let mut copies = 1.0;
    for declaration in text.split("<!ENTITY").skip(1) {
        let Some(start) = declaration.find(['"', '\'']) else { continue };
        let (quote, rest) = declaration[start..].split_at(1);
        let value = rest.split(quote).next().unwrap_or(rest);
        longest = longest.max(value.len() as f64);
        if value.contains('&') {
            copies = NESTED_ENTITIES;
        }
    }
    longest * copies * text.matches('&').count() as f64
}

fn links_of<'a>(property: &'a str, value: &'a str) -> impl Iterator<Item = Link<'a>> {
    let id = |rest: &'a str| rest.split(')').next()?.trim_matches([' ', '"', '\'']).strip_prefix('#');
    value.split("url(").skip(1).filter_map(id).map(move |id| (property.trim(), id))
}

fn links_in(declarations: &str) -> impl Iterator<Item = Link<'_>> {
    let pairs = declarations.split(';').filter_map(|declaration| declaration.split_once(':'));
    pairs.flat_map(|(property, value)| links_of(property, value))
}

impl<'a> Measure<'a> {
    fn add_sheet(&mut self, sheet: &'a str) {
        for (selectors, declarations) in sheet.split('}').filter_map(|rule| rule.rsplit_once('{')) {
            let links: Vec<Link> = links_in(declarations).collect();
            for selector in selectors.split(',') {
                let last = selector.trim().rsplit([' ', '\n', '\t', '>', '+', '.', '#']).next().unwrap_or_default();
                let key = if selector.contains(['[', ':']) || last == "*" { "" } else { last };
                self.styled.entry(key).or_default().extend(&links);
                self.rule_count += 1.0;
            }
        }
    }

    fn links(&self, node: Node<'a, 'a>) -> Vec<Link<'a>> {
        let mut links = Vec::new();
        let mut keys = vec!["", node.tag_name().name()];
        for attribute in node.attributes() {
            let value = attribute.value();
            match attribute.name() {
                "href" => links.extend(value.trim().strip_prefix('#').map(|id| ("href", id))),
                "style" => links.extend(links_in(value)),
                "class" | "id" => keys.extend(value.split_whitespace()),
                property => links.extend(links_of(property, value)),
            }
        }
        links.extend(keys.into_iter().filter_map(|key| self.styled.get(key)).flatten());
        // A copy comes first, since the other properties reach into it.
        links.sort_by_key(|(property, _)| *property != "href");
        links
    }

    fn size(&mut self, node: Node<'a, 'a>, depth: usize) -> Result<Size, &'static str> {
        if let Some(&known) = self.known.get(&node.id()) {
            return Ok(known);
        }
        if depth > DEEPEST {
            return Err("its groups and references are nested over 2,048 deep");
        }
        // A reference that leads back here is not followed.
        self.known.insert(node.id(), Size::default());
        let written: usize = node.attributes().map(|attribute| attribute.value().len()).sum();
        let path = node.attribute("d").or(node.attribute("points")).unwrap_or_default();
        let mut size = Size {
            bytes: ELEMENT + ATTRIBUTE_BYTE * written as f64 + self.rule_count,
            elements: 1.0,
            corners: 1.0 + path.len() as f64 / CORNER_BYTES,
        };
        for child in node.children() {
            if child.is_element() {
                size.add(self.size(child, depth + 1)?);
            } else if matches!(node.tag_name().name(), "text" | "tspan" | "textPath") {
                size.bytes += LETTER * child.text().unwrap_or_default().trim().len() as f64;
            }
        }
        for (property, id) in self.links(node) {
            let Some(&target) = self.by_id.get(id) else { continue };
            let named = self.size(target, depth + 1)?;
            match property {
                "href" => size.add(named),
                "marker" | "marker-mid" => size.bytes += named.bytes * size.corners,
                "marker-start" | "marker-end" | "fill" | "stroke" => size.bytes += named.bytes * size.elements,
                _ => size.bytes += named.bytes,
            }
        }
        // Infinity would turn to NaN if it were multiplied by nothing.
        let [bytes, elements, corners] = [size.bytes, size.elements, size.corners].map(|count| count.min(1e30));
        self.known.insert(node.id(), Size { bytes, elements, corners });
        Ok(size)
    }
}

impl Size {
    fn add(&mut self, other: Self) {
        self.bytes += other.bytes;
        self.elements += other.elements;
        self.corners += other.corners;
    }
}
