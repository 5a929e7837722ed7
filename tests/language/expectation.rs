//! What the comments of a test say must happen.

use std::fmt;

use anyhow::{Context, bail};

use crate::case::Module;

/// A line of a module.
#[derive(Clone, PartialEq, Eq)]
pub struct Place {
    pub module: String,
    pub line: usize,
}

/// What a program does when it is loaded.
#[derive(Default, PartialEq, Eq)]
pub struct Behaviour {
    /// The lines that it prints.
    pub output: Vec<String>,
    /// The number and the place of the trap that ends it.
    pub trap: Option<(u32, Place)>,
}

/// What must become of a test's modules.
pub enum Expectation {
    /// There is exactly one error, and its words include `word`.
    Error { place: Place, word: String },
    /// They compile and run.
    Run(Behaviour),
}

impl Expectation {
    /// Collects the comments `prints`, `trap` and `error`.
    pub fn of(modules: &[Module]) -> anyhow::Result<Expectation> {
        let (mut output, mut traps, mut errors) = (Vec::new(), Vec::new(), Vec::new());
        for module in modules {
            for (text, line) in module.text.lines().zip(1..) {
                let place = || Place { module: module.name.clone(), line };
                if let Some(values) = comment(text, "prints") {
                    output.extend(values.split(", ").map(str::to_owned));
                }
                if let Some(number) = comment(text, "trap") {
                    traps.push((number.parse().context("a trap needs a number")?, place()));
                }
                if let Some(word) = comment(text, "error") {
                    errors.push(Expectation::Error { place: place(), word: word.to_owned() });
                }
            }
        }
        Ok(match (output.len(), traps.len(), errors.len()) {
            (0, 0, 1) => errors.remove(0),
            (1.., 0, 0) | (_, 1, 0) => Expectation::Run(Behaviour { output, trap: traps.pop() }),
            _ => bail!("a test expects one error, or else output, one trap or both"),
        })
    }
}

/// The rest of a comment in `line` that starts with `keyword`.
fn comment<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let (_, rest) = line.split_once(&format!("(* {keyword} "))?;
    Some(rest.split_once(" *)")?.0)
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}.Mod:{}", self.module, self.line)
    }
}

impl fmt::Display for Behaviour {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "[{}]", self.output.join(", "))?;
        match &self.trap {
            Some((number, place)) => write!(formatter, ", then trap {number} at {place}"),
            None => Ok(()),
        }
    }
}
