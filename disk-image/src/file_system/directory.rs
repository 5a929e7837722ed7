//! The directory: a B-tree from names to file headers, with its root in a fixed sector.
//!
//! A change copies the pages on its path to free sectors, so that only the root is overwritten.

use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes};

use crate::error::{Damage, DiskError, Fault, Place};
use crate::file_system::name::{self, StoredName};
use crate::file_system::space::Space;
use crate::layout::{DIRECTORY_MARK, Sector};
use crate::store::Store;

const MAX_ENTRIES: usize = 24;
/// In a balanced tree, every page but the root holds at least this many entries.
pub(crate) const MIN_ENTRIES: usize = MAX_ENTRIES / 2;
/// Far deeper than the directory of a full disk, which has five levels at most.
pub(crate) const MAX_DEPTH: usize = 32;

#[derive(FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct StoredPage {
    mark: U32,
    count: U32,
    first_subtree: U32,
    unused: [u8; 52],
    entries: [StoredEntry; MAX_ENTRIES],
}

#[derive(FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct StoredEntry {
    name: StoredName,
    header: U32,
    next_subtree: U32,
}

impl StoredEntry {
    fn decode(&self) -> Entry {
        Entry { name: name::decode(&self.name), header: self.header.get() }
    }
}

/// A name with the address of its file's header. The address may be damaged.
pub(crate) struct Entry {
    pub name: String,
    pub header: u32,
}

/// A node of the tree. A leaf has no subtrees; any other page has one more than it has entries.
#[derive(Default)]
pub(crate) struct Page {
    pub entries: Vec<Entry>,
    pub subtrees: Vec<Sector>,
}

impl Page {
    /// Reads as much of a page as makes sense, and passes what does not to `report`. The subtrees
    /// of a damaged page need not line up with its entries.
    pub fn salvage(store: &Store, sector: Sector, mut report: impl FnMut(Fault)) -> Page {
        let stored: StoredPage = match store.read_sector(sector) {
            Ok(stored) => stored,
            Err(fault) => {
                report(fault);
                return Page::default();
            }
        };
        if stored.mark != DIRECTORY_MARK {
            report(Fault::BadMark { found: stored.mark.get(), expected: DIRECTORY_MARK });
            return Page::default();
        }
        let Some(slots) = stored.entries.get(..stored.count.get() as usize) else {
            report(Fault::BadCount(stored.count.get()));
            return Page::default();
        };
        let links =
            [stored.first_subtree].into_iter().chain(slots.iter().map(|slot| slot.next_subtree));
        let addresses: Vec<u32> = links.map(U32::get).filter(|&address| address != 0).collect();
        if !addresses.is_empty() && addresses.len() != slots.len() + 1 {
            report(Fault::MissingSubtree);
        }
        let subtree = |address| Sector::from_address(address).map_err(&mut report).ok();
        Page {
            entries: slots.iter().map(StoredEntry::decode).collect(),
            subtrees: addresses.into_iter().filter_map(subtree).collect(),
        }
    }

    /// What stands in the slot behind the entries that a page counts.
    pub fn first_uncounted(store: &Store, sector: Sector) -> Option<Entry> {
        let stored: StoredPage = store.read_sector(sector).ok()?;
        stored.entries.get(stored.count.get() as usize).map(StoredEntry::decode)
    }

    fn read(store: &Store, sector: Sector) -> Result<Page, Damage> {
        let mut first_fault = None;
        let page = Page::salvage(store, sector, |fault| _ = first_fault.get_or_insert(fault));
        first_fault.map_or(Ok(page), |fault| Err(fault.at(Place::Page(sector))))
    }

    pub fn write(&self, store: &mut Store, sector: Sector) {
        let subtree =
            |index: usize| U32::new(self.subtrees.get(index).map_or(0, |page| page.address()));
        let mut stored = StoredPage::new_zeroed();
        stored.mark.set(DIRECTORY_MARK);
        stored.count.set(self.entries.len() as u32);
        stored.first_subtree = subtree(0);
        for (index, entry) in self.entries.iter().enumerate() {
            let (name, header) = (name::encode(&entry.name), entry.header.into());
            stored.entries[index] = StoredEntry { name, header, next_subtree: subtree(index + 1) };
        }
        store.write_sector(sector, stored.as_bytes());
    }

    fn search(&self, name: &str) -> Result<usize, usize> {
        self.entries.binary_search_by(|entry| entry.name.as_str().cmp(name))
    }

    /// Gives up the middle entry and the upper half.
    fn split(&mut self) -> (Entry, Page) {
        let middle = self.entries.len() / 2;
        let subtrees = self.subtrees.split_off(self.subtrees.len().min(middle + 1));
        let entries = self.entries.split_off(middle + 1);
        (self.entries.remove(middle), Page { entries, subtrees })
    }

    /// The reverse of `split`.
    fn join(&mut self, middle: Entry, upper: Page) {
        self.entries.push(middle);
        self.entries.extend(upper.entries);
        self.subtrees.extend(upper.subtrees);
    }
}

/// Looks up a name, reading only the pages on its path.
pub(crate) fn find(store: &Store, name: &str) -> Result<Option<Entry>, Damage> {
    let mut sector = Sector::ROOT;
    for _ in 0..MAX_DEPTH {
        let mut page = Page::read(store, sector)?;
        match page.search(name) {
            Ok(index) => return Ok(Some(page.entries.swap_remove(index))),
            Err(_) if page.subtrees.is_empty() => return Ok(None),
            Err(index) => sector = page.subtrees[index],
        }
    }
    Err(Fault::Cycle.at(Place::Page(sector)))
}

/// Replaces a directory of these pages by a balanced one with the same names and headers.
pub(crate) fn rebuild<'a>(
    store: &mut Store,
    space: &mut Space,
    pages: &[Sector],
    mut files: impl Iterator<Item = (&'a str, Sector)>,
) -> Result<(), DiskError> {
    pages.iter().filter(|&&page| page != Sector::ROOT).for_each(|&page| space.release(page));
    Page::default().write(store, Sector::ROOT);
    files.try_for_each(|(name, header)| Editor { store, space, name }.insert(header))
}

/// Changes the entry for one name in a directory that is known to be sound and balanced.
///
/// The recursive steps change a page in memory and may leave it too full or too empty. Its parent
/// then puts that right and writes it.
pub(crate) struct Editor<'a> {
    pub store: &'a mut Store,
    pub space: &'a mut Space,
    pub name: &'a str,
}

impl Editor<'_> {
    /// Enters the name, in place of an equal one.
    pub fn insert(&mut self, header: Sector) -> Result<(), DiskError> {
        let mut root = Page::read(self.store, Sector::ROOT)?;
        self.insert_below(&mut root, header)?;
        if root.entries.len() > MAX_ENTRIES {
            let child = root;
            root = Page { entries: Vec::new(), subtrees: vec![self.allocate()?] };
            self.write_child(&mut root, 0, child)?;
        }
        root.write(self.store, Sector::ROOT);
        Ok(())
    }

    /// Takes the name out.
    pub fn remove(&mut self) -> Result<(), DiskError> {
        let mut root = Page::read(self.store, Sector::ROOT)?;
        self.remove_below(&mut root, Some(self.name))?;
        if let [only_child] = root.subtrees[..] {
            root = Page::read(self.store, only_child)?;
            self.space.release(only_child);
        }
        root.write(self.store, Sector::ROOT);
        Ok(())
    }

    pub fn allocate(&mut self) -> Result<Sector, DiskError> {
        self.space.allocate().ok_or_else(|| DiskError::Full { name: self.name.to_owned() })
    }

    fn insert_below(&mut self, page: &mut Page, header: Sector) -> Result<(), DiskError> {
        match page.search(self.name) {
            Ok(index) => page.entries[index].header = header.address(),
            Err(index) if page.subtrees.is_empty() => {
                page.entries
                    .insert(index, Entry { name: self.name.to_owned(), header: header.address() });
            }
            Err(index) => {
                let mut child = Page::read(self.store, page.subtrees[index])?;
                self.insert_below(&mut child, header)?;
                self.write_child(page, index, child)?;
            }
        }
        Ok(())
    }

    /// Takes out the entry for `name`, or with `None` the last entry.
    fn remove_below(&mut self, page: &mut Page, name: Option<&str>) -> Result<Entry, DiskError> {
        let position = name.map_or(Err(page.entries.len()), |name| page.search(name));
        if page.subtrees.is_empty() {
            let entry = match position {
                Ok(index) => Some(page.entries.remove(index)),
                Err(_) => page.entries.pop_if(|_| name.is_none()),
            };
            return entry.ok_or_else(|| DiskError::NotFound(self.name.to_owned()));
        }
        let (Ok(index) | Err(index)) = position;
        let mut child = Page::read(self.store, page.subtrees[index])?;
        let removed = if position.is_ok() {
            let predecessor = self.remove_below(&mut child, None)?;
            std::mem::replace(&mut page.entries[index], predecessor)
        } else {
            self.remove_below(&mut child, name)?
        };
        if child.entries.len() < MIN_ENTRIES && !page.entries.is_empty() {
            self.join_neighbour(page, index, child)?;
        } else {
            self.write_child(page, index, child)?;
        }
        Ok(removed)
    }

    /// Joins a child that is too empty with a neighbour. If they do not fit one page, they split evenly.
    fn join_neighbour(
        &mut self,
        parent: &mut Page,
        index: usize,
        child: Page,
    ) -> Result<(), DiskError> {
        let (index, mut lower, upper) = match index.checked_sub(1) {
            Some(before) => (before, Page::read(self.store, parent.subtrees[before])?, child),
            None => (index, child, Page::read(self.store, parent.subtrees[index + 1])?),
        };
        lower.join(parent.entries.remove(index), upper);
        self.space.release(parent.subtrees.remove(index + 1));
        self.write_child(parent, index, lower)
    }

    /// Writes the subtree `index` of `parent`, as two pages if it is too full.
    fn write_child(
        &mut self,
        parent: &mut Page,
        index: usize,
        mut child: Page,
    ) -> Result<(), DiskError> {
        if child.entries.len() > MAX_ENTRIES {
            let (middle, upper) = child.split();
            let sector = self.allocate()?;
            upper.write(self.store, sector);
            parent.entries.insert(index, middle);
            parent.subtrees.insert(index + 1, sector);
        }
        parent.subtrees[index] = self.space.relocate(parent.subtrees[index]);
        child.write(self.store, parent.subtrees[index]);
        Ok(())
    }
}
