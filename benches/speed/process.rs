//! Timing whole processes.

use std::path::Path;
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use risc5_emulator::Counts;

/// The command under test.
pub fn risc5(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_risc5"));
    command.args(arguments.split_whitespace());
    command
}

/// Runs `command` in `folder`, and checks its exit status.
pub fn time(folder: &Path, command: &mut Command, status: i32) -> (Duration, Output) {
    let start = Instant::now();
    let output = command.current_dir(folder).output().unwrap();
    let time = start.elapsed();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{command:?}: {errors}");
    (time, output)
}

/// The guest's work, as a report of `--json` gives it.
pub fn counts(report: &[u8]) -> Counts {
    let report: serde_json::Value = serde_json::from_slice(report).unwrap();
    Counts {
        instructions: report["instructions"].as_u64().unwrap(),
        skipped_instructions: report["skipped_instructions"].as_u64().unwrap_or_default(),
        cycles: report["cycles"].as_u64().unwrap(),
    }
}
