//! Running guest code without the guest noticing.

use std::collections::HashMap;

use risc5_emulator::isa::Instruction;
use risc5_emulator::{Cpu, Machine};

use super::stack::Frame;

/// A sound system needs a small part of this for any one call, with a read from the disk included.
const MAX_STEPS: u32 = 5_000_000;
/// The unit in which a fork saves memory.
const PAGE_BYTES: usize = 256;

/// A second processor and devices, which borrow the memory and put back what they have changed.
pub(super) struct Fork<'a> {
    pub machine: Machine,
    original: &'a mut Machine,
    /// The pages that have been stored into, as they were before.
    saved: HashMap<usize, Vec<u8>>,
    /// The page of the last store, which spares most look-ups.
    last_page: Option<usize>,
}

impl Fork<'_> {
    /// Goes on from where `original` is, with no card and no interrupts.
    pub fn of(original: &mut Machine) -> Fork<'_> {
        let mut machine = Machine::around(original.config(), std::mem::take(&mut original.ram));
        machine.cpu = Cpu { interrupts: machine.cpu.interrupts, ..original.cpu };
        machine.devices.mouse = original.devices.mouse;
        Fork { machine, original, saved: HashMap::new(), last_page: None }
    }

    /// A frame with room for `bytes` of variables, for a fork that never goes back to what the
    /// guest was doing, and so can have the whole stack.
    pub fn frame(&mut self, bytes: u32) -> Frame {
        let top = self.machine.config().layout.stack_top();
        (top - bytes..top).step_by(PAGE_BYTES).for_each(|at| self.save(at));
        self.save(top - 1);
        Frame { pointer: top }
    }

    /// Runs a procedure and tells whether it returned.
    pub fn call(&mut self, frame: &Frame, procedure: u32, arguments: &[u32]) -> bool {
        frame.enter(&mut self.machine.cpu, procedure, arguments);
        (0..MAX_STEPS).any(|_| {
            self.step();
            frame.has_returned(&self.machine.cpu)
        })
    }

    /// Runs one instruction.
    pub fn step(&mut self) {
        let cpu = &self.machine.cpu;
        if let Instruction::Store { b, offset, .. } =
            Instruction::decode(self.machine.fetch(cpu.pc))
        {
            self.save(self.machine.ram_address(cpu.registers[b].wrapping_add_signed(offset)));
        }
        self.machine.step();
    }

    /// Whether the memory is as it was at the start.
    pub fn memory_is_unchanged(&self) -> bool {
        let memory = self.machine.ram.bytes();
        self.saved.iter().all(|(page, bytes)| memory[page * PAGE_BYTES..].starts_with(bytes))
    }

    fn save(&mut self, address: u32) {
        let page = address as usize / PAGE_BYTES;
        if self.last_page.replace(page) != Some(page)
            && let Some(bytes) = self.machine.ram.bytes().chunks(PAGE_BYTES).nth(page)
        {
            self.saved.entry(page).or_insert_with(|| bytes.to_vec());
        }
    }
}

impl Drop for Fork<'_> {
    fn drop(&mut self) {
        let ram = &mut self.machine.ram;
        for (page, bytes) in &self.saved {
            for (word, address) in bytes.as_chunks().0.iter().zip((page * PAGE_BYTES..).step_by(4))
            {
                // Writing back an unchanged word would cost the engine any code that it made of it.
                let (word, address) = (u32::from_le_bytes(*word), address as u32);
                if ram.word(address) != word {
                    ram.set_word(address, word);
                }
            }
        }
        std::mem::swap(ram, &mut self.original.ram);
    }
}
