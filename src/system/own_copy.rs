//! The user's own lasting copy of the bundled system.

use std::path::{Path, PathBuf};

use risc5_disk_image::Image;
use risc5_harness::system_disk::Age;

use crate::{files, output};

/// Where the copy lies, or will.
pub fn path() -> anyhow::Result<PathBuf> {
    Ok(super::user_folder("RISC5_DATA_DIR", |folders| folders.data_dir())?.join("Oberon.dsk"))
}

/// Makes the copy unless there is one, and tells the user where it is.
pub fn provide() -> anyhow::Result<PathBuf> {
    let path = path()?;
    if !path.exists() {
        let folder = path.parent().expect("the path ends in a name");
        files::make_folder(folder)?;
        let saved = super::pristine()?.save_new(&path);
        // Another first run may have been quicker.
        if !path.exists() {
            saved?;
        }
    }
    output::note(format_args!("note: your disk is {}", path.display()));
    mention_upgrade(&path)?;
    Ok(path)
}

fn mention_upgrade(path: &Path) -> anyhow::Result<()> {
    if Age::of(&Image::open(path)?, &super::pristine()?) == Age::Older {
        output::note(
            "note: it holds an older system; `risc5 disk upgrade` brings in the new one and keeps \
             your files",
        );
    }
    Ok(())
}
