//! The subcommands.

use crate::status::Status;

/// What the user asked for.
#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    /// Does the job.
    pub fn run(self) -> anyhow::Result<Status> {
        match self {}
    }
}
