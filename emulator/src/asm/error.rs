//! What can be wrong with a source text.

use super::{ADDRESS_LIMIT, MAX_NESTING, MAX_SOURCE_BYTES};

/// The first mistake in a source text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {problem}")]
pub struct Error {
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// What is wrong there.
    pub problem: Problem,
}

/// A kind of mistake.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Problem {
    #[error("the source is longer than {} MiB", MAX_SOURCE_BYTES >> 20)]
    SourceTooLong,
    #[error("the character {0:?} has no meaning here")]
    StrayCharacter(char),
    #[error("this is not UTF-8 text; save the source as UTF-8")]
    Encoding,
    #[error("`{0}` is not a number; write 26, 0x1A or 0b11010")]
    BadNumber(String),
    #[error("the closing quote is missing")]
    OpenQuote,
    #[error(r#"unknown escape; there are \n, \r, \t, \0, \\, \' and \""#)]
    BadEscape,
    #[error("expected {expected}, found {found}")]
    Expected { expected: &'static str, found: String },
    #[error("`{0}` is not an instruction or a directive")]
    UnknownMnemonic(String),
    #[error("`{0}` is not defined")]
    Undefined(String),
    #[error("`{0}` is needed before its value is known; define it earlier")]
    NotKnownYet(String),
    #[error("`{0}` is defined twice")]
    Redefined(String),
    #[error("{value} is out of range for {what}, which takes {min} to {max}")]
    OutOfRange { what: &'static str, value: i64, min: i64, max: i64 },
    #[error("the address {0:#X} is not a multiple of 4")]
    Misaligned(u32),
    #[error("the program goes beyond the address {ADDRESS_LIMIT:#X}")]
    ProgramTooLong,
    #[error("division by zero")]
    DivisionByZero,
    #[error("the result does not fit into 64 bits")]
    Overflow,
    #[error("the expression nests deeper than {MAX_NESTING} levels")]
    TooDeep,
}

/// A problem at a byte offset. Lines are counted only when one is reported.
pub(super) struct Fault(pub usize, pub Problem);

impl Fault {
    pub(super) fn locate(self, source: &str) -> Error {
        let before = &source[..self.0];
        let line_ends = before.matches(['\r', '\n']).count() - before.matches("\r\n").count();
        let column = before.chars().rev().take_while(|c| !matches!(c, '\r' | '\n')).count();
        Error { line: line_ends + 1, column: column + 1, problem: self.1 }
    }
}
