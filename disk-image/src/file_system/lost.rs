//! Finding the files that a damaged directory has lost, by searching the disk for their headers.
//!
//! Nothing marks the header of a deleted or replaced file. So the search keeps to the names that
//! the damaged pages stood for, drops what has been overwritten, and keeps every other version.

use std::cmp::Reverse;
use std::collections::HashSet;

use crate::error::{Fault, Place};
use crate::file_system::check::Survey;
use crate::file_system::file::FileInfo;
use crate::file_system::space::SectorSet;
use crate::layout::{DATA_SECTORS, Sector};
use crate::store::Store;

/// How much of a name is kept in front of the suffix of another version.
const STEM_LENGTH: usize = 24;

/// Where a damaged page lies in the order of the names.
#[derive(Clone)]
pub(crate) struct Gap {
    /// The last name in front of the page.
    pub before: Option<String>,
    /// The last name that was read once the page had been dealt with.
    pub reached: Option<String>,
}

impl Gap {
    fn could_hold(&self, name: &str, listed: &[FileInfo]) -> bool {
        let next = listed.partition_point(|file| Some(&file.name) <= self.reached.as_ref());
        self.before.as_deref() < Some(name)
            && listed.get(next).is_none_or(|file| *name < *file.name)
    }
}

/// Adds the lost files to a survey, and reports each. The newest version of one gets its name, and
/// the others the name with `.s` and the number of their first sector.
pub(crate) fn recover(store: &Store, survey: &mut Survey) {
    if survey.gaps.is_empty() {
        return;
    }
    let mut lost = candidates(store, survey);
    // Without a date, a later sector is the best guess at a later version.
    lost.sort_by_key(|file| (file.name.clone(), Reverse((file.date, file.header))));
    let mut names = HashSet::new();
    for mut file in lost {
        if !names.insert(file.name.clone()) {
            file.name = format!("{:.STEM_LENGTH$}.s{}", file.name, file.header.number());
        }
        survey.damage.push(Fault::Unlisted.at(Place::File(file.name.clone())));
        survey.files.push(file);
    }
    survey.files.sort_by(|a, b| a.name.cmp(&b.name));
}

fn candidates(store: &Store, survey: &Survey) -> Vec<FileInfo> {
    let is_lost = |name: &str| {
        !name.is_empty()
            && survey.files.binary_search_by(|file| file.name.as_str().cmp(name)).is_err()
            && survey.gaps.iter().any(|gap| gap.could_hold(name, &survey.files))
    };
    let (mut found, mut headers) = (Vec::new(), SectorSet::default());
    // Headers that share their sectors could list a disk many thousand times over.
    let mut allowance = 2 * DATA_SECTORS.len();
    let present = DATA_SECTORS.map(Sector).take_while(|&sector| store.require(sector, 1).is_ok());
    for sector in present.filter(|&sector| !survey.used.contains(sector)) {
        let Some(file) = FileInfo::starting_at(store, sector) else { continue };
        headers.insert(sector);
        if is_lost(&file.name) && file.sectors.len() <= allowance {
            allowance -= file.sectors.len();
            found.push(file);
        }
    }
    let is_reused = |sector| survey.used.contains(sector) || headers.contains(sector);
    found.retain(|file| !file.all_sectors().skip(1).any(is_reused));
    found
}
