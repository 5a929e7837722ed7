//! The portable engine.

use crate::engine::Engine;
use crate::machine::Machine;
use crate::run::Stop;

/// The portable engine.
#[derive(Default)]
pub struct Interpreter {}

impl Engine for Interpreter {
    fn name(&self) -> &'static str {
        "interp"
    }

    fn run(&mut self, machine: &mut Machine, deadline: u64) -> Stop {
        machine.run_with(deadline, |_, _| {})
    }
}
