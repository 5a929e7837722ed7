//! The three chains of words that the loader completes.
//!
//! A chain runs backwards from its head. The low 12 bits of each link are the distance in words to
//! the link before it, and index 0 ends the chain.
//!
//! | Chain | Lies in | A link, from bit 31 down |
//! |---|---|---|
//! | calls | code | `F7`, module:4, export:8, distance:12 |
//! | data | code | `8`, register:4, module:4, zeros, distance:12 |
//! | types | descriptors | module:8, export or own offset:12, distance:12 |
//!
//! Module 0 is this one and the others are imports. Behind a data link to an import stands its
//! *partner*: an instruction whose bits 0 to 7 are an export number, with bit 8 for a procedure.

use std::fmt;

use super::ObjectFile;

/// The low 12 bits of a link.
pub(crate) const MAX_LINK_DISTANCE: u32 = 0xFFF;
/// The top byte of a link of the call chain, and of the call that it becomes.
pub(crate) const CALL_LINK: u32 = 0xF700_0000;
const PARTNER_IS_PROCEDURE: u32 = 1 << 8;

/// One of the three chains.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chain {
    /// Calls of imported procedures.
    Calls,
    /// Loads of a module's data address.
    Data,
    /// The ancestors in type descriptors.
    Types,
}

impl fmt::Display for Chain {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Chain::Calls => "call",
            Chain::Data => "data",
            Chain::Types => "type",
        })
    }
}

/// The word index of the last link of each chain, or 0 for an empty chain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChainHeads {
    /// In the code.
    pub calls: u32,
    /// In the code.
    pub data: u32,
    /// In the descriptors.
    pub types: u32,
}

/// Something that another module exports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Export {
    /// The module, as an index into [`ObjectFile::imports`].
    pub import: usize,
    /// The export number, an index into that module's entries.
    pub number: usize,
}

/// What a link stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reference {
    /// A call of an imported procedure.
    Call(Export),
    /// A load of this module's data address.
    OwnData,
    /// A load of an import's data address. The partner adds the offset of a variable or descriptor.
    Data(Export),
    /// The same, with a partner that reaches on into the code, to a procedure.
    Procedure(Export),
    /// The address of the descriptor at this offset in the module's own data.
    OwnType(u32),
    /// The address of an imported descriptor.
    Type(Export),
}

/// A link of a chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixup {
    /// The index of its word: in the descriptors for a type, otherwise in the code.
    pub index: usize,
    /// What the loader makes of it.
    pub reference: Reference,
}

/// Why the fixups of a module cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what each variant and field means")]
pub enum FixupError {
    #[error("its {chain} chain is broken at word {index}")]
    Broken { chain: Chain, index: usize },
    #[error("word {index} of its {chain} chain names import {module}, which it does not have")]
    NoImport { chain: Chain, index: usize, module: u32 },
    #[error("it uses export {number} of {module}, which has none of that number")]
    NoExport { module: String, number: usize },
    #[error("export {number} of {module} lies more than 64 KiB behind the start of that module")]
    OutOfReach { module: String, number: usize },
}

impl ObjectFile {
    /// Every link of the three chains, each chain from its last link to its first.
    pub fn fixups(&self) -> Result<Vec<Fixup>, FixupError> {
        let chains = [
            (Chain::Calls, self.chains.calls, &self.code),
            (Chain::Data, self.chains.data, &self.code),
            (Chain::Types, self.chains.types, &self.descriptors),
        ];
        let mut fixups = Vec::new();
        for (chain, head, words) in chains {
            let mut index = head as usize;
            while index != 0 {
                let distance = words.get(index).map_or(0, |link| link & MAX_LINK_DISTANCE) as usize;
                if !(1..=index).contains(&distance) {
                    return Err(FixupError::Broken { chain, index });
                }
                fixups.push(Fixup { index, reference: self.reference(chain, words, index)? });
                index -= distance;
            }
        }
        Ok(fixups)
    }

    fn reference(
        &self,
        chain: Chain,
        words: &[u32],
        index: usize,
    ) -> Result<Reference, FixupError> {
        let link = words[index];
        let module = if chain == Chain::Types { link >> 24 } else { link >> 20 & 0xF };
        let export = |number: u32| match (module as usize).checked_sub(1) {
            Some(import) if import < self.imports.len() => {
                Ok(Export { import, number: number as usize })
            }
            _ => Err(FixupError::NoImport { chain, index, module }),
        };
        Ok(match (chain, module) {
            (Chain::Calls, _) => Reference::Call(export(link >> 12 & 0xFF)?),
            (Chain::Data, 0) => Reference::OwnData,
            (Chain::Data, _) => {
                let partner = words.get(index + 1).ok_or(FixupError::Broken { chain, index })?;
                let target = export(partner & 0xFF)?;
                if partner & PARTNER_IS_PROCEDURE == 0 {
                    Reference::Data(target)
                } else {
                    Reference::Procedure(target)
                }
            }
            (Chain::Types, 0) => Reference::OwnType(link >> 12 & 0xFFF),
            (Chain::Types, _) => Reference::Type(export(link >> 12 & 0xFFF)?),
        })
    }
}
