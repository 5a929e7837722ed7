//! Running a program to its end, on a system that stands by and is not needed afterwards.

use risc5_emulator::Counts;

use super::Session;
use super::call::Escape;
use super::command::{Failure, Request};
use super::error::SessionError;
use super::system::NEEDED;
use crate::setup::Setup;

/// How a program has ended.
#[derive(Debug)]
pub struct Ending {
    /// The work of loading it and of its commands.
    pub counts: Counts,
    /// What has cut it short, and in which module's loading or which command.
    pub halt: Option<(String, Halt)>,
}

/// Why a program has not reached its end.
#[derive(Debug)]
pub enum Halt {
    /// It trapped, or could not be called.
    Failure(Failure),
    /// The limit was reached, the guest has crashed, or a stream has failed.
    Error(SessionError),
}

impl Session {
    /// Frees `name` for a module of the program. A loaded module that has it goes on working under
    /// another. The result is false for one of the few that the session finds by name.
    pub fn set_aside(&mut self, name: &str) -> bool {
        let Some(module) = self.module(name) else { return true };
        let is_dispensable = !NEEDED.contains(&name);
        if is_dispensable {
            self.computer.ram.write(module.descriptor, format!("_{name:.30}\0").as_bytes());
        }
        is_dispensable
    }

    /// Sets the limit anew, to so many `cycles` from now.
    pub fn allow(&mut self, cycles: u64) {
        self.setup.max_cycles = cycles.saturating_add(self.computer.cycles());
    }

    /// Loads `module`, then runs each command. All that may take `max_cycles`.
    /// The system does not get to report a trap, so the output is the program's alone.
    pub fn run_program(&mut self, module: &str, commands: &[String], max_cycles: u64) -> Ending {
        let whole = Setup { max_cycles, ..self.setup.clone() };
        self.allow(max_cycles);
        let commands = commands.iter().map(|line| (line.as_str(), Request::command(line)));
        let mut counts = Counts::default();
        let mut steps = std::iter::once((module, Request::load(module))).chain(commands);
        let halt = steps.find_map(|(step, request)| {
            let halt = match self.run_step(request, &mut counts) {
                Ok(failure) => Halt::Failure(failure?),
                Err(error) => Halt::Error(whole.restate_limit(error)),
            };
            Some((step.to_owned(), halt))
        });
        Ending { counts, halt }
    }

    fn run_step(
        &mut self,
        request: Option<Request>,
        counts: &mut Counts,
    ) -> Result<Option<Failure>, SessionError> {
        let Some(request) = request else { return Ok(Some(Failure::BadName)) };
        let resting = self.computer.cpu.registers;
        let ending = self.caller()?.serve(request, counts);
        self.computer.cpu.registers = resting;
        self.bridge.flush(&self.computer.ram).map_err(SessionError::Stream)?;
        Escape::judge(ending)
    }
}
