//! A module made up for one generation, which no compiler can have an object file ready for.
//!
//! Its starting value comes from the checksums of the very compiler under test, so it cannot be
//! built into that compiler, and yet the run stays a pure function of the image. It imports
//! nothing, and the host reads its answer from memory, so the log has no say.

use risc5_compiler::syntax::source_name;
use risc5_driver::{Failure, SessionError};

use super::Generation;
use crate::generations::{Builder, Compiled};

pub(super) const MODULE: &str = "RebuildProbe";
const ANSWER_EXPORT: u32 = 1;

/// A prime, so that different starting values give different answers.
const MODULUS: u32 = 16_777_213;
/// Small enough for no product to overflow.
const FACTOR: u32 = 101;
const ROUNDS: u32 = 20;

pub(super) struct Probe {
    start: u32,
}

impl Probe {
    pub fn new(number: usize, generation: &Generation) -> Probe {
        let mut hasher = crc32fast::Hasher::new_with_initial(number as u32);
        generation.modules.iter().for_each(|module| hasher.update(&module.crc32.to_le_bytes()));
        Probe { start: hasher.finalize() % MODULUS }
    }

    fn answer(&self) -> u32 {
        (1..=ROUNDS).fold(self.start, |value, round| (value * FACTOR + round) % MODULUS)
    }

    /// Puts the source on the guest's disk.
    pub fn install(&self, builder: &mut Builder) -> Result<(), SessionError> {
        let start = self.start;
        let source = format!(
            "MODULE {MODULE}; VAR answer*, round: INTEGER; \
             BEGIN answer := {start}; \
               FOR round := 1 TO {ROUNDS} DO answer := (answer * {FACTOR} + round) MOD {MODULUS} END \
             END {MODULE}.\r"
        );
        builder.session.put_file(&source_name(MODULE), source.as_bytes())
    }

    /// Compiles and runs the source, and gives the objection if the answer is not the right one.
    pub fn run(&self, builder: &mut Builder) -> Result<Option<String>, SessionError> {
        match compile(builder)? {
            Compiled::Written => {}
            Compiled::NotWritten { .. } => return Ok(super::evidence::not_written(&[MODULE])),
            Compiled::Failed(failure) => return Ok(Some(failure.to_string())),
        }
        let session = &mut builder.session;
        if let Some(failure) = session.load_module(MODULE)?.failure {
            return Ok(Some(format!("{MODULE} does not run: {failure}")));
        }
        let ram = &session.computer().ram;
        Ok(match session.module(MODULE).map(|probe| ram.word(probe.variable(ram, ANSWER_EXPORT))) {
            Some(found) if found == self.answer() => None,
            Some(found) => Some(format!("{MODULE} computed {found}, not {}", self.answer())),
            None => Some(format!("{MODULE} is not loaded")),
        })
    }
}

/// Some compilers refuse a module without a procedure as their first work, and get one with. That is
/// the second choice, because an optimizer takes much longer over it.
fn compile(builder: &mut Builder) -> Result<Compiled, SessionError> {
    let file = source_name(MODULE);
    let compiled = builder.compile(MODULE, &file)?;
    if !matches!(&compiled, Compiled::Failed(it) if *it.failure == Failure::Compilation) {
        return Ok(compiled);
    }
    let source = builder.session.image().read(&file)?;
    let source = String::from_utf8_lossy(&source)
        .replace("INTEGER; BEGIN", "INTEGER; PROCEDURE P; END P; BEGIN");
    builder.session.put_file(&file, source.as_bytes())?;
    builder.compile(MODULE, &file)
}
