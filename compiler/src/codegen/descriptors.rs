//! Type descriptors. A descriptor's address is that of its word 0.
//!
//! | Word | Content |
//! |---|---|
//! | −(L − 2) | the ancestor of level L ≥ 4, the type itself included |
//! | −1 | the type's level, if that is 4 or more |
//! | 0 | the size of a heap block |
//! | 1 to 3 | the ancestors of these levels, or −1 |
//! | 4 on | the offsets of the pointers, then −1 |
//!
//! The loader fills in the ancestors where the type chain can name them. The module's body starts by
//! storing the others.

use std::collections::HashMap;

use super::{LimitError, within_address_space};
use crate::object::MAX_LINK_DISTANCE;
use crate::typed::{Entry, Module};
use crate::types::{Pointers, Record, TypeId, Types, WORD};

/// The deepest level that has its slot behind word 0.
pub const SHALLOW_LEVELS: u32 = 3;
/// Where a deeper type has its level.
pub const LEVEL_OFFSET: i32 = -(WORD as i32);
/// A link of the type chain has 12 bits for the offset of one of the module's own descriptors.
const LINK_REACH: u32 = 1 << 12;
/// The descriptor's address and the mark, in front of a record in the heap.
pub const BLOCK_HEADER: u32 = 8;
const NONE: u32 = u32::MAX;

/// Where a descriptor has its ancestor of `level`, in bytes from its address.
pub fn ancestor_offset(level: u32) -> i32 {
    WORD as i32 * if level <= SHALLOW_LEVELS { level as i32 } else { 2 - level as i32 }
}

/// An ancestor slot that the body has to fill.
#[derive(Clone, Copy)]
pub struct LateSlot {
    /// Its offset in the data.
    pub offset: u32,
    pub ancestor: TypeId,
}

/// Zeroed room for variables among the descriptors.
#[derive(Clone, Copy)]
pub struct Gap {
    /// The number of descriptors in front of it.
    pub position: usize,
    pub bytes: u32,
}

#[derive(Default)]
pub struct Descriptors {
    pub words: Vec<u32>,
    /// The data offset for each of the module's record types.
    pub offsets: HashMap<TypeId, u32>,
    /// The head of the type chain.
    pub last_link: u32,
    pub late_slots: Vec<LateSlot>,
    /// The data offset of the [`Gap`].
    pub gap_offset: u32,
}

impl Descriptors {
    /// Builds the descriptors of a module, for the data offset `start`.
    pub fn build(module: &Module, start: u32, gap: Option<Gap>) -> Result<Descriptors, LimitError> {
        let types = &module.interface.types;
        let (mut order, mut pointers) = (module.records.clone(), Pointers::new(types));
        order.sort_by_cached_key(|&id| {
            let is_exported = module.entries.contains(&Entry::Descriptor(id));
            (!is_exported, if is_exported && gap.is_some() { pointers.count(id) } else { 0 })
        });

        let mut descriptors = Descriptors::default();
        let (front, back) = order.split_at(gap.map_or(0, |gap| gap.position));
        front.iter().try_for_each(|&id| descriptors.add(types, &mut pointers, id, start))?;
        if let Some(Gap { bytes, .. }) = gap {
            descriptors.gap_offset = start + descriptors.bytes();
            // The next descriptor takes the last word for its level.
            descriptors.words.extend((0..bytes / WORD).map(|_| 0).chain([NONE]));
        }
        back.iter().try_for_each(|&id| descriptors.add(types, &mut pointers, id, start))?;
        for &id in &order {
            descriptors.fill_ancestors(module, id, start);
        }
        Ok(descriptors)
    }

    pub fn bytes(&self) -> u32 {
        self.words.len() as u32 * WORD
    }

    fn add(
        &mut self,
        types: &Types,
        pointers: &mut Pointers,
        id: TypeId,
        start: u32,
    ) -> Result<(), LimitError> {
        let level = record(types, id).level;
        if level > SHALLOW_LEVELS {
            self.words.extend((SHALLOW_LEVELS..level).map(|_| NONE).chain([level]));
        }
        self.offsets.insert(id, start + self.bytes());
        let size = within_address_space(types[id].size.into())?;
        self.words.extend([block_size(size), NONE, NONE, NONE]);
        pointers.list(id, 0, &mut self.words);
        self.words.push(NONE);
        within_address_space(u64::from(start + self.bytes())).map(drop)
    }

    fn fill_ancestors(&mut self, module: &Module, id: TypeId, start: u32) {
        let types = &module.interface.types;
        let slot = |ancestor| {
            let level = record(types, ancestor).level;
            let offset = self.offsets[&id].wrapping_add_signed(ancestor_offset(level));
            (level > 0).then_some(LateSlot { offset, ancestor })
        };
        let mut slots: Vec<_> = types.lineage(id).filter_map(slot).collect();
        slots.sort_by_key(|slot| slot.offset);
        for slot in slots {
            let index = (slot.offset - start) / WORD;
            if let Some(&address) = self.offsets.get(&slot.ancestor).filter(|_| module.is_bare) {
                self.words[index as usize] = address;
            } else if let Some(link) = self.link(types, slot.ancestor, index) {
                self.words[index as usize] = link;
                self.last_link = index;
            } else {
                self.late_slots.push(slot);
            }
        }
    }

    /// The link of the type chain that names `ancestor` in the word `index`, if the format has one.
    fn link(&self, types: &Types, ancestor: TypeId, index: u32) -> Option<u32> {
        let &Record { import, export, .. } = record(types, ancestor);
        let target = if import == 0 { self.offsets[&ancestor] } else { export };
        let distance = index - self.last_link;
        (target < LINK_REACH && (1..=MAX_LINK_DISTANCE).contains(&distance))
            .then_some(import << 24 | target << 12 | distance)
    }
}

/// The size class of the heap block for a record of `size` bytes.
fn block_size(size: u32) -> u32 {
    match size + BLOCK_HEADER {
        small @ ..=128 => small.next_power_of_two().max(32),
        large => large.next_multiple_of(256),
    }
}

pub fn record(types: &Types, id: TypeId) -> &Record {
    types.record(id).expect("only record types have descriptors")
}
