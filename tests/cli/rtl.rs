//! `--engine rtl` and its options.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

const PROGRAM: &str = "MOV R1, -7\nDIV R0, R1, 2\nFML R2, R1, R1\nSTB R0, [R3 + 65]\nHALT\n";

/// Runs `risc5` in a folder that holds `a.s` and `wheel.dsk`. Gives that, the output and the errors.
fn risc5(arguments: &str, status: i32) -> (TempDir, String, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.s"), PROGRAM).unwrap();
    fs::copy(test_support::wheel(), folder.path().join("wheel.dsk")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_risc5"));
    let output = command.current_dir(&folder).args(arguments.split(' ')).output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{arguments}: {stderr}");
    (folder, stdout, stderr)
}

#[test]
fn options_that_cannot_be_served_are_refused_by_name() {
    for (options, complaint) in [
        ("--engine rtl --mem 2", "cannot serve --mem"),
        ("--engine rtl --size 800x600", "cannot serve --size"),
        ("--lockstep", "--lockstep needs --engine rtl"),
        ("--engine interp --waves a.vcd", "--waves needs --engine rtl"),
        ("--engine rtl --waves a.s", "must end in .vcd"),
        ("--engine rtl --waves-cycles 1..2", "--waves <FILE.vcd>"),
        ("--engine rtl --waves a.vcd --waves-cycles 9..9", "two rising numbers"),
        #[cfg(feature = "rtl")]
        ("--engine rtl --waves nowhere/a.vcd", "cannot write nowhere/a.vcd"),
        #[cfg(not(feature = "rtl"))]
        ("--engine rtl", "--features rtl"),
    ] {
        let (folder, _, errors) = risc5(&format!("bare a.s {options}"), 2);
        assert!(errors.contains(complaint), "{options}: {errors}");
        assert_eq!(fs::read_to_string(folder.path().join("a.s")).unwrap(), PROGRAM);
    }
}

#[cfg(feature = "rtl")]
mod with_the_feature {
    use serde_json::Value;

    use super::*;

    /// Checks that a job reports the same on the Verilog as on the default engine.
    fn check_same(job: &str, rtl_options: &str, status: i32) {
        let [ours, usual] = [&format!("--engine rtl {rtl_options}"), ""].map(|options| {
            let (folder, output, _) = risc5(format!("{job} --json {options}").trim_end(), status);
            let mut report: Value = serde_json::from_str(&output).unwrap();
            assert!(report["cycles"].as_u64().unwrap() > 0);
            for name in ["engine", "host_seconds", "skipped_instructions"] {
                report.as_object_mut().unwrap().remove(name);
            }
            (report, fs::read(folder.path().join("saved")).ok())
        });
        assert_eq!(ours.0, usual.0);
        assert_eq!(ours.1.is_some(), job.contains("saved"));
        assert!(ours.1 == usual.1, "the saved files differ");
    }

    #[test]
    fn a_bare_program_ends_in_the_same_state() {
        check_same("bare a.s --dump saved", "", 0);
        check_same("bare a.s --dump saved --no-video", "--lockstep --waves a.vcd", 0);
    }

    #[test]
    fn a_system_boots_and_runs_a_command_in_lockstep() {
        check_same("batch wheel.dsk -c System.Watch --screenshot saved", "--lockstep", 0);
    }

    /// That image's compiler has no fixed point, so the report lists four generations of files.
    #[test]
    fn the_rebuild_gives_the_same_files_and_counts() {
        check_same("rebuild wheel.dsk", "", 1);
    }

    #[test]
    fn waves_are_written_for_the_chosen_cycles() {
        let (folder, ..) = risc5("bare a.s --engine rtl --waves a.vcd --waves-cycles 3..5", 0);
        let waves = fs::read_to_string(folder.path().join("a.vcd")).unwrap();
        let times: Vec<_> = waves.lines().filter(|line| line.starts_with('#')).collect();
        assert_eq!(times, ["#120", "#140", "#160", "#180"]);
    }
}
