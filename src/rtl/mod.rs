//! The options of `--engine rtl`, which is there only with the feature `rtl`.

#[cfg(feature = "rtl")]
mod engine;

use std::ops::Range;
use std::path::PathBuf;

use anyhow::ensure;

/// How to watch the Verilog at work.
#[derive(clap::Args)]
#[command(next_help_heading = "Options of --engine rtl")]
pub struct RtlOptions {
    /// Run the interpreter alongside, and stop with status 1 at the first difference
    #[arg(long)]
    lockstep: bool,
    /// Write a trace of all signals. A job's further machines write FILE.2.vcd and so on
    #[arg(long, value_name = "FILE.vcd", value_parser = vcd_path)]
    waves: Option<PathBuf>,
    /// The cycles to trace, without TO
    #[arg(long, value_name = "FROM..TO", value_parser = cycle_range)]
    #[arg(default_value = "0..10000", requires = "waves")]
    waves_cycles: Range<u64>,
}

/// The ending keeps a slip of the hand from writing over an image or a source.
fn vcd_path(text: &str) -> Result<PathBuf, &'static str> {
    if text.ends_with(".vcd") { Ok(text.into()) } else { Err("the name must end in .vcd") }
}

fn cycle_range(text: &str) -> Result<Range<u64>, &'static str> {
    let range =
        text.split_once("..").and_then(|(from, to)| Some(from.parse().ok()?..to.parse().ok()?));
    range.filter(|range| !range.is_empty()).ok_or("expected two rising numbers, as in 5000..6000")
}

impl RtlOptions {
    /// Fails if any of these options was given, since another engine has been chosen.
    pub fn refuse(&self) -> anyhow::Result<()> {
        ensure!(!self.lockstep, "--lockstep needs --engine rtl");
        ensure!(self.waves.is_none(), "--waves needs --engine rtl");
        Ok(())
    }

    /// Says how to get the engine.
    #[cfg(not(feature = "rtl"))]
    pub fn setup(&self) -> anyhow::Result<risc5_driver::Setup> {
        anyhow::bail!(
            "this build has no rtl engine; install Verilator 5 and a C++ compiler, then run \
             `cargo install --path . --features rtl` in the source folder"
        )
    }
}
