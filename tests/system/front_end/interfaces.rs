//! Symbol files.

use risc5_disk_image::Image;
use risc5_driver::Session;
use risc5_harness::system_disk;

use super::{assert_same_interface, compile, failed, seed_symbols};
use crate::{boot, boot_with, run, sources, system_with};

/// Compiles each source of an image that the seed accepts, and gives their number.
fn assert_seeds_interfaces(image: Image, options: &str) -> usize {
    let names = image
        .files()
        .unwrap()
        .into_iter()
        .map(|file| file.name.to_string())
        .filter(|name| name.ends_with(".Mod"));
    let names: Vec<String> = names.collect();
    let mut session = boot(image);
    session.load_module("Compiler").unwrap();
    let mut count = 0;
    for name in names {
        let before = session.image();
        let Some(expected) = seed_symbols(&before.read(&name).unwrap(), &before) else { continue };
        let module = risc5_compiler::symbols::read(&expected).unwrap().name;
        let file = format!("{module}.smb");
        session.delete_file(&file).unwrap();
        run(&mut session, &format!("Compiler.Compile {name}{options} ~"));
        assert_eq!(session.image().read(&file).unwrap(), expected, "{name}");
        if let Ok(shipped) = before.read(&file) {
            session.put_file(&file, &shipped).unwrap();
        }
        count += 1;
    }
    count
}

/// A stock image with the object files of our compiler.
pub fn with_compiler(path: std::path::PathBuf) -> Image {
    let mut image = Image::open(path).unwrap();
    let mut files = sources();
    files.retain(|name, _| name.starts_with("Compiler"));
    system_disk::install(&mut image, &files).unwrap();
    files.keys().for_each(|name| image.remove(name).unwrap());
    image
}

#[test]
fn the_whole_system_compiles_on_the_standard_machine_to_the_seeds_interfaces() {
    let modules = sources().keys().filter(|name| name.ends_with(".Mod")).count();
    assert!(assert_seeds_interfaces(system_with(&[]), "/v") >= modules);
}

#[test]
fn the_dialect_of_2013_is_read() {
    assert_eq!(assert_seeds_interfaces(with_compiler(test_support::wheel()), "/s"), 21);
}

#[test_support::test_needing(RISC5_STOCK_IMAGES)]
fn the_dialects_of_the_dated_images_are_read() {
    for image in test_support::dated_images() {
        assert!(assert_seeds_interfaces(with_compiler(image.path()), "/s") >= 30);
    }
}

pub const LIBRARY: &str = r#"MODULE Library;
  IMPORT Texts;
  CONST Title* = "library"; Half* = 0.5;
  TYPE
    List* = POINTER TO Cell; Other* = POINTER TO Cell;
    Cell = RECORD next*: List; hidden: ARRAY 3 OF List END;
    Ring = POINTER TO RingDesc; RingDesc = RECORD next*: Ring END;
    Box* = POINTER TO RECORD (Cell) text*: Texts.Text; ring*: Ring END;
    Visit* = PROCEDURE (VAR rows: ARRAY OF ARRAY OF CHAR; again: Visit): Box;
  VAR ring*: Ring; boxes*: ARRAY 2 OF Box;
  PROCEDURE Walk*(visit: Visit; reader: Texts.Reader); END Walk;
END Library."#;

pub const CLIENT: &str = "MODULE T;
  IMPORT Library;
  CONST Title* = Library.Title;
  TYPE Longer* = RECORD (Library.List) box*: Library.Box END;
    Crate* = RECORD (Library.Box) inner: Longer; visit*: Library.Visit END;
  VAR other*: Library.Other;
BEGIN NEW(other); other.next := Library.boxes[1]; ASSERT(Library.ring.next # NIL)
END T.";

fn with_library() -> Session {
    let mut session = boot_with(&[]);
    assert!(!failed(&compile(&mut session, LIBRARY, "")));
    session
}

#[test]
fn hidden_and_foreign_types_are_written_as_by_the_seed() {
    assert_same_interface(&mut with_library(), CLIENT);
}

#[test]
fn a_symbol_file_is_written_only_if_it_changes() {
    let mut session = with_library();
    assert!(!compile(&mut session, LIBRARY, "/s").contains("new symbol file"));
    assert!(compile(&mut session, LIBRARY.replace("0.5", "0.25"), "").contains("new symbol file"));
}

#[test]
fn a_stale_import_is_named() {
    let mut session = with_library();
    compile(&mut session, CLIENT, "");
    compile(&mut session, LIBRARY.replace("0.5", "0.25"), "");
    let log = compile(&mut session, "MODULE U; IMPORT T; END U.", "");
    assert!(log.starts_with("T.Mod:1:18 the symbol file of `T` is stale"), "{log}");
}

/// Gives a symbol file the key that its contents have.
pub fn mend_key(bytes: &mut [u8]) {
    let words = bytes[8..].as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
    let key = words.fold(0, u32::wrapping_add);
    bytes[4..8].copy_from_slice(&key.to_le_bytes());
}

#[test]
fn an_imported_record_that_contains_itself_is_refused() {
    const SET: u8 = -6_i8 as u8;
    const FIRST_NAMED_TYPE: u8 = -14_i8 as u8;
    let mut session = boot_with(&[]);
    for fields in ["x*: SET; i*: INTEGER", "i*: INTEGER; x*: SET", "x*: ARRAY 1 OF SET; i*: CHAR"] {
        let source = format!("MODULE L; TYPE R* = RECORD {fields} END; END L.");
        let mut bytes = seed_symbols(source.as_bytes(), &session.image()).unwrap();
        *bytes[8..].iter_mut().find(|byte| **byte == SET).unwrap() = FIRST_NAMED_TYPE;
        mend_key(&mut bytes);
        session.put_file("L.smb", &bytes).unwrap();
        let log = compile(&mut session, "MODULE T; IMPORT L; END T.", "");
        assert!(log.contains("contains itself") || log.contains("for the stack"), "{log}");
    }
}

#[test]
fn no_damage_to_a_symbol_file_makes_the_compiler_trap() {
    let mut session = with_library();
    let sound = session.image().read("Library.smb").unwrap();
    let mut random = fastrand::Rng::with_seed(3);
    let mut with_file = |bytes: &[u8]| {
        session.put_file("Library.smb", bytes).unwrap();
        compile(&mut session, CLIENT, "/o")
    };
    for length in [0, 7, 8, sound.len() - 4] {
        assert!(with_file(&sound[..length]).contains("the symbol file of `Library` is damaged"));
    }
    for at in 8..sound.len() {
        let mut bytes = sound.clone();
        bytes[at] = random.choice([0, 1, 4, 7, 10, 12, 13, 0x7F, 0xF1, 0xF2, 0xF5, 0xF8]).unwrap();
        assert!(bytes == sound || at % 16 != 0 || with_file(&bytes).contains("a key that"));
        mend_key(&mut bytes);
        with_file(&bytes);
    }
}
