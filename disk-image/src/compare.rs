//! Comparing two images by their files, wherever on the disk those lie.

use std::collections::BTreeMap;

use crate::error::{Damage, DiskError};
use crate::file_system::file::FileInfo;
use crate::image::Image;

/// What differs between two images.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The files that differ, sorted by name. One that cannot be read counts as absent.
    pub files: Vec<Difference>,
    /// Whether the boot areas differ.
    pub boot_area_changed: bool,
    /// The damage on the first image and on the second.
    pub damage: [Vec<Damage>; 2],
}

impl Comparison {
    /// Whether both images are sound and hold the same.
    pub fn is_equal(&self) -> bool {
        self.files.is_empty() && !self.boot_area_changed && self.damage.iter().all(Vec::is_empty)
    }
}

/// A file that is not the same on two images.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The file's name.
    pub name: String,
    /// What happened to it between the first image and the second.
    pub change: Change,
    /// For a changed file, its contents on the first image and on the second.
    pub contents: [Vec<u8>; 2],
}

/// How a file differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Only the second image has it.
    Added,
    /// Only the first image has it.
    Removed,
    /// Its contents differ.
    Changed,
}

impl Image {
    /// Compares this image with `other`. Dates do not count.
    pub fn compare(&self, other: &Image) -> Result<Comparison, DiskError> {
        let surveys = [self.survey(), other.survey()];
        let mut pairs: BTreeMap<&str, [Option<&FileInfo>; 2]> = BTreeMap::new();
        for (side, survey) in surveys.iter().enumerate() {
            survey
                .files
                .iter()
                .for_each(|file| pairs.entry(&file.name).or_default()[side] = Some(file));
        }
        let mut files = Vec::new();
        for (name, pair) in pairs {
            let (change, contents) = match pair {
                [None, _] => (Change::Added, Default::default()),
                [_, None] => (Change::Removed, Default::default()),
                [Some(old), Some(new)] => {
                    (Change::Changed, [self.contents(old)?, other.contents(new)?])
                }
            };
            if change != Change::Changed || contents[0] != contents[1] {
                files.push(Difference { name: name.to_owned(), change, contents });
            }
        }
        let boot_area_changed = self.boot_area().ok() != other.boot_area().ok();
        Ok(Comparison { files, boot_area_changed, damage: surveys.map(|survey| survey.damage) })
    }
}
