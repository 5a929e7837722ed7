//! The guest's handles: strings of bytes that come from files and become files.

use std::collections::HashMap;

use risc5_disk_image::{HostFile, MAX_FILE_BYTES};

use super::folder::{Folder, FolderError};

/// What all handles together may hold.
pub(super) const MAX_OPEN_MIB: usize = 1024;
/// What an empty handle counts for.
const HANDLE_BYTES: usize = 256;

/// The files that a guest has open. A result of `None` or `false` means that there is no such file.
#[derive(Default)]
pub(super) struct Files {
    folder: Option<Folder>,
    /// Without a folder: whether new files join the provided ones, rather than go to the disk.
    in_memory: bool,
    pub provided: HashMap<String, Vec<u8>>,
    open: HashMap<u32, Vec<u8>>,
    open_bytes: usize,
    last_handle: u32,
    listing: Vec<(String, u32)>,
}

impl Files {
    pub fn new(folder: Option<Folder>) -> Files {
        Files { folder, ..Files::default() }
    }

    pub fn in_memory() -> Files {
        Files { in_memory: true, ..Files::default() }
    }

    pub fn takes_new_files(&self) -> bool {
        self.folder.is_some() || self.in_memory
    }

    /// A handle and its length.
    pub fn open(&mut self, name: &str) -> Result<Option<(u32, u32)>, FolderError> {
        let contents = match (self.provided.get(name), &self.folder) {
            (Some(contents), _) => Some(contents.clone()),
            (None, Some(folder)) => folder.read(name)?,
            (None, None) => None,
        };
        let Some(contents) = contents else { return Ok(None) };
        let length = contents.len() as u32;
        Ok(Some((self.add(contents)?, length)))
    }

    pub fn create(&mut self) -> Result<Option<u32>, FolderError> {
        self.takes_new_files().then(|| self.add(Vec::new())).transpose()
    }

    fn add(&mut self, contents: Vec<u8>) -> Result<u32, FolderError> {
        self.reserve(HANDLE_BYTES + contents.len())?;
        self.last_handle = self.last_handle % i32::MAX as u32 + 1;
        self.open.insert(self.last_handle, contents);
        Ok(self.last_handle)
    }

    fn reserve(&mut self, bytes: usize) -> Result<(), FolderError> {
        if self.open_bytes + bytes > MAX_OPEN_MIB << 20 {
            return Err(FolderError::TooManyOpen);
        }
        self.open_bytes += bytes;
        Ok(())
    }

    pub fn release(&mut self, handle: u32) -> bool {
        let released = self.open.remove(&handle);
        released.map(|contents| self.open_bytes -= HANDLE_BYTES + contents.len()).is_some()
    }

    fn contents(&mut self, handle: u32) -> Result<&mut Vec<u8>, FolderError> {
        self.open.get_mut(&handle).ok_or(FolderError::NoHandle)
    }

    /// Exactly `count` bytes, with zeros for those past the end.
    pub fn read(&mut self, handle: u32, position: u32, count: u32) -> Result<Vec<u8>, FolderError> {
        let count = within_limit(count as usize)?;
        let rest = self.contents(handle)?.get(position as usize..).unwrap_or_default();
        let mut bytes = rest[..rest.len().min(count)].to_vec();
        bytes.resize(count, 0);
        Ok(bytes)
    }

    pub fn write(&mut self, handle: u32, position: u32, bytes: &[u8]) -> Result<(), FolderError> {
        let start = position as usize;
        // The guest writes whole pages, so the last may reach past the longest file.
        let end = within_limit(start)? + bytes.len();
        let length = self.contents(handle)?.len();
        self.reserve(end.saturating_sub(length))?;
        let contents = self.contents(handle)?;
        contents.resize(end.max(length), 0);
        contents[start..end].copy_from_slice(bytes);
        Ok(())
    }

    pub fn publish(&mut self, handle: u32, name: &str, length: u32) -> Result<bool, FolderError> {
        let file = HostFile { name: name.to_owned(), contents: self.read(handle, 0, length)? };
        if self.in_memory {
            self.provided.insert(file.name, file.contents);
            return Ok(true);
        }
        let Some(folder) = &self.folder else { return Ok(false) };
        folder.write(&file)?;
        self.provided.remove(name);
        Ok(true)
    }

    pub fn delete(&self, name: &str) -> Result<bool, FolderError> {
        self.folder.as_ref().map_or(Ok(false), |folder| folder.delete(name))
    }

    pub fn rename(&self, old: &str, new: &str) -> Result<bool, FolderError> {
        self.folder.as_ref().map_or(Ok(false), |folder| folder.rename(old, new))
    }

    /// A name and a length. Number 0 reads the folder anew.
    pub fn entry(&mut self, number: u32) -> Result<Option<&(String, u32)>, FolderError> {
        if let (0, Some(folder)) = (number, &self.folder) {
            self.listing = folder.list()?;
        }
        Ok(self.listing.get(number as usize))
    }
}

fn within_limit(bytes: usize) -> Result<usize, FolderError> {
    if bytes <= MAX_FILE_BYTES { Ok(bytes) } else { Err(FolderError::TooLarge) }
}
