//! What the window and the terminal say of a system that does not come up.

use std::fs;

use risc5_disk_image::Image;

use super::{BOOTED, Bench, echo_image, eventually, refusal, system_image};

fn errors(bench: &Bench, arguments: &str) -> String {
    let output = bench.risc5(&format!("run {arguments} --max-cycles 1")).output().unwrap();
    assert_eq!(output.status.code(), Some(3), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_key_restores_our_system_and_keeps_the_users_files() {
    let bench = Bench::new(&echo_image());
    let mut image = bench.own_copy();
    image.write("Texts.rsc", b"rubbish").unwrap();
    image.write("Mine.Text", b"mine").unwrap();
    image.save(bench.path("own/Oberon.dsk")).unwrap();
    image.save(bench.path("it's.dsk")).unwrap();
    assert!(errors(&bench, "it's.dsk").contains(r"`risc5 disk restore 'it'\''s.dsk'`"));
    assert!(refusal(&mut bench.risc5("run --record script")).contains("`risc5 disk restore`"));

    let mut run = bench.launch(bench.risc5("run --leds"));
    bench.await_notice(true);
    let said = run.errors();
    assert!(said.contains("Texts.rsc") && said.contains("`risc5 disk restore`"), "{said}");
    bench.desktop.act("key y");
    run.await_leds(BOOTED);
    eventually("the desktop is drawn", || {
        bench.desktop.screenshot()[400 * 1024..].iter().any(|&it| it != 0)
    });
    assert_eq!(run.quit(), Some(0));
    assert_eq!(
        Image::open(bench.path("own/Oberon.dsk")).unwrap().read("Mine.Text").unwrap(),
        b"mine"
    );
    assert!(!errors(&bench, "").contains("does not start"));
}

#[test]
fn another_system_is_explained_but_not_offered_ours() {
    let mut image = system_image();
    image.remove("Texts.rsc").unwrap();
    let bench = Bench::new(&image);
    let run = bench.start("");
    bench.await_notice(true);
    let said = run.errors();
    assert!(said.contains("no file Texts.rsc") && !said.contains("restore"), "{said}");
}

#[test]
fn a_sound_system_and_a_bare_program_get_no_message() {
    let bench = Bench::new(&system_image());
    let mut ours = bench.own_copy();
    ours.write_boot_area(&echo_image().boot_area().unwrap()).unwrap();
    ours.save(bench.path("bare.dsk")).unwrap();
    fs::create_dir(bench.path("shared")).unwrap();
    for arguments in ["a.dsk", "bare.dsk", "--share shared"] {
        assert!(!errors(&bench, arguments).contains("does not start"), "{arguments}");
    }
}
