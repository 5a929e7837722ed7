//! Free space. The disk has no free list: whatever the directory does not reach is free.

use crate::layout::{DATA_SECTORS, Sector};

const WORDS: usize = (DATA_SECTORS.end / u64::BITS) as usize;

/// A set of sectors.
#[derive(Clone)]
pub(crate) struct SectorSet(Box<[u64; WORDS]>);

impl Default for SectorSet {
    fn default() -> Self {
        SectorSet(Box::new([0; WORDS]))
    }
}

impl SectorSet {
    fn locate(sector: Sector) -> (usize, u64) {
        ((sector.0 / u64::BITS) as usize, 1 << (sector.0 % u64::BITS))
    }

    pub fn contains(&self, sector: Sector) -> bool {
        let (word, bit) = Self::locate(sector);
        self.0[word] & bit != 0
    }

    pub fn insert(&mut self, sector: Sector) {
        let (word, bit) = Self::locate(sector);
        self.0[word] |= bit;
    }

    fn remove(&mut self, sector: Sector) {
        let (word, bit) = Self::locate(sector);
        self.0[word] &= !bit;
    }

    /// How many sectors are not in the set, the root and the boot area aside.
    pub fn count_absent(&self) -> usize {
        self.0[1..].iter().map(|word| word.count_zeros() as usize).sum()
    }
}

/// Hands out sectors.
#[derive(Clone)]
pub(crate) struct Space {
    used: SectorSet,
    original: SectorSet,
    /// No word of the sets before this one has a sector that is absent from both.
    first_fresh_word: usize,
    /// Whether the directory must be rebuilt before it can be changed.
    pub is_unbalanced: bool,
}

impl Space {
    /// For an image in memory. Where a file goes then depends on the present contents alone.
    pub fn new(used: SectorSet, is_unbalanced: bool) -> Space {
        Space { original: SectorSet::default(), used, first_fresh_word: 1, is_unbalanced }
    }

    /// For the update of an image file: it spares the sectors of the original state for as long as
    /// it can. The original file system then stays whole until its root page is replaced.
    pub fn sparing(used: SectorSet, is_unbalanced: bool) -> Space {
        Space { original: used.clone(), used, first_fresh_word: 1, is_unbalanced }
    }

    /// Takes the lowest free sector, if possible one that the original state does not use.
    pub fn allocate(&mut self) -> Option<Sector> {
        self.allocate_fresh().or_else(|| {
            let word = (1..WORDS).find(|&word| self.used.0[word] != u64::MAX)?;
            Some(self.take(word, self.used.0[word]))
        })
    }

    fn allocate_fresh(&mut self) -> Option<Sector> {
        while self.first_fresh_word < WORDS {
            let taken = self.used.0[self.first_fresh_word] | self.original.0[self.first_fresh_word];
            if taken != u64::MAX {
                return Some(self.take(self.first_fresh_word, taken));
            }
            self.first_fresh_word += 1;
        }
        None
    }

    fn take(&mut self, word: usize, taken: u64) -> Sector {
        let sector = Sector(word as u32 * u64::BITS + taken.trailing_ones());
        self.used.insert(sector);
        sector
    }

    pub fn release(&mut self, sector: Sector) {
        self.used.remove(sector);
        self.first_fresh_word = self.first_fresh_word.min(SectorSet::locate(sector).0);
    }

    /// Where to put new contents for a sector in use: elsewhere, if that spares the original state.
    pub fn relocate(&mut self, sector: Sector) -> Sector {
        if sector != Sector::ROOT
            && self.original.contains(sector)
            && let Some(fresh) = self.allocate_fresh()
        {
            self.release(sector);
            return fresh;
        }
        sector
    }
}
