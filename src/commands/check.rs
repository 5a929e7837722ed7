//! `risc5 check`: the errors of sources, and no files.

use risc5_emulator::Counts;

use super::compile::{Inputs, Stage, report};
use crate::output::Format;
use crate::status::Status;

/// The arguments of `risc5 check`, which `risc5 compile` has too.
#[derive(clap::Args)]
#[group(id = "check")]
pub struct Args {
    #[command(flatten)]
    pub inputs: Inputs,
    /// Only print this stage of each source
    #[arg(long, value_name = "STAGE", conflicts_with = "json")]
    pub dump: Option<Stage>,
    #[command(flatten)]
    pub format: Format,
}

impl Args {
    /// Does the job.
    pub fn run(self) -> anyhow::Result<Status> {
        match self.dump {
            Some(stage) => stage.dump(&self.inputs),
            None => report::conclude(&self.inputs.check()?, Counts::default(), self.format),
        }
    }
}
