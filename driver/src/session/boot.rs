//! From power-up to the main loop, or to the reason why the system never gets there.

use risc5_emulator::devices::Port;
use risc5_emulator::isa::HALT;

use super::Session;
use super::error::{BootFailure, SessionError};
use super::system::{self, System};
use super::watch::{SECOND, Sight};
use crate::guest::modules::Location;

/// The stock system is up after a second and a half.
const PATIENCE: u64 = 10 * SECOND;
/// A system reads the header of every file as it starts, which takes a part of this.
const PATIENCE_PER_FILE: u64 = SECOND / 100;
/// A driver may look at the mouse as it starts. Whatever does it so often is a main loop.
const MAX_EARLY_POLLS: u32 = 100;

impl Session {
    /// Runs until the system is up and has nothing left to do.
    pub fn finish_boot(&mut self) -> Result<(), SessionError> {
        let image = self.disk.image();
        let files = image.files()?.len() as u64;
        image.boot_area()?;
        let result = self.reach_main_loop(PATIENCE + files * PATIENCE_PER_FILE);
        let ram = &self.computer.ram;
        if system::ignores_layout(ram, self.setup.config.layout) {
            return Err(SessionError::IgnoresLayout);
        }
        let failure = match result {
            Err(SessionError::Boot(failure)) => failure,
            Err(SessionError::Crashed(location)) => BootFailure::Hung(location),
            other => return other,
        };
        // A module that could not be loaded is the cause of whatever went wrong afterwards.
        Err(SessionError::Boot(self.last_load_error().map_or(failure, BootFailure::Load)))
    }

    fn reach_main_loop(&mut self, deadline: u64) -> Result<(), SessionError> {
        self.computer.watch_loads(Port::MOUSE, true);
        let system = self.await_system(deadline)?;
        self.computer.watch_loads(Port::MOUSE, false);

        self.adopt(system);
        let settled = self.settle_by(deadline);
        if let Some(trap) = self.stray_trap.take() {
            return Err(SessionError::Boot(BootFailure::Trapped(trap)));
        }
        settled?;
        if self.computer.ram.word(system.oberon.log) == 0 {
            return Err(SessionError::Boot(BootFailure::NoLog));
        }
        Ok(())
    }

    /// Starts to watch a system that is in memory.
    pub(super) fn adopt(&mut self, system: System) {
        self.system = Some(system);
        self.main_loop_code = system::main_loop_code(&self.computer.ram);
        self.computer.set_breakpoint(system.oberon.main_loop, true);
        self.computer.set_breakpoint(system.kernel.install, true);
    }

    /// Runs until the guest looks at the mouse with all the modules of a system loaded.
    fn await_system(&mut self, deadline: u64) -> Result<System, SessionError> {
        let mut polls = 0;
        let failure = loop {
            match self.advance(deadline)? {
                Sight::Input if !self.computer.cpu.interrupts.in_handler => {
                    match System::find(&self.computer.ram) {
                        Ok(system) => return Ok(system),
                        Err(module) if polls == MAX_EARLY_POLLS => {
                            break BootFailure::Foreign(module);
                        }
                        Err(_) => polls += 1,
                    }
                }
                Sight::Trap(trap) => break BootFailure::Trapped(trap),
                Sight::Tick if self.computer.fetch(self.computer.cpu.pc) != HALT => {}
                Sight::Tick | Sight::Deadline => {
                    break BootFailure::Hung(Location::of(&self.computer));
                }
                _ => {}
            }
        };
        Err(SessionError::Boot(failure))
    }
}
