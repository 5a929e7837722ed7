//! `risc5 completions`: a script with which a shell completes this command's arguments.

use clap::{Arg, Command, CommandFactory, ValueHint};
use clap_complete::Shell;

use crate::status::Status;
use crate::{Cli, output};

/// The arguments of `risc5 completions`.
#[derive(clap::Args)]
pub struct Args {
    /// The shell that is to read the script
    shell: Shell,
}

impl Args {
    /// Does the job.
    pub fn run(self) -> anyhow::Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut with_hints(Cli::command()), "risc5", &mut script);
        output::print(script)?;
        Ok(Status::Holds)
    }
}

fn with_hints(command: Command) -> Command {
    command.mut_args(with_hint).mut_subcommands(with_hints)
}

/// Has the shell offer folders for a `DIR`, files for any other path, and neither for the rest.
fn with_hint(argument: Arg) -> Arg {
    let is_folder = argument.get_value_names().is_some_and(|names| names == ["DIR"]);
    match argument.get_value_hint() {
        ValueHint::AnyPath if is_folder => argument.value_hint(ValueHint::DirPath),
        ValueHint::AnyPath => argument.value_hint(ValueHint::FilePath),
        _ if argument.get_action().takes_values() => argument.value_hint(ValueHint::Other),
        _ => argument,
    }
}
