//! The jobs that write an image: `new`, `rm`, `mv`, `link` and `recover`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use risc5_compiler::link;
use risc5_disk_image::{Image, Kind};
use risc5_harness::system_disk;

use super::{report_damage, report_start, update};
use crate::commands::tree;
use crate::status::Status;
use crate::system;

#[derive(clap::Args)]
pub struct New {
    /// The image to make
    image: PathBuf,
    /// Take the boot area and every readable file from this image
    #[arg(long, value_name = "OTHER")]
    from: Option<PathBuf>,
    /// Fill it with the bundled system
    #[arg(long, conflicts_with = "from")]
    system: bool,
    /// Build that system from this folder, laid out like the project's `os-modules`
    ///
    /// The seed compiles it, which is quick; `risc5 bootstrap --sources` optimizes it.
    #[arg(long, value_name = "DIR", requires = "system")]
    sources: Option<PathBuf>,
    /// Lay it out as a whole SD card
    #[arg(long)]
    card: bool,
    /// Replace the image if it exists
    #[arg(long, short)]
    force: bool,
}

impl New {
    pub fn run(self) -> anyhow::Result<Status> {
        ensure!(
            self.force || !self.image.exists(),
            "{} exists already; --force replaces it",
            self.image.display()
        );
        let kind = if self.card { Kind::Card } else { Kind::FileSystem };
        let (image, status) = match &self.from {
            Some(other) => {
                let (copy, damage) = Image::open(other)?.copy_as(kind)?;
                (copy, report_damage(other, &damage))
            }
            None if self.system => {
                let system = match &self.sources {
                    Some(folder) => system_disk::build(&tree::read(folder)?)
                        .with_context(|| tree::unbuildable(folder))?,
                    None => system::pristine()?,
                };
                (if self.card { system.copy_as(kind)?.0 } else { system }, Status::Holds)
            }
            None => (Image::new(kind), Status::Holds),
        };
        if self.force { image.save(&self.image) } else { image.save_new(&self.image) }?;
        Ok(status)
    }
}

#[derive(clap::Args)]
pub struct Rm {
    /// The image to change
    image: PathBuf,
    /// The files to delete
    #[arg(required = true, value_name = "NAME")]
    names: Vec<String>,
    /// Make the change even if the bundled system then no longer starts
    #[arg(long, short)]
    force: bool,
}

impl Rm {
    pub fn run(self) -> anyhow::Result<Status> {
        let names = BTreeSet::from_iter(self.names);
        change(&self.image, self.force, |image| {
            Ok(names.iter().try_for_each(|name| image.remove(name))?)
        })
    }
}

#[derive(clap::Args)]
pub struct Mv {
    /// The image to change
    image: PathBuf,
    /// The file's present name
    old: String,
    /// Its new name
    new: String,
    /// Replace a file that has the new name, and go ahead even if the bundled system then no longer starts
    #[arg(long, short)]
    force: bool,
}

impl Mv {
    pub fn run(self) -> anyhow::Result<Status> {
        ensure!(self.old != self.new, "the old and the new name are both {:?}", self.old);
        change(&self.image, self.force, |image| {
            if self.force && image.find(&self.new)?.is_some() {
                image.remove(&self.new)?;
            }
            Ok(image.rename(&self.old, &self.new)?)
        })
    }
}

#[derive(clap::Args)]
pub struct Link {
    /// The image to change
    image: PathBuf,
    /// The module whose body starts the system [default: that of the present boot area, or Modules]
    #[arg(long, value_name = "MODULE")]
    top: Option<String>,
    /// Make the change even if the bundled system then no longer starts
    #[arg(long, short)]
    force: bool,
}

impl Link {
    pub fn run(self) -> anyhow::Result<Status> {
        change(&self.image, self.force, |image| {
            // A boot area that is missing or damaged is just what this job replaces.
            let old = image.boot_area().unwrap_or_default();
            let read = |file: &str| image.read(file);
            let area = match &self.top {
                Some(top) => link::link_like(&old, top, read),
                None => link::relink(&old, read),
            };
            let area = area.with_context(|| format!("cannot link {}", self.image.display()))?;
            Ok(image.write_boot_area(&area.bytes)?)
        })
    }
}

#[derive(clap::Args)]
pub struct Recover {
    /// The image to change
    image: PathBuf,
}

impl Recover {
    pub fn run(self) -> anyhow::Result<Status> {
        update(&self.image, |_| Ok(()))?;
        report_start(&self.image)
    }
}

/// Changes an image file, but without `force` not so that the bundled system stops starting.
pub(super) fn change(
    path: &Path,
    force: bool,
    edit: impl FnOnce(&mut Image) -> anyhow::Result<()>,
) -> anyhow::Result<Status> {
    update(path, |image| {
        let before = image.clone();
        edit(image)?;
        if force { Ok(()) } else { system::check_change(&before, image, path) }
    })?;
    Ok(Status::Holds)
}
