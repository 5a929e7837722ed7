//! The file of `--record`.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use risc5_disk_image::Image;
use risc5_driver::Setup;

use crate::machine_options::{RECORDING_MARK, recording_header};
use crate::{files, output};

/// Refuses to write over one of the run's `other` files, or over anything but an earlier recording.
pub fn check<'a>(path: &Path, other: impl Iterator<Item = &'a PathBuf>) -> anyhow::Result<()> {
    let other = Vec::from_iter(other);
    files::check_place(path, &other)?;
    ensure!(
        !other.iter().any(|file| files::is_same_place(path, file)),
        "cannot write {}: the run uses that file already; choose another name",
        path.display()
    );
    files::check_kind(path, "recording", |start| start.starts_with(RECORDING_MARK.as_bytes()))
}

/// Creates a script, whose first line holds the machine options of its replay.
pub fn begin(path: &Path, setup: &Setup) -> anyhow::Result<File> {
    let header = recording_header(setup);
    File::create(path)
        .and_then(|mut file| file.write_all(header.as_bytes()).map(|()| file))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Keeps the `image` that a run is about to change beside its `script`, whose replay needs it.
pub fn keep_image(script: &Path, image: &Path) -> anyhow::Result<()> {
    let copy = files::numbered_path(script, "dsk");
    Image::open(image)?.save_new(&copy)?;
    output::note(format_args!("note: the recording replays on {}", copy.display()));
    Ok(())
}
