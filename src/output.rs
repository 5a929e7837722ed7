//! Writing results to standard output. A closed pipe is an error here, which ends the job quietly.

use std::io::{self, Write};
use std::time::Instant;

use risc5_emulator::Counts;
use serde_json::{Value, json};

/// Writes text as it is, at once.
pub fn print(text: impl AsRef<[u8]>) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_ref())?;
    stdout.flush()
}

/// Writes the one object of `--json`.
pub fn print_json(object: &Value) -> io::Result<()> {
    print(format!("{object:#}\n"))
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
