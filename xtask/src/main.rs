//! The project's chores. `cargo xtask test` is the one command that checks everything.

mod fuzz;
mod hardware;
mod screenshot;
mod tools;
mod web;

use std::process::ExitCode;

use clap::Parser;

use crate::tools::{CLIPPY, DESKTOP, PIP, RUSTFMT, run};

/// The project's chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Install what is missing, check the formatting, run clippy and every test
    Test,
    /// Write the browser version to target/web
    Web,
    /// Build the browser version, check its scripts and test it in Chromium
    WebTest,
    /// Feed the parsers and the engines input that coverage guides; it takes a C++ compiler
    Fuzz(fuzz::Fuzz),
    /// Make the README's picture, docs/screenshot.svg
    Screenshot,
    #[command(flatten)]
    Hardware(hardware::Chore),
}

fn main() -> ExitCode {
    let outcome = match Chore::parse() {
        Chore::Test => test(),
        Chore::Web => web::build(),
        Chore::WebTest => web::test(),
        Chore::Fuzz(fuzz) => fuzz.run(),
        Chore::Screenshot => screenshot::make(),
        Chore::Hardware(chore) => chore.run(),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn test() -> anyhow::Result<()> {
    for tool in [RUSTFMT, CLIPPY, PIP, hardware::VERILATOR] {
        tool.ensure()?;
    }
    if cfg!(target_os = "linux") {
        DESKTOP.iter().try_for_each(tools::Tool::ensure)?;
    }
    test_support::fetch_wheel()?;

    run("cargo fmt --all --check")?;
    run("cargo clippy --workspace --all-targets -- --deny warnings")?;
    run(
        "cargo clippy --workspace --all-targets --features rtl,risc5-verilog/board -- --deny warnings",
    )?;
    run("cargo test --workspace --features rtl,risc5-verilog/board --no-fail-fast")?;
    web::test()?;
    hardware::test()
}
