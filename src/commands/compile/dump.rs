//! `--dump`: stop after a stage of the front end and print its result.

use risc5_compiler::syntax::{dump_tokens, dump_tree, parse};

use super::{Inputs, report};
use crate::output;
use crate::status::Status;

/// A stage of the front end.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Stage {
    /// The symbols that the lexer finds
    Tokens,
    /// The syntax tree
    Tree,
}

impl Stage {
    /// Prints the stage for each source, as far as it can be read, and any syntax errors.
    pub fn dump(self, inputs: &Inputs) -> anyhow::Result<Status> {
        let mut status = Status::Holds;
        for source in inputs.sources()? {
            let parsed = parse(&source);
            output::print(match self {
                Stage::Tokens => dump_tokens(&source),
                Stage::Tree => parsed.module.as_ref().map(dump_tree).unwrap_or_default(),
            })?;
            report::show(&source, &parsed.diagnostics);
            if !parsed.is_sound() {
                status = Status::Fails;
            }
        }
        Ok(status)
    }
}
