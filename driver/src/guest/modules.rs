//! The modules that a guest has loaded, read from its memory.
//!
//! The memory belongs to the guest and may hold anything, so no read here can fail or go on forever.

use std::fmt;
use std::ops::Range;

use risc5_compiler::link::layout::{NAME_BYTES, TOP_MODULE_ADDRESS, descriptor};
use risc5_emulator::{Machine, Ram};

/// The export number of `Modules.root`.
const ROOT: u32 = 2;
/// More modules than any system can load. A longer list has a cycle.
const MAX_MODULES: usize = 1024;

/// A module in the guest's memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadedModule {
    /// Its name.
    pub name: String,
    /// The key of its symbol file.
    pub key: u32,
    /// How many loaded modules import it.
    pub clients: u32,
    /// The address of its descriptor.
    pub descriptor: u32,
    /// The addresses of its type descriptors, variables and strings.
    pub data: Range<u32>,
    /// The addresses of its instructions.
    pub code: Range<u32>,
    /// The address of its table of entries.
    pub entries: u32,
    /// The address of its table of global pointers.
    pub pointers: u32,
}

impl LoadedModule {
    fn at(ram: &Ram, descriptor: u32) -> LoadedModule {
        let word = |offset| ram.word(descriptor.wrapping_add(offset));
        LoadedModule {
            name: name_at(ram, descriptor),
            key: word(descriptor::KEY),
            clients: word(descriptor::CLIENTS),
            descriptor,
            data: word(descriptor::DATA)..word(descriptor::CODE),
            code: word(descriptor::CODE)..word(descriptor::IMPORTS),
            entries: word(descriptor::ENTRIES),
            pointers: word(descriptor::POINTERS),
        }
    }

    /// Its instructions as they are now, with the loader's fixups applied.
    pub fn code_words(&self, ram: &Ram) -> Vec<u32> {
        let end = self.code.end.min(ram.bytes().len() as u32);
        (self.code.start..end).step_by(4).map(|address| ram.word(address)).collect()
    }

    /// The same as bytes. None are given if the descriptor points outside the memory.
    pub(crate) fn code_bytes<'a>(&self, ram: &'a Ram) -> &'a [u8] {
        ram.bytes().get(self.code.start as usize..self.code.end as usize).unwrap_or_default()
    }

    /// The address of the procedure with this export number.
    pub fn procedure(&self, ram: &Ram, export: u32) -> u32 {
        self.code.start.wrapping_add(self.entry(ram, export))
    }

    /// The address of the variable or type descriptor with this export number.
    pub fn variable(&self, ram: &Ram, export: u32) -> u32 {
        self.data.start.wrapping_add(self.entry(ram, export))
    }

    fn entry(&self, ram: &Ram, export: u32) -> u32 {
        ram.word(self.entries.wrapping_add(4 * export))
    }
}

/// Every loaded module, in the order of the guest's list.
pub(crate) fn loaded(ram: &Ram) -> Vec<LoadedModule> {
    let core = list(ram, ram.word(TOP_MODULE_ADDRESS));
    match named(&core, "Modules").map(|modules| ram.word(modules.variable(ram, ROOT))) {
        None | Some(0) => core,
        Some(root) => list(ram, root),
    }
}

pub(crate) fn named<'a>(modules: &'a [LoadedModule], name: &str) -> Option<&'a LoadedModule> {
    modules.iter().find(|module| module.name == name)
}

fn list(ram: &Ram, first: u32) -> Vec<LoadedModule> {
    let next = |descriptor: &u32| Some(ram.word(descriptor.wrapping_add(descriptor::NEXT)));
    std::iter::successors(Some(first), next)
        .take_while(|&descriptor| descriptor != 0)
        .take(MAX_MODULES)
        .map(|descriptor| LoadedModule::at(ram, descriptor))
        // A freed module stays in the list, without a name.
        .filter(|module| !module.name.is_empty())
        .collect()
}

/// A `Modules.ModuleName`, with whatever cannot be printed escaped.
pub(crate) fn name_at(ram: &Ram, address: u32) -> String {
    let bytes = ram.bytes().iter().skip(address as usize).take(NAME_BYTES as usize);
    let escaped = bytes.take_while(|&&byte| byte != 0).flat_map(|byte| byte.escape_ascii());
    escaped.map(char::from).collect()
}

/// Where an instruction lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// Its address.
    pub address: u32,
    /// The module that holds it, and its distance in bytes from the start of that module's code.
    pub module: Option<(String, u32)>,
}

impl Location {
    /// Of the instruction that `machine` runs next.
    pub fn of(machine: &Machine) -> Location {
        Location::at(&machine.ram, machine.cpu.address())
    }

    pub(crate) fn at(ram: &Ram, address: u32) -> Location {
        let module = loaded(ram).into_iter().find(|module| module.code.contains(&address));
        Location { address, module: module.map(|found| (found.name, address - found.code.start)) }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        const ROM: u32 = 0xFF_C000;
        match &self.module {
            Some((name, offset)) => write!(formatter, "in module {name}, at word {}", offset / 4),
            None if self.address >= ROM => write!(formatter, "in the boot ROM"),
            None => write!(formatter, "outside any module, at address {:06X}H", self.address),
        }
    }
}
