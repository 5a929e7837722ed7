//! The `risc5` command: arguments in, output and an exit status out. A file to a subcommand.

// Unoptimized, it is slower than the C library.
#[cfg(all(target_os = "linux", any(test, not(debug_assertions))))]
mod allocator;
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
