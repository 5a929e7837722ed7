//! `risc5 disk`: looking into disk images and changing them.

mod change;
mod diff;
mod look;
mod put;
mod upgrade;

use std::path::Path;

use anyhow::bail;
use risc5_disk_image::{Conversion, Damage, DiskError, Image};
use risc5_driver::Setup;
use risc5_harness::system_disk;

use super::Examples;
use crate::status::Status;
use crate::system::no_start;
pub use upgrade::restore;

/// The arguments of `risc5 disk`.
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    job: Job,
}

#[derive(clap::Subcommand)]
enum Job {
    /// Make an image, empty, with the bundled system or with the contents of another
    #[command(examples = [
        "disk new Work.dsk --system",
        "disk new Card.img --card --from Oberon.dsk",
    ])]
    New(change::New),
    /// List the files
    #[command(examples = ["disk ls Oberon.dsk"])]
    Ls(look::Ls),
    /// Print files
    #[command(examples = ["disk cat Oberon.dsk System.Tool"])]
    Cat(look::Cat),
    /// Copy files from the image to the host
    #[command(examples = ["disk get Oberon.dsk Texts.Mod", "disk get Oberon.dsk -o everything"])]
    Get(look::Get),
    /// Copy files from the host to the image
    #[command(examples = [
        "disk put Oberon.dsk Hello.Mod",
        "disk put Oberon.dsk Hello.Mod --as Draft.Mod",
    ])]
    Put(put::Put),
    /// Delete files
    #[command(examples = ["disk rm Oberon.dsk Hello.rsc Hello.smb"])]
    Rm(change::Rm),
    /// Rename a file
    #[command(examples = ["disk mv Oberon.dsk Hello.Mod Draft.Mod"])]
    Mv(change::Mv),
    /// Write the boot area from the image's object files
    #[command(examples = ["disk link Oberon.dsk"])]
    Link(change::Link),
    /// Bring in the present bundled system, and keep your files
    #[command(examples = ["disk upgrade Oberon.dsk"])]
    Upgrade(upgrade::Upgrade),
    /// Put the system's files and boot area back, and keep your files
    #[command(examples = ["disk restore Oberon.dsk"])]
    Restore(upgrade::Restore),
    /// Look for damage, and try whether the bundled system starts
    #[command(examples = ["disk check Oberon.dsk"])]
    Check(look::Check),
    /// Finish a write that a kill has cut off, so that other emulators can use the image
    #[command(examples = ["disk recover Oberon.dsk"])]
    Recover(change::Recover),
    /// Compare two images, file by file
    #[command(examples = ["disk diff Oberon.dsk Backup.dsk"])]
    Diff(diff::Diff),
}

impl Args {
    /// Does the job.
    pub fn run(self) -> anyhow::Result<Status> {
        match self.job {
            Job::New(job) => job.run(),
            Job::Ls(job) => job.run(),
            Job::Cat(job) => job.run(),
            Job::Get(job) => job.run(),
            Job::Put(job) => job.run(),
            Job::Rm(job) => job.run(),
            Job::Mv(job) => job.run(),
            Job::Link(job) => job.run(),
            Job::Upgrade(job) => job.run(),
            Job::Restore(job) => job.run(),
            Job::Check(job) => job.run(),
            Job::Recover(job) => job.run(),
            Job::Diff(job) => job.run(),
        }
    }
}

#[derive(clap::Args)]
struct ConversionOption {
    /// Keep every byte as it is; do not convert texts
    #[arg(long)]
    raw: bool,
}

impl ConversionOption {
    fn chosen(&self) -> Conversion {
        if self.raw { Conversion::Raw } else { Conversion::Texts }
    }
}

/// Reports the damage that a job worked around, which makes the job fail.
fn report_damage(image: &Path, damage: &[Damage]) -> Status {
    for damage in damage {
        crate::output::note(format_args!("error: {} is damaged: {damage}", image.display()));
    }
    Status::holds_if(damage.is_empty())
}

/// Says why the bundled system on an image does not start, which makes the job fail.
fn report_start(path: &Path) -> anyhow::Result<Status> {
    let start = system_disk::check_start(&Image::open(path)?, &Setup::fastest());
    if let Err(cause) = &start {
        crate::output::note(format_args!("error: {}", no_start(path, cause)));
    }
    Ok(Status::holds_if(start.is_ok()))
}

/// [`Image::update`], with advice in its errors.
fn update(
    path: &Path,
    change: impl FnOnce(&mut Image) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mut outcome = Ok(());
    let updated = Image::update(path, |image| {
        let mut changed = image.clone();
        outcome = change(&mut changed).map(|()| *image = changed);
        Ok(())
    });
    let Err(error) = updated.map_err(anyhow::Error::from).and(outcome) else { return Ok(()) };
    match error.downcast_ref() {
        Some(DiskError::Exists(_)) => bail!("{error}; --force replaces it"),
        Some(cause) if cause.damage().is_some() => bail!(
            "{error}\n`risc5 disk new NEW --from IMAGE` copies what is readable to a sound image"
        ),
        _ => Err(error),
    }
}

/// Opens an image whose files are to be read.
fn open(path: &Path) -> anyhow::Result<Image> {
    let image = Image::open(path)?;
    image.require_known_layout().map_err(|error| error.in_image(path))?;
    Ok(image)
}
