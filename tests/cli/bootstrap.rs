//! `risc5 bootstrap`.

use std::fs;

use serde_json::{Value, json};

use crate::exec::HELLO;
use crate::folder::Folder;

fn column<'a>(record: &'a Value, member: &str) -> Vec<&'a Value> {
    record["generations"].as_array().unwrap().iter().map(|it| &it[member]).collect()
}

/// A folder with the system's sources below `tree`, and a phrase replaced in one of them.
fn with_tree(file: &str, old: &str, new: &str) -> Folder {
    let folder = Folder::with(&[("Hello.Mod", HELLO)]);
    for (name, bytes) in risc5_os_modules::embedded() {
        if name.ends_with(".Mod") {
            let text = String::from_utf8(bytes).unwrap();
            assert!(name != file || text.contains(old), "{file} lacks {old:?}");
            let text = if name == file { text.replacen(old, new, 1) } else { text };
            folder.write(&format!("tree/core/{name}"), &text);
        }
    }
    folder
}

#[test]
fn the_chain_reaches_the_bundled_system_and_a_record_can_be_repeated() {
    let folder = Folder::with(&[]);
    let record = folder.json("bootstrap --record a.json --save a.dsk", 0);
    assert_eq!(record["verdict"], "fixed-point");
    let hashes = column(&record, "sha256");
    assert!(hashes.len() == 3 && hashes[0] != hashes[1] && hashes[1] == hashes[2]);
    assert!(record["tools"]["rustc"].as_str().unwrap().starts_with("rustc 1."));
    folder.risc5("disk new b.dsk --system", 0);
    assert!(fs::read(folder.path("a.dsk")).unwrap() == fs::read(folder.path("b.dsk")).unwrap());

    let repeated = folder.json("bootstrap --check a.json --no-video", 0);
    assert_eq!(column(&repeated, "cached"), [false; 3]);
    assert_eq!(repeated["differences"], json!([]));

    let mut forged = record.clone();
    forged["generations"][1]["files"]["Files.rsc"] = "0".into();
    forged["engine"] = "another".into();
    folder.write("forged.json", forged.to_string());
    let report = folder.json("bootstrap --check forged.json --no-video", 1);
    assert_eq!(report["differences"], json!(["generations/1/files/Files.rsc"]));
}

#[test]
fn compile_and_exec_use_the_compiler_of_a_bootstrapped_working_tree() {
    let [old, new] = ["MODULE CompilerPasses;", "MODULE CompilerPasses; (* edited *)"];
    let folder = with_tree("CompilerPasses.Mod", old, new);
    folder.write("tree/core/Mine.Mod", "MODULE Mine; CONST n* = 7; END Mine.");
    let bootstrap = |options: &str| {
        let mut command =
            folder.command(format!("bootstrap --sources tree --json {options}").trim());
        let [output, _] = Folder::finish(command.env("RISC5_CACHE_DIR", folder.path("cache")), 0);
        let record: Value = serde_json::from_str(&output).unwrap();
        column(&record, "cached").into_iter().cloned().collect::<Vec<_>>()
    };
    assert_eq!(bootstrap("--no-video"), [false; 3]);
    assert_eq!(bootstrap("--save my.dsk"), [true; 3]);
    folder.write("Use.Mod", "MODULE Use; IMPORT Mine, Out; BEGIN Out.Int(Mine.n, 0) END Use.");
    assert_eq!(folder.risc5("exec Use.Mod --against my.dsk", 0), ["7", ""]);

    // A stand-in for its compiler shows whose is asked.
    folder.write("Compiler.Mod", STAND_IN);
    folder.risc5("compile Compiler.Mod", 0);
    folder.risc5("disk put my.dsk Compiler.rsc", 0);
    for job in ["check", "compile", "exec"] {
        let [_, error] = folder.risc5(&format!("{job} Hello.Mod --against my.dsk"), 1);
        assert!(error.contains("Compiler.Compile fails") && error.contains("not today"), "{error}");
    }
}

const STAND_IN: &str = r#"MODULE Compiler; IMPORT Out;
  PROCEDURE Compile*; BEGIN Out.String("not today"); Out.Ln END Compile;
END Compiler."#;

#[test]
fn a_generation_that_fails_a_check_ends_the_chain() {
    let hang = "BEGIN\n  REPEAT UNTIL FALSE;\n  Init;";
    for (file, old, new, check) in [
        ("Out.Mod", "END Out.", "END Other.", "built"),
        ("Modules.Mod", "BEGIN\n  Init;", hang, "boots"),
    ] {
        let folder = with_tree(file, old, new);
        let record = folder.json("bootstrap --sources tree --no-cache --save a.dsk", 1);
        assert_eq!(record["verdict"], "build-failed");
        let [checks] = column(&record, "checks")[..] else { panic!("{record}") };
        let last = checks.as_array().unwrap().last().unwrap();
        assert_eq!((&last["check"], &last["passed"]), (&json!(check), &json!(false)));
        assert!(!folder.path("a.dsk").exists());
    }
}

/// This compiler does not optimize once it has been optimized itself, which it tells by its size.
#[test]
fn a_compiler_that_depends_on_its_own_code_diverges_in_a_named_procedure() {
    let seed = risc5_harness::system_disk::build(&risc5_os_modules::embedded()).unwrap();
    let seed = risc5_compiler::object::ObjectFile::parse(&seed.read("Modules.rsc").unwrap());
    let plain_bytes = 4 * seed.unwrap().code.len();
    let new = format!(
        "VAR m: Modules.Module;
         BEGIN Modules.Load(\"Modules\", m);
           IF m.imp - m.code # {plain_bytes} THEN INCL(chosen, FirstPass + 1) END;
           options := chosen"
    );
    let folder = with_tree("CompilerUnit.Mod", "BEGIN\n    options := chosen", &new);
    let unit = fs::read_to_string(folder.path("tree/core/CompilerUnit.Mod")).unwrap();
    folder.write("tree/core/CompilerUnit.Mod", unit.replacen("IMPORT ", "IMPORT Modules, ", 1));
    let [report, _] = folder.risc5("bootstrap --sources tree --no-cache --no-video", 1);
    assert!(report.contains("Verdict: diverged"), "{report}");
    let (_, place) = report.split_once("First difference: procedure ").expect(&report);
    let (procedure, file) = place.split_once(" in ").unwrap();
    assert!(file.starts_with("Arguments.rsc"), "{report}");
    let source =
        String::from_utf8_lossy(&risc5_os_modules::embedded()["Arguments.Mod"]).into_owned();
    assert!(source.contains(&format!("END {procedure};")), "{report}");
}

#[test]
fn bad_input_and_the_limit_are_named() {
    let folder = Folder::with(&[("other.json", "{}"), ("empty/x", "")]);
    for (options, status, complaint) in [
        ("--check other.json", 2, "no record of"),
        ("--check absent.json", 2, "cannot read the record absent.json"),
        ("--sources empty", 2, "no files in folders"),
        ("--save nowhere/a.dsk", 2, "no such folder"),
        ("--save a --record a", 2, "the same file"),
        ("--no-cache --max-cycles 50000000", 3, "50000000"),
    ] {
        let [_, errors] = folder.risc5(&format!("bootstrap {options}"), status);
        assert!(errors.replace(',', "").contains(complaint), "{options}: {errors}");
    }
}

#[test]
fn the_first_use_counts_the_same_cycles_as_a_later_one() {
    let folder = Folder::with(&[]);
    let cycles = || {
        let mut command = folder.command("verify --json");
        let [report, _] = Folder::finish(command.env("RISC5_CACHE_DIR", folder.path("cache")), 0);
        serde_json::from_str::<serde_json::Value>(&report).unwrap()["cycles"].as_u64().unwrap()
    };
    assert_eq!(cycles(), cycles());
}
