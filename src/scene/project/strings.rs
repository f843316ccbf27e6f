//! Names and paths as a project holds them.

use crate::base::files;
use crate::{Error, Result};
use std::path::{Component, Path, PathBuf};

/// A string on one line, whatever is in it. TOML's escapes are JSON's, and one more.
pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\x7f', "\\u007f")
}

pub(super) fn portable_path(file: &Path, folder: &Path) -> Result<String> {
    let path = relative(file, folder);
    let Some(text) = path.to_str() else {
        return Err(Error::invalid(format!("the name {} is not valid Unicode; rename it", path.display())));
    };
    Ok(text.replace(std::path::MAIN_SEPARATOR, "/"))
}

/// The way from a folder to a file; or the file's whole path, if it is on another drive.
fn relative(file: &Path, folder: &Path) -> PathBuf {
    let whole =
        |path: &Path| dunce::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into());
    let (file, folder) = (whole(files::folder_of(file)).join(file.file_name().unwrap_or_default()), whole(folder));
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        file
    } else {
        folder.components().skip(shared).map(|_| Component::ParentDir).chain(file.components().skip(shared)).collect()
    }
}

/// A line for each setting.
pub(super) fn assignments(values: impl IntoIterator<Item = (String, serde_json::Value)>) -> String {
    let line = |(key, value)| match value {
        serde_json::Value::String(text) => format!("{key} = {}\n", quoted(&text)),
        // Numbers and switches are spelt alike in JSON and TOML.
        _ => format!("{key} = {value}\n"),
    };
    values.into_iter().map(line).collect()
}
