//! The image as an SD card.

use risc5_disk_image::{DiskError, Image, Kind, MAX_BOOT_BYTES};

use crate::{files_of, noise, numbered};

#[test]
fn both_kinds_have_the_root_page_at_block_80002() {
    for kind in [Kind::FileSystem, Kind::Card] {
        assert_eq!(Image::new(kind).read_block(0x8_0002).unwrap()[..4], [0x8D, 0xA3, 0x1E, 0x9B]);
    }
}

#[test]
fn a_short_image_grows_up_to_the_end_of_the_file_system_and_no_further() {
    let mut image = Image::new(Kind::FileSystem);
    image.write_block(0x9_FFFF, &[7; 512]).unwrap();
    assert_eq!(image.to_bytes().unwrap().len(), 65535 * 1024);
    for block in [0, 0x8_0001, 0xA_0000, u32::MAX] {
        assert!(matches!(image.write_block(block, &[7; 512]), Err(DiskError::OutsideDisk { .. })));
        assert_eq!(image.read_block(block).unwrap(), [0; 512]);
    }
}

#[test]
fn writes_outside_the_file_system_of_a_card_are_bounded() {
    let mut card = Image::new(Kind::Card);
    let refusal =
        (0..0x8_0000).step_by(256).find_map(|block| card.write_block(block, &[1; 512]).err());
    assert!(matches!(refusal, Some(DiskError::TooManyChanges { block: 0x2_0000 })));
    assert_eq!(card.read_block(256).unwrap(), [1; 512]);
    card.write("Still.Works", b"yes").unwrap();
}

#[test]
fn a_snapshot_does_not_see_later_changes() {
    let mut image = numbered(3);
    let snapshot = image.clone();
    image.remove("File001").unwrap();
    assert_eq!(files_of(&snapshot), files_of(&numbered(3)));
}

#[test]
fn sectors_taken_by_raw_writes_are_not_handed_out_again() {
    let (mut image, guest) = (numbered(1), numbered(5));
    for block in 0x8_0002..0x8_0100 {
        image.write_block(block, &guest.read_block(block).unwrap()).unwrap();
    }
    image.write("Later", &noise(5000, 0)).unwrap();
    assert_eq!(files_of(&image).len(), 6);
}

#[test]
fn the_boot_area_is_as_long_as_it_says() {
    let mut image = numbered(1);
    assert!(matches!(image.boot_area(), Err(DiskError::NotBootable)));
    for length in [MAX_BOOT_BYTES, 1500] {
        let mut core = noise(length, 1);
        core[16..20].copy_from_slice(&(length as u32).to_le_bytes());
        image.write_boot_area(&core).unwrap();
        assert_eq!(image.boot_area().unwrap(), core);
    }
    assert!(matches!(
        image.write_boot_area(&[0; 63_489]),
        Err(DiskError::BootTooLarge { length: 63_489, .. })
    ));
    assert_eq!(files_of(&image), files_of(&numbered(1)));
}
