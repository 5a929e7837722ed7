//! The subcommands.

mod disk;

use crate::status::Status;

/// What the user asked for.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Make, read, change, check and compare disk images
    Disk(disk::Args),
}

impl Command {
    /// Does the job.
    pub fn run(self) -> anyhow::Result<Status> {
        match self {
            Command::Disk(args) => args.run(),
        }
    }
}
