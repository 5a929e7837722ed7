//! The generations of the compiler, their evidence, and sabotage.

use risc5_disk_image::{Image, text};
use risc5_driver::{Session, Setup};
use risc5_emulator::Interpreter;
use risc5_harness::rebuild::{Check, Sabotage};
use serde_json::{Value, json};

use super::{SETTLED, cured, edited, failed_checks, rebuild, wheel, with_file};

fn generation_count(report: &Value) -> usize {
    report["generations"].as_array().unwrap().len()
}

#[test_support::test_needing(RISC5_STOCK_IMAGES)]
fn the_compiler_of_2016_reproduces_itself() {
    let image = Image::open(test_support::dated_image("2016-08-02")).unwrap();
    let outcome = rebuild(&image, "", 0);
    let words = outcome.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    for row in [
        "ORS 1756 992 76547166",
        "ORB 2325 408 2F03B698",
        "ORG 6650 34980 8F476858",
        "ORP 6188 144 E6FCC519",
    ] {
        assert_eq!(words.matches(row).count(), 3, "{row} in {words}");
    }
    outcome.assert_says("Verdict: fixed-point");
    assert!(!words.contains("Note:") && outcome.stderr.is_empty(), "{words}");
}

#[test]
fn the_wheel_as_shipped_alternates_between_two_scanners() {
    let outcome = rebuild(&wheel(), "--json --save out.dsk", 1);
    let report = outcome.json();
    assert_eq!(report["verdict"], "diverged");
    assert_eq!(failed_checks(&report), [""; 0]);
    assert_eq!(report["generations"][2], report["generations"][4]);
    assert_eq!(report["shipped_differs"], json!(["ORS", "ORP"]));
    let listed = test_support::wheel_image().file("ORS.rsc");
    let scanner = json!({ "name": "ORS", "code_words": 1767, "data_bytes": 992,
        "key": "81B58283", "crc32": format!("{:08X}", listed.crc32) });
    assert_eq!(report["generations"][0]["modules"][0], scanner);
    assert!(outcome.saved().is_none());
    outcome.assert_says("out.dsk was not written");
}

#[test]
fn a_divergence_shows_the_module_the_part_and_both_disassemblies() {
    let outcome = rebuild(&wheel(), "", 1);
    outcome.assert_says("the shipped binaries differ from generation 1 in ORS, ORP");
    outcome.assert_says("First difference: ORS.rsc, at word 448 of its code");
    outcome.assert_says("alternates between 2 forms");
    let row = outcome.stdout.lines().find(|line| line.starts_with('>')).unwrap();
    assert!(row.contains("MHI R0, 0x120") && row.contains("MHI R0, 0x7F80"), "{row}");
}

#[test]
fn the_cured_wheel_settles_and_stays_cured_with_its_own_source_back() {
    let outcome = rebuild(&cured(), "--json --save out.dsk", 0);
    // Its parser lays records out in another way than the shipped one, which takes a generation.
    assert_eq!(generation_count(&outcome.json()), 4);
    let healed = with_file(&outcome.saved().unwrap(), "ORS.Mod", wheel().read("ORS.Mod").unwrap());
    assert_eq!(rebuild(&healed, "--json", 0).json()["verdict"], "fixed-point");
}

#[test]
fn a_saved_image_differs_only_in_what_the_compiler_made() {
    let (given, saved) = (cured(), rebuild(&cured(), "--save out.dsk", 0).saved().unwrap());
    let names = saved.files().unwrap().into_iter().map(|file| file.name);
    let changed: Vec<_> =
        names.filter(|name| given.read(name).ok() != saved.read(name).ok()).collect();
    assert_eq!(changed.join(" "), "ORB.smb ORG.rsc ORG.smb ORP.rsc ORP.smb ORS.rsc ORS.smb");
}

#[test]
fn every_engine_gives_the_same_report() {
    let reports = ["", "--engine interp"].map(|engine| {
        let mut report = rebuild(&SETTLED, &format!("--json {engine}"), 0).json();
        assert!(report["host_seconds"].take().is_f64());
        assert!(report["skipped_instructions"].take().is_u64());
        report
    });
    assert_eq!(reports[0], reports[1]);
    assert_eq!((generation_count(&reports[0]), &reports[0]["shipped_differs"]), (3, &json!([])));
    assert_eq!(reports[0]["evidence"].as_array().unwrap().len(), 2 * 4);
}

#[test]
fn each_sabotage_is_caught_by_its_own_check_alone() {
    rebuild(&SETTLED, "--all --sabotage skip-link", 2).assert_says("no link to skip");
    for sabotage in Sabotage::ALL.into_iter().filter(|&kind| kind != Sabotage::SkipLink) {
        let options = format!("--json --save out.dsk --sabotage {}", sabotage.name());
        let outcome = rebuild(&SETTLED, &options, 1);
        let report = outcome.json();
        let check = sabotage.caught_by().map(Check::name);
        assert_eq!(failed_checks(&report), check.as_slice(), "{sabotage:?}");
        assert_eq!(report["verdict"], if check.is_some() { "no-evidence" } else { "diverged" });
        assert_eq!(report["divergence"].is_null(), check.is_some(), "{sabotage:?}");
        assert!(outcome.saved().is_none());
    }
    for check in Check::ALL {
        assert!(Sabotage::ALL.iter().any(|kind| kind.caught_by() == Some(check)), "{check:?}");
    }
}

#[test]
fn the_report_says_what_speaks_against_a_check() {
    let outcome = rebuild(&SETTLED, "--sabotage stale-file", 1);
    outcome.assert_says("FAILED  FAILED\n    1: the compiler did not write ORS.rsc\n");
    outcome.assert_says("That proves nothing");
}

/// The settled image with its sources as they are, but with an impostor in `ORP.rsc`.
fn with_impostor(rewrites: &str) -> Image {
    let source = include_str!("Impostor.Mod").replace("Rewrites = FALSE", rewrites);
    let image = with_file(&SETTLED, "Impostor.Mod", text::with_line_ends(source.as_bytes(), b'\r'));
    let mut session = Session::boot(image, &Setup::new(|| Box::<Interpreter>::default())).unwrap();
    let outcome = session.run_command("ORP.Compile Impostor.Mod/s").unwrap();
    assert!(outcome.ok(), "{}", outcome.log);
    session.image()
}

#[test]
fn a_compiler_that_prints_the_right_log_and_writes_nothing_does_not_pass() {
    let report = rebuild(&with_impostor("Rewrites = FALSE"), "--json", 1).json();
    assert_eq!(report["generations"][1], report["generations"][2]);
    assert_eq!(report["verdict"], "no-evidence");
    assert_eq!(failed_checks(&report), ["probe", "written"]);
}

#[test]
fn a_compiler_that_copies_the_old_files_does_not_pass() {
    let report = rebuild(&with_impostor("Rewrites = TRUE"), "--json", 1).json();
    assert_eq!(report["verdict"], "no-evidence");
    assert_eq!(failed_checks(&report), ["probe"]);
}

#[test]
fn a_module_that_the_source_newly_imports_becomes_part_of_the_compiler() {
    let image = edited(&SETTLED, "ORS.Mod", "IMPORT SYSTEM,", "IMPORT Helper, SYSTEM,");
    let image = with_file(&image, "Helper.Mod", "MODULE Helper; VAR n*: INTEGER; END Helper.\r");
    let report = rebuild(&image, "--json", 0).json();
    assert_eq!(report["generations"][0]["modules"][0]["name"], "ORS");
    assert_eq!(report["generations"][2]["modules"][0]["name"], "Helper");
}

#[test]
fn an_error_in_a_source_fails_the_build_and_shows_the_log() {
    let image = edited(&SETTLED, "ORB.Mod", "END ORB.", "; nowhere END ORB.");
    let outcome = rebuild(&image, "", 1);
    outcome.assert_says("Verdict: build-failed");
    outcome.assert_says("in generation 1, ORB does not compile");
    outcome.assert_says("undef");

    let source = "MODULE ORB;\r\n\r\nBEGIN nowhere := 1\r\n\r\nEND ORB.";
    rebuild(&with_file(&SETTLED, "ORB.Mod", source), "", 1).assert_says("near line 3 of ORB.Mod");
}

#[test]
fn a_generation_that_traps_as_it_is_loaded_fails_its_probe() {
    let image = edited(&SETTLED, "ORB.Mod", "END ORB.", "; ASSERT(FALSE) END ORB.");
    let report = rebuild(&image, "--json", 1).json();
    assert_eq!(report["verdict"], "no-evidence");
    let objection = report["evidence"][3]["objection"].as_str().unwrap();
    assert!(objection.contains("trap 7 (assertion failed) in module ORB"), "{objection}");
}
