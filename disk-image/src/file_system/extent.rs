//! Where a file system starts, for the systems that do not lay it out as Project Oberon 2013 does.
//! No field on a disk tells, so both kinds are recognized by their structure.

use std::ops::Range;

use crate::file_system::check::Survey;
use crate::file_system::directory::Page;
use crate::file_system::space::SectorSet;
use crate::layout::{
    BOOT_LENGTH_OFFSET, BOOT_SECTORS, DATA_SECTORS, DIRECTORY_MARK, SECTOR_BYTES, Sector,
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

/// The sectors by which the boot area is longer than usual. A system hands out its lowest free
/// sector and never clears one. So a sector in front of all files that is blank, or that the boot
/// ROM would load, is not known to be free.
pub(crate) fn boot_reserve(store: &Store, used: &SectorSet) -> Range<u32> {
    let read = |number: u32| store.read_sector::<Words>(Sector(number)).ok();
    let first = DATA_SECTORS.start;
    let Some(first_used) = DATA_SECTORS.into_iter().find(|&number| used.contains(Sector(number)))
    else {
        return first..first;
    };
    let limit = first_used.min(MAX_LEAD);
    let length = read(BOOT_SECTORS.start).map_or([0; 4], |words| words[BOOT_LENGTH_OFFSET / 4]);
    let loaded_end = BOOT_SECTORS.start + u32::from_le_bytes(length).div_ceil(SECTOR_BYTES as u32);
    let blank_from = if loaded_end <= limit { loaded_end.max(first) } else { first };
    let is_blank = |number| read(number).is_some_and(|words| words == [[0; 4]; SECTOR_BYTES / 4]);
    first..(blank_from..limit).find(|&number| !is_blank(number)).unwrap_or(limit)
}
