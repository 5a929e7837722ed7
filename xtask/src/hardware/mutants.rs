//! Switches on each fault of `verilog/mutations.txt`, and sees its test fail.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, ensure};
use test_support::workspace;

use crate::shell::{command, execute};
use crate::tools::{self, SIMULATORS};

const TEST: &str =
    "cargo test --package risc5-verilog --features engine,board,mutants --test verilog --";

pub fn check() -> anyhow::Result<()> {
    tools::ensure(&[SIMULATORS])?;
    let table = fs::read_to_string(workspace().join("verilog/mutations.txt"))?;
    let mutations: Vec<_> = (1..)
        .zip(table.lines())
        .filter_map(|(number, line)| Some((number, line.rsplit_once(" :: ")?)))
        .filter(|(_, (fault, _))| !fault.starts_with('#'))
        .collect();

    // With no fault switched on, the same build passes the same tests.
    let tests: BTreeSet<_> = mutations.iter().map(|(_, (_, test))| test).collect();
    execute(command(TEST).args(tests).env_remove("RISC5_MUTANT"))?;

    let mut survivors = 0;
    for (number, (fault, test)) in &mutations {
        let mut cargo = command(TEST);
        cargo.arg(test).env("RISC5_MUTANT", number.to_string()).env("RUST_BACKTRACE", "0");
        let output = cargo.output().context("cannot run cargo")?;
        let caught = String::from_utf8_lossy(&output.stdout).contains("test result: FAILED");
        println!("{} {number:3}: {fault}", if caught { "caught  " } else { "SURVIVED" });
        survivors += u32::from(!caught);
    }
    ensure!(survivors == 0, "{survivors} of {} faults were not caught", mutations.len());
    println!("all {} faults were caught", mutations.len());
    Ok(())
}
