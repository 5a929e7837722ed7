//! The `risc5` command: arguments in, output and an exit status out. A file to a subcommand.

mod commands;
mod files;
mod machine_options;
mod output;
mod profile;
mod report;
mod rtl;
mod serial;
mod status;
mod system;
mod window;

use std::process::ExitCode;

use clap::Parser;
use commands::Examples;

/// It asks for huge pages, which spare a short job most of its page faults.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A whole Oberon computer, built from source and able to prove it.
#[derive(Parser)]
#[command(name = "risc5", version, examples = ["run", "exec Hello.Mod", "help rebuild"])]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    status::conclude(Cli::parse().command.run())
}
