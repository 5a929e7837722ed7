//! `risc5 disk upgrade`: the present bundled system for a disk that holds an older one.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use risc5_disk_image::Image;
use risc5_harness::Setup;
use risc5_harness::bundled::{self, Age, Manifest};

use crate::status::Status;
use crate::{output, system};

#[derive(clap::Args)]
pub struct Upgrade {
    /// The image to change [default: your own copy of the bundled system]
    image: Option<PathBuf>,
}

impl Upgrade {
    pub fn run(self) -> anyhow::Result<Status> {
        let path = self.image.map_or_else(system::own_copy::path, Ok)?;
        let (pristine, shown) = (system::pristine()?, path.display());
        let text = match Age::of(&Image::open(&path)?, &pristine) {
            Age::Foreign => bail!(
                "cannot upgrade {shown}: it has no readable {}, so it is no copy of the bundled system",
                Manifest::FILE
            ),
            Age::Newer => bail!("cannot upgrade {shown}: its system is newer than this command"),
            Age::Same => format!("{shown} is up to date\n"),
            Age::Older => {
                upgrade(&path, &pristine).with_context(|| format!("cannot upgrade {shown}"))?
            }
        };
        output::was_read(output::print(text))?;
        Ok(Status::Holds)
    }
}

/// Does the work, and words the report.
fn upgrade(path: &Path, pristine: &Image) -> anyhow::Result<String> {
    let backup = backup_path(path);
    let mut report = bundled::Upgrade::default();
    Image::update(path, |disk| {
        let before = disk.clone();
        report = bundled::upgrade(disk, pristine, &Setup::fastest())?;
        before.save_new(&backup)
    })?;

    Ok(format!("{report}{} is upgraded; its backup is {}\n", path.display(), backup.display()))
}

/// The first of `NAME.1.bak`, `NAME.2.bak` and so on that is free.
fn backup_path(path: &Path) -> PathBuf {
    let mut names = (1u32..).map(|number| path.with_added_extension(format!("{number}.bak")));
    names.find(|name| name.symlink_metadata().is_err()).expect("no folder holds so many files")
}
