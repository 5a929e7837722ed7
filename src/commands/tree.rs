//! `--sources`: a working tree of the system, laid out like `os-modules`.

use std::path::Path;

use anyhow::{Context, ensure};
use risc5_harness::project::SOURCE_ENDINGS;
use risc5_harness::system_disk::Files;

/// Its files by their names on the guest's disk, where every source ends in `.Mod`.
pub fn read(folder: &Path) -> anyhow::Result<Files> {
    let read = || {
        let mut files = Files::new();
        for (name, bytes) in risc5_os_modules::from_folder(folder)? {
            let name = match name.rsplit_once('.') {
                Some((module, ending)) if SOURCE_ENDINGS.contains(&ending) => {
                    format!("{module}.Mod")
                }
                _ => name,
            };
            ensure!(!files.contains_key(&name), "{name} is also there with another ending");
            files.insert(name, bytes);
        }
        Ok(files)
    };
    read().with_context(|| unbuildable(folder))
}

/// What an error about the tree starts with.
pub fn unbuildable(folder: &Path) -> String {
    format!("cannot build a system from {}", folder.display())
}
