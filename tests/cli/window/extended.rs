//! The extended machine in the window.

use std::fs;

use super::{Bench, eventually};
use crate::extended::{BLUE, devices_image};

/// Waits until the desktop shows a blue screen of this size. Two of its words have other colours.
fn await_screen(bench: &Bench, width: usize, height: usize) {
    eventually("the screen has its size and colour", || {
        let blue = bench.desktop.screenshot().into_iter().filter(|&it| it == BLUE).count();
        (width * height - 16..=width * height).contains(&blue)
    });
}

#[test]
fn screen_and_window_follow_each_other_and_the_recording_replays_without_options() {
    let bench = Bench::new(&devices_image());
    let mut run = bench.start("--size 256x200 --zoom 1 --read-only --record script");
    let desktop = &bench.desktop;
    await_screen(&bench, 256, 200);
    desktop.act(&format!("windowmove {0} 0 0 windowsize {0} 810 600", desktop.window()));
    eventually("the machine knows the window", || {
        fs::read_to_string(bench.path("script")).unwrap().contains("\nwindow 810 600\n")
    });
    desktop.act("mousemove 700 500 key a");
    await_screen(&bench, 800, 600);
    assert_eq!(desktop.window_size(), (810, 600));
    desktop.act("mousemove 790 590 click 1");
    eventually("the window has the screen's size", || desktop.window_size() == (320, 240));
    await_screen(&bench, 320, 240);
    assert_eq!((run.quit(), run.errors()), (Some(0), "hello\n".into()));

    // The screen shows the clock, and so does the checksum that the recording ends with.
    let replay = |options: &str| {
        bench.risc5(&format!("batch a.dsk --script script {options}")).output().unwrap()
    };
    assert!(replay("").status.success(), "{:?}", replay(""));
    assert_eq!(replay("--clock 2000-01-01").status.code(), Some(1));
}

#[test]
fn a_guest_that_asks_the_board_for_the_enumerator_brings_up_a_note() {
    let bench = Bench::new(&devices_image());
    let mut run = bench.start("");
    bench.await_notice(true);
    run.quit();
    assert!(run.errors().contains("--machine extended"), "{}", run.errors());

    let chosen = bench.risc5("run a.dsk --machine standard --max-cycles 5000000").output().unwrap();
    assert!(!String::from_utf8_lossy(&chosen.stderr).contains("enumerator"), "{chosen:?}");
}
