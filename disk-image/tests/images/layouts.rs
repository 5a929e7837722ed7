//! Disks that other systems and their tools lay out in their own way.

use std::fs;

use risc5_disk_image::{
    BOOT_LENGTH_OFFSET, Conversion, DiskError, Image, Kind, SECTOR_BYTES, Sector, WriteThrough,
};

use crate::{files_of, noise, numbered, offset_of, patched};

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
fn a_new_boot_area_goes_behind_the_rescue_system() {
    let mut image = Image::from_bytes(behind_rescue_system()).unwrap();
    image.write_boot_area(&boot_code(100)).unwrap();
    assert_eq!(image.boot_area().unwrap(), boot_code(100));
    assert!(image.to_bytes().unwrap()[..RESCUE_BYTES] == behind_rescue_system()[..RESCUE_BYTES]);
}

#[test]
fn a_long_boot_area_is_read_and_rewritten_up_to_the_first_file() {
    let mut image = Image::from_bytes(with_long_boot_area(100_000)).unwrap();
    let files = files_of(&image);
    assert!(image.boot_area().unwrap() == boot_code(100_000));
    for length in [190 * SECTOR_BYTES, 2000, 70_000] {
        image.write_boot_area(&boot_code(length)).unwrap();
        assert!(image.boot_area().unwrap() == boot_code(length) && files_of(&image) == files);
    }
    assert!(image.write_boot_area(&boot_code(190 * SECTOR_BYTES + 4)).is_err());
}

/// Six files under a root with an empty leaf, an inner page over two empty leaves, and a leaf.
fn with_unbalanced_directory() -> Vec<u8> {
    let mut bytes = numbered(6).to_bytes().unwrap();
    let root = bytes[..SECTOR_BYTES].to_vec();
    let page = |files: &[usize], subtrees: &[u32]| {
        let link = |index: usize| subtrees.get(index).map_or(0, |it| 29 * it).to_le_bytes();
        let mut page =
            [&root[..4], &(files.len() as u32).to_le_bytes(), &link(0), &[0; 52]].concat();
        for (index, file) in files.iter().enumerate() {
            page.extend(root[64 + 40 * file..][..36].iter().chain(&link(index + 1)));
        }
        page.resize(SECTOR_BYTES, 0);
        page
    };
    bytes[..SECTOR_BYTES].copy_from_slice(&page(&[0, 2], &[76, 77, 78]));
    let empty = || page(&[], &[]);
    bytes
        .extend([empty(), page(&[1], &[79, 80]), page(&[3, 4, 5], &[]), empty(), empty()].concat());
    bytes
}

/// The last file needs 328 bytes of its last sector, or with `short` 355 of its only one.
fn ending_with_its_last_byte(short: bool) -> Vec<u8> {
    let mut image = numbered(3);
    if short {
        image.write("Short", b"end").unwrap();
    }
    let mut bytes = image.to_bytes().unwrap();
    bytes.truncate(bytes.len() - SECTOR_BYTES + if short { 355 } else { 328 });
    bytes
}

fn with_name(name: &[u8]) -> Image {
    let image = numbered(3);
    let header = image.file("File000").unwrap().header;
    patched(&patched(&image, Sector::ROOT, 64, name), header, 4, name)
}

#[test]
fn what_its_own_system_reads_is_sound_and_each_of_its_files_can_be_changed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("image");
    for (bytes, count) in [
        (with_unbalanced_directory(), 6),
        (ending_with_its_last_byte(false), 3),
        (ending_with_its_last_byte(true), 4),
        (with_name(b"0_a-b.txt\0").to_bytes().unwrap(), 3),
        (with_name(&[b'A'; 32]).to_bytes().unwrap(), 3),
    ] {
        let image = Image::from_bytes(bytes.clone()).unwrap();
        assert_eq!(image.survey().damage, []);
        let files = files_of(&image);
        assert_eq!(files.len(), count);
        assert!(files_of(&image.copy_as(Kind::Card).unwrap().0) == files);
        for (name, job) in files.keys().flat_map(|name| [0, 1, 2].map(|job| (name, job))) {
            fs::write(&path, &bytes).unwrap();
            let mut expected = files.clone();
            let old = expected.remove(name).unwrap();
            Image::update(&path, |image| match job {
                0 => image.remove(name),
                1 => image.rename(name, "New").map(|()| _ = expected.insert("New".into(), old)),
                _ => {
                    image.write(name, b"x").map(|()| _ = expected.insert(name.clone(), b"x".into()))
                }
            })
            .unwrap();
            assert!(files_of(&Image::open(&path).unwrap()) == expected, "{name} {job}");
        }
    }
}

#[test]
fn a_guest_can_write_in_place_and_at_the_end_of_an_image_that_stops_within_a_sector() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("image");
    fs::write(&path, ending_with_its_last_byte(false)).unwrap();
    for name in ["File000", "File002"] {
        let block = Image::open(&path).unwrap().file(name).unwrap().sectors[1].block();
        let mut disk = WriteThrough::open(&path).unwrap();
        (block..block + 2).for_each(|block| disk.write_block(block, &[9; 512]).unwrap());
        disk.close().unwrap();
        assert!(files_of(&Image::open(&path).unwrap())[name].ends_with(&[9; 328]));
    }
}

#[test]
fn a_file_of_an_unusual_name_reaches_the_host_only_within_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    for (name, is_safe) in [("0.txt", true), ("../up", false), ("..", false), ("A\\b", false)] {
        let image = with_name(format!("{name}\0").as_bytes());
        let copied = image.get(&image.file(name).unwrap(), folder.path(), Conversion::Raw);
        assert_eq!(copied.is_ok(), is_safe, "{name}");
    }
    assert_eq!(fs::read(folder.path().join("0.txt")).unwrap(), noise(1000, 0));
}

#[test]
fn a_root_page_alone_is_an_empty_disk_without_a_boot_area() {
    let bytes = Image::new(Kind::FileSystem).to_bytes().unwrap();
    let image = Image::from_bytes(bytes[..SECTOR_BYTES].to_vec()).unwrap();
    assert_eq!(image.survey().damage, []);
    assert!(matches!(image.boot_area(), Err(DiskError::NotBootable)));
}

#[test]
fn a_file_system_of_large_sectors_is_not_taken_for_an_empty_one() {
    let mut bytes = Image::new(Kind::FileSystem).to_bytes().unwrap();
    let file = numbered(1).to_bytes().unwrap();
    let header = offset_of(numbered(1).file("File000").unwrap().header);
    bytes.resize(92 * SECTOR_BYTES, 0);
    bytes[83 * SECTOR_BYTES..][..8].copy_from_slice(&file[..8]);
    bytes[83 * SECTOR_BYTES + 128] = 2 * 29;
    bytes[87 * SECTOR_BYTES..][..4].copy_from_slice(&file[header..][..4]);
    let mut image = Image::from_bytes(bytes).unwrap();
    assert!(matches!(image.write("New", b""), Err(DiskError::LargeSectors)));
    assert!(matches!(image.copy_as(Kind::Card), Err(DiskError::LargeSectors)));
}
