//! The bundled system on the host.

use std::path::Path;

use anyhow::Context;
use risc5_disk_image::Image;
use risc5_harness::bundled;

/// The bundled system as it was built.
pub fn pristine() -> anyhow::Result<Image> {
    Ok(bundled::build(&risc5_os_modules::embedded())?)
}

/// The system that a working tree of its sources gives.
pub fn from_sources(folder: &Path) -> anyhow::Result<Image> {
    let build = || anyhow::Ok(bundled::build(&risc5_os_modules::from_folder(folder)?)?);
    build().with_context(|| format!("cannot build a system from {}", folder.display()))
}
