//! Disks with a longer boot area, and disks whose file system lies behind a rescue system.

use std::fs;

use risc5_disk_image::{BOOT_LENGTH_OFFSET, Image, Kind, SECTOR_BYTES, WriteThrough};

use crate::{files_of, noise, numbered};

/// The bytes in front of sector 192, where the files of [`with_long_boot_area`] start.
const LONG_FRONT: usize = 191 * SECTOR_BYTES;
const RESCUE_BYTES: usize = 64 * SECTOR_BYTES;

fn boot_code(length: usize) -> Vec<u8> {
    let mut code = noise(length, 7);
    code[BOOT_LENGTH_OFFSET..][..4].copy_from_slice(&(length as u32).to_le_bytes());
    code
}

fn with_long_boot_area(boot_bytes: usize) -> Vec<u8> {
    let mut image = Image::new(Kind::FileSystem);
    // With its header and its index, this file takes the sectors 64 to 191.
    image.write("Filler", &vec![0; 127 * SECTOR_BYTES - 352]).unwrap();
    (0..3).for_each(|number| image.write(&format!("File{number}"), &noise(900, number)).unwrap());
    assert_eq!(image.file("File0").unwrap().sectors[0].number(), 192);
    image.remove("Filler").unwrap();
    let mut bytes = image.to_bytes().unwrap();
    bytes[SECTOR_BYTES..LONG_FRONT].fill(0);
    bytes[SECTOR_BYTES..][..boot_bytes].copy_from_slice(&boot_code(boot_bytes));
    bytes
}

fn behind_rescue_system() -> Vec<u8> {
    let mut front = Image::new(Kind::FileSystem);
    front.write_boot_area(&boot_code(3072)).unwrap();
    let mut bytes = front.to_bytes().unwrap();
    bytes.resize(RESCUE_BYTES, 0);
    [bytes, numbered(40).to_bytes().unwrap()].concat()
}

#[test]
fn no_writer_touches_what_lies_in_front_of_the_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("image");
    for (bytes, front, count) in [
        (with_long_boot_area(40_000), LONG_FRONT, 3),
        (with_long_boot_area(100_000), LONG_FRONT, 3),
        (behind_rescue_system(), RESCUE_BYTES, 40),
    ] {
        fs::write(&path, &bytes).unwrap();
        let mut expected = files_of(&Image::open(&path).unwrap());
        assert_eq!(expected.len(), count);
        let keeps_front = |image: &Image| {
            image.to_bytes().unwrap()[SECTOR_BYTES..front] == bytes[SECTOR_BYTES..front]
        };
        for round in 0..3 {
            let (first, _) = expected.pop_first().unwrap();
            expected.insert(format!("New{round}"), noise(70_000, round));
            let change = |image: &mut Image| {
                image.remove(&first)?;
                image.write(&format!("New{round}"), &noise(70_000, round))
            };
            let mut copy = Image::load(&path).unwrap().copy_as(Kind::Card).unwrap().0;
            change(&mut copy).unwrap();
            let copy = copy.copy_as(Kind::FileSystem).unwrap().0.to_bytes().unwrap();
            Image::update(&path, change).unwrap();
            for image in [Image::from_bytes(copy).unwrap(), Image::open(&path).unwrap()] {
                assert!(files_of(&image) == expected && keeps_front(&image));
            }
        }
    }
}

#[test]
fn a_guest_behind_a_rescue_system_has_its_work_stored_and_its_damage_held_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("image");
    fs::write(&path, behind_rescue_system()).unwrap();
    let file = Image::open(&path).unwrap().file("File007").unwrap();
    for (sector, is_sound) in [(file.sectors[1], true), (file.sectors[0], false)] {
        let mut disk = WriteThrough::open(&path).unwrap();
        let block = sector.block() + (RESCUE_BYTES / 512) as u32;
        (block..block + 2).for_each(|block| disk.write_block(block, &[9; 512]).unwrap());
        assert_eq!(disk.close().is_ok(), is_sound);
        assert!(Image::open(&path).unwrap().read("File007").unwrap().ends_with(&[9; 300]));
    }
}

#[test]
fn a_disk_whose_files_were_all_deleted_is_plainly_empty() {
    let mut image = numbered(100);
    files_of(&image).keys().for_each(|name| image.remove(name).unwrap());
    let survey = Image::from_bytes(image.to_bytes().unwrap()).unwrap().survey();
    assert_eq!(survey.free_sectors(), Image::new(Kind::FileSystem).survey().free_sectors());
}

#[test]
fn no_boot_area_is_written_behind_a_rescue_system() {
    let mut image = Image::from_bytes(behind_rescue_system()).unwrap();
    assert!(image.write_boot_area(&boot_code(100)).unwrap_err().to_string().contains("rescue"));
}
