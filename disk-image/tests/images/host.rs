//! Image files on the host.

use std::fs;

use risc5_disk_image::{Image, Kind, WriteThrough};

use crate::{files_of, numbered};

#[test]
fn changing_an_opened_image_leaves_its_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (path, other) = (folder.path().join("a"), folder.path().join("b"));
    numbered(30).save(&path).unwrap();
    let mut image = Image::open(&path).unwrap();
    image.write("File001", b"new").unwrap();
    image.save(&other).unwrap();
    assert!(fs::read(&path).unwrap() == numbered(30).to_bytes().unwrap());
    assert!(fs::read(&other).unwrap() == image.to_bytes().unwrap());
    assert!(image.save_new(&path).is_err());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn a_card_keeps_its_size_and_what_lies_outside_the_file_system() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("card");
    let mut card = numbered(3).copy_as(Kind::Card).unwrap().0;
    card.write_block(0, &[0x55; 512]).unwrap();
    card.save(&path).unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_len(32 << 30).unwrap();

    Image::update(&path, |image| {
        image.write_block(50_000_000, &[1; 512])?;
        image.remove("File002")
    })
    .unwrap();
    let card = Image::open(&path).unwrap();
    assert_eq!((card.kind(), fs::metadata(&path).unwrap().len()), (Kind::Card, 32 << 30));
    assert_eq!(
        (card.read_block(0).unwrap(), card.read_block(50_000_000).unwrap()),
        ([0x55; 512], [1; 512])
    );
    assert!(files_of(&card) == files_of(&numbered(2)));
}

#[test]
fn every_writer_refuses_a_file_that_is_locked_or_read_only() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("image");
    numbered(1).save(&path).unwrap();
    let all_refuse = |reason: &str| {
        let update = Image::update(&path, |image| image.remove("File000"));
        for outcome in [update, numbered(0).save(&path), WriteThrough::open(&path).map(drop)] {
            assert!(outcome.unwrap_err().to_string().ends_with(reason));
        }
        assert_eq!(files_of(&Image::open(&path).unwrap()).len(), 1);
    };

    let writer = WriteThrough::open(&path).unwrap();
    all_refuse("another program has it open for writing");
    drop(writer);

    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    all_refuse("it is read-only");
}
