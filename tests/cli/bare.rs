//! `risc5 bare`.

use std::fs;

use serde_json::{Value, json};

use crate::folder::Folder;

const DIVISION: &str = "MOV R1, -7  // the dividend\nDIV R0, R1, 2\nSTW R0, [R2 + 64]\nHALT\n";

struct Outcome {
    folder: Folder,
    stdout: String,
    stderr: String,
}

/// Writes the file `name`, runs it with `options` and checks the exit status.
fn bare(name: &str, contents: impl AsRef<[u8]>, options: &str, status: i32) -> Outcome {
    let folder = Folder::with(&[]);
    folder.write(name, contents);
    let [stdout, stderr] = folder.risc5(&format!("bare {name} {options}"), status);
    Outcome { folder, stdout, stderr }
}

fn state(outcome: &Outcome) -> Value {
    serde_json::from_str(&outcome.stdout).unwrap()
}

#[test]
fn a_source_runs_to_its_halt_on_every_engine() {
    let mut registers = [0; 16];
    (registers[0], registers[1]) = (-4i32 as u32, -7i32 as u32);
    let expected =
        json!({"registers": registers, "h": 1, "flags": 8, "instructions": 3, "cycles": 37});
    for engine in ["", "--engine interp"] {
        let outcome = bare("a.s", DIVISION, &format!("--json --no-video {engine}"), 0);
        assert_eq!((state(&outcome), outcome.stderr.as_str()), (expected.clone(), ""));
    }
}

#[test]
fn the_table_shows_registers_flags_and_counts_with_video_stalls() {
    let table = bare("a.s", DIVISION, "", 0).stdout;
    assert!(table.starts_with("R0    FFFFFFFC          -4\n"), "{table}");
    assert!(table.ends_with("flags N=1 Z=0 C=0 V=0\n3 instructions, 38 cycles\n"), "{table}");
}

#[test]
fn a_dump_is_the_whole_memory_and_runs_as_a_flat_image() {
    let first = bare("a.s", DIVISION, "--dump ram.bin --json", 0);
    let memory = fs::read(first.folder.path("ram.bin")).unwrap();
    assert_eq!((memory.len(), &memory[64..68]), (1 << 20, &(-4i32).to_le_bytes()[..]));
    assert_eq!(state(&bare("ram.bin", memory, "--json", 0)), state(&first));
}

#[test]
fn a_dump_never_replaces_the_program() {
    let outcome = bare("a.s", DIVISION, "--dump ./a.s", 2);
    assert_eq!(fs::read_to_string(outcome.folder.path("a.s")).unwrap(), DIVISION);
}

#[test]
fn the_cycle_limit_is_status_3_and_names_the_place() {
    let source = "NOP; again: ADD R0, R0, 1; B again";
    let outcome = bare("a.s", source, "--json --no-video --max-cycles 101", 3);
    assert_eq!(state(&outcome)["registers"][0], 50);
    assert!(outcome.stderr.contains("holds no HALT"), "{}", outcome.stderr);
    assert!(outcome.stderr.ends_with("at 0x4: ADD R0, R0, 1\n"), "{}", outcome.stderr);
}

#[test]
fn more_memory_takes_a_larger_image() {
    let source = "B far; .org 0x180000; far: MOV R0, 7; HALT";
    assert!(bare("a.s", source, "", 2).stderr.contains("--mem gives more"));
    assert_eq!(state(&bare("a.s", source, "--mem 2 --json", 0))["registers"][0], 7);
}

#[test]
fn input_that_cannot_be_used_is_status_2_and_names_the_cause() {
    let cases: [(&str, &[u8], &str, &str); 6] = [
        ("a.s", b"NOP\n  B away", "", "a.s:2:5: `away` is not defined"),
        ("a.s", b"// nothing", "", "a.s holds no program"),
        ("a.s", &vec![b' '; (16 << 20) + 1], "", "longer than 16 MiB"),
        ("a.bin", b"", "", "a.bin holds no program"),
        ("a.bin", &vec![0; (1 << 20) + 1], "", "does not fit into the memory"),
        ("a.s", b"HALT", "--dump no/such.bin", "cannot write no/such.bin"),
    ];
    for (name, contents, options, cause) in cases {
        let outcome = bare(name, contents, options, 2);
        assert!(outcome.stderr.contains(cause) && outcome.stdout.is_empty(), "{}", outcome.stderr);
    }
}
