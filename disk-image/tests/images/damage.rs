//! Images that are not what they should be.

use proptest::prelude::*;
use risc5_disk_image::{DiskError, Image, Kind, Sector};

use crate::{files_of, noise, numbered, offset_of, patched, seeded};

fn address(sector: Sector) -> [u8; 4] {
    (29 * sector.number()).to_le_bytes()
}

/// The page with the lowest names, in a directory of two levels.
fn first_leaf(image: &Image) -> Sector {
    let root = image.read_block(Sector::ROOT.block()).unwrap();
    Sector::containing(0x8_0000 + 2 * u32::from_le_bytes(root[8..12].try_into().unwrap()) / 29)
        .unwrap()
}

#[test]
fn empty_and_foreign_bytes_are_told_apart() {
    assert!(matches!(Image::from_bytes(Vec::new()), Err(DiskError::Empty)));
    assert!(matches!(Image::from_bytes(vec![1]), Err(DiskError::Foreign)));
    assert!(matches!(Image::from_bytes(noise(100_000, 5)), Err(DiskError::Foreign)));
    for (start, kind) in [(b"\x1F\x8B\x08\x00", "gzip"), (b"PK\x03\x04", "zip")] {
        let packed = Image::from_bytes([start, &noise(1000, 5)[..]].concat());
        assert!(matches!(packed, Err(DiskError::Packed(found)) if found == kind));
    }
}

#[test]
fn each_flaw_is_named_and_the_other_files_are_rescued() {
    let image = numbered(40);
    let (leaf, file, neighbour) =
        (first_leaf(&image), image.file("File001").unwrap(), image.file("File000").unwrap());
    let leaf_says = |fault: &str| format!("directory page in {leaf}: {fault}");
    let file_says = |fault: &str| format!("file File001: {fault}");
    let cases: [(Sector, usize, &[u8], String, usize); 10] = [
        (leaf, 0, &[0; 4], leaf_says("it starts with 00000000 in place of the mark 9B1EA38D"), 40),
        (leaf, 4, &[25], leaf_says("it claims 25 entries"), 40),
        (leaf, 4, &[11], leaf_says("it claims 11 entries"), 40),
        (
            leaf,
            8,
            &address(leaf),
            leaf_says("some of its entries have a subtree and others have none"),
            40,
        ),
        (leaf, 64, b"Z", leaf_says("the name \"File001\" is out of order"), 40),
        (Sector::ROOT, 100, &address(leaf), leaf_says("it is reached twice"), 40),
        (
            file.header,
            0,
            &[0; 4],
            file_says("it starts with 00000000 in place of the mark 9BA71D86"),
            39,
        ),
        (file.header, 36, &[0xFF; 4], file_says("its length of 4294967295 sectors"), 39),
        (file.header, 100, &[30, 0, 0, 0], file_says("30 is not the address of a sector"), 39),
        (
            file.header,
            100,
            &address(neighbour.sectors[1]),
            file_says("sector 65 is also used by file File000"),
            40,
        ),
    ];
    for (sector, offset, patch, message, rescued) in cases {
        let mut damaged = patched(&image, sector, offset, patch);
        let (copy, damage) = damaged.copy_as(Kind::FileSystem).unwrap();
        assert!(damage[0].to_string().starts_with(&message), "{} is not {message}", damage[0]);
        assert_eq!(files_of(&copy).len(), rescued, "{message}");
        assert!(damaged.write("New", b"").unwrap_err().damage().is_some(), "{message}");
    }
}

#[test]
fn every_file_is_rescued_from_under_a_destroyed_root() {
    let image = numbered(400);
    let (copy, damage) =
        patched(&image, Sector::ROOT, 0, &[0; 1024]).copy_as(Kind::FileSystem).unwrap();
    assert!(files_of(&copy) == files_of(&image));
    assert!(damage[400].to_string().starts_with("file File399: the directory has lost it"));
}

#[test]
fn a_rescue_keeps_each_version_of_a_lost_file_and_no_file_deleted_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("image");
    numbered(40).save(&path).unwrap();
    let old = numbered(40).file("File001").unwrap().header;
    Image::update(&path, |image| {
        image.write("File001", b"new").and_then(|()| image.remove("File039"))
    })
    .unwrap();
    let image = Image::open(&path).unwrap();
    let mut expected = files_of(&image);
    expected.insert(format!("File001.s{}", old.number()), noise(1000, 1));
    let damaged = patched(&image, first_leaf(&image), 0, &[0; 1024]);
    assert!(files_of(&damaged.copy_as(Kind::FileSystem).unwrap().0) == expected);
}

#[test]
fn a_truncated_image_loses_only_its_last_file() {
    let mut bytes = numbered(3).to_bytes().unwrap();
    bytes.truncate(bytes.len() - 1024 + 327);
    let survey = Image::from_bytes(bytes).unwrap().survey();
    assert_eq!(survey.files.len(), 2);
    let message = "file File002: sector 69 lies past the end of the image, which is truncated";
    assert_eq!(survey.damage[0].to_string(), message);
}

#[test]
fn a_search_through_a_cycle_ends() {
    let mut image = numbered(40);
    let leaf = first_leaf(&image);
    image = patched(&image, leaf, 4, &[[0; 4], address(leaf)].concat());
    assert!(image.read("File000").unwrap_err().to_string().contains("cycle"));
}

#[test]
fn a_bad_name_is_reported_and_cured_by_renaming() {
    let mut image = patched(&numbered(1), Sector::ROOT, 64, b"../\xE9\0");
    assert_eq!(image.survey().damage.len(), 1);
    image.rename("../é", "Good").unwrap();
    assert_eq!(image.survey().damage, []);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn whatever_is_overwritten_a_rescued_copy_is_sound(
        patches in prop::collection::vec((0..4usize, 1..40usize, prop_oneof![0..30u32, (0..130u32).prop_map(|n| 29 * n), any::<u32>()]), 1..6),
    ) {
        let image = numbered(26);
        let header = |name| image.file(name).unwrap().header;
        let targets = [Sector::ROOT, first_leaf(&image), header("File000"), header("File020")];
        let mut bytes = image.to_bytes().unwrap();
        for (target, word, value) in patches {
            bytes[offset_of(targets[target]) + 4 * word..][..4].copy_from_slice(&value.to_le_bytes());
        }
        let damaged = Image::from_bytes(bytes).unwrap();
        let (copy, damage) = damaged.copy_as(Kind::FileSystem).unwrap();
        prop_assert_eq!(copy.survey().damage, []);
        prop_assert!(damaged.clone().remove("File003").is_ok() || !damage.is_empty());
    }
}
