//! A booted system that waits for a program, as bytes. Resuming it is quicker than booting.

use risc5_compiler::object::ObjectFile;
use risc5_disk_image::Image;

use super::Session;
use super::error::{BootFailure, SessionError};
use super::system::System;
use super::watch::SECOND;
use crate::building::read_if_present;
use crate::host::{Bridge, OutputBuffer, Streams};
use crate::setup::Setup;

/// The body of the first turns the system's input and output over to the host's streams. Most
/// programs need the others.
const PRELOADED: [&str; 3] = ["HostConsole", "In", "Out"];

/// Memory is saved in pages of this size, each behind its address. Pages of zeros are left out.
const PAGE_BYTES: usize = 4096;

impl Session {
    /// Boots the bundled system and makes it ready for [`Session::run_program`].
    pub fn stand_by(image: Image, setup: &Setup) -> Result<Session, SessionError> {
        if read_if_present(&image, &ObjectFile::file_name(PRELOADED[0]))?.is_none() {
            return Err(SessionError::NoConsole);
        }
        let mut session = Session::boot(image, setup)?;
        session.connect_host(Bridge::new(None, Some(Streams::idle())));
        for module in PRELOADED {
            if let Some(failure) = session.load_module(module)?.failure {
                return Err(SessionError::Boot(BootFailure::Preload(module, Box::new(failure))));
            }
        }
        Ok(session)
    }

    /// The state that [`Session::stand_by`] has left, but for the disk. Of the devices nothing is
    /// saved: they are idle, and the drivers set them up anew for each use.
    pub fn suspend(&self) -> Vec<u8> {
        let (cpu, counts) = (&self.computer.cpu, self.counts());
        let output = self.bridge.output.map_or(0, |buffer| buffer.address);
        let others = [cpu.h, cpu.pc, cpu.interrupts.enabled.into(), output];
        let counts = [counts.instructions, counts.cycles, cpu.interrupts.pending_from];
        let numbers = cpu.registers.into_iter().chain(others).map(u64::from).chain(counts);
        let mut bytes: Vec<u8> = numbers.flat_map(u64::to_le_bytes).collect();
        for (number, page) in self.computer.ram.bytes().chunks(PAGE_BYTES).enumerate() {
            if page.iter().any(|&byte| byte != 0) {
                bytes.extend(((number * PAGE_BYTES) as u32).to_le_bytes());
                bytes.extend(page);
            }
        }
        bytes
    }

    /// Goes on from what this very build has [suspended](Session::suspend) with the same
    /// configuration. `image` is the disk as it was then.
    pub fn resume(state: &[u8], image: Image, setup: &Setup) -> Option<Session> {
        let (numbers, pages) = state.split_at_checked(23 * size_of::<u64>())?;
        let numbers: Vec<_> =
            numbers.as_chunks().0.iter().map(|&n| u64::from_le_bytes(n)).collect();
        let &[ref registers @ .., h, pc, enabled, output, instructions, cycles, pending_from] =
            numbers.as_slice()
        else {
            return None;
        };

        let mut session = Session::power_up(image, setup);
        let machine = &mut session.computer;
        for page in pages.chunks(size_of::<u32>() + PAGE_BYTES) {
            let (address, bytes) = page.split_first_chunk()?;
            machine.ram.write(u32::from_le_bytes(*address), bytes);
        }
        machine.set_counts(instructions, cycles);
        let cpu = &mut machine.cpu;
        cpu.registers = std::array::from_fn(|number| registers[number] as u32);
        (cpu.h, cpu.pc) = (h as u32, pc as u32);
        (cpu.interrupts.enabled, cpu.interrupts.pending_from) = (enabled != 0, pending_from);

        session.adopt(System::find(&session.computer.ram).ok()?);
        session.watch_polls(true);
        session.bridge.output = Some(OutputBuffer::at(output as u32));
        session.next_tick = cycles + SECOND;
        session.at_rest = true;
        Some(session)
    }
}
