//! Completes the fixups of a module for a given place in memory, as the loader does.

use super::{
    CALL_LINK, Chain, Export, Family, Fixup, FixupError, ObjectFile, Reference, WORD_BYTES,
};

const BRANCH_OFFSET_MASK: u32 = 0x00FF_FFFF;
/// The operation and the target register of a data link, which stay.
const LOAD_MASK: u32 = 0xFF00_0000;
/// R12, as the base register of a load.
const FROM_MODULE_TABLE: u32 = 12 << 20;
const PARTNER_OFFSET_MASK: u32 = 0xFFFF;

/// `MOV'` of a constant to the upper half. Extended Oberon's loader marks it with 1 in the unused
/// source register.
const MOVE_UPPER_HALF: u32 = 0x6010_0000;
const INCLUSIVE_OR: u32 = 0x4006_0000;
/// The target and the source register of an instruction.
const REGISTERS_MASK: u32 = 0x0FF0_0000;
const MEMORY_FORMAT: u32 = 1 << 31;

/// Where a module lies in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// Its number, which is its slot in the module table if the system has one.
    pub number: u32,
    /// The address of its data.
    pub data: u32,
    /// The address of its code.
    pub code: u32,
}

/// What clients must know of a module in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exporter {
    /// Where it lies.
    pub placement: Placement,
    /// Its [`ObjectFile::entries`].
    pub entries: Vec<u32>,
}

/// The parts of a module that loading changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relocated {
    /// The words at [`ObjectFile::descriptors_offset`] in its data.
    pub descriptors: Vec<u32>,
    /// Its instructions.
    pub code: Vec<u32>,
}

impl ObjectFile {
    /// The words that the loader leaves in memory when it puts this module at `own`. There must be
    /// an exporter for each of the module's imports, in their order.
    pub fn relocate(&self, own: Placement, imports: &[&Exporter]) -> Result<Relocated, FixupError> {
        assert_eq!(imports.len(), self.imports.len(), "each import needs its exporter");
        let module = |export: Export| self.imports[export.import].name.clone();
        let resolve = |export: Export| {
            let Exporter { placement, entries } = imports[export.import];
            let missing = || FixupError::NoExport { module: module(export), number: export.number };
            entries.get(export.number).map(|&entry| (placement, entry)).ok_or_else(missing)
        };

        let (mut descriptors, mut code) = (self.descriptors.clone(), self.code.clone());
        let is_extended = self.family() == Family::Extended;
        for Fixup { index, reference } in self.fixups()? {
            match reference {
                Reference::Call(export) => {
                    let (home, entry) = resolve(export)?;
                    let next = own.code.wrapping_add((index as u32 + 1) * WORD_BYTES);
                    let distance = home.code.wrapping_add(entry).wrapping_sub(next);
                    code[index] = CALL_LINK | (distance / WORD_BYTES) & BRANCH_OFFSET_MASK;
                }
                Reference::OwnData if is_extended => {
                    let broken = FixupError::Broken { chain: Chain::Data, index };
                    let low = code.get(index + 1).ok_or(broken)? & PARTNER_OFFSET_MASK;
                    let [_, high, _] = Chain::Data.fields(Family::Extended, code[index]);
                    set_address(&mut code[index..], own.data.wrapping_add(high << 16 | low));
                }
                Reference::Data(export) if is_extended => {
                    let (home, entry) = resolve(export)?;
                    set_address(&mut code[index..], home.data.wrapping_add(entry));
                }
                Reference::Procedure(export) if is_extended => {
                    let (home, entry) = resolve(export)?;
                    set_address(&mut code[index..], home.code.wrapping_add(entry));
                }
                Reference::OwnData => code[index] = load_of_data_address(code[index], &own),
                Reference::Data(export) | Reference::Procedure(export) => {
                    let (home, mut offset) = resolve(export)?;
                    if matches!(reference, Reference::Procedure(_)) {
                        offset = offset.saturating_add(home.code.wrapping_sub(home.data));
                    }
                    if offset > PARTNER_OFFSET_MASK {
                        let number = export.number;
                        return Err(FixupError::OutOfReach { module: module(export), number });
                    }
                    code[index] = load_of_data_address(code[index], home);
                    code[index + 1] = code[index + 1] & !PARTNER_OFFSET_MASK | offset;
                }
                Reference::OwnType(offset) => {
                    let start = own.data.wrapping_add(self.descriptors_offset() as u32);
                    descriptors[index] = start.wrapping_add(offset);
                }
                Reference::OwnMethod(offset) => descriptors[index] = own.code.wrapping_add(offset),
                Reference::Method(export) => {
                    let (home, entry) = resolve(export)?;
                    descriptors[index] = home.code.wrapping_add(entry);
                }
                Reference::Type(export) => {
                    let (home, entry) = resolve(export)?;
                    descriptors[index] = home.data.wrapping_add(entry);
                }
            }
        }
        Ok(Relocated { descriptors, code })
    }
}

/// Makes a data link of Extended Oberon and its partner reach `address`, each with one half of it.
/// A partner that is no load or store becomes an IOR; the compiler of version 1.9 writes an ADD.
fn set_address(pair: &mut [u32], address: u32) {
    let register = pair[0] >> 26 & 0xF;
    let kept = match pair[1] & MEMORY_FORMAT {
        0 => INCLUSIVE_OR | pair[1] & REGISTERS_MASK,
        _ => pair[1] & !PARTNER_OFFSET_MASK,
    };
    pair[0] = MOVE_UPPER_HALF | register << 24 | address >> 16;
    pair[1] = kept | address & PARTNER_OFFSET_MASK;
}

fn load_of_data_address(link: u32, module: &Placement) -> u32 {
    link & LOAD_MASK | FROM_MODULE_TABLE | module.number.wrapping_mul(WORD_BYTES)
}
