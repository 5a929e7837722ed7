//! The subcommands.

mod bare;
mod batch;
mod bootstrap;
mod check;
mod compile;
mod disk;
mod exec;
mod inspect;
mod rebuild;
mod run;
mod verify;

use crate::status::Status;

/// What the user asked for.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Show the machine in a window
    Run(run::Args),
    /// Compile a program with its imports and run it in the terminal
    Exec(exec::Args),
    /// Boot without a window, run commands or a script, print the log
    Batch(batch::Args),
    /// Have a system's compiler build itself, and check that it reaches a fixed point
    Rebuild(rebuild::Args),
    /// Build the bundled system from source, stage by stage, and write the record
    Bootstrap(bootstrap::Args),
    /// Write the object files and symbol files of Oberon sources
    Compile(compile::Args),
    /// Report the errors of Oberon sources
    Check(check::Args),
    /// Check that the binaries on an image come from its sources, by diverse double-compiling
    Verify(verify::Args),
    /// Show an object file disassembled, or a symbol file as a definition
    Inspect(inspect::Args),
    /// Make, read, change, check and compare disk images
    Disk(disk::Args),
    /// Run an assembly source or a flat memory image, with no ROM and no system
    Bare(bare::Args),
}

impl Command {
    /// Does the job.
    pub fn run(self) -> anyhow::Result<Status> {
        match self {
            Command::Run(args) => args.run(),
            Command::Exec(args) => args.run(),
            Command::Batch(args) => args.run(),
            Command::Rebuild(args) => args.run(),
            Command::Bootstrap(args) => args.run(),
            Command::Compile(args) => args.run(),
            Command::Check(args) => args.run(),
            Command::Verify(args) => args.run(),
            Command::Inspect(args) => args.run(),
            Command::Disk(args) => args.run(),
            Command::Bare(args) => args.run(),
        }
    }
}
