//! The contents of `stock-images.txt`: what each stock image must be, and the files on it.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use anyhow::{Context, ensure};
use sha2::{Digest, Sha256};

const WHEEL: &str = "wheel";

static IMAGES: LazyLock<Vec<StockImage>> = LazyLock::new(|| {
    include_str!("../stock-images.txt").split("\nimage ").skip(1).map(StockImage::parse).collect()
});

/// One of the five stock images.
#[derive(Clone, Debug)]
pub struct StockImage {
    /// A file name such as `Oberon-2016-08-02.dsk`, or `wheel`.
    pub name: &'static str,
    /// The SHA-256 of the image file, in lower-case hex.
    pub sha256: &'static str,
    /// The length of the image file.
    pub size: u64,
    /// Its files, in directory order.
    pub files: Vec<StockFile>,
}

/// A file on a stock image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StockFile {
    /// Its name.
    pub name: &'static str,
    /// Its length in bytes.
    pub length: u32,
    /// The CRC-32 of its contents.
    pub crc32: u32,
    /// What the compiler reported, if this is an object file.
    pub object: Option<ObjectFile>,
}

/// The figures of a compiled module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ObjectFile {
    /// The key of its interface.
    pub key: u32,
    /// The size of its code.
    pub code_words: u32,
    /// The size of its type descriptors and variables.
    pub data_bytes: u32,
}

/// The wheel's image.
pub fn wheel_image() -> &'static StockImage {
    IMAGES.iter().find(|image| image.name == WHEEL).expect("the wheel is listed")
}

/// The four dated images, oldest first.
pub fn dated_images() -> impl Iterator<Item = &'static StockImage> {
    IMAGES.iter().filter(|image| image.name != WHEEL)
}

impl StockImage {
    /// The image file. Panics if it is missing or is not the expected one.
    pub fn path(&self) -> PathBuf {
        if self.name == WHEEL {
            return crate::wheel();
        }
        let folder = env::var_os("RISC5_STOCK_IMAGES").expect("RISC5_STOCK_IMAGES is not set");
        // Tests run in their crate's folder, but a relative path is meant from the top.
        let path = crate::workspace().join(folder).join(self.name);
        self.verify(&path).unwrap_or_else(|error| panic!("{error:#}"));
        path
    }

    /// The file of that name. Panics if there is none.
    pub fn file(&self, name: &str) -> StockFile {
        let file = self.files.iter().find(|file| file.name == name);
        *file.unwrap_or_else(|| panic!("{} has no file {name}", self.name))
    }

    /// Checks that `path` holds exactly this image.
    pub fn verify(&self, path: &Path) -> anyhow::Result<()> {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let (found, expected) = (format!("{:x}", Sha256::digest(bytes)), self.sha256);
        ensure!(found == expected, "{} has the SHA-256 {found}, not {expected}", path.display());
        Ok(())
    }

    fn parse(section: &'static str) -> StockImage {
        let mut lines = section.lines().map(str::trim).filter(|line| !line.is_empty());
        let [name, sha256, size, count] = ["", "sha256", "size", "files"]
            .map(|key| lines.next().and_then(|line| line.strip_prefix(key)).expect(key).trim());
        let files: Vec<_> = lines.map(StockFile::parse).collect();
        assert_eq!(files.len().to_string(), count, "the files of {name}");
        StockImage { name, sha256, size: number(size, 10).into(), files }
    }
}

impl StockFile {
    fn parse(line: &'static str) -> StockFile {
        let row: Vec<_> = line.split_whitespace().collect();
        let object = row.get(3).map(|key| ObjectFile {
            key: number(key, 16),
            code_words: number(row[4], 10),
            data_bytes: number(row[5], 10),
        });
        StockFile { name: row[0], length: number(row[1], 10), crc32: number(row[2], 16), object }
    }
}

fn number(field: &str, radix: u32) -> u32 {
    u32::from_str_radix(field, radix).expect(field)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wheel_is_the_listed_image() {
        let wheel = wheel_image();
        assert_eq!(fs::metadata(wheel.path()).unwrap().len(), wheel.size);
        let scanner = ObjectFile { key: 0x81B5_8283, code_words: 1767, data_bytes: 992 };
        assert_eq!(wheel.file("ORS.rsc").object, Some(scanner));
    }

    #[crate::test_needing(RISC5_STOCK_IMAGES)]
    fn the_dated_images_are_the_listed_ones() {
        assert_eq!(dated_images().count(), 4);
        for image in dated_images() {
            assert_eq!(fs::metadata(image.path()).unwrap().len(), image.size);
        }
    }

    #[test]
    fn another_file_does_not_pass_for_an_image() {
        let error = dated_images().next().unwrap().verify(&crate::wheel()).unwrap_err();
        assert!(error.to_string().contains("SHA-256"), "{error}");
    }
}
