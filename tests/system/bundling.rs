//! Building the system.

use risc5_harness::bundled;

use crate::{boot_with, run, sources};

#[test]
fn two_builds_give_identical_images() {
    let build = || bundled::build(&sources()).unwrap().to_bytes().unwrap();
    assert!(build() == build());
}

#[test]
fn the_system_boots_and_runs_a_command() {
    let log = run(&mut boot_with(&[]), "System.ShowModules").log;
    assert!(!log.contains("not found"), "{log}");
}
