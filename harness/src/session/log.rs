//! Reading `Oberon.Log` without the guest noticing.
//!
//! Only module `Texts` knows how a text is stored, so its own reader has to run. It runs on a fork:
//! a second processor, clock and card, which borrow the memory and put back what they have changed.

use std::collections::HashMap;

use risc5_disk_image::{Image, text};
use risc5_emulator::isa::Instruction;
use risc5_emulator::{Cpu, Machine};

use super::stack::Frame;
use super::system::{System, field};
use crate::disk::LiveDisk;

/// So many known characters are read again, to tell a log that has grown from one that was edited.
const OVERLAP: usize = 16;
/// A sound system needs a small part of this for any one call, with a read from the disk included.
const MAX_STEPS: u32 = 5_000_000;
/// No text is longer than the disk that holds it.
const MAX_LOG_BYTES: usize = 64 << 20;
/// The unit in which a fork saves memory.
const PAGE_BYTES: usize = 256;

/// The guest's log as the host last saw it.
#[derive(Default)]
pub(super) struct Log {
    known: Vec<u8>,
    /// What has not been handed out yet.
    new: Vec<u8>,
}

impl Log {
    /// Finds what has been written since the last time. If the log was cleared or edited, that is
    /// everything from the first difference on.
    pub fn update(&mut self, machine: &mut Machine, system: &System, image: Image) {
        let mut fork = Fork::of(machine, image);
        let mut start = self.known.len().saturating_sub(OVERLAP);
        let (mut read, mut whole) = fork.read_log(system, start);
        if whole && !read.starts_with(&self.known[start..]) {
            start = 0;
            (read, whole) = fork.read_log(system, start);
        }
        let same =
            read.iter().zip(&self.known[start..]).take_while(|(now, was)| now == was).count();
        // Of a system too damaged to give all of its log, believe only what continues the known part.
        if whole || start + same == self.known.len() {
            self.new.extend(&read[same..]);
            self.known.truncate(start);
            self.known.extend(read);
        }
    }

    /// Hands out what was found, with LF line ends.
    pub fn take_new(&mut self) -> String {
        let new = text::with_line_ends(&std::mem::take(&mut self.new), b'\n');
        String::from_utf8_lossy(&new).into_owned()
    }
}

struct Fork<'a> {
    machine: Machine,
    original: &'a mut Machine,
    /// The pages that have been stored into, as they were before.
    saved: HashMap<usize, Vec<u8>>,
    /// The page of the last store, which spares most look-ups.
    last_page: Option<usize>,
}

impl Fork<'_> {
    fn of(original: &mut Machine, image: Image) -> Fork<'_> {
        let mut machine = Machine::bare(original.config());
        std::mem::swap(&mut machine.ram, &mut original.ram);
        machine.cpu = Cpu { registers: original.cpu.registers, ..Cpu::default() };
        LiveDisk::insert(&mut machine, image);
        Fork { machine, original, saved: HashMap::new(), last_page: None }
    }

    /// The characters from `start` on, and whether the system was able to give all of them.
    fn read_log(&mut self, system: &System, start: usize) -> (Vec<u8>, bool) {
        let texts = system.texts;
        let log = self.machine.ram.word(system.oberon.log);
        let length = self.machine.ram.word(log.wrapping_add(field::TEXT_LENGTH)) as usize;
        if log == 0 || length > MAX_LOG_BYTES || start >= length {
            return (Vec::new(), log != 0 && length <= start);
        }

        // The fork never goes back to what the guest was doing, so it can have the whole stack.
        let top = self.machine.config().layout.stack_top();
        let mut frame = Frame { pointer: top };
        (top - Frame::MAX_RECORD_BYTES - 4..top).step_by(PAGE_BYTES).for_each(|at| self.save(at));
        self.save(top - 1);
        let reader = frame.record(&mut self.machine.ram, texts.reader_type);
        let character = frame.variable(&mut self.machine.ram, 1);

        let mut characters = Vec::new();
        if self.call(&frame, texts.open_reader, &[reader, texts.reader_type, log, start as u32]) {
            while start + characters.len() < length
                && self.call(&frame, texts.read, &[reader, texts.reader_type, character])
                && self.machine.ram.word(reader + field::READER_AT_END) as u8 == 0
            {
                characters.push(self.machine.ram.word(character) as u8);
            }
        }
        let whole = start + characters.len() == length;
        (characters, whole)
    }

    /// Runs a procedure and tells whether it returned.
    fn call(&mut self, frame: &Frame, procedure: u32, arguments: &[u32]) -> bool {
        frame.enter(&mut self.machine.cpu, procedure, arguments);
        (0..MAX_STEPS).any(|_| {
            let cpu = &self.machine.cpu;
            if let Instruction::Store { b, offset, .. } =
                Instruction::decode(self.machine.fetch(cpu.pc))
            {
                self.save(self.machine.ram_address(cpu.registers[b].wrapping_add_signed(offset)));
            }
            self.machine.step();
            frame.has_returned(&self.machine.cpu)
        })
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
