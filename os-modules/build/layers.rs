//! Finding the system's files in a source tree. The build script and the library share this.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// The folders that hold the system, from the bottom up.
pub const LAYERS: [&str; 8] =
    ["core", "display", "text", "ui", "tools", "library", "compiler", "demos"];

/// The names and paths of the files in the layers below `top` and in their subfolders. A file whose
/// name is none for the guest, like an editor's backup, is left out, unless it is a source.
pub fn files(top: &Path) -> io::Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    let mut folders: Vec<PathBuf> =
        LAYERS.iter().map(|layer| top.join(layer)).filter(|layer| layer.is_dir()).collect();
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'.');
            if name.starts_with('.') {
                continue;
            } else if entry.file_type()?.is_dir() {
                folders.push(entry.path());
            } else if is_plain {
                files.push((name, entry.path()));
            } else if name.ends_with(".Mod") {
                return Err(io::Error::other(format!(
                    "{name} is no name for the guest, which has only ASCII letters, digits and dots"
                )));
            }
        }
    }
    files.sort();
    if let Some([(name, _), _]) = files.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(io::Error::other(format!("{name} is in two folders")));
    }
    Ok(files)
}
