//! A file: a header at the start of its first sector, which lists the first 64 sectors itself and
//! the others through up to 12 index sectors. The contents start right behind the header.

use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes};

use crate::error::{Damage, DiskError, Fault, Place};
use crate::file_system::directory::{Editor, Entry};
use crate::file_system::name::{self, StoredName};
use crate::layout::{MAX_FILE_BYTES, SECTOR_BYTES, Sector};
use crate::store::Store;

pub(crate) const HEADER_MARK: u32 = 0x9BA7_1D86;
const HEADER_BYTES: usize = 352;
const DIRECT_SECTORS: usize = 64;
const SECTORS_PER_INDEX: usize = 256;

#[derive(FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct FirstSector {
    mark: U32,
    name: StoredName,
    /// The position of the last sector in the file.
    last_sector: U32,
    /// The bytes used in the last sector, the header included if it lies there.
    last_bytes: U32,
    date: U32,
    index_sectors: [U32; 12],
    sectors: [U32; DIRECT_SECTORS],
    contents: [u8; SECTOR_BYTES - HEADER_BYTES],
}

impl FirstSector {
    /// An image file may end with the last byte of its last file, within that file's first sector too.
    fn read(store: &Store, sector: Sector) -> Result<FirstSector, Fault> {
        let mut first = FirstSector::new_zeroed();
        store.require(sector, HEADER_BYTES)?;
        store.read_padded(sector, first.as_mut_bytes())?;
        Ok(first)
    }

    fn length(&self) -> Result<usize, Fault> {
        let (sectors, bytes) = (self.last_sector.get(), self.last_bytes.get());
        let end = u64::from(sectors) * SECTOR_BYTES as u64 + u64::from(bytes);
        match end.checked_sub(HEADER_BYTES as u64) {
            Some(length) if length <= MAX_FILE_BYTES as u64 && bytes as usize <= SECTOR_BYTES => {
                Ok(length as usize)
            }
            _ => Err(Fault::BadLength { sectors, bytes }),
        }
    }

    fn set_length(&mut self, length: usize) {
        let last_sector = (HEADER_BYTES + length - 1) / SECTOR_BYTES;
        self.last_sector.set(last_sector as u32);
        self.last_bytes.set((HEADER_BYTES + length - last_sector * SECTOR_BYTES) as u32);
    }
}

/// A file's name and size, and where it lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileInfo {
    /// The name in the directory. Another system may have put any text there: see [`crate::validate_name`].
    pub name: String,
    /// The length of the contents in bytes.
    pub length: usize,
    /// The packed date in the header. It is 0 where the writer had no clock.
    pub date: u32,
    /// The sector that holds the header.
    pub header: Sector,
    /// The sectors of the contents in order, starting with `header`.
    pub sectors: Vec<Sector>,
    /// The sectors that list those beyond the first 64.
    pub index_sectors: Vec<Sector>,
}

impl FileInfo {
    /// Reads the header and the index sectors of a directory entry.
    pub(crate) fn load(store: &Store, entry: &Entry) -> Result<FileInfo, Damage> {
        let load = || {
            let (mut file, first) = FileInfo::load_header(store, entry)?;
            file.list_sectors(store, &first).map(|()| file)
        };
        load().map_err(|fault| fault.at(Place::File(entry.name.clone())))
    }

    /// The file whose header is in `sector`, if there is one, under the name that the header gives.
    pub(crate) fn starting_at(store: &Store, sector: Sector) -> Option<FileInfo> {
        let first = FirstSector::read(store, sector).ok()?;
        let entry = || Entry { name: name::decode(&first.name), header: sector.address() };
        FileInfo::load(store, &(first.mark == HEADER_MARK).then(entry)?).ok()
    }

    /// Whether the header of an entry bears the entry's name.
    pub(crate) fn confirms(store: &Store, entry: &Entry) -> bool {
        let header = FileInfo::load_header(store, entry);
        !entry.name.is_empty() && header.is_ok_and(|(_, it)| name::decode(&it.name) == entry.name)
    }

    fn load_header(store: &Store, entry: &Entry) -> Result<(FileInfo, FirstSector), Fault> {
        let header = Sector::from_address(entry.header)?;
        let first = FirstSector::read(store, header)?;
        if first.mark != HEADER_MARK {
            return Err(Fault::BadMark { found: first.mark.get(), expected: HEADER_MARK });
        }
        if first.sectors[0] != entry.header {
            return Err(Fault::MisplacedHeader);
        }
        let (name, length, date) = (entry.name.clone(), first.length()?, first.date.get());
        Ok((
            FileInfo { name, length, date, header, sectors: Vec::new(), index_sectors: Vec::new() },
            first,
        ))
    }

    /// Fills in the sector lists, up to the first fault.
    fn list_sectors(&mut self, store: &Store, first: &FirstSector) -> Result<(), Fault> {
        let count = first.last_sector.get() as usize + 1;
        self.add_sectors(store, &first.sectors, count)?;
        for address in first.index_sectors {
            if self.sectors.len() == count {
                break;
            }
            let sector = Sector::from_address(address.get())?;
            let index: [U32; SECTORS_PER_INDEX] = store.read_sector(sector)?;
            self.index_sectors.push(sector);
            self.add_sectors(store, &index, count)?;
        }
        Ok(())
    }

    fn add_sectors(&mut self, store: &Store, addresses: &[U32], count: usize) -> Result<(), Fault> {
        for address in addresses.iter().take(count - self.sectors.len()) {
            let sector = Sector::from_address(address.get())?;
            let rest =
                (HEADER_BYTES + self.length).saturating_sub(self.sectors.len() * SECTOR_BYTES);
            store.require(sector, rest.min(SECTOR_BYTES))?;
            self.sectors.push(sector);
        }
        Ok(())
    }

    /// Every sector that the file takes up.
    pub fn all_sectors(&self) -> impl Iterator<Item = Sector> {
        self.sectors.iter().chain(&self.index_sectors).copied()
    }

    /// Reads the contents, each run of neighbouring sectors at once.
    pub(crate) fn read(&self, store: &Store) -> Result<Vec<u8>, Damage> {
        let mut bytes = vec![0; self.sectors.len() * SECTOR_BYTES];
        let mut start = 0;
        for run in self.sectors.chunk_by(|sector, next| sector.0 + 1 == next.0) {
            let part = &mut bytes[start..][..run.len() * SECTOR_BYTES];
            store
                .read_padded(run[0], part)
                .map_err(|fault| fault.at(Place::File(self.name.clone())))?;
            start += part.len();
        }
        bytes.truncate(HEADER_BYTES + self.length);
        bytes.drain(..HEADER_BYTES);
        Ok(bytes)
    }

    /// Gives the header the editor's name, and tells where the header lies now.
    pub(crate) fn rename(&self, editor: &mut Editor) -> Result<Sector, Damage> {
        let place = Place::File(self.name.clone());
        let mut first =
            FirstSector::read(editor.store, self.header).map_err(|fault| fault.at(place))?;
        let header = editor.space.relocate(self.header);
        first.name = name::encode(editor.name);
        first.sectors[0].set(header.address());
        editor.store.write_sector(header, first.as_bytes());
        Ok(header)
    }
}

/// Shortens a file to the sectors that it has, if its header was written ahead of the others.
pub(crate) fn cut_to_written(store: &mut Store, entry: &Entry) {
    if let Ok((mut file, mut first)) = FileInfo::load_header(store, entry)
        && store.written_block(store.block_of(file.header)).is_some()
        && let Err(Fault::BadAddress(0) | Fault::Truncated(_)) = file.list_sectors(store, &first)
        && !file.sectors.is_empty()
    {
        first.set_length(file.sectors.len() * SECTOR_BYTES - HEADER_BYTES);
        store.write_sector(file.header, first.as_bytes());
    }
}

/// Writes a file to free sectors, and gives the sector of its header.
pub(crate) fn create(editor: &mut Editor, contents: &[u8], date: u32) -> Result<Sector, DiskError> {
    if contents.len() > MAX_FILE_BYTES {
        return Err(DiskError::TooLarge { name: editor.name.to_owned() });
    }
    let mut first = FirstSector::new_zeroed();
    let (start, rest) = contents.split_at(contents.len().min(first.contents.len()));
    first.mark.set(HEADER_MARK);
    first.name = name::encode(editor.name);
    first.date.set(date);
    first.set_length(contents.len());
    first.contents[..start.len()].copy_from_slice(start);

    let header = editor.allocate()?;
    let mut addresses = vec![U32::new(header.address())];
    for part in rest.chunks(SECTOR_BYTES) {
        addresses.push(append_sector(editor, part)?);
    }
    let (direct, indexed) = addresses.split_at(addresses.len().min(DIRECT_SECTORS));
    first.sectors[..direct.len()].copy_from_slice(direct);
    for (slot, index) in first.index_sectors.iter_mut().zip(indexed.chunks(SECTORS_PER_INDEX)) {
        *slot = append_sector(editor, index.as_bytes())?;
    }
    editor.store.write_sector(header, first.as_bytes());
    Ok(header)
}

fn append_sector(editor: &mut Editor, bytes: &[u8]) -> Result<U32, DiskError> {
    let sector = editor.allocate()?;
    editor.store.write_sector(sector, bytes);
    Ok(sector.address().into())
}
