//! What differs in memory between the families of systems, and how a family is recognized.

use risc5_compiler::link::layout::{TOP_MODULE_ADDRESS, descriptor};
use risc5_compiler::object::trap;
use risc5_emulator::Ram;

/// Why a loader refuses. Each family has its own numbers for these.
#[derive(Clone, Copy)]
pub(crate) enum Refusal {
    NotFound,
    Version,
    Key,
    Damaged,
    NoCommand,
    NoRoom,
    TooDeep,
    Misnamed,
}

/// A way to keep modules in memory, and what goes with it. In every family a module's descriptor
/// starts with its name, the next module, key, number, size, clients and the address of its data.
pub(crate) struct Family {
    /// Where the descriptor has the address of the code. Those of the tables of imports, commands,
    /// entries and global pointers follow it.
    pub code: u32,
    /// Where every trap instruction goes. So does NEW, which is number 0.
    pub trap_vector: u32,
    /// The register that holds that address.
    trap_register: u32,
    /// What the values of `Modules.res` mean.
    pub refusals: &'static [(u32, Refusal)],
}

impl Family {
    /// Project Oberon 2013 and the bundled system, whose loader adds the refusals from 8 on.
    pub const PROJECT_OBERON: Family = Family {
        code: descriptor::CODE,
        trap_vector: 0x20,
        trap_register: 12,
        refusals: &[
            (1, Refusal::NotFound),
            (2, Refusal::Version),
            (3, Refusal::Key),
            (4, Refusal::Damaged),
            (5, Refusal::NoCommand),
            (7, Refusal::NoRoom),
            (8, Refusal::TooDeep),
            (9, Refusal::TooDeep),
            (10, Refusal::Misnamed),
        ],
    };

    /// Its descriptor also has the addresses of the strings and of the type descriptors.
    const EXTENDED_OBERON: Family = Family {
        code: descriptor::CODE + 8,
        trap_vector: 4,
        trap_register: 13,
        refusals: &[
            (1, Refusal::NotFound),
            (2, Refusal::Version),
            (3, Refusal::Key),
            (4, Refusal::Damaged),
            (5, Refusal::NoRoom),
            (6, Refusal::NoCommand),
        ],
    };

    /// The family of the system in memory.
    pub fn of(ram: &Ram) -> Option<&'static Family> {
        Family::of_bytes(ram.bytes())
    }

    /// The same for a boot area, which is a picture of the memory. The family is the one with the
    /// longest descriptor that fits the top module.
    pub fn of_bytes(memory: &[u8]) -> Option<&'static Family> {
        let families = [&Family::EXTENDED_OBERON, &Family::PROJECT_OBERON];
        families.into_iter().find(|family| family.fits(memory) == Some(true))
    }

    /// Whether the top module's addresses ascend, and lie in its own block.
    fn fits(&self, memory: &[u8]) -> Option<bool> {
        let word = |at: u32| Some(u32::from_le_bytes(*memory.get(at as usize..)?.first_chunk()?));
        let top = word(TOP_MODULE_ADDRESS)?;
        let field = |offset| word(top.checked_add(offset)?);
        let last = self.code + (descriptor::POINTERS - descriptor::CODE);
        let mut previous = top.checked_add(last)?;
        for offset in (descriptor::DATA..=last).step_by(4) {
            previous = field(offset).filter(|&address| address >= previous)?;
        }
        Some(previous - top <= field(descriptor::SIZE)?)
    }

    /// The number of a trap instruction, if `word` is one.
    pub fn trap_number(&self, word: u32) -> Option<u32> {
        trap::number(word ^ self.trap_register ^ Family::PROJECT_OBERON.trap_register)
    }
}
