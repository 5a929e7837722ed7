//! `risc5 disk upgrade` and `restore`: the present bundled system for a disk that holds an older
//! one, or one that no longer starts.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use risc5_disk_image::{DiskError, Image};
use risc5_driver::Setup;
use risc5_harness::system_disk::{self, Age, Manifest};

use super::{report_start, update};
use crate::status::Status;
use crate::{files, output, system};

#[derive(clap::Args)]
pub struct Upgrade {
    /// The image to change [default: your own copy of the bundled system]
    image: Option<PathBuf>,
}

impl Upgrade {
    pub fn run(self) -> anyhow::Result<Status> {
        let path = self.image.map_or_else(system::own_copy::path, Ok)?;
        let context = || format!("cannot upgrade {}", path.display());
        let age = Age::of(&open_ours(&path).with_context(context)?, &system::pristine()?);
        match age {
            Age::Foreign => bail!(
                "{}: it has no readable {}, which tells your files from the system's\n{}",
                context(),
                Manifest::FILE,
                system::cure(&path)
            ),
            Age::Newer => bail!("{}: its system is newer than this command", context()),
            Age::Same => {}
            Age::Older => renew(&path, system_disk::upgrade, "upgraded").with_context(context)?,
        }
        let status = report_start(&path)?;
        if (age, status) == (Age::Same, Status::Holds) {
            output::was_read(output::print(format!("{} is up to date\n", path.display())))?;
        }
        Ok(status)
    }
}

#[derive(clap::Args)]
pub struct Restore {
    /// The image to change [default: your own copy of the bundled system]
    image: Option<PathBuf>,
}

impl Restore {
    pub fn run(self) -> anyhow::Result<Status> {
        let path = self.image.map_or_else(system::own_copy::path, Ok)?;
        restore(&path)?;
        report_start(&path)
    }
}

/// Puts the system's files back on an image, after a backup, and prints what has changed.
pub fn restore(path: &Path) -> anyhow::Result<()> {
    open_ours(path)
        .and_then(|_| renew(path, system_disk::restore, "restored"))
        .with_context(|| format!("cannot restore {}", path.display()))
}

fn open_ours(path: &Path) -> anyhow::Result<Image> {
    let disk = Image::open(path)?;
    ensure!(system_disk::is_ours(&disk), "it is no copy of the bundled system");
    Ok(disk)
}

/// Does the `work`, saves a backup if that changes anything, and prints its report.
fn renew(
    path: &Path,
    work: fn(&mut Image, &Image, &Setup) -> Result<system_disk::Upgrade, DiskError>,
    done: &str,
) -> anyhow::Result<()> {
    let (pristine, backup) = (system::pristine()?, files::backup_path(path));
    let mut report = system_disk::Upgrade::default();
    let mut is_changed = false;
    update(path, |disk| {
        let before = disk.clone();
        report = work(disk, &pristine, &Setup::fastest())?;
        is_changed = !before.compare(disk)?.is_equal();
        if is_changed {
            before.save_new(&backup)?;
        } else {
            *disk = before;
        }
        Ok(())
    })?;
    let text = if is_changed {
        format!("{report}{} is {done}; its backup is {}\n", path.display(), backup.display())
    } else {
        format!("{} has all of the system's files, and is left as it is\n", path.display())
    };
    output::was_read(output::print(text))?;
    Ok(())
}
