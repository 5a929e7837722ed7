//! Systems that come up, and systems that do not.

use std::cell::Cell;
use std::rc::Rc;

use risc5_disk_image::{Image, Kind};
use risc5_driver::{Session, Setup};
use risc5_emulator::{Config, Layout};
use test_support::{dated_image, dated_images, test_needing};

use crate::{ENGINES, boot, compile, run, setup, setup_on, wheel};

fn check_boot(image: &Image, screen: u32) {
    let counts = ENGINES.map(|engine| {
        let mut session = Session::boot(image.clone(), &setup_on(engine)).unwrap();
        assert_eq!(session.screen_crc32(), screen);
        assert_eq!(session.take_log(), "Oberon V5  NW 14.4.2013\n");
        assert!(session.take_written_sectors().is_empty());
        (session.counts().instructions, session.counts().cycles)
    });
    assert_eq!(counts[0], counts[1]);
}

fn refusal(image: Image, setup: &Setup) -> String {
    Session::boot(image, setup).err().expect("the boot fails").to_string()
}

fn two_mib() -> Setup {
    let layout = Layout::extended(2, 1024, 768).unwrap();
    Setup { config: Config { layout, video: true }, ..setup() }
}

#[test]
fn the_wheel_boots_to_its_screen_on_every_engine() {
    check_boot(&wheel(), 0xC111_8BF8);
}

#[test_needing(RISC5_STOCK_IMAGES)]
fn the_dated_images_boot_to_their_screen_on_every_engine() {
    for image in dated_images() {
        check_boot(&Image::open(image.path()).unwrap(), 0xEF04_E8C1);
    }
}

#[test]
fn a_missing_part_of_the_system_is_named() {
    for (file, reason) in [
        ("Oberon.rsc", "there is no file Oberon.rsc"),
        ("System.rsc", "there is no file System.rsc"),
        ("Texts.rsc", "there is no file Texts.rsc"),
        ("Oberon10.Scn.Fnt", "trap 4 (NIL dereference) in module TextFrames"),
    ] {
        let mut image = wheel();
        image.remove(file).unwrap();
        let message = refusal(image, &setup());
        assert!(message.contains(reason), "{file}: {message}");
    }
}

#[test]
fn a_guest_that_never_comes_up_is_given_up_long_before_the_limit() {
    for (body, reason) in [
        ("REPEAT UNTIL FALSE", "it hangs in module System"),
        ("REPEAT INC(n) UNTIL FALSE", "is still busy in module System"),
        ("REPEAT Input.Mouse(keys, n, n) UNTIL FALSE", "not in a main loop of module Oberon"),
    ] {
        let source = format!(
            "MODULE System; IMPORT Input; VAR n: INTEGER; keys: SET; BEGIN {body} END System. "
        );
        let mut session = boot(wheel());
        assert!(compile(&mut session, "System", &source).ok());
        let message = refusal(session.image(), &setup());
        assert!(message.contains(reason), "{body}: {message}");
    }
    let message = refusal(Image::new(Kind::FileSystem), &setup());
    assert_eq!(message, "the image has no system in its boot area");
}

#[test]
fn a_system_that_ignores_the_mark_is_refused_more_memory() {
    assert!(refusal(wheel(), &two_mib()).contains("ignores the mark"));
}

#[test_needing(RISC5_STOCK_IMAGES)]
fn only_the_newer_dated_images_take_more_memory() {
    let open = |date| Image::open(dated_image(date)).unwrap();
    assert!(refusal(open("2016-08-02"), &two_mib()).contains("ignores the mark"));
    let mut session = Session::boot(open("2020-08-18"), &two_mib()).unwrap();
    assert_eq!(session.screen_crc32(), 0xEF04_E8C1);
    assert!(run(&mut session, "System.Date").log.contains("System.Clock"));
}

#[test]
fn progress_is_reported_for_each_second_of_guest_time() {
    let reports = Rc::new(Cell::new(0));
    let counter = reports.clone();
    let progress = Rc::new(move |_| counter.set(counter.get() + 1));
    let mut session =
        Session::boot(wheel(), &Setup { progress: Some(progress), ..setup() }).unwrap();
    session.run_until(80_000_000).unwrap();
    assert_eq!(reports.get(), 3);
}

#[test]
fn a_snapshot_takes_the_disk_back_too() {
    let mut session = Session::boot(wheel(), &setup()).unwrap();
    let before = session.computer().snapshot(None);
    let mut ends = Vec::new();
    for _ in 0..2 {
        assert!(session.image().find("Copy.Tool").unwrap().is_none());
        assert!(session.run_command("System.CopyFiles System.Tool => Copy.Tool ~").unwrap().ok());
        ends.push((
            session.computer().snapshot(Some(&before)),
            session.image().read("Copy.Tool").unwrap(),
        ));
        session.machine_mut().restore(&before);
    }
    assert!(ends[0].0 != before && ends[0] == ends[1]);
}
