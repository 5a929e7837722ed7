//! Converts the fonts, and lists them with the files of each layer for the library to embed.

mod fonts;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let top = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut list = String::new();
    for layer in include!("layers.rs") {
        let mut paths: Vec<_> = fs::read_dir(top.join(layer))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .collect();
        paths.sort();
        list.extend(paths.iter().filter_map(|path| entry(layer, path)));
    }
    for (name, bytes) in fonts::all() {
        fs::write(out.join(name), bytes)?;
        list.extend(entry("fonts", &out.join(name)));
    }
    Ok(fs::write(out.join("files.rs"), format!("&[{list}]"))?)
}

/// The list's entry for a file, unless its name is none for the guest, like an editor's backup.
fn entry(layer: &str, path: &Path) -> Option<String> {
    let name = path.file_name()?.to_str()?;
    let fits = !name.starts_with('.')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'.');
    fits.then(|| {
        format!("File {{ layer: {layer:?}, name: {name:?}, bytes: include_bytes!({path:?}) }},\n")
    })
}
