//! The portable engine. It decodes each word of RAM once, and runs the decoded form in a tight loop.

mod decoded;
mod sprint;

use self::decoded::Decoded;
use crate::engine::Engine;
use crate::machine::{Machine, ROM_START};
use crate::run::Stop;

/// The table of decoded words grows by this many at a time.
const GROWTH: usize = 4096;

/// The portable engine.
#[derive(Default)]
pub struct Interpreter {
    /// An entry for each word from address 0 up to the highest code seen.
    code: Vec<Decoded>,
}

impl Engine for Interpreter {
    fn name(&self) -> &'static str {
        "interp"
    }

    fn run(&mut self, machine: &mut Machine, deadline: u64) -> Stop {
        machine.run_with(deadline, |machine, limit| {
            self.forget_stale_code(machine);
            while sprint::sprint(&self.code, machine, limit) && self.decode_next(machine) {}
        })
    }
}

impl Interpreter {
    fn forget_stale_code(&mut self, machine: &mut Machine) {
        while let Some(index) = machine.ram.stale_code.pop() {
            self.code[index as usize] = Decoded::UNKNOWN;
        }
    }

    /// Decodes the next instruction, unless it lies in the ROM or in a mirror of the RAM.
    fn decode_next(&mut self, machine: &mut Machine) -> bool {
        let pc = machine.cpu.pc;
        let Some(mark) = machine.ram.code_marks.get_mut(pc as usize).filter(|_| pc < ROM_START)
        else {
            return false;
        };
        *mark = 1;
        if self.code.len() <= pc as usize {
            self.code.resize(pc as usize + GROWTH, Decoded::UNKNOWN);
        }
        self.code[pc as usize] = Decoded::at(machine, pc);
        true
    }
}
