//! `Files` while the host shares a folder.

use std::fs;

use risc5_harness::Session;
use risc5_harness::host::{Bridge, Folder};
use tempfile::TempDir;

use super::{NOTE_MODULES, NOTES, WORK, pattern};
use crate::{boot_with, run};

fn sharing() -> (Session, TempDir) {
    let folder = TempDir::new().unwrap();
    let mut session = boot_with(&[WORK, NOTE_MODULES[0], NOTE_MODULES[1]]);
    session.connect_host(Bridge::new(Some(Folder::open(folder.path()).unwrap()), None));
    (session, folder)
}

#[test]
fn files_behave_in_the_folder_as_on_the_disk() {
    let (mut session, folder) = sharing();
    let of_files = NOTES.iter().filter(|command| !command.ends_with("Enumeration"));
    of_files.for_each(|command| _ = run(&mut session, command));
    run(&mut session, "FileWork.Shuffle");
    assert!(folder.path().join("Shuffled").exists());
    assert!(session.image().find("Shuffled").unwrap().is_none());
}

#[test]
fn a_file_of_the_folder_is_replaced_whole_or_not_at_all() {
    let (mut session, folder) = sharing();
    let read = || fs::read(folder.path().join("Data")).unwrap();
    run(&mut session, "FileWork.Write Data 0 70000 1");
    run(&mut session, "FileWork.Abandon Data 0 90000 2");
    assert!(read() == pattern(70_000, 1));
    run(&mut session, "FileWork.Patch Data 69000 3000 2");
    assert!(read() == [pattern(69_000, 1), pattern(3000, 2)].concat());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn opening_a_file_again_shows_what_the_host_has_changed() {
    let (mut session, folder) = sharing();
    for seed in 0..2 {
        fs::write(folder.path().join("In"), pattern(5001, seed)).unwrap();
        run(&mut session, "FileWork.Hold In");
    }
    run(&mut session, "FileWork.CopyHeld Out");
    assert_eq!(fs::read(folder.path().join("Out")).unwrap(), pattern(5001, 1));
}
