//! What an engine needs whose processor is not built from this crate's parts, such as hardware.
//!
//! Such an engine keeps time itself. It shows every access to a port to the machine, whose devices
//! play the far ends of its lines, and it brings the machine up to date when a stop may be due.

use crate::isa::HALT;
use crate::machine::Machine;
use crate::timing::Unit;

impl Machine {
    /// Whether [`Machine::due_stop`] could give a stop other than the deadline, if the program
    /// counter, in words, were `pc`.
    #[inline]
    pub fn may_stop_at(&self, pc: u32) -> bool {
        self.watch.hit.is_some()
            || self.watch.has_breakpoint(pc)
            || self.watch.halt && self.fetch(pc) == HALT
    }

    /// Sets the counts since power-up.
    pub fn set_counts(&mut self, instructions: u64, cycles: u64) {
        self.instructions = instructions;
        self.clock.free = self.clock.free_before(cycles);
    }

    /// Hears that `unit` has finished just now, on which the time of the next instruction depends.
    pub fn note_end_of(&mut self, unit: Unit) {
        self.clock.last_unit = Some((unit, self.clock.free));
    }
}
