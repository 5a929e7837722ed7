//! A module's data: descriptors, then variables, then strings.
//!
//! A `MODULE*` has no loader. Its offsets are addresses, its variables come first, and its data
//! travel as a memory image in front of its code.

use std::collections::HashMap;
use std::sync::Arc;

use super::descriptors::Descriptors;
use super::{LimitError, within_address_space};
use crate::typed::{Entry, Module};
use crate::types::WORD;

/// The loader adds the offset of an export to an instruction field of 16 bits.
const CLIENT_REACH: u32 = 1 << 16;
/// The variables of a `MODULE*` start behind the jumps for reset and interrupt.
const BARE_VARIABLES: u32 = 8;
/// The code of a `MODULE*` starts at this word or later.
const BARE_CODE: usize = 8;

pub struct Data {
    pub descriptors: Descriptors,
    /// The offset of each of the module's globals.
    pub globals: Vec<u32>,
    pub variable_bytes: u32,
    pub strings: Vec<u8>,
    strings_start: u32,
    string_offsets: HashMap<Arc<[u8]>, u32>,
}

impl Data {
    pub fn lay_out(module: &Module) -> Result<Data, LimitError> {
        let (descriptors, globals, variable_bytes, strings_start);
        if module.is_bare {
            (globals, variable_bytes) = place_globals(module, BARE_VARIABLES)?;
            descriptors = Descriptors::build(module, BARE_VARIABLES + variable_bytes)?;
            strings_start = BARE_VARIABLES + variable_bytes + descriptors.bytes();
        } else {
            descriptors = Descriptors::build(module, 0)?;
            (globals, variable_bytes) = place_globals(module, descriptors.bytes())?;
            strings_start = descriptors.bytes() + variable_bytes;
        }
        let (strings, string_offsets) = Default::default();
        let data =
            Data { descriptors, globals, variable_bytes, strings, strings_start, string_offsets };
        data.check_reach(module).map(|()| data)
    }

    fn check_reach(&self, module: &Module) -> Result<(), LimitError> {
        for entry in module.entries.iter().filter(|_| !module.is_bare) {
            let what = match *entry {
                Entry::Variable(index) if self.globals[index] >= CLIENT_REACH => {
                    format!("variable `{}`", module.globals[index].name)
                }
                Entry::Descriptor(record) if self.descriptors.offsets[&record] >= CLIENT_REACH => {
                    let name = module.interface.types[record].name.as_ref();
                    format!("record type `{}`", name.map_or("", |it| &it.name))
                }
                _ => continue,
            };
            return Err(LimitError::ExportOutOfReach { what });
        }
        Ok(())
    }

    /// The offset of a string constant. Equal strings share their bytes.
    pub fn string(&mut self, bytes: &Arc<[u8]>) -> u32 {
        *self.string_offsets.entry(bytes.clone()).or_insert_with(|| {
            let offset = self.strings_start + self.strings.len() as u32;
            self.strings.extend_from_slice(bytes);
            self.strings.resize(self.strings.len().next_multiple_of(WORD as usize), 0);
            offset
        })
    }

    /// The offsets of the global pointers.
    pub fn pointers(&self, module: &Module) -> Vec<u32> {
        let mut offsets = Vec::new();
        for (variable, &offset) in module.globals.iter().zip(&self.globals) {
            module.interface.types.pointer_offsets(variable.ty, offset, &mut offsets);
        }
        offsets
    }

    /// The words of a `MODULE*` from address 0 up to its code.
    pub fn memory_image(&self) -> Vec<u32> {
        let mut words = vec![0; ((BARE_VARIABLES + self.variable_bytes) / WORD) as usize];
        words.extend(&self.descriptors.words);
        words.extend(self.strings.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)));
        words.resize(words.len().max(BARE_CODE), 0);
        words
    }
}

/// The offset of each global, and the bytes of all. They keep their order, unless clients could then
/// not reach them all: in that case the exported ones come first, and small ones before large ones.
fn place_globals(module: &Module, start: u32) -> Result<(Vec<u32>, u32), LimitError> {
    let types = &module.interface.types;
    let place = |order: &[usize]| {
        let (mut offsets, mut end) = (vec![0; order.len()], start);
        for &index in order {
            let ty = module.globals[index].ty;
            offsets[index] = types.align(ty, end);
            end = within_address_space(u64::from(offsets[index]) + u64::from(types[ty].size))?;
        }
        Ok((offsets, end.next_multiple_of(WORD) - start))
    };

    let mut order: Vec<usize> = (0..module.globals.len()).collect();
    let (offsets, bytes) = place(&order)?;
    if module.is_bare || start + bytes < CLIENT_REACH {
        return Ok((offsets, bytes));
    }
    order.sort_by_cached_key(|&index| {
        (!module.entries.contains(&Entry::Variable(index)), types[module.globals[index].ty].size)
    });
    place(&order)
}
