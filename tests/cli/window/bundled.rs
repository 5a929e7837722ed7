//! The user's own copy of the bundled system, and a folder shared with it.

use std::fs;

use risc5_disk_image::Image;

use super::{Bench, echo_image, refusal};
use crate::bundled::older_system;

#[test]
fn the_users_copy_is_made_once_and_never_replaced() {
    let bench = Bench::new(&echo_image());
    let copy = bench.path("own/Oberon.dsk");
    let notes = || {
        let output = bench.risc5("run --max-cycles 1000").output().unwrap();
        assert_eq!(output.status.code(), Some(3), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    };
    let first = notes();
    assert!(first.contains(copy.to_str().unwrap()) && !first.contains("upgrade"), "{first}");
    older_system().save(&copy).unwrap();
    assert!(notes().contains("`risc5 disk upgrade`"));
    assert!(Image::open(&copy).unwrap().find("Gone.Mod").unwrap().is_some());
}

#[test]
fn the_guest_sees_the_shared_folder_from_its_boot_on() {
    let bench = Bench::new(&echo_image());
    let mark = r#"MODULE Mark; IMPORT Files; BEGIN Files.Register(Files.New("Seen")) END Mark."#;
    let system = String::from_utf8(risc5_os_modules::embedded()["System.Mod"].clone()).unwrap();
    fs::write(bench.path("Mark.Mod"), mark).unwrap();
    fs::write(bench.path("System.Mod"), system.replacen("IMPORT ", "IMPORT Mark, ", 1)).unwrap();
    assert!(bench.risc5("compile System.Mod -o shared").output().unwrap().status.success());
    bench.risc5("run --share shared --max-cycles 30000000").output().unwrap();
    assert!(bench.path("shared/Seen").exists());
    assert!(refusal(&mut bench.risc5("run a.dsk --share shared")).contains("the bundled system"));
}
