//! The portable engine. It decodes each word of RAM once, and runs the decoded form in a tight loop.

mod decoded;
mod idioms;
mod sprint;

use self::decoded::Decoded;
use self::idioms::{LONGEST_IDIOM, UNKNOWN};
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
    fn allows_shortcuts(&self) -> bool {
        true
    }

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
    /// Forgets every idiom that may hold a changed word.
    fn forget_stale_code(&mut self, machine: &mut Machine) {
        while let Some(index) = machine.ram.stale_code.pop() {
            let index = index as usize;
            for entry in &mut self.code[index.saturating_sub(LONGEST_IDIOM - 1)..=index] {
                entry.idiom = UNKNOWN;
            }
        }
    }

    /// Decodes the next idiom, unless it lies in the ROM or in a mirror of the RAM.
    fn decode_next(&mut self, machine: &mut Machine) -> bool {
        let start = machine.cpu.pc as usize;
        if start + LONGEST_IDIOM > machine.ram.code_marks.len().min(ROM_START as usize) {
            return false;
        }
        if self.code.len() < start + 2 * LONGEST_IDIOM {
            self.code.resize(start + GROWTH, Decoded::UNKNOWN);
        }
        let words: [_; LONGEST_IDIOM] =
            std::array::from_fn(|offset| Decoded::at(machine, (start + offset) as u32));
        let (idiom, length) = idioms::longest(words.map(|(kind, _)| kind));
        for (entry, (_, word)) in self.code[start..start + length].iter_mut().zip(words) {
            *entry = Decoded { idiom: entry.idiom, ..word };
        }
        self.code[start].idiom = idiom;
        machine.ram.code_marks[start..start + length].fill(1);
        true
    }
}
