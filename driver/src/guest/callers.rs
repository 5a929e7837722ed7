//! The procedures that a guest is running, found with the source maps of its object files.
//!
//! The guest's memory and files may hold anything, so the chain ends wherever they make no sense.

use std::collections::HashMap;
use std::fmt;

use risc5_compiler::object::{LineRun, MappedProcedure, ObjectFile, ReturnAddress, SourceMap};
use risc5_emulator::Ram;
use risc5_emulator::isa::LINK;

use crate::guest::modules::{self, LoadedModule};
use crate::guest::trap::STACK_POINTER;

/// A longer chain is cut here.
const MAX_FRAMES: usize = 32;

/// Gives the present contents of a guest's file, by name.
pub(crate) type Files<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

/// A running procedure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// Its module.
    pub module: String,
    /// Its name. A body has the name of its module.
    pub procedure: String,
    /// The source line that it has come to.
    pub line: u32,
    /// How many more frames of a recursion stand at this same place.
    pub repeats: u32,
}

impl Frame {
    /// Whether it is NEW or `Traps.Raise`, which trap on behalf of their caller.
    fn is_messenger(&self) -> bool {
        ["Traps", "Kernel"].contains(&self.module.as_str())
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}.{}, line {}", self.module, self.procedure, self.line)?;
        match self.repeats {
            0 => Ok(()),
            more => write!(formatter, " ({} times)", more + 1),
        }
    }
}

/// Whether a procedure only starts commands, tasks and module bodies. Its frames are left out, and
/// the chain ends if the system has called it. The guest's `TrapCallers` has the same rule.
fn is_launcher(module: &str, procedure: &str) -> bool {
    matches!((module, procedure), ("Modules", _) | ("Oberon", "Call" | "RunTask" | "Loop"))
}

/// The address behind the modules of the boot, of which `System` is the last. A program's own module
/// may have taken its name, and left it `_System`.
fn system_end(loaded: &[LoadedModule]) -> u32 {
    let named = loaded.iter().filter(|module| module.name.trim_start_matches('_') == "System");
    named.map(|module| module.code.end).min().unwrap_or(u32::MAX)
}

/// The frame of the instruction at `address` and those of its callers, as far as they have source
/// maps. `registers` are as that instruction left them.
pub(crate) fn chain(ram: &Ram, files: Files, mut address: u32, registers: &[u32]) -> Vec<Frame> {
    let (loaded, mut maps) = (modules::loaded(ram), HashMap::new());
    let (mut frames, mut stack) = (Vec::<Frame>::new(), registers[STACK_POINTER]);
    // Callees leave a register with a return address alone, so each register serves one frame at most.
    let mut spent_registers = 1_u16 << LINK;
    let (system_end, mut launched) = (system_end(&loaded), false);
    while let Some(module) = loaded.iter().find(|module| module.code.contains(&address))
        && let Some(map) = maps.entry(&module.name).or_insert_with(|| map_of(module, ram, files))
        && let index = (address - module.code.start) / 4
        && let Some(procedure) = map.procedure_at(index)
        && frames.len() < MAX_FRAMES
    {
        if !frames.is_empty() && is_launcher(&module.name, &procedure.name) {
            launched = true;
        } else if launched && address < system_end {
            return frames;
        } else {
            let here = frames_at(&module.name, map, procedure, index);
            frames.extend(here.into_iter().filter(|frame| !frame.is_messenger()));
            launched = false;
        }
        let call = address;
        let mut repeats = 0;
        loop {
            let link = match procedure.return_address {
                ReturnAddress::Frame(offset) => ram.word(stack.wrapping_add(offset)),
                ReturnAddress::Register(number) if spent_registers >> number & 1 == 0 => {
                    spent_registers |= 1 << number;
                    registers[usize::from(number)]
                }
                ReturnAddress::Register(_) => return frames,
            };
            let Some(above) = stack.checked_add(procedure.frame_bytes) else { return frames };
            let is_stuck =
                above == stack && matches!(procedure.return_address, ReturnAddress::Frame(_));
            if above as usize > ram.bytes().len() || is_stuck {
                return frames;
            }
            (address, stack) = (link.wrapping_sub(4), above);
            if address != call {
                break;
            }
            repeats += 1;
        }
        if let Some(last) = frames.last_mut().filter(|_| !launched) {
            last.repeats += repeats;
        }
    }
    frames
}

/// The frame of a code word, behind one for the procedure that was inlined there.
fn frames_at(module: &str, map: &SourceMap, host: &MappedProcedure, index: u32) -> Vec<Frame> {
    let frame = |procedure: &MappedProcedure, line| Frame {
        module: module.to_owned(),
        procedure: procedure.name.clone(),
        line,
        repeats: 0,
    };
    let Some(run) = map.run_at(index) else { return Vec::new() };
    let Some(call_line) = run.call_line else { return vec![frame(host, run.line)] };
    vec![frame(inlined_in(map, run).unwrap_or(host), run.line), frame(host, call_line)]
}

/// The procedure that `run` stems from, if it is inlined code.
pub(crate) fn inlined_in<'a>(map: &'a SourceMap, run: &LineRun) -> Option<&'a MappedProcedure> {
    run.call_line?;
    let around = map.procedures.iter().filter(|procedure| procedure.lines.contains(&run.line));
    around.max_by_key(|procedure| procedure.lines.start())
}

fn map_of(module: &LoadedModule, ram: &Ram, files: Files) -> Option<SourceMap> {
    object_of(module, ram, files)?.source_map().ok()?
}

/// A module's file, unless that has changed since the module was loaded.
pub(crate) fn object_of(module: &LoadedModule, ram: &Ram, files: Files) -> Option<ObjectFile> {
    let object = ObjectFile::parse(&files(&ObjectFile::file_name(&module.name))?).ok()?;
    let loaded = module.code_words(ram);
    // Trap instructions hold their lines, and no loader changes them.
    let same = |(&stored, loaded): (&u32, &u32)| {
        object.family().trap_number(stored).is_none() || stored == *loaded
    };
    let is_current = object.code.len() == loaded.len() && object.code.iter().zip(&loaded).all(same);
    is_current.then_some(object)
}
