//! The file system against a plain map, and at its limits.

use proptest::prelude::*;
use risc5_disk_image::{DiskError, Image, Kind, MAX_FILE_BYTES};

use crate::{Files, files_of, noise, numbered, offset_of, seeded};

#[derive(Clone, Debug)]
enum Operation {
    Write(String, usize),
    Remove(String),
    Rename(String, String),
    /// Removes a run of neighbours, which empties pages.
    RemoveRun(String, usize),
    /// Makes the present state the original one, as saving and opening would.
    Reload,
}

fn operation() -> impl Strategy<Value = Operation> {
    let name = || (0..1500).prop_map(|number| format!("F{number}"));
    let length = prop_oneof![200 => 0..2000usize, 1 => 60_000..70_000usize];
    prop_oneof![
        300 => (name(), length).prop_map(|(name, length)| Operation::Write(name, length)),
        50 => name().prop_map(Operation::Remove),
        50 => (name(), name()).prop_map(|(old, new)| Operation::Rename(old, new)),
        1 => (name(), 0..100usize).prop_map(|(name, count)| Operation::RemoveRun(name, count)),
        1 => Just(Operation::Reload),
    ]
}

fn apply(operation: Operation, image: &mut Image, map: &mut Files) {
    match operation {
        Operation::Write(name, length) => {
            let contents = noise(length, map.len() as u32);
            image.write(&name, &contents).unwrap();
            map.insert(name, contents);
        }
        Operation::Remove(name) => {
            assert_eq!(image.remove(&name).is_ok(), map.remove(&name).is_some())
        }
        Operation::Rename(old, new) => {
            let possible = map.contains_key(&old) && !map.contains_key(&new);
            assert_eq!(image.rename(&old, &new).is_ok(), possible);
            if possible {
                let contents = map.remove(&old).unwrap();
                map.insert(new, contents);
            }
        }
        Operation::RemoveRun(first, count) => {
            let names: Vec<String> =
                map.range(first..).take(count).map(|(name, _)| name.clone()).collect();
            names.into_iter().for_each(|name| apply(Operation::Remove(name), image, map));
        }
        Operation::Reload => {
            *image = Image::from_bytes(image.to_bytes().unwrap()).unwrap();
            assert!(files_of(image) == *map);
        }
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn random_operations_agree_with_a_map(operations in prop::collection::vec(operation(), 0..2500)) {
        let (mut image, mut map) = (Image::new(Kind::FileSystem), Files::new());
        let last = [Operation::Reload, Operation::RemoveRun(String::new(), usize::MAX), Operation::Reload];
        operations.into_iter().chain(last).for_each(|operation| apply(operation, &mut image, &mut map));
        prop_assert_eq!(image.survey().free_sectors(), 65536 - 64);
    }
}

#[test]
fn thousands_of_names_can_be_entered_and_removed_in_any_order() {
    let name = |step: u32, stride: u32| format!("N{:04}", step * stride % 5003);
    let mut image = Image::new(Kind::FileSystem);
    (0..5003).for_each(|step| image.write(&name(step, 1), b"").unwrap());
    for step in 0..5003 {
        if step % 1000 == 0 {
            assert_eq!(image.files().unwrap().len(), 5003 - step as usize);
        }
        image.remove(&name(step, 1237)).unwrap();
    }
    assert_eq!(image.files().unwrap(), []);
}

#[test]
fn lengths_at_every_boundary_are_stored_as_the_format_says() {
    // The length; the header's number of the last sector and of the bytes in it; the index sectors.
    let cases = [
        (0, 0, 352, 0),
        (672, 0, 1024, 0),
        (673, 1, 1, 0),
        (65_184, 63, 1024, 0),
        (65_185, 64, 1, 1),
        (327_328, 319, 1024, 1),
        (327_329, 320, 1, 2),
        (MAX_FILE_BYTES, 3135, 1024, 12),
    ];
    for (length, last_sector, last_bytes, index_sectors) in cases {
        let (mut image, contents) = (Image::new(Kind::FileSystem), noise(length, 0));
        image.write("File", &contents).unwrap();
        let file = image.file("File").unwrap();
        let stored = &image.to_bytes().unwrap()[offset_of(file.header) + 36..][..8];
        assert_eq!(
            stored,
            [u32::to_le_bytes(last_sector), u32::to_le_bytes(last_bytes)].as_flattened()
        );
        assert_eq!(file.index_sectors.len(), index_sectors);
        assert!(image.read("File").unwrap() == contents);
    }
}

#[test]
fn a_bad_name_or_size_changes_nothing() {
    let mut image = numbered(2);
    for name in ["", "1st", ".hidden", "a_b", "a b", "a/b", "Größe", &"x".repeat(32)] {
        assert!(matches!(image.write(name, b""), Err(DiskError::BadName { .. })), "{name}");
        assert!(matches!(image.rename("File000", name), Err(DiskError::BadName { .. })), "{name}");
    }
    assert!(matches!(
        image.write("File000", &vec![0; MAX_FILE_BYTES + 1]),
        Err(DiskError::TooLarge { .. })
    ));
    assert!(image.to_bytes().unwrap() == numbered(2).to_bytes().unwrap());
    image.write(&"x".repeat(31), b"").unwrap();
}

#[test]
fn a_disk_fills_to_its_last_sector_and_can_still_be_changed() {
    let (mut image, largest) = (numbered(30), vec![1; MAX_FILE_BYTES]);
    let mut count = 0;
    for length in [MAX_FILE_BYTES, 300_000, 20_000, 0] {
        while image.write(&format!("Big{count}"), &largest[..length]).is_ok() {
            count += 1;
        }
    }
    let mut image = Image::from_bytes(image.to_bytes().unwrap()).unwrap();
    assert_eq!(image.survey().free_sectors(), 0);
    let before = image.files().unwrap();
    let refusal = image.write("File001", &largest).unwrap_err();
    assert_eq!(refusal.to_string(), "the disk is full: there is no room for File001");
    assert_eq!(image.files().unwrap(), before);

    image.write("File001", &[2; 1000]).unwrap();
    image.remove("File002").unwrap();
    assert_eq!(image.read("File001").unwrap(), [2; 1000]);
    assert_eq!(image.copy_as(Kind::Card).unwrap().0.files().unwrap().len(), before.len() - 1);
}

#[test]
fn equal_images_stay_equal_under_equal_changes_whatever_their_history() {
    let built = numbered(40);
    let read = Image::from_bytes(built.to_bytes().unwrap()).unwrap();
    let [built, read] = [built, read].map(|mut image| {
        image.remove("File007").unwrap();
        image.write("File020", &noise(5000, 1)).unwrap();
        image.rename("File030", "Other").unwrap();
        image.to_bytes().unwrap()
    });
    assert!(built == read);
}
