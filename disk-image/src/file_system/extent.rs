//! Where a file system starts, for the systems that do not lay it out as Project Oberon 2013 does.
//! No field on a disk tells, so each kind is recognized by their structure.

use std::ops::Range;

use crate::file_system::check::Survey;
use crate::file_system::directory::Page;
use crate::file_system::file::HEADER_MARK;
use crate::file_system::space::SectorSet;
use crate::layout::{
    BOOT_LENGTH_OFFSET, BOOT_SECTORS, DATA_SECTORS, DIRECTORY_MARK, SECTOR_BYTES, Sector, number_at,
};
use crate::store::Store;

/// What lies in front of the files is loaded into the board's memory, which has so many sectors.
const MAX_LEAD: u32 = 1024;

type Words = [[u8; 4]; SECTOR_BYTES / 4];

/// How many sectors further on the real file system lies. A disk with a rescue system in front has
/// an empty directory in the usual place, and behind that system a whole file system with its own root.
pub(crate) fn shift(store: &Store) -> u32 {
    let mut is_sound = true;
    let root = Page::salvage(store, Sector::ROOT, |_| is_sound = false);
    if !is_sound || !root.entries.is_empty() || !root.subtrees.is_empty() {
        return 0;
    }
    // A page that a deletion has left behind proves no root: its headers would not list themselves.
    let has_files = |&shift: &u32| {
        let shifted = store.shifted(shift);
        let start = shifted.read_sector::<Words>(Sector::ROOT);
        start.is_ok_and(|words| words[0] == DIRECTORY_MARK.to_le_bytes())
            && !Survey::of(&shifted).files.is_empty()
    };
    (1..MAX_LEAD).find(has_files).unwrap_or(0)
}

/// Whether the files lie in a file system with sectors of 4 KiB, of which sector n starts where
/// sector 80 + 4n usually does. Its pages start as ours do, but an entry has a name of 64 bytes.
pub(crate) fn has_large_sectors(store: &Store) -> bool {
    const FIRST_HEADER_WORD: usize = (64 + 64) / 4;
    let read = |number: u32| store.read_sector::<Words>(Sector(80 + 4 * number)).ok();
    let first_header = || {
        let root = read(1).filter(|root| root[0] == DIRECTORY_MARK.to_le_bytes())?;
        let address = u32::from_le_bytes(root[FIRST_HEADER_WORD]);
        read(number_at(address).filter(|number| (2..1 << 20).contains(number))?)
    };
    first_header().is_some_and(|header| header[0] == HEADER_MARK.to_le_bytes())
}

/// The sectors by which the boot area is longer than usual. A system hands out its lowest free
/// sector and never clears one. So a sector in front of all files that is blank, or that the boot
/// ROM would load, is not known to be free.
pub(crate) fn boot_reserve(store: &Store, used: &SectorSet) -> Range<u32> {
    let read = |number: u32| store.read_sector::<Words>(Sector(number)).ok();
    let first = DATA_SECTORS.start;
    let length = read(BOOT_SECTORS.start).map_or([0; 4], |words| words[BOOT_LENGTH_OFFSET / 4]);
    let loaded_end = BOOT_SECTORS.start + u32::from_le_bytes(length).div_ceil(SECTOR_BYTES as u32);
    let Some(first_used) = DATA_SECTORS.into_iter().find(|&number| used.contains(Sector(number)))
    else {
        return first..if loaded_end <= MAX_LEAD { loaded_end.max(first) } else { first };
    };
    let limit = first_used.min(MAX_LEAD);
    let blank_from = if loaded_end <= limit { loaded_end.max(first) } else { first };
    let is_blank = |number| read(number).is_some_and(|words| words == [[0; 4]; SECTOR_BYTES / 4]);
    first..(blank_from..limit).find(|&number| !is_blank(number)).unwrap_or(limit)
}
