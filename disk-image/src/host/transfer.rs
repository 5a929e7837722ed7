//! Moving single files between the host and an image.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use crate::error::DiskError;
use crate::file_system::file::FileInfo;
use crate::file_system::name::validate_name;
use crate::host::temporary_beside;
use crate::image::Image;
use crate::layout::MAX_FILE_BYTES;
use crate::text;

/// No longer host file can shrink to the longest guest file: a line end in UTF-16 has four bytes.
const MAX_HOST_BYTES: u64 = 4 * MAX_FILE_BYTES as u64 + 2;

/// Whether texts change their form between host and guest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    /// Texts are converted as [`text::to_guest`] and [`text::to_host`] say.
    Texts,
    /// Every byte stays as it is.
    Raw,
}

impl Conversion {
    /// The host's form of a guest file.
    pub fn to_host<'a>(self, name: &str, contents: &'a [u8]) -> Cow<'a, [u8]> {
        match self {
            Conversion::Texts => text::to_host(name, contents),
            Conversion::Raw => contents.into(),
        }
    }
}

/// A file on its way between the host and a guest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HostFile {
    /// Its name on the image: the last part of its path.
    pub name: String,
    /// Its contents on the image.
    pub contents: Vec<u8>,
}

impl HostFile {
    /// Reads a host file, and refuses a name or a size that no guest file can have.
    pub fn read(path: &Path, conversion: Conversion) -> Result<HostFile, DiskError> {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        HostFile::read_as(path, &name, conversion)
    }

    /// Like [`HostFile::read`], but under another name.
    pub fn read_as(path: &Path, name: &str, conversion: Conversion) -> Result<HostFile, DiskError> {
        let mut contents = Vec::new();
        let read = |file: File| file.take(MAX_HOST_BYTES + 1).read_to_end(&mut contents);
        File::open(path).and_then(read).map_err(DiskError::host("read", path))?;
        HostFile::new(name, contents, conversion)
    }

    /// The same for a file that has been read already.
    pub fn new(
        name: &str,
        mut contents: Vec<u8>,
        conversion: Conversion,
    ) -> Result<HostFile, DiskError> {
        validate_name(name)?;
        if conversion == Conversion::Texts {
            if text::is_unreadable(name, &contents) {
                return Err(DiskError::Encoding(name.to_owned()));
            }
            contents = text::to_guest(name, &contents).into_owned();
        }
        if contents.len() > MAX_FILE_BYTES {
            return Err(DiskError::TooLarge { name: name.to_owned() });
        }
        Ok(HostFile { name: name.to_owned(), contents })
    }

    /// Writes the file into a host folder under its own name, whole or not at all. A file that it
    /// replaces passes its permissions on. A name that the file system does not allow is refused,
    /// and a symbolic link of that name is replaced, not followed, so nothing outside the folder
    /// is touched.
    pub fn write_into(&self, folder: &Path) -> Result<(), DiskError> {
        validate_name(&self.name)?;
        let path = folder.join(&self.name);
        let write = || {
            let mut copy = temporary_beside(&path)?;
            copy.as_file_mut().write_all(&self.contents)?;
            if let Some(old) = path.symlink_metadata().ok().filter(|old| old.is_file()) {
                copy.as_file().set_permissions(old.permissions())?;
            }
            copy.persist(&path).map(drop).map_err(|failure| failure.error)
        };
        write().map_err(DiskError::host("write", &path))
    }
}

impl Image {
    /// Adds host files under their own names, all of them or none.
    pub fn put(
        &mut self,
        paths: &[impl AsRef<Path>],
        conversion: Conversion,
    ) -> Result<(), DiskError> {
        let mut changed = self.clone();
        let mut origins = HashMap::new();
        for path in paths.iter().map(AsRef::as_ref) {
            let file = HostFile::read(path, conversion)?;
            changed.write(&file.name, &file.contents)?;
            if let Some(first) = origins.insert(file.name, path).filter(|&first| first != path) {
                return Err(DiskError::SameName {
                    first: first.to_owned(),
                    second: path.to_owned(),
                });
            }
        }
        *self = changed;
        Ok(())
    }

    /// Copies a file into a host folder, as [`HostFile::write_into`] does.
    pub fn get(
        &self,
        file: &FileInfo,
        folder: &Path,
        conversion: Conversion,
    ) -> Result<(), DiskError> {
        let contents = conversion.to_host(&file.name, &self.contents(file)?).into_owned();
        HostFile { name: file.name.clone(), contents }.write_into(folder)
    }
}
