//! Skipping the rounds of a main loop that has nothing to do.
//!
//! Such a loop makes calls and stores to its stack, so the engines do not take it for a wait. But
//! until the timer steps, it soon comes back to the very same registers and memory. From there on
//! only the counts change, and they can be worked out.

use crate::isa::Instruction;
use crate::machine::Machine;
use crate::run::fits_a_waiting_loop;

/// The longest round that is recognised, in instructions.
const MAX_ROUND: u64 = 1000;

impl Machine {
    /// Steps once round the loop that the guest is in, and if that changes nothing but the time,
    /// accounts for the further rounds. It passes neither `deadline` nor anything to stop for.
    pub(crate) fn skip_main_loop(&mut self, deadline: u64) {
        let limit = self.free_limit(deadline);
        let (start, start_free, start_polls) = (self.cpu, self.clock.free, self.watch.polls);
        // The address of each word that is stored to, and what it held at the start.
        let mut stored: Vec<(u32, u32)> = Vec::new();
        let mut holds_until = u64::MAX;
        for length in 1..=MAX_ROUND {
            if self.may_stop_at(self.cpu.pc) || self.clock.free + 2 > limit {
                return;
            }
            let instruction = Instruction::decode(self.fetch(self.cpu.pc));
            if let Instruction::Store { b, offset, .. } = instruction {
                let address = self.cpu.registers[b].wrapping_add_signed(offset);
                if self.port_at(address).is_some() {
                    return;
                }
                let address = self.ram_address(address) & !3;
                if stored.iter().all(|&(known, _)| known != address) {
                    stored.push((address, self.ram.word(address)));
                }
            } else if !fits_a_waiting_loop(instruction) {
                return;
            }
            holds_until = holds_until.min(self.execute(instruction).unwrap_or(u64::MAX));
            if self.watch.hit.is_some() || holds_until == 0 {
                return;
            }
            if self.cpu.pc == start.pc
                && self.cpu == start
                && stored.iter().all(|&(address, word)| self.ram.word(address) == word)
            {
                let polls = self.watch.polls - start_polls + u64::from(length == 1);
                let free_cycles = self.clock.free - start_free;
                return self.skip_rounds(length, free_cycles, polls, limit, holds_until);
            }
        }
    }
}
