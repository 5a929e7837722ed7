//! Feeds damaged input to every parser of the host, and any code to the engines.
//!
//! A [`Target`] is a function that takes any bytes and panics if the product misbehaves on them.
//! `main.rs` hands it to libFuzzer, and the tests give it a quick share of seeded mutations.
//! `docs/internals/testing.md` says how to run both.

mod mutate;
mod samples;
mod targets;

pub use mutate::{Mutator, Shape};
pub use targets::TARGETS;

/// One kind of input, and all that the product does with it.
pub struct Target {
    /// What `cargo xtask fuzz` calls it.
    pub name: &'static str,
    /// What its inputs consist of.
    pub shape: Shape,
    /// Makes inputs to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Tries one input, and panics on a finding.
    pub check: fn(&[u8]) -> Reach,
}

/// How far an input got. The tests count these, to show that a target gets past the first check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// It was refused on the way.
    Partway,
    /// It went through every stage.
    End,
}

impl Reach {
    fn end_if(condition: bool) -> Reach {
        if condition { Reach::End } else { Reach::Partway }
    }
}
