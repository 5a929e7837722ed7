//! `risc5 verify`, and the seed against the wheel's compiler.

use risc5_compiler::build::{Found, build};
use risc5_compiler::object::ObjectFile;
use risc5_compiler::syntax::Source;
use risc5_disk_image::Image;
use serde_json::{Value, json};

use super::{Outcome, SETTLED, edited, rebuild, run_on_file, wheel, with_file};

/// The wheel's object files that no compiler makes from its sources.
const STALE: [&str; 3] = ["ORP", "ORS", "Texts"];
/// Those that only the shipped compiler makes: it rounds the sizes of records, and its source does not.
const ROUNDED: [&str; 7] =
    ["Curves", "Draw", "Fonts", "GraphicFrames", "Graphics", "ORG", "Rectangles"];

#[track_caller]
pub fn verify(image: &Image, options: &str, status: i32) -> Outcome {
    run_on_file("verify", &image.to_bytes().unwrap(), options, status)
}

pub fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect()
}

pub fn mismatch<'a>(report: &'a Value, module: &str) -> &'a Value {
    report["mismatches"].as_array().unwrap().iter().find(|m| m["module"] == module).unwrap()
}

/// A copy of `image` in which all code of `module` is an endless loop.
fn wrecked(image: &Image, module: &str) -> Image {
    let file = ObjectFile::file_name(module);
    let mut object = ObjectFile::parse(&image.read(&file).unwrap()).unwrap();
    object.code.fill(0xE7FF_FFFF);
    with_file(image, &file, object.to_bytes())
}

#[test]
fn the_seed_builds_the_wheels_compiler_which_then_makes_the_reproducible_files() {
    let (shipped, mut image) = (wheel(), wheel());
    let sources = ["ORS.Mod", "ORB.Mod", "ORG.Mod", "ORP.Mod"];
    let sources = sources.map(|file| Source::new(file, shipped.read(file).unwrap()).unwrap());
    let library = |module: &str| {
        let name = format!("{module}.smb");
        Ok(shipped.read(&name).ok().map(|bytes| Found::Symbols { name, bytes }))
    };
    for unit in build(sources.into(), library).units {
        let object = unit.output.unwrap_or_else(|| panic!("{:?}", unit.diagnostics)).object;
        image.write(&ObjectFile::file_name(&object.name), &object.to_bytes()).unwrap();
    }

    let outcome = rebuild(&image, "--all --json --save out.dsk", 0);
    let (report, rebuilt) = (outcome.json(), outcome.saved().unwrap());
    let compiled = ["identical", "changed"].map(|list| names(&report["system"][list])).concat();
    let (same, mut other): (Vec<&str>, Vec<&str>) = compiled.into_iter().partition(|module| {
        let file = ObjectFile::file_name(module);
        shipped.read(&file).unwrap() == rebuilt.read(&file).unwrap()
    });
    other.retain(|module| !STALE.contains(module));
    other.sort_unstable();
    assert_eq!((same.len(), other), (17, ROUNDED.into()));
}

#[test]
fn the_fault_in_the_wheels_scanner_is_found_and_sound_files_are_not_blamed() {
    let report = verify(&wheel(), "--json", 1).json();
    assert_eq!(report["verdict"], "mismatch");
    let following = names(&report["follow_from_compiler"]);
    let mut blamed = names(&report["mismatched"]);
    blamed.retain(|module| !following.contains(module));
    assert_eq!((blamed, following), (STALE.into(), ROUNDED.into()));
    let rows = mismatch(&report, "ORS")["divergence"]["rows"].to_string();
    assert!(rows.contains("MHI R0, 0x4120"), "the source says 10.0: {rows}");

    assert_eq!(names(&report["unverifiable"]), ["Net", "PCLink1", "RS232", "SCC"]);
    let outcome = verify(&wheel(), "", 1);
    outcome.assert_says("Net: it has no source");
    outcome.assert_says("could not serve:\n  Modules: the seed refuses line");
}

#[test]
fn a_change_that_reproduces_itself_is_a_fixed_point_but_is_exposed() {
    const STORE: &str = "str[i] := ch;";
    // The innocent source says that a backquote in a string is a backquote. A scanner that has
    // once learnt otherwise reads that very line its own way, and so teaches its successor.
    let [teaching, innocent] = ["21X", "\"`\""]
        .map(|meaning| format!("IF ch = 60X THEN str[i] := {meaning} ELSE str[i] := ch END;"));
    let login =
        "MODULE Login; VAR password*: ARRAY 8 OF CHAR; BEGIN password := \"a`b\" END Login.";
    let system = with_file(&SETTLED, "Login.Mod", login);
    let settle = |image: &Image| rebuild(image, "--all --save out.dsk", 0).saved().unwrap();

    let clean = settle(&edited(&system, "ORS.Mod", STORE, &innocent));
    assert_eq!(verify(&clean, "--json", 1).json()["mismatched"], json!([]));

    let taught = settle(&edited(&system, "ORS.Mod", STORE, &teaching));
    let infected = settle(&edited(&taught, "ORS.Mod", &teaching, &innocent));
    assert_eq!(infected.read("ORS.Mod").unwrap(), clean.read("ORS.Mod").unwrap());
    let report = rebuild(&infected, "--all --json", 0).json();
    assert_eq!(report["verdict"], "fixed-point");
    assert_eq!(report["system"]["changed"], json!([]));

    let report = verify(&infected, "--json", 1).json();
    assert_eq!(report["mismatched"], json!(["Login", "ORS"]));
    assert_eq!(report["follow_from_compiler"], json!(["Login"]));
    assert_eq!(mismatch(&report, "ORS")["cause"], "self-reproducing");
}

#[test]
fn shipped_binaries_have_no_part_in_the_comparison() {
    let modules = ["Display", "ORP", "Oberon", "Texts"];
    let image = modules.iter().fold(SETTLED.clone(), |image, module| wrecked(&image, module));
    let image = with_file(&image, "Fonts.smb", "no symbols");
    let report = verify(&image, "--json", 1).json();
    assert_eq!(report["mismatched"], json!(["Display", "Fonts", "ORP", "Oberon", "Texts"]));
    assert_eq!(mismatch(&report, "Fonts")["file"], "Fonts.smb");
}

#[test]
fn the_limit_leaves_modules_unverifiable() {
    let outcome = verify(&SETTLED, "--json --max-cycles 100000000", 3);
    outcome.assert_says("the limit of 100000000 cycles was reached");
    assert!(names(&outcome.json()["unverifiable"]).contains(&"ORP"));
}

#[test]
fn a_module_under_the_compiler_needs_no_source() {
    let mut image = SETTLED.clone();
    image.remove("Fonts.Mod").unwrap();
    let report = verify(&image, "--json", 1).json();
    assert_eq!(report["mismatched"], json!([]));
    assert!(names(&report["unverifiable"]).contains(&"Fonts"));
    assert!(names(&report["verified"]).contains(&"Texts"));
}

#[test]
fn a_module_of_the_compiler_that_the_seed_cannot_build_needs_a_stand_in() {
    let mut image = SETTLED.clone();
    image.remove("ORB.Mod").unwrap();
    let outcome = verify(&image, "", 1);
    outcome.assert_says("ORB: the shipped binary had to run, because it has no source");
    outcome.assert_says("Modules: the shipped binary had to run, because the seed refuses line");
    image.remove("ORB.rsc").unwrap();
    verify(&image, "", 2)
        .assert_says("the seed cannot build the image's compiler: no file ORB.Mod");
}

#[test_support::test_needing(RISC5_STOCK_IMAGES)]
fn the_images_of_2019_and_2020_verify() {
    for date in ["2019-01-21", "2020-08-18"] {
        let image = Image::open(test_support::dated_image(date)).unwrap();
        let report = verify(&image, "--json", 0).json();
        assert_eq!(report["verdict"], "verified");
        assert_eq!(names(&report["verified"]).len(), 38 + 1, "the modules and the boot area");
    }
}

#[test_support::test_needing(RISC5_STOCK_IMAGES)]
fn a_boot_area_that_would_hang_is_a_mismatch() {
    let mut image = Image::open(test_support::dated_image("2020-08-18")).unwrap();
    let mut boot_area = image.boot_area().unwrap();
    boot_area[..4].copy_from_slice(&0xE7FF_FFFF_u32.to_le_bytes());
    image.write_boot_area(&boot_area).unwrap();
    assert_eq!(verify(&image, "--json", 1).json()["mismatched"], json!(["boot area"]));
}
