//! Which module of `src/` imports which, read from the text of its `use` lines and paths.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The names on the way from the crate's root to a file.
pub type Module = Vec<String>;

/// The code of each module, without its comments and its tests.
pub struct Sources(pub BTreeMap<Module, String>);

pub fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// Every whole path of the tree in a `use`, such as `a::b` and `a::c` for `a::{b, c}`.
fn leaves(tree: &str) -> Vec<String> {
    let mut open = vec![String::new()];
    let mut found = Vec::new();
    for piece in tree.split_inclusive(['{', '}', ',']) {
        let path = format!("{}{}", open.last().unwrap(), piece.trim_end_matches(['{', '}', ',']).trim());
        if piece.ends_with('{') {
            open.push(path);
            continue;
        }
        if !path.is_empty() && !path.ends_with("::") {
            found.push(path.trim_end_matches("::self").into());
        }
        if piece.ends_with('}') {
            open.pop();
        }
    }
    found
}

/// The paths that some code brings in with `use`.
fn used(code: &str) -> Vec<String> {
    let is_a_keyword = |at: &usize| code[..*at].ends_with([' ', '\n']) || *at == 0;
    let starts = code.match_indices("use ").map(|(at, _)| at).filter(is_a_keyword);
    starts.flat_map(|at| leaves(code[at + "use ".len()..].split(';').next().unwrap())).collect()
}

/// The paths from the top or the parent that some code spells out where it needs them.
fn spelt_out(code: &str) -> impl Iterator<Item = &str> {
    let paths = code.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
    paths.filter(|path| path.starts_with("crate::") || path.starts_with("super::"))
}

impl Sources {
    pub fn read(folder: &Path) -> Self {
        let mut sources = Self(BTreeMap::new());
        sources.add_folder(folder, &[]);
        sources
    }

    fn add_folder(&mut self, folder: &Path, parent: &[String]) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_stem().unwrap().to_str().unwrap();
            let module = match name {
                "tests" | "main" => continue,
                "mod" | "lib" => parent.to_vec(),
                _ => [parent, &[name.to_owned()]].concat(),
            };
            if path.is_dir() {
                self.add_folder(&path, &module);
                continue;
            }
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            // A visibility, such as `pub(in crate::app)`, imports nothing.
            let code = lines.map(|line| line.split("//").next().unwrap().replace("(in crate::", "(in "));
            self.0.insert(module, code.collect::<Vec<_>>().join("\n"));
        }
    }

    fn child(&self, parent: &[String], name: &str) -> Option<Module> {
        Some([parent, &[name.to_owned()]].concat()).filter(|child| self.0.contains_key(child))
    }

    /// The module that defines what a path names, through any re-exports. `None` if it is of another crate.
    fn home(&self, from: &Module, path: &str) -> Option<Module> {
        let mut names = path.split(" as ").next().unwrap().split("::");
        let mut module = match names.next()? {
            "crate" => Module::new(),
            "super" => from[..from.len() - 1].to_vec(),
            name => self.child(from, name)?,
        };
        while let Some(name) = names.next() {
            if let Some(child) = self.child(&module, name) {
                module = child;
                continue;
            }
            let is_of_name = |path: &String| words(path).last() == Some(name) && path.contains("::");
            let Some(brought_in) = used(&self.0[&module]).into_iter().find(is_of_name) else { break };
            return self.home(&module, &[&*brought_in].into_iter().chain(names).collect::<Vec<_>>().join("::"));
        }
        Some(module)
    }

    /// Each pair of a module and another that it imports.
    pub fn imports(&self) -> BTreeSet<(Module, Module)> {
        let mut imports = BTreeSet::new();
        for (module, code) in &self.0 {
            let paths = used(code);
            for path in paths.iter().map(String::as_str).chain(spelt_out(code)) {
                imports.extend(self.home(module, path).map(|home| (module.clone(), home)));
            }
        }
        imports
    }
}
