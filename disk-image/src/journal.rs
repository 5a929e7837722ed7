//! The journal: blocks that are about to be overwritten together, kept behind the end of the image
//! file until they all are. Being part of the file, it goes wherever the file is copied or moved.
//!
//! ```text
//! image | zeros to a block boundary | records | zeros to a block boundary | trailer
//! ```
//!
//! The trailer is written first, so even an unfinished journal says where the image ends. It leaves
//! the file's length off a block boundary, which no guest can do, so no guest can forge a journal.
//!
//! Other emulators take a journal for free sectors, and may have worked on the image since. So a
//! journal counts only if it is whole, and some but not all of its blocks have been overwritten.

use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes};

use crate::error::DiskError;
use crate::layout::{BLOCK_BYTES, Block, FILE_SYSTEM_BLOCKS};
use crate::store::{Base, Store};

const MARK: [u8; 16] = *b"RISC5 journal 1\n";
/// The blocks of a whole file system, and as many as may be written outside it.
const MAX_RECORDS: u32 = 1 << 18;

#[derive(FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct Record {
    block: U32,
    /// Of the contents that `data` replaces.
    old_checksum: U32,
    data: Block,
}

#[derive(FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct Trailer {
    mark: [u8; 16],
    image_length: U64,
    count: U32,
    /// Of all records.
    checksum: U32,
}

impl Trailer {
    /// Where the records and the trailer lie.
    fn offsets(&self) -> (u64, u64) {
        let align = |offset: u64| offset.next_multiple_of(BLOCK_BYTES as u64);
        let records = align(self.image_length.get());
        (records, align(records + u64::from(self.count.get()) * size_of::<Record>() as u64))
    }
}

#[derive(Default)]
pub(crate) struct Journal(Vec<Record>);

impl Journal {
    /// Notes that `blocks` will replace those of `old`.
    pub fn new(old: &Store, blocks: &[(u32, &Block)]) -> Result<Journal, DiskError> {
        let record = |&(block, data): &(u32, &Block)| {
            Ok(Record {
                block: block.into(),
                old_checksum: checksum(old, block)?.into(),
                data: *data,
            })
        };
        blocks.iter().map(record).collect::<Result<_, _>>().map(Journal)
    }

    /// What to write where, in order, to attach the journal to an image of this length.
    pub fn parts(&self, image_length: u64) -> [(u64, Vec<u8>); 2] {
        let records = self.0.as_bytes();
        let trailer = Trailer {
            mark: MARK,
            image_length: image_length.into(),
            count: U32::new(self.0.len() as u32),
            checksum: crc32fast::hash(records).into(),
        };
        let (records_offset, trailer_offset) = trailer.offsets();
        [(trailer_offset, trailer.as_bytes().to_vec()), (records_offset, records.to_vec())]
    }

    /// Takes the journal off the end of `base`. It is empty if there is none, or only part of one.
    pub fn detach(base: &mut Base) -> Result<Journal, DiskError> {
        let mut trailer = Trailer::new_zeroed();
        let end = base.length().saturating_sub(size_of::<Trailer>() as u64);
        base.read(end, trailer.as_mut_bytes())?;
        let plausible = trailer.mark == MARK
            && trailer.image_length.get() <= end
            && trailer.count.get() <= MAX_RECORDS;
        if !plausible || trailer.offsets().1 != end {
            return Ok(Journal::default());
        }
        let mut records: Vec<Record> =
            (0..trailer.count.get()).map(|_| Record::new_zeroed()).collect();
        base.read(trailer.offsets().0, records.as_mut_bytes())?;
        if trailer.checksum == crc32fast::hash(records.as_bytes()) {
            base.truncate(trailer.image_length.get());
            return Ok(Journal(records));
        }
        // Where the file system can reach, another emulator may have put files over the records.
        let reach = u64::from(FILE_SYSTEM_BLOCKS.end) * BLOCK_BYTES as u64;
        base.truncate(end.min(reach).max(trailer.image_length.get()));
        Ok(Journal::default())
    }

    /// Finishes the overwriting in `store` if it has begun, unless a program that knows no journals
    /// has changed one of the blocks since.
    pub fn replay(&self, store: &mut Store) -> Result<(), DiskError> {
        let (mut has_begun, mut missing) = (false, Vec::new());
        for record in &self.0 {
            store.admit(record.block.get())?;
            let found = checksum(store, record.block.get())?;
            match (record.old_checksum == found, crc32fast::hash(&record.data) == found) {
                (false, false) => return Ok(()),
                (false, true) => has_begun = true,
                (true, false) => missing.push(record),
                (true, true) => {}
            }
        }
        if has_begun {
            missing.iter().for_each(|record| store.write(record.block.get(), &record.data));
        }
        Ok(())
    }
}

fn checksum(store: &Store, block: u32) -> Result<u32, DiskError> {
    let mut data = [0; BLOCK_BYTES];
    store.read(block, &mut data)?;
    Ok(crc32fast::hash(&data))
}
