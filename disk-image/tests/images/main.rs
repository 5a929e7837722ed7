//! The library, as its users see it.

mod blocks;
mod damage;
mod files;
mod host;
mod layouts;
mod texts;
mod write_through;

use std::collections::BTreeMap;

use risc5_disk_image::{Image, Kind, SECTOR_BYTES, Sector};

type Files = BTreeMap<String, Vec<u8>>;

/// Every file of an image that must be sound.
fn files_of(image: &Image) -> Files {
    let files = image.files().unwrap();
    files.iter().map(|file| (file.name.clone(), image.contents(file).unwrap())).collect()
}

/// Bytes in which no two sectors are alike.
fn noise(length: usize, seed: u32) -> Vec<u8> {
    let byte = |index: usize| {
        ((index as u32 + seed).wrapping_pow(2).wrapping_mul(0x9E37_79B1) >> 24) as u8
    };
    (0..length).map(byte).collect()
}

/// An image with `File000` and so on, of two sectors each.
fn numbered(count: u32) -> Image {
    let mut image = Image::new(Kind::FileSystem);
    (0..count)
        .for_each(|number| image.write(&format!("File{number:03}"), &noise(1000, number)).unwrap());
    image
}

/// Where a sector lies in an image of the file system alone.
fn offset_of(sector: Sector) -> usize {
    (sector.number() as usize - 1) * SECTOR_BYTES
}

/// A copy with some bytes of a sector replaced.
fn patched(image: &Image, sector: Sector, offset: usize, patch: &[u8]) -> Image {
    let mut bytes = image.to_bytes().unwrap();
    bytes[offset_of(sector) + offset..][..patch.len()].copy_from_slice(patch);
    Image::from_bytes(bytes).unwrap()
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(29);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
