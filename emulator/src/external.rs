//! What an engine needs whose processor is not built from this crate's parts, such as hardware.
//!
//! Such an engine keeps time itself. It shows every access to a port to the machine, whose devices
//! play the far ends of its lines, and it brings the machine up to date when a stop may be due.

use crate::devices::Port;
use crate::isa::HALT;
use crate::machine::Machine;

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

    /// Loads from `port` in `cycle`.
    pub fn load_port(&mut self, port: Port, cycle: u64) -> u32 {
        self.watch.note_load(port);
        self.devices.load(port, cycle)
    }

    /// Stores to `port` in `cycle`. The RAM behind it stays as it is.
    pub fn store_port(&mut self, port: Port, word: u32, cycle: u64) {
        self.watch.note_store(port, word);
        self.devices.store(port, word, cycle);
    }

    /// Takes over all that a host can change in `other`, but for its card, clipboard and watches.
    pub fn imitate(&mut self, other: &Machine) {
        self.cpu = other.cpu;
        self.ram.bytes.copy_from_slice(other.ram.bytes());
        let (ours, theirs) = (&mut self.devices, &other.devices);
        (ours.switches, ours.buttons, ours.leds) = (theirs.switches, theirs.buttons, theirs.leds);
        (ours.mouse, ours.gpio) = (theirs.mouse, theirs.gpio);
        ours.keyboard.clone_from(&theirs.keyboard);
        ours.serial.clone_from(&theirs.serial);
        ours.spi.imitate(&theirs.spi);
    }
}
