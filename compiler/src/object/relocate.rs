//! Completes the fixups of a module for a given place in memory, as the loader does.

use super::{CALL_LINK, Export, Fixup, FixupError, ObjectFile, Reference, WORD_BYTES};

const BRANCH_OFFSET_MASK: u32 = 0x00FF_FFFF;
/// The operation and the target register of a data link, which stay.
const LOAD_MASK: u32 = 0xFF00_0000;
/// R12, as the base register of a load.
const FROM_MODULE_TABLE: u32 = 12 << 20;
const PARTNER_OFFSET_MASK: u32 = 0xFFFF;

/// Where a module lies in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// Its slot in the module table.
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
    /// The words at the start of its data.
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
        for Fixup { index, reference } in self.fixups()? {
            match reference {
                Reference::Call(export) => {
                    let (home, entry) = resolve(export)?;
                    let next = own.code.wrapping_add((index as u32 + 1) * WORD_BYTES);
                    let distance = home.code.wrapping_add(entry).wrapping_sub(next);
                    code[index] = CALL_LINK | (distance / WORD_BYTES) & BRANCH_OFFSET_MASK;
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
                Reference::OwnType(offset) => descriptors[index] = own.data.wrapping_add(offset),
                Reference::Type(export) => {
                    let (home, entry) = resolve(export)?;
                    descriptors[index] = home.data.wrapping_add(entry);
                }
            }
        }
        Ok(Relocated { descriptors, code })
    }
}

fn load_of_data_address(link: u32, module: &Placement) -> u32 {
    link & LOAD_MASK | FROM_MODULE_TABLE | module.number.wrapping_mul(WORD_BYTES)
}
