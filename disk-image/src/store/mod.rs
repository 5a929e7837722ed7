//! The blocks of an image: an unchanging base, and over it the blocks written since.
//!
//! Written blocks are kept in chunks that clones share until one of them writes. So a snapshot
//! costs a pointer for each 128 KiB written, and comparing two snapshots skips what they share.

mod base;

use std::collections::BTreeMap;
use std::sync::Arc;

use zerocopy::{FromBytes, IntoBytes};

use crate::error::{DiskError, Fault};
use crate::layout::{
    BLOCK_BYTES, Block, DATA_SECTORS, FILE_SYSTEM_BLOCKS, Kind, SECTOR_BYTES, Sector,
};

pub(crate) use base::{Base, Changes};

const CHUNK_BLOCKS: u32 = 256;
type Chunk = [Option<Arc<Block>>; CHUNK_BLOCKS as usize];

/// The most chunks that may be written outside the file system of a card: 64 MiB.
const MAX_OUTSIDE_CHUNKS: usize = 512;

/// How far an image without a root page is searched for a file.
const TELLTALE_SECTORS: usize = 4096;

#[derive(Clone)]
pub(crate) struct Store {
    pub kind: Kind,
    pub base: Arc<Base>,
    /// How many sectors the file system lies behind its usual place.
    pub shift: u32,
    /// The size of the image file, were it saved now.
    pub length: u64,
    /// How many writes led to this state.
    pub version: u64,
    written: BTreeMap<u32, Arc<Chunk>>,
}

impl Store {
    /// A store of zeros. A card has room for the whole file system from the start.
    pub fn blank(kind: Kind) -> Store {
        let length = match kind {
            Kind::FileSystem => 0,
            Kind::Card => u64::from(FILE_SYSTEM_BLOCKS.end) * BLOCK_BYTES as u64,
        };
        Store {
            kind,
            base: Arc::new(Base::Memory(Vec::new())),
            shift: 0,
            length,
            version: 0,
            written: BTreeMap::new(),
        }
    }

    /// Tells the kind of an image from where its root page lies or, if that is destroyed, its
    /// first files.
    pub fn recognize(
        base: Base,
        starts_a_file: fn(&Store, Sector) -> bool,
    ) -> Result<Store, DiskError> {
        if base.length() == 0 {
            return Err(DiskError::Empty);
        }
        let (length, base) = (base.length(), Arc::new(base));
        let readings = [Kind::FileSystem, Kind::Card].map(|kind| Store {
            base: base.clone(),
            length,
            ..Store::blank(kind)
        });
        for store in &readings {
            if base.has_root(store.kind)? {
                return Ok(store.clone());
            }
        }
        let has_a_file = |store: &Store| {
            let mut sectors = DATA_SECTORS.take(TELLTALE_SECTORS).map(Sector);
            sectors.any(|sector| starts_a_file(store, sector))
        };
        if let Some(store) = readings.into_iter().find(has_a_file) {
            return Ok(store);
        }
        let mut start = [0; 4];
        base.read(0, &mut start)?;
        // The forms in which images are published.
        Err(match start {
            [0x1F, 0x8B, ..] => DiskError::Packed("gzip"),
            [b'P', b'K', 3, 4] => DiskError::Packed("zip"),
            _ => DiskError::Foreign,
        })
    }

    /// The same blocks, with the file system `shift` sectors behind its usual place.
    pub fn shifted(&self, shift: u32) -> Store {
        Store { shift, ..self.clone() }
    }

    /// The first of a sector's two blocks.
    pub fn block_of(&self, sector: Sector) -> u32 {
        Sector(sector.0 + self.shift).block()
    }

    /// The sector that a block is half of, if any.
    pub fn sector_of(&self, block: u32) -> Option<Sector> {
        Sector::containing(block.checked_sub(2 * self.shift)?)
    }

    pub fn written_block(&self, block: u32) -> Option<&Block> {
        self.written.get(&(block / CHUNK_BLOCKS))?[(block % CHUNK_BLOCKS) as usize].as_deref()
    }

    /// The blocks written since an earlier snapshot, or with `None` since the base, in rising order.
    pub fn written_since(&self, earlier: Option<&Store>) -> Vec<(u32, &Block)> {
        let mut blocks = Vec::new();
        for (number, chunk) in &self.written {
            let old = earlier.and_then(|earlier| earlier.written.get(number));
            if old.is_some_and(|old| Arc::ptr_eq(old, chunk)) {
                continue;
            }
            for (index, slot) in chunk.iter().enumerate() {
                if let Some(data) = slot
                    && !old
                        .and_then(|old| old[index].as_ref())
                        .is_some_and(|old| Arc::ptr_eq(old, data))
                {
                    blocks.push((number * CHUNK_BLOCKS + index as u32, &**data));
                }
            }
        }
        blocks
    }

    /// Fills `buffer` from consecutive blocks, with at most one read of the base.
    pub fn read(&self, first: u32, buffer: &mut [u8]) -> Result<(), DiskError> {
        let mut blocks = (first..=u32::MAX).take(buffer.len().div_ceil(BLOCK_BYTES));
        if blocks.any(|block| self.written_block(block).is_none()) {
            match self.kind.offset(first) {
                Some(offset) => self.base.read(offset, buffer)?,
                None => buffer.fill(0),
            }
        }
        for (part, block) in buffer.chunks_mut(BLOCK_BYTES).zip(first..=u32::MAX) {
            if let Some(written) = self.written_block(block) {
                part.copy_from_slice(&written[..part.len()]);
            }
        }
        Ok(())
    }

    /// Refuses a block that is not on the disk, or that would let memory grow without bound.
    pub fn admit(&self, block: u32) -> Result<(), DiskError> {
        if FILE_SYSTEM_BLOCKS.contains(&block) {
            return Ok(());
        }
        if self.kind.offset(block).is_none_or(|offset| offset >= self.length) {
            return Err(DiskError::OutsideDisk { block });
        }
        let inside = FILE_SYSTEM_BLOCKS.start / CHUNK_BLOCKS..FILE_SYSTEM_BLOCKS.end / CHUNK_BLOCKS;
        if !self.written.contains_key(&(block / CHUNK_BLOCKS))
            && self.written.len() - self.written.range(inside).count() >= MAX_OUTSIDE_CHUNKS
        {
            return Err(DiskError::TooManyChanges { block });
        }
        Ok(())
    }

    /// Writes a block that `admit` would accept.
    pub fn write(&mut self, block: u32, data: &Block) {
        let empty = || Arc::new([const { None }; CHUNK_BLOCKS as usize]);
        let chunk = self.written.entry(block / CHUNK_BLOCKS).or_insert_with(empty);
        Arc::make_mut(chunk)[(block % CHUNK_BLOCKS) as usize] = Some(Arc::new(*data));
        self.version += 1;
        self.length = self.length.max(self.offset(block) + BLOCK_BYTES as u64);
    }

    /// Where a block that `admit` would accept lies in the image file.
    pub fn offset(&self, block: u32) -> u64 {
        u64::from(block - self.kind.first_block()) * BLOCK_BYTES as u64
    }

    /// Checks that the image file holds the first `bytes` from the start of a sector on.
    pub fn require(&self, first: Sector, bytes: usize) -> Result<(), Fault> {
        let present = self.length.saturating_sub(self.offset(self.block_of(first)));
        if bytes as u64 <= present {
            return Ok(());
        }
        Err(Fault::Truncated(Sector(first.0 + (present / SECTOR_BYTES as u64) as u32)))
    }

    /// Fills `buffer` from consecutive sectors.
    pub fn read_sectors(&self, first: Sector, buffer: &mut [u8]) -> Result<(), Fault> {
        self.require(first, buffer.len())?;
        self.read_padded(first, buffer)
    }

    /// The same, with zeros where the image file has ended, as a guest would read them.
    pub fn read_padded(&self, first: Sector, buffer: &mut [u8]) -> Result<(), Fault> {
        self.read(self.block_of(first), buffer)
            .map_err(|error| Fault::Unreadable(first, error.to_string()))
    }

    /// Reads a sector as the structure that it holds.
    pub fn read_sector<T: FromBytes + IntoBytes>(&self, sector: Sector) -> Result<T, Fault> {
        let mut value = T::new_zeroed();
        self.read_sectors(sector, value.as_mut_bytes())?;
        Ok(value)
    }

    /// Writes up to a sector of bytes, padded with zeros.
    pub fn write_sector(&mut self, sector: Sector, bytes: &[u8]) {
        let mut halves = [[0; BLOCK_BYTES]; 2];
        halves.as_flattened_mut()[..bytes.len()].copy_from_slice(bytes);
        self.write(self.block_of(sector), &halves[0]);
        self.write(self.block_of(sector) + 1, &halves[1]);
    }
}
