//! The seed compiler as a whole process, beside Norebo, the stock compiler on the command line.
//!
//! `RISC5_NOREBO` names a built checkout. Both compile its sources against its symbol files.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use crate::table::{PEER, Run, Table};

const COMPILER_SOURCES: [&str; 4] = ["ORS.Mod", "ORB.Mod", "ORG.Mod", "ORP.Mod"];

pub fn measure(table: &mut Table) {
    match env::var_os("RISC5_NOREBO") {
        Some(norebo) => stock_compiler(table, &PathBuf::from(norebo)),
        None => eprintln!("skipped: the seed compiler beside its peer needs RISC5_NOREBO"),
    }
    for lines in [10_000, 100_000] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("Long.Mod"), long_source(lines)).unwrap();
        table.measure(&format!("compile {lines} lines"), "seed", || {
            time(seed().arg("Long.Mod"), folder.path(), "Long.rsc")
        });
    }
}

fn stock_compiler(table: &mut Table, norebo: &Path) {
    const JOB: &str = "compile the stock compiler on the host";
    let (folder, built) = (tempfile::tempdir().unwrap(), norebo.join("build3"));
    for name in COMPILER_SOURCES {
        let places = ["Norebo", "Oberon"].map(|place| norebo.join(place).join(name));
        fs::copy(places.iter().find(|it| it.exists()).unwrap(), folder.path().join(name)).unwrap();
    }
    // Both start without outputs. Norebo would run the compiler that it finds in the current folder.
    let remove_outputs = || {
        for name in COMPILER_SOURCES {
            for ending in ["rsc", "smb"] {
                _ = fs::remove_file(folder.path().join(name).with_extension(ending));
            }
        }
    };
    table.measure(JOB, "seed", || {
        remove_outputs();
        time(seed().args(COMPILER_SOURCES).arg("-I").arg(&built), folder.path(), "ORP.rsc")
    });
    table.measure(JOB, PEER, || {
        remove_outputs();
        let mut command = Command::new(norebo.join("norebo"));
        command.env("NOREBO_PATH", &built).arg("ORP.Compile");
        time(
            command.args(COMPILER_SOURCES.map(|name| format!("{name}/s"))),
            folder.path(),
            "ORP.rsc",
        )
    });
}

fn seed() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_risc5"));
    command.args(["compile", "--compiler", "seed"]);
    command
}

/// Runs a compiler in `folder`, where it must write the file `result` anew.
fn time(command: &mut Command, folder: &Path, result: &str) -> Run {
    _ = fs::remove_file(folder.join(result));
    let start = Instant::now();
    let output = command.current_dir(folder).output().unwrap();
    let time = start.elapsed();
    assert!(output.status.success() && folder.join(result).exists(), "{output:?}");
    Run { time, counts: None }
}

/// A module of procedures with ten lines each.
fn long_source(lines: usize) -> String {
    let procedure = |n: usize| {
        let callee = n.saturating_sub(1);
        format!(
            "PROCEDURE P{n}(VAR a: ARRAY OF INTEGER; limit: INTEGER);
               VAR i, sum: INTEGER;
             BEGIN
               i := 0; sum := {n};
               WHILE i < limit DO
                 IF a[i] > sum THEN sum := sum + a[i] DIV 2 ELSE DEC(sum) END;
                 INC(i)
               END;
               IF sum > total THEN P{callee}(a, limit - 1) END
             END P{n};\n"
        )
    };
    let procedures: String = (0..lines / 10).map(procedure).collect();
    format!("MODULE Long; VAR total: INTEGER;\n{procedures}END Long.\n")
}
