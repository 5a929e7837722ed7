//! Checks that what a cargo command names exists. Running it would build for minutes.

use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Context, ensure};
use serde_json::Value;
use test_support::workspace;

use crate::files_under;

static METADATA: LazyLock<Value> = LazyLock::new(|| {
    let mut command = Command::new(env!("CARGO"));
    command.args(["metadata", "--no-deps", "--offline", "--format-version=1"]);
    serde_json::from_slice(&command.current_dir(workspace()).output().unwrap().stdout).unwrap()
});

pub fn check(arguments: &[&str]) -> anyhow::Result<()> {
    if let ["xtask", chore, options @ ..] = arguments {
        return check_chore(chore, options);
    }
    let for_cargo = arguments.split(|&word| word == "--").next().unwrap_or_default();
    let value = |option| for_cargo.windows(2).find(|pair| pair[0] == option).map(|pair| pair[1]);

    let name = value("-p").unwrap_or("risc5");
    let package = named(&METADATA["packages"], name).next();
    let package = package.with_context(|| format!("there is no package {name}"))?;
    for (option, kind) in [("--test", "test"), ("--bench", "bench"), ("--bin", "bin")] {
        let Some(target) = value(option) else { continue };
        let exists = named(&package["targets"], target).any(|target| target["kind"][0] == kind);
        ensure!(exists, "{name} has no {kind} {target}");
    }
    if let Some(feature) = value("--features") {
        ensure!(package["features"].get(feature).is_some(), "{name} has no feature {feature}");
    }
    Ok(())
}

fn named<'a>(list: &'a Value, name: &'a str) -> impl Iterator<Item = &'a Value> {
    list.as_array().into_iter().flatten().filter(move |member| member["name"] == name)
}

/// A chore is a variant of an `enum Chore` in the sources of xtask, and a long option is a field.
fn check_chore(chore: &str, options: &[&str]) -> anyhow::Result<()> {
    let files = files_under(&workspace().join("xtask/src"), "rs")?;
    let sources = files.iter().map(fs::read_to_string).collect::<Result<String, _>>()?;

    let lists = sources.split("enum Chore {").skip(1).filter_map(|rest| rest.split("\n}").next());
    let mut variants = lists.flat_map(str::lines).filter_map(|it| it.split([',', '(', '{']).next());
    let variant = chore.replace('-', "");
    ensure!(variants.any(|it| it.trim().eq_ignore_ascii_case(&variant)), "there is no such chore");

    for option in options.iter().filter_map(|word| word.strip_prefix("--")) {
        let field = format!(" {}: ", option.replace('-', "_"));
        ensure!(option == "help" || sources.contains(&field), "no chore has --{option}");
    }
    Ok(())
}
