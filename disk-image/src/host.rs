//! Images and files on the host: opening, saving, and bringing a host file to the guest.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::error::DiskError;
use crate::image::Image;
use crate::layout::{BLOCK_BYTES, Block, MAX_FILE_BYTES};
use crate::name::validate_name;
use crate::store::Base;
use crate::text;

/// How much is read or written at once.
const PIECE_BYTES: usize = 1 << 18;
/// No longer host file can shrink to the longest guest file: a line end in UTF-16 has four bytes.
const MAX_HOST_BYTES: u64 = 4 * MAX_FILE_BYTES as u64 + 2;

impl Image {
    /// Opens an image file of either kind, which is read as needed and never written. Only the mark
    /// of the root page is checked; [`Image::files`] finds any other damage.
    pub fn open(path: impl AsRef<Path>) -> Result<Image, DiskError> {
        let path = path.as_ref();
        let file = File::open(path).map_err(DiskError::host("open", path))?;
        Image::from_base(Base::file(file, path)?).map_err(|error| error.in_image(path))
    }

    /// Writes the image to a file, which appears whole or not at all. It replaces any file there.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), DiskError> {
        let path = path.as_ref();
        let copy = self.write_beside(path)?;
        copy.persist(path).map_err(|failure| DiskError::host("write", path)(failure.error))?;
        Ok(())
    }

    /// Writes the image to a temporary file in the folder of `path`. Stretches of zeros become holes.
    fn write_beside(&self, path: &Path) -> Result<NamedTempFile, DiskError> {
        let failed = DiskError::host("write", path);
        let copy = temporary_beside(path).map_err(&failed)?;
        let file = copy.as_file();
        file.set_len(self.store.length).map_err(&failed)?;
        let (mut buffer, zeros) = (vec![0; PIECE_BYTES], vec![0; PIECE_BYTES]);
        let base = &self.store.base;
        for offset in (0..base.length()).step_by(PIECE_BYTES) {
            let piece = &mut buffer[..(base.length() - offset).min(PIECE_BYTES as u64) as usize];
            base.read(offset, piece)?;
            if *piece != zeros[..piece.len()] {
                write_at(file, offset, piece).map_err(&failed)?;
            }
        }
        let written =
            self.store.written_blocks().map(|(block, data)| (self.store.offset(block), data));
        write_blocks(file, written).and_then(|()| file.sync_all()).map_err(&failed)?;
        Ok(copy)
    }
}

/// A temporary file with the permissions of an ordinary new file.
fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    tempfile::Builder::new().prefix(".risc5-").make_in(folder, |path| File::create_new(path))
}

pub(crate) fn write_at(mut file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    file.write_all(bytes)
}

/// Writes blocks at their offsets, neighbours with one call.
pub(crate) fn write_blocks<'a>(
    file: &File,
    blocks: impl IntoIterator<Item = (u64, &'a Block)>,
) -> io::Result<()> {
    let (mut start, mut run) = (0, Vec::new());
    for (offset, data) in blocks {
        if offset != start + run.len() as u64 || run.len() + BLOCK_BYTES > PIECE_BYTES {
            write_at(file, start, &run)?;
            run.clear();
            start = offset;
        }
        run.extend_from_slice(data);
    }
    write_at(file, start, &run)
}

/// Whether texts change their form between host and guest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    /// Texts are converted as [`text::to_guest`] and [`text::to_host`] say.
    Texts,
    /// Every byte stays as it is.
    Raw,
}

/// A host file, ready to be written to an image.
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
        validate_name(name)?;
        if conversion == Conversion::Texts {
            contents = text::to_guest(name, &contents).into_owned();
        }
        if contents.len() > MAX_FILE_BYTES {
            return Err(DiskError::TooLarge { name: name.to_owned() });
        }
        Ok(HostFile { name: name.to_owned(), contents })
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
        let mut origins = std::collections::HashMap::new();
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
}
