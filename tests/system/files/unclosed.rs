//! What is written to a listed file is saved, also without `Close`.

use super::pattern;
use crate::{boot_with, run};

pub const UNCLOSED: &str = "files/Unclosed.Mod";

#[test]
fn a_file_is_saved_when_its_command_ends_or_traps() {
    for command in ["Unclosed.AfterRegister", "Unclosed.ThenTrap"] {
        let mut session = boot_with(&[UNCLOSED]);
        session.run_command(command).unwrap();
        assert!(session.image().read("Data").unwrap() == pattern(40_001, 0), "{command}");
    }
}

#[test]
fn an_old_file_is_saved_unless_it_is_deleted() {
    let mut session = boot_with(&[UNCLOSED]);
    session.put_file("Data", b"abcdef").unwrap();
    run(&mut session, "Unclosed.Open");
    run(&mut session, "Unclosed.Patch");
    assert_eq!(session.image().read("Data").unwrap(), b"\0\x01\x02def");
    run(&mut session, "Unclosed.PatchAndDelete");
    assert!(session.image().find("Data").unwrap().is_none());
}

#[test]
fn a_command_can_leave_any_number_of_files_unclosed() {
    let mut session = boot_with(&[UNCLOSED]);
    run(&mut session, "Unclosed.Many");
    let image = session.image();
    let files = image.files().unwrap().into_iter().filter(|file| file.name.as_str() >= "x");
    assert_eq!(Vec::from_iter(files.map(|file| image.contents(&file).unwrap())), [[0, 1]; 1200]);
}
