//! The walk over a whole file system, which finds its files, its free space and its damage.

use std::ops::Range;

use crate::error::{Damage, Fault, Place};
use crate::file_system::directory::{self, Entry, MAX_DEPTH, MIN_ENTRIES, Page};
use crate::file_system::extent;
use crate::file_system::file::FileInfo;
use crate::file_system::lost::Gap;
use crate::file_system::name::validate_name;
use crate::file_system::space::SectorSet;
use crate::layout::{DATA_SECTORS, Sector};
use crate::store::Store;

/// What a walk over the directory and every file header found.
#[derive(Clone, Default)]
pub struct Survey {
    /// The files that can be read, sorted by name.
    pub files: Vec<FileInfo>,
    /// Every flaw, in the order of the directory.
    pub damage: Vec<Damage>,
    /// The sectors that are not free, those of `boot_reserve` among them.
    pub(crate) used: SectorSet,
    pub(crate) boot_reserve: Range<u32>,
    /// The pages of the directory.
    pub(crate) pages: Vec<Sector>,
    /// Whether pages are less than half full, or leaves lie at different depths. Programs that make
    /// images leave such trees, and a system's search does not mind.
    pub(crate) is_unbalanced: bool,
    pub(crate) gaps: Vec<Gap>,
}

impl Survey {
    pub(crate) fn of(store: &Store) -> Survey {
        let mut walk = Walk {
            store,
            survey: Survey::default(),
            owners: vec![None; DATA_SECTORS.end as usize],
            leaf_depth: None,
            last_name: None,
            listed_sectors: 0,
        };
        walk.visit_page(Sector::ROOT, 0);
        let mut survey = walk.survey;
        survey.files.sort_by(|a, b| a.name.cmp(&b.name));
        survey.boot_reserve = extent::boot_reserve(store, &survey.used);
        survey.boot_reserve.clone().for_each(|number| survey.used.insert(Sector(number)));
        survey
    }

    /// Makes the first flaw an error. A bad name is let pass, since renaming the file cures it.
    pub fn sound(self) -> Result<Survey, Damage> {
        match self.damage.iter().find(|damage| damage.fault != Fault::BadName) {
            Some(damage) => Err(damage.clone()),
            None => Ok(self),
        }
    }

    /// How many sectors are left for files and directory pages.
    pub fn free_sectors(&self) -> usize {
        self.used.count_absent()
    }
}

#[derive(Clone, Copy)]
enum Owner {
    Directory,
    /// A position in `Survey::files`.
    File(u32),
}

struct Walk<'a> {
    store: &'a Store,
    survey: Survey,
    /// Who uses each sector.
    owners: Vec<Option<Owner>>,
    leaf_depth: Option<usize>,
    last_name: Option<String>,
    /// Files that share their sectors could list a disk many thousand times over.
    listed_sectors: usize,
}

impl Walk<'_> {
    fn report(&mut self, place: Place, fault: Fault) {
        self.survey.damage.push(fault.at(place));
    }

    fn claim(&mut self, sector: Sector, owner: Owner) {
        self.survey.used.insert(sector);
        self.owners[sector.0 as usize] = Some(owner);
    }

    fn owner(&self, sector: Sector) -> Option<Place> {
        Some(match self.owners[sector.0 as usize]? {
            Owner::Directory => Place::Page(sector),
            Owner::File(index) => Place::File(self.survey.files[index as usize].name.clone()),
        })
    }

    fn visit_page(&mut self, sector: Sector, depth: usize) {
        let (before, flaws_before) = (self.last_name.clone(), self.survey.damage.len());
        self.walk_page(sector, depth);
        let flaws = &self.survey.damage[flaws_before..];
        if flaws.iter().any(|damage| damage.place == Place::Page(sector)) {
            self.survey.gaps.push(Gap { before, reached: self.last_name.clone() });
        }
    }

    fn walk_page(&mut self, sector: Sector, depth: usize) {
        let place = || Place::Page(sector);
        match self.owner(sector) {
            Some(Place::Page(_)) => return self.report(place(), Fault::Cycle),
            Some(file) => self.report(place(), Fault::Shared(sector, file)),
            None if depth == MAX_DEPTH => return self.report(place(), Fault::BadDepth),
            None => {}
        }
        self.claim(sector, Owner::Directory);
        self.survey.pages.push(sector);

        let flaws_before = self.survey.damage.len();
        let page = Page::salvage(self.store, sector, |fault| self.report(place(), fault));
        if self.survey.damage.len() == flaws_before {
            let is_sparse = depth > 0 && page.entries.len() < MIN_ENTRIES;
            if is_sparse && self.hides_a_file(sector) {
                self.report(place(), Fault::BadCount(page.entries.len() as u32));
            }
            self.survey.is_unbalanced |= is_sparse
                || !page.subtrees.is_empty() && page.entries.is_empty()
                || page.subtrees.is_empty() && *self.leaf_depth.get_or_insert(depth) != depth;
        }

        let mut subtrees = page.subtrees.into_iter();
        for entry in page.entries {
            if let Some(subtree) = subtrees.next() {
                self.visit_page(subtree, depth + 1);
            }
            if self.last_name.as_ref().is_some_and(|last| *last >= entry.name) {
                self.report(place(), Fault::OutOfOrder(entry.name.clone()));
            }
            self.visit_file(&entry);
            self.last_name = Some(entry.name);
        }
        subtrees.for_each(|subtree| self.visit_page(subtree, depth + 1));
    }

    /// Tells a page whose count is damaged from one that was written with few entries.
    fn hides_a_file(&self, sector: Sector) -> bool {
        Page::first_uncounted(self.store, sector).is_some_and(|entry| {
            FileInfo::confirms(self.store, &entry)
                && !matches!(directory::find(self.store, &entry.name), Ok(Some(_)))
        })
    }

    fn visit_file(&mut self, entry: &Entry) {
        let place = || Place::File(entry.name.clone());
        if validate_name(&entry.name).is_err() && !FileInfo::confirms(self.store, entry) {
            self.report(place(), Fault::BadName);
        }
        if self.listed_sectors > 2 * DATA_SECTORS.len() {
            return self.report(place(), Fault::Skipped);
        }
        let file = match FileInfo::load(self.store, entry) {
            Ok(file) => file,
            Err(damage) => return self.survey.damage.push(damage),
        };
        let sectors: Vec<Sector> = file.all_sectors().collect();
        self.listed_sectors += sectors.len();
        let owner = Owner::File(self.survey.files.len() as u32);
        self.survey.files.push(file);
        let mut shared = None;
        for sector in sectors {
            if !self.survey.used.contains(sector) {
                self.claim(sector, owner);
            } else if shared.is_none() {
                shared = self.owner(sector).map(|other| Fault::Shared(sector, other));
            }
        }
        if let Some(fault) = shared {
            self.report(place(), fault);
        }
    }
}
