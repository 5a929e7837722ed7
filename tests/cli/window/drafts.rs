//! On the bundled system, what was typed and never stored comes back at the next start.

use std::thread;
use std::time::Duration;

use risc5_disk_image::{Image, MAX_FILE_BYTES};

use super::leaving::{WAYS, end_by};
use super::{Bench, Run, echo_image, eventually};

/// A place below the last line of the welcome text.
const CLICK_IN_WELCOME: &str = "mousemove 300 750 click 1";

/// A bench whose image is the bundled system.
fn bundled() -> Bench {
    let bench = Bench::new(&echo_image());
    bench.own_copy().save(bench.path("a.dsk")).unwrap();
    bench
}

/// Starts a run, and types into the welcome text.
fn start_typing(bench: &Bench, options: &str, text: &str) -> Run {
    let run = bench.start(options);
    bench.desktop.act(CLICK_IN_WELCOME);
    bench.desktop.type_text(text);
    // The window answers F1 only after it has had the keys before it.
    for is_shown in [true, false] {
        bench.desktop.act("key F1");
        bench.await_notice(is_shown);
    }
    run
}

fn welcome(bench: &Bench) -> String {
    let stored = Image::open(bench.path("a.dsk")).unwrap().read("Welcome.Text").unwrap();
    String::from_utf8_lossy(&stored).into_owned()
}

/// Checks that `typed` is in no file, but in the text that the next start shows.
fn check_comes_back(bench: &Bench, typed: &str) {
    assert!(!welcome(bench).contains(typed));
    let _run = bench.start("");
    eventually(&format!("{typed} is stored"), || {
        bench.desktop.act(&format!("{CLICK_IN_WELCOME} key ctrl+s"));
        welcome(bench).contains(typed)
    });
}

#[test]
fn the_last_key_survives_every_way_out_with_no_question() {
    let bench = bundled();
    for (way, status) in WAYS {
        let typed = format!("<{way}>");
        let mut run = start_typing(&bench, "", &typed);
        end_by(way, &bench, run.child.id());
        assert_eq!(run.await_end(), Some(status), "{way}: {}", run.errors());
        check_comes_back(&bench, &typed);
    }
}

#[test]
fn typing_survives_a_held_button_a_reset_and_after_two_seconds_a_kill() {
    let bench = bundled();
    let mut run = start_typing(&bench, "", "<he");
    bench.desktop.act("mousedown 2 key l d greater F1");
    bench.await_notice(true);
    assert_eq!(run.quit(), Some(0));
    bench.desktop.act("mouseup 2");
    check_comes_back(&bench, "<held>");

    let mut run = start_typing(&bench, "", "<killed>");
    thread::sleep(Duration::from_secs(2));
    bench.desktop.act("key F12");
    run.await_leds(super::BOOTED);
    run.child.kill().unwrap();
    run.child.wait().unwrap();
    check_comes_back(&bench, "<killed>");
}

#[test]
fn closing_asks_if_the_disk_has_no_room_for_the_draft() {
    let bench = bundled();
    let mut image = Image::open(bench.path("a.dsk")).unwrap();
    let (mut length, mut number) = (MAX_FILE_BYTES, 0);
    while length > 0 {
        number += 1;
        if image.write(&format!("Filler{number}"), &vec![1; length]).is_err() {
            length /= 2;
        }
    }
    image.save(bench.path("a.dsk")).unwrap();

    let mut run = start_typing(&bench, "", "<no room>");
    bench.desktop.close_window();
    bench.await_notice(true);
    bench.desktop.act("key y");
    assert_eq!(run.await_end(), Some(0), "{}", run.errors());
}

#[test]
fn a_recording_that_ends_with_a_draft_replays() {
    let bench = bundled();
    let mut run = start_typing(&bench, "--record script", "<recorded>");
    bench.desktop.act("key alt+F4");
    assert_eq!(run.await_end(), Some(0));
    let replay = bench.risc5("batch script.1.dsk --script script").output().unwrap();
    assert!(replay.status.success(), "{replay:?}");
}
