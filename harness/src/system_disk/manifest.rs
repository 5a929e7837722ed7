//! The file in which a system records its version and the checksums of its files as they came.

use std::collections::BTreeMap;

use risc5_disk_image::{DiskError, Image};

/// What the first line starts with. The version follows, and then a line for each file.
const HEADING: &str = "risc5 ";

/// What a system consisted of when it was built.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Manifest {
    /// The version of the command that built it.
    pub version: String,
    /// The CRC-32 of each file.
    pub checksums: BTreeMap<String, u32>,
}

impl Manifest {
    /// Its name on the disk.
    pub const FILE: &str = "System.Manifest";

    /// Describes the files that an image has now.
    pub(super) fn of(image: &Image) -> Result<Manifest, DiskError> {
        let mut checksums = BTreeMap::new();
        for file in image.files()? {
            checksums.insert(file.name.clone(), crc32fast::hash(&image.contents(&file)?));
        }
        Ok(Manifest { version: env!("CARGO_PKG_VERSION").to_owned(), checksums })
    }

    pub(super) fn write(&self, image: &mut Image) -> Result<(), DiskError> {
        let lines = self.checksums.iter().map(|(name, sum)| format!("{sum:08X} {name}\r"));
        let text = format!("{HEADING}{}\r{}", self.version, lines.collect::<String>());
        image.write(Manifest::FILE, text.as_bytes())
    }

    /// The manifest on an image, if it has a readable one.
    pub fn read(image: &Image) -> Option<Manifest> {
        let bytes = image.read(Manifest::FILE).ok()?;
        let mut lines = str::from_utf8(&bytes).ok()?.split_terminator('\r');
        let version = lines.next()?.strip_prefix(HEADING)?.to_owned();
        let entries = lines.map(|line| {
            let (sum, name) = line.split_once(' ')?;
            Some((name.to_owned(), u32::from_str_radix(sum, 16).ok()?))
        });
        Some(Manifest { version, checksums: entries.collect::<Option<_>>()? })
    }
}
