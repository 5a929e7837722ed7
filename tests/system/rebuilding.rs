//! The linker, and the rebuild of everything inside the machine.

use risc5_compiler::link;
use risc5_compiler::object::{Key, ObjectFile};
use risc5_disk_image::Image;
use risc5_harness::system_disk;

use crate::{boot, run, sources, system_with};

pub fn source(name: &str, old: &str, new: &str) -> Vec<u8> {
    let text = String::from_utf8(sources()[name].clone()).unwrap();
    assert!(text.contains(old), "{name} lacks {old:?}");
    text.replace(old, new).into_bytes()
}

fn linked_on_host(image: &Image) -> Vec<u8> {
    link::link(link::DEFAULT_TOP_MODULE, |file| image.read(file)).unwrap().bytes
}

#[test]
fn the_linker_writes_what_the_hosts_gives() {
    let mut image = system_with(&[]);
    let files = [("Host.Mod".into(), source("Host.Mod", "DeleteFile = 8", "DeleteFile = 88"))];
    system_disk::install(&mut image, &files.into()).unwrap();
    assert!(image.boot_area().unwrap() != linked_on_host(&image));
    let mut session = boot(image);
    assert!(run(&mut session, "Linker.Link").log.contains("at the next start"));
    assert!(session.image().boot_area().unwrap() == linked_on_host(&session.image()));
    assert!(run(&mut boot(session.image()), "Linker.Link").log.contains("identical"));
}

#[test]
fn a_link_that_fails_says_why_and_writes_nothing() {
    let sound = system_with(&[]);
    let object = sound.read("Host.rsc").unwrap();
    let other_key = ObjectFile { key: Key(1), ..ObjectFile::parse(&object).unwrap() }.to_bytes();
    for (contents, cause) in [
        (None, "Host has no object file"),
        (Some(&object[..object.len() / 2]), "Host has a damaged object file"),
        (Some(&other_key[..]), "needs another interface"),
    ] {
        let mut image = sound.clone();
        contents.map_or(image.remove("Host.rsc"), |it| image.write("Host.rsc", it)).unwrap();
        let mut session = boot(image);
        let outcome = session.run_command("Linker.Link").unwrap();
        assert!(outcome.log.contains(cause) && !outcome.ok(), "{outcome:?}");
        assert!(session.take_written_sectors().is_empty());
    }
}

#[test]
fn a_changed_source_takes_a_second_round_and_a_wrong_one_fails() {
    for (old, new, verdict) in [
        ("DeleteFile = 8", "DeleteFile = 88", "0 changed\nVerdict: fixed-point; restart"),
        ("END Host.", "END", "Verdict: build-failed; Host.rsc was not written"),
    ] {
        let mut image = system_with(&[]);
        image.write("Host.Mod", &source("Host.Mod", old, new)).unwrap();
        let mut session = boot(image);
        let outcome = session.run_command("Rebuild.All").unwrap();
        assert!(outcome.log.contains(verdict), "{outcome:?}");
        assert_eq!(outcome.ok(), verdict.contains("fixed-point"));
        assert!(session.image().boot_area().unwrap() == linked_on_host(&session.image()));
    }
}
