//! Reading, writing, comparing and relocating object files.

use risc5_compiler::object::{
    Chain, Exporter, FixupError, ObjectError, ObjectFile, Part, Placement, Position,
};
use risc5_disk_image::Image;
use test_support::StockImage;

use crate::{client, library, sized};

fn check_objects_of(stock: &StockImage) {
    let image = Image::open(stock.path()).unwrap();
    let objects: Vec<_> = stock.files.iter().filter_map(|f| Some((f.name, f.object?))).collect();
    assert!(objects.len() > 25);
    for (name, listed) in objects {
        let bytes = image.read(name).unwrap();
        let object = ObjectFile::parse(&bytes).unwrap();
        assert_eq!(ObjectFile::file_name(&object.name), name);
        assert_eq!(object.key.0, listed.key, "{name}");
        assert_eq!(object.code.len(), listed.code_words as usize, "{name}");
        assert_eq!(object.data_bytes(), u64::from(listed.data_bytes), "{name}");
        assert_eq!(object.needed_size(), u64::from(object.size), "{name}");
        assert_eq!(object.fixups().err(), None, "{name}");
        assert!(object.to_bytes() == bytes, "{name}");
    }
}

#[test]
fn the_objects_of_the_wheel_are_read_and_written_exactly() {
    check_objects_of(test_support::wheel_image());
}

#[test_support::test_needing(RISC5_STOCK_IMAGES)]
fn the_objects_of_the_dated_images_are_read_and_written_exactly() {
    test_support::dated_images().for_each(check_objects_of);
}

#[test]
fn bytes_after_the_end_mark_are_kept() {
    let bytes = client().to_bytes();
    assert!(bytes.ends_with(b"Onotes"));
    assert_eq!(ObjectFile::parse(&bytes), Ok(client()));
}

#[test]
fn a_file_cut_short_names_the_part_where_it_ends() {
    let (bytes, layout) = (client().to_bytes(), client().layout());
    for length in 0..layout.range(Part::EndMark).end {
        let part = layout.position(length).unwrap().part;
        assert_eq!(ObjectFile::parse(&bytes[..length]), Err(ObjectError::Truncated(part)));
    }
    assert_eq!(layout.position(bytes.len()), None);
}

#[test]
fn a_longer_file_differs_where_its_contents_do_and_not_in_its_size() {
    let mut longer = client();
    longer.code.insert(2, 0xFF);
    let difference = |other: ObjectFile| client().layout().first_difference(&other.layout());
    assert_eq!(difference(sized(longer)), Some(Position { part: Part::Code, offset: 8 }));
    let resized = ObjectFile { size: 0, ..client() };
    assert_eq!(difference(resized), Some(Position { part: Part::Size, offset: 0 }));
    assert_eq!(difference(client()), None);
}

#[test]
fn each_kind_of_reference_is_relocated() {
    let placement = Placement { number: 2, data: 0x1000, code: 0x101C };
    let library = Exporter { placement, entries: library().entries };
    let own = Placement { number: 3, data: 0x2000, code: 0x201C };
    let loaded = client().relocate(own, &[&library]).unwrap();
    assert_eq!(loaded.descriptors, [32, 0x1000, 0x2000, !0, !0]);
    assert_eq!(
        loaded.code,
        [0, 0xF7FF_FC00, 0x83C0_000C, 0x84C0_0008, 0x8440_0018, 0x85C0_0008, 0x4558_0024]
    );
}

#[test]
fn a_chain_that_stands_still_or_leaves_the_code_is_broken() {
    for link in [0xF710_2000, 0xF710_2002] {
        let mut object = client();
        object.code[1] = link;
        assert_eq!(object.fixups(), Err(FixupError::Broken { chain: Chain::Calls, index: 1 }));
    }
}

/// A listing repeats the name at every call.
#[test]
fn a_name_in_a_source_map_is_no_longer_than_a_compiler_makes_it() {
    for (length, is_sound) in [(31, true), (32, false)] {
        let trailer = [b"M", &b"n".repeat(length)[..], &[0; 9]].concat();
        assert_eq!(ObjectFile { trailer, ..client() }.source_map().is_ok(), is_sound);
    }
}
