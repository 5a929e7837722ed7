//! The language suite: each Oberon program under this folder is a test, and its comments say what
//! must become of it. `README.md` explains how to write one.

mod case;
mod expectation;
mod optimizing;
mod target;

use std::path::Path;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

use case::Case;
use target::TARGETS;

fn main() -> anyhow::Result<ExitCode> {
    let cases = Case::all(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/language"))?;
    let trials = TARGETS.iter().flat_map(|target| {
        cases.iter().cloned().map(move |case| {
            Trial::test(format!("{}::{}", target.name, case.name), move || {
                case.check(target).map_err(|error| format!("{error:#}").into())
            })
        })
    });
    Ok(libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code())
}
