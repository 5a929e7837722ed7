//! The project's own system and compiler under `rebuild` and `verify`.

use std::sync::LazyLock;

use risc5_compiler::object::ObjectFile;
use risc5_disk_image::Image;
use risc5_harness::rebuild::{Check, Sabotage};
use risc5_harness::system_disk;
use serde_json::{Value, json};

use super::{SETTLED, edited, failed_checks, rebuild, run_on_file, with_file};
use crate::folder::Folder;

static OURS: LazyLock<Image> = LazyLock::new(|| {
    Image::from_bytes(test_support::bootstrapped(env!("CARGO_BIN_EXE_risc5"))).unwrap()
});

fn module_count() -> usize {
    risc5_os_modules::embedded().keys().filter(|name| name.ends_with(".Mod")).count()
}

fn object(image: &Image, file: &str) -> ObjectFile {
    ObjectFile::parse(&image.read(file).unwrap()).unwrap()
}

#[test]
fn the_bundled_system_rebuilds_all_of_itself_identically() {
    let folder = Folder::with(&[]);
    let [output, _] = folder.risc5("rebuild --all --json --save out.dsk", 0);
    let report: Value = serde_json::from_str(&output).unwrap();
    let system = &report["system"];
    assert_eq!(system["identical"].as_array().unwrap().len(), module_count());
    assert_eq!(system["boot_area"], "identical");
    assert_eq!(system["screen_after"], system["screen_before"]);
    let last = report["evidence"].as_array().unwrap().last().unwrap();
    assert_eq!((&last["check"], &last["passed"]), (&json!("linked"), &json!(true)));
    assert!(std::fs::read(folder.path("out.dsk")).unwrap() == OURS.to_bytes().unwrap());
}

#[test]
fn an_objection_counts_the_modules_that_it_does_not_name() {
    let report = rebuild(&OURS, "--json --sabotage skip-build", 1).json();
    let rest = report["generations"][0]["modules"].as_array().unwrap().len() - 4;
    let objection = report["evidence"][0]["objection"].as_str().unwrap();
    assert_eq!(objection.matches(".rsc").count(), 4, "{objection}");
    assert!(objection.ends_with(&format!(" and {rest} more")), "{objection}");
}

#[test]
fn each_sabotage_turns_it_red() {
    for sabotage in Sabotage::ALL {
        let all = if sabotage == Sabotage::SkipLink { "--all" } else { "" };
        let options = format!("--json --no-video --sabotage {} {all}", sabotage.name());
        let report = rebuild(&OURS, &options, 1).json();
        let check = sabotage.caught_by().map(Check::name);
        assert_eq!(failed_checks(&report), check.as_slice(), "{sabotage:?}");
        assert_eq!(report["divergence"]["procedure"].is_string(), check.is_none());
    }
}

#[test]
fn a_guest_linker_that_is_wrong_is_no_evidence() {
    let source = String::from_utf8(risc5_os_modules::embedded()["Linker.Mod"].clone()).unwrap();
    let wrong = source.replace("StackOnDisk = 40000H", "StackOnDisk = 40001H");
    let mut image = OURS.clone();
    system_disk::install(&mut image, &[("Linker.Mod".into(), wrong.into())].into()).unwrap();
    rebuild(&image, "--all --no-video", 1).assert_says("differs from the host linker's at byte 24");
}

#[test]
fn it_is_verified_and_an_edited_source_is_found() {
    let verify = |image: &Image, status| {
        run_on_file("verify", &image.to_bytes().unwrap(), "--json --no-video", status).json()
    };
    assert_eq!(verify(&OURS, 0)["verified"].as_array().unwrap().len(), module_count() + 1);
    let report = verify(&edited(&OURS, "Linker.Mod", "Slack = 256", "Slack = 512"), 1);
    assert_eq!(report["mismatched"], json!(["Linker"]));
    assert!(report["mismatches"][0]["divergence"]["procedure"].is_string());
}

#[test_support::test_needing(RISC5_STOCK_IMAGES)]
fn our_compiler_gives_the_stock_system_of_2020_the_same_keys_and_screen() {
    let stock = Image::open(test_support::dated_image("2020-08-18")).unwrap();
    let outcome = rebuild(&stock, "--all --compiler self --json --save out.dsk", 0);
    assert_eq!(outcome.json()["system"]["screen_after"], "EF04E8C1");
    let optimized = outcome.saved().unwrap();
    for file in stock.files().unwrap().iter().filter(|file| file.name.ends_with(".rsc")) {
        let [old, new] = [&stock, &optimized].map(|image| object(image, &file.name));
        assert!(old.key == new.key && new.source_map().unwrap().is_some(), "{}", file.name);
    }
    let again = rebuild(&optimized, "--all --json --no-video", 0).json();
    assert_eq!(again["system"]["changed"], json!([]));

    // Both compilers and the editor are more modules than the stock table holds.
    let folder = Folder::with(&[(
        "both.script",
        "ORP.Compile ORS.Mod/s ~\nCompiler.Compile ORS.Mod ORB.Mod ~\nEdit.Open ORS.Mod\n\
         ORP.Compile ORS.Mod/s ORB.Mod/s ~\nexpect no log new symbol file\n",
    )]);
    std::fs::write(folder.path("optimized.dsk"), optimized.to_bytes().unwrap()).unwrap();
    folder.risc5("batch optimized.dsk --script both.script", 0);
}

#[test]
fn our_compiler_is_refused_where_it_would_change_a_key_or_replace_a_file() {
    let clash = with_file(&SETTLED, "Compiler.Mod", "mine");
    for (image, cause) in [(&*SETTLED, "would change the key of"), (&clash, "Compiler.Mod")] {
        let outcome = rebuild(image, "--all --compiler self --save out.dsk", 2);
        outcome.assert_says(cause);
        assert!(outcome.saved().is_none());
    }
}
