//! `--all`: every module, the boot area, and the boot of the result.

use risc5_disk_image::{Image, Kind};
use serde_json::{Value, json};

use super::{SETTLED, edited, rebuild, with_file};
use crate::folder::Folder;

/// The part `system` of the report and the saved image, given the verdict.
#[track_caller]
fn rebuild_all(image: &Image, verdict: &str) -> (Value, Option<Image>) {
    let holds = verdict == "fixed-point";
    let outcome = rebuild(image, "--all --json --save out.dsk", i32::from(!holds));
    assert_eq!(outcome.json()["verdict"], verdict);
    assert_eq!(outcome.saved().is_some(), holds);
    (outcome.json()["system"].take(), outcome.saved())
}

fn count(list: &Value) -> usize {
    list.as_array().unwrap().len()
}

#[test_support::test_needing(RISC5_STOCK_IMAGES)]
fn the_system_of_2016_comes_out_as_shipped_but_for_math() {
    let image = Image::open(test_support::dated_image("2016-08-02")).unwrap();
    let (system, _) = rebuild_all(&image, "fixed-point");
    assert_eq!(count(&system["identical"]), 37);
    assert_eq!(system["changed"], json!(["Math"]));
    assert_eq!(system["new"], json!(["PIO"]));
    assert_eq!(system["failed"], json!(["Net", "ORC", "RISC"]));
    assert_eq!(system["boot_area"], "identical");
    assert_eq!([&system["screen_before"], &system["screen_after"]], ["EF04E8C1"; 2]);
}

#[test]
fn a_rebuilt_system_comes_out_the_same_although_its_sources_have_cr_lf() {
    assert!(SETTLED.read("Input.Mod").unwrap().windows(2).any(|pair| pair == b"\r\n"));
    let (system, saved) = rebuild_all(&SETTLED, "fixed-point");
    assert_eq!(count(&system["identical"]), 31);
    assert_eq!(system["without_source"], json!(["Net", "PCLink1", "RS232", "SCC"]));
    assert_eq!(system["boot_area"], "identical");
    assert_eq!([&system["screen_before"], &system["screen_after"]], ["C1118BF8"; 2]);
    assert!(saved.unwrap().to_bytes().unwrap() == SETTLED.to_bytes().unwrap());
}

#[test]
fn a_change_to_the_kernel_takes_effect_and_a_foreign_boot_area_is_found_out() {
    let shows_clock = "V5  NW 14.4.2013\"); Texts.WriteInt(W, Kernel.Clock(), 8)";
    let image = edited(&SETTLED, "System.Mod", "V5  NW 14.4.2013\")", shows_clock);
    let mut plain = rebuild_all(&image, "fixed-point").1.unwrap();

    let image = edited(&plain, "Kernel.Mod", "clock := 0", "clock := 7");
    let (system, changed) = rebuild_all(&image, "fixed-point");
    assert_eq!((&system["changed"], &system["boot_area"]), (&json!(["Kernel"]), &json!("changed")));
    assert_ne!(system["screen_before"], system["screen_after"]);

    plain.write_boot_area(&changed.unwrap().boot_area().unwrap()).unwrap();
    assert_eq!(rebuild_all(&plain, "diverged").0["changed"], json!([]));
}

#[test]
fn a_changed_interface_reaches_every_client_that_has_a_source() {
    let image = edited(&SETTLED, "Kernel.Mod", " clock: INTEGER", " clock*: INTEGER");
    let (system, _) = rebuild_all(&image, "fixed-point");
    assert!(count(&system["changed"]) > 4, "{system}");
    assert_eq!(system["screen_before"], system["screen_after"]);

    let image = edited(&SETTLED, "Oberon.Mod", "CONST ", "CONST Added* = 1; ");
    assert_eq!(rebuild_all(&image, "fixed-point").0["outdated"], json!(["Net", "PCLink1"]));
}

#[test]
fn a_result_that_does_not_boot_fails() {
    let image = edited(&SETTLED, "Display.Mod", "END Display.", "; ASSERT(FALSE) END Display.");
    let outcome = rebuild(&image, "--all", 1);
    outcome.assert_says("Verdict: build-failed");
    outcome.assert_says("trap 7 (assertion failed) in module Display");
}

#[test]
fn a_result_that_cannot_be_linked_is_not_said_to_have_failed_its_boot() {
    let mut image = SETTLED.clone();
    for file in ["FileDir.Mod", "FileDir.rsc"] {
        image.remove(file).unwrap();
    }
    let outcome = rebuild(&image, "--all", 1);
    outcome.assert_says("cannot read FileDir.rsc");
    outcome.assert_says("none: there is no boot area to try");
}

#[test]
fn a_failed_module_spoils_the_verdict_only_if_the_image_held_it() {
    let image = with_file(&SETTLED, "Hen.Mod", "MODULE Hen; IMPORT Egg; END Hen.\r");
    let image = with_file(&image, "Egg.Mod", "MODULE Egg; IMPORT Hen; END Egg.\r");
    assert_eq!(rebuild_all(&image, "fixed-point").0["failed"], json!(["Hen", "Egg"]));

    let image = with_file(&SETTLED, "Stars.Mod", "MODULE Stars; BEGIN nowhere END Stars.\r");
    assert_eq!(rebuild_all(&image, "build-failed").0["failed"], json!(["Stars"]));
}

#[test]
fn disk_link_writes_the_boot_area_that_a_rebuild_does() {
    let folder = Folder::with(&[]);
    let link = |image: &Image, status| {
        image.save(folder.path("a.dsk")).unwrap();
        let [_, message] = folder.risc5("disk link a.dsk", status);
        (message, Image::open(folder.path("a.dsk")).unwrap().boot_area().ok())
    };
    let mut image = Image::new(Kind::FileSystem);
    for file in ["Kernel.rsc", "FileDir.rsc", "Modules.rsc"] {
        image.write(file, &SETTLED.read(file).unwrap()).unwrap();
    }
    let (message, boot_area) = link(&image, 2);
    assert_eq!(boot_area, None);
    assert!(message.contains("cannot read Files.rsc"), "{message}");
    let complete = with_file(&image, "Files.rsc", SETTLED.read("Files.rsc").unwrap());
    assert_eq!(link(&complete, 0), (String::new(), SETTLED.boot_area().ok()));
}
