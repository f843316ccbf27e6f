//! What a file holds and no viewer shows: hidden objects, coarser levels of detail, and collision hulls.

use crate::base::text::{counted, excerpt};
use std::collections::HashMap;

/// How Unreal's hulls begin, and how Godot's end.
const HULL_PREFIXES: [&str; 5] = ["ucx_", "ubx_", "usp_", "ucp_", "mcdcx_"];
const HULL_SUFFIXES: [&str; 4] = ["-colonly", "-convcolonly", "_colonly", "_convcolonly"];
const MOST_NAMED: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unshown {
    LeftOut,
    Read,
}

/// A node of a file's tree. Parents come before their children.
pub(super) struct Node<'a> {
    pub name: &'a str,
    pub parent: Option<usize>,
    /// Whether the file itself hides it.
    pub is_hidden: bool,
}

/// In lower case, and without the number that Blender gives a second of one name.
fn plain(name: &str) -> String {
    let is_number = |ending: &str| ending.len() == 3 && ending.bytes().all(|byte| byte.is_ascii_digit());
    name.rsplit_once('.').filter(|(_, ending)| is_number(ending)).map_or(name, |(stem, _)| stem).to_lowercase()
}

/// What `rock_lod2` is a level of, and which.
fn level_of_detail(name: &str) -> Option<(&str, u32)> {
    let (stem, level) = name.rsplit_once("lod")?;
    let is_a_word = !stem.ends_with(char::is_alphabetic);
    Some((stem, level.trim_start_matches('_').parse().ok().filter(|_| is_a_word)?))
}

/// By node: whether it, or one above it, should not show. Of a thing's levels of detail, the finest does.
pub(super) fn among(nodes: &[Node]) -> Vec<bool> {
    let names: Vec<String> = nodes.iter().map(|node| plain(node.name)).collect();
    let mut finest: HashMap<&str, u32> = HashMap::new();
    for (name, _) in names.iter().zip(nodes).filter(|(_, node)| !node.is_hidden) {
        if let Some((stem, level)) = level_of_detail(name) {
            finest.entry(stem).and_modify(|least| *least = level.min(*least)).or_insert(level);
        }
    }
    let mut unshown: Vec<bool> = Vec::with_capacity(nodes.len());
    for (name, node) in names.iter().zip(nodes) {
        let is_hull = HULL_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
            || HULL_SUFFIXES.iter().any(|suffix| name.ends_with(suffix));
        let is_coarse = level_of_detail(name).is_some_and(|(stem, level)| finest.get(stem) != Some(&level));
        unshown.push(node.is_hidden || is_hull || is_coarse || node.parent.is_some_and(|parent| unshown[parent]));
    }
    unshown
}

impl Unshown {
    /// Takes out the meshes that should not show, unless that is all of them. `name_if_unshown` tells which those are.
    pub(super) fn sift<T>(
        self,
        meshes: &mut Vec<T>,
        name_if_unshown: impl Fn(&T) -> Option<String>,
        warnings: &mut Vec<String>,
    ) {
        let names: Vec<String> = meshes.iter().filter_map(&name_if_unshown).collect();
        if self == Self::Read || names.is_empty() || names.len() == meshes.len() {
            return;
        }
        meshes.retain(|mesh| name_if_unshown(mesh).is_none());
        let mut named: Vec<String> =
            names.iter().take(MOST_NAMED).map(|name| format!("`{}`", excerpt(name.as_bytes()))).collect();
        named.extend((names.len() > MOST_NAMED).then(|| "…".into()));
        warnings.push(format!(
            "left out {} that should not show, being hidden, a coarser level of detail or a collision hull: {}",
            counted(names.len(), "object"),
            named.join(", ")
        ));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_mark_hulls_and_all_levels_but_the_finest() {
        let cases = [
            ("Rock_LOD0", false),
            ("Rock_LOD1", true),
            ("rock_lod2.001", true),
            ("Tree_LOD2", false),
            ("Tree_LOD10", true),
            ("Clod1", false),
            ("Clod2", false),
            ("Lodge", false),
            ("UCX_Rock_00", true),
            ("wall-colonly", true),
            ("wall-col", false),
        ];
        let nodes = cases.map(|(name, _)| Node { name, parent: None, is_hidden: false });
        assert_eq!(among(&nodes), cases.map(|case| case.1));
    }
}
