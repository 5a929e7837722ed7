//! The bytes that an image was opened from, in memory or in a host file.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use crate::error::DiskError;
use crate::layout::{DIRECTORY_MARK, Kind, Sector};

/// What an image started from.
pub(crate) enum Base {
    Memory(Vec<u8>),
    File { file: Mutex<Reader>, path: PathBuf, length: u64 },
}

/// What it means if a file changes while it is read as needed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Changes {
    /// The reader makes them itself, or allows for them.
    Expected,
    /// Later reads fail, since they would mix two states of the disk.
    Fatal,
}

impl Base {
    pub fn file(mut file: File, path: &Path, changes: Changes) -> Result<Base, DiskError> {
        // Unlike the metadata, this also gives the size of a card in a reader.
        let length = file.seek(SeekFrom::End(0)).map_err(DiskError::host("read", path))?;
        let modified = modified(&file).filter(|_| changes == Changes::Fatal);
        let reader = Reader { file: BufReader::new(file), position: None, modified };
        Ok(Base::File { file: Mutex::new(reader), path: path.to_owned(), length })
    }

    pub fn length(&self) -> u64 {
        match self {
            Base::Memory(bytes) => bytes.len() as u64,
            Base::File { length, .. } => *length,
        }
    }

    /// Ignores everything from `end` on.
    pub fn truncate(&mut self, end: u64) {
        match self {
            Base::Memory(bytes) => bytes.truncate(end as usize),
            Base::File { length, .. } => *length = end,
        }
    }

    /// Fills `buffer` from `offset` on, with zeros past the end.
    pub fn read(&self, offset: u64, buffer: &mut [u8]) -> Result<(), DiskError> {
        let available = self.length().saturating_sub(offset).min(buffer.len() as u64);
        let (present, absent) = buffer.split_at_mut(available as usize);
        absent.fill(0);
        match self {
            _ if present.is_empty() => {}
            Base::Memory(bytes) => {
                present.copy_from_slice(&bytes[offset as usize..][..present.len()])
            }
            Base::File { file, path, .. } => {
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                file.read_at(offset, present).map_err(DiskError::host("read", path))?;
            }
        }
        Ok(())
    }

    pub(super) fn has_root(&self, kind: Kind) -> Result<bool, DiskError> {
        let mut mark = [0; 4];
        self.read(kind.offset(Sector::ROOT.block()).unwrap_or_default(), &mut mark)?;
        Ok(u32::from_le_bytes(mark) == DIRECTORY_MARK)
    }
}

/// Reads ahead, since a guest asks for one block at a time and mostly for the next.
pub(crate) struct Reader {
    file: BufReader<File>,
    /// Where the last read has ended, unless it failed.
    position: Option<u64>,
    /// The time of the file's last change, if there must be no other.
    modified: Option<SystemTime>,
}

fn modified(file: &File) -> Option<SystemTime> {
    file.metadata().and_then(|metadata| metadata.modified()).ok()
}

impl Reader {
    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let ahead = self.position.take().and_then(|position| offset.checked_sub(position));
        let held = self.file.buffer().len() as u64;
        let ahead = ahead.filter(|&ahead| ahead + buffer.len() as u64 <= held);
        match ahead {
            Some(ahead) => self.file.consume(ahead as usize),
            // A writer may share the file's position, so that is never relied on.
            None => _ = self.file.seek(SeekFrom::Start(offset))?,
        }
        self.file.read_exact(buffer)?;
        if ahead.is_none()
            && self.modified.is_some_and(|it| modified(self.file.get_ref()) != Some(it))
        {
            return Err(io::Error::other("another program has changed it meanwhile"));
        }
        self.position = Some(offset + buffer.len() as u64);
        Ok(())
    }
}
