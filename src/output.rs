//! Writing results. A closed pipe is an error here, which ends the job quietly.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::time::Instant;

use anyhow::ensure;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use risc5_emulator::Counts;
use risc5_harness::Trap;
use serde_json::{Value, json};

/// Writes text as it is, at once.
pub fn print(text: impl AsRef<[u8]>) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_ref())?;
    stdout.flush()
}

/// Writes a line to standard error. If that fails there is nowhere to say so.
pub fn note(message: impl Display) {
    _ = writeln!(io::stderr(), "{message}");
}

/// A line on a terminal that says what a job is doing, and goes away with it.
pub fn progress_line() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {wide_msg}").expect("a valid template");
    ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Whether anybody has read what was `printed`, for a job whose status or files still matter if not.
pub fn was_read(printed: io::Result<()>) -> io::Result<bool> {
    match printed {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        other => other.map(|()| true),
    }
}

/// Writes the one object of `--json`.
pub fn print_json(object: &Value) -> io::Result<()> {
    print(format!("{object:#}\n"))
}

/// Refuses, before the work is done, a file that cannot be written or is one of the job's `inputs`.
pub fn check_destination(path: &Path, inputs: &[impl AsRef<Path>]) -> anyhow::Result<()> {
    let shown = path.display();
    ensure!(
        !inputs.iter().any(|input| is_same_file(path, input.as_ref())),
        "cannot write {shown}: it is an input of this run, which is never changed; choose another name"
    );
    ensure!(!path.is_dir(), "cannot write {shown}: it is a folder");
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    ensure!(folder.is_none_or(Path::is_dir), "cannot write {shown}: there is no such folder");
    Ok(())
}

/// Whether both paths lead to one regular file.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    // Comparing opens both files, which would block on a pipe.
    one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
}

/// A key or a CRC: eight upper-case hex digits.
pub fn hex(word: u32) -> String {
    format!("{word:08X}")
}

/// The members that say what a job cost the guest, and the host since `started`.
pub fn cost(counts: Counts, started: Instant) -> Value {
    json!({
        "instructions": counts.instructions,
        "skipped_instructions": counts.skipped_instructions,
        "cycles": counts.cycles,
        "host_seconds": started.elapsed().as_secs_f64(),
    })
}

/// One object with the members of several, in their order.
pub fn merge(objects: impl IntoIterator<Item = Value>) -> Value {
    let members = objects.into_iter().flat_map(|object| match object {
        Value::Object(members) => members,
        other => unreachable!("{other} is no object"),
    });
    Value::Object(members.collect())
}

/// A trap as a JSON object.
pub fn trap(trap: &Trap) -> Value {
    json!({
        "number": trap.number,
        "cause": trap.cause(),
        "module": trap.module,
        "position": trap.position,
        "frames": trap.frames.iter().map(|frame| json!({
            "module": frame.module,
            "procedure": frame.procedure,
            "line": frame.line,
            "repeats": frame.repeats,
        })).collect::<Vec<_>>(),
    })
}
