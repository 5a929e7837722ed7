//! Building and testing the browser version.

use std::io::{self, Write};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::Context;
use flate2::Compression;
use flate2::write::GzEncoder;
use lzma_rust2::{LzmaOptions, LzmaWriter};
use test_support::workspace;

use crate::tools::{Tool, command, execute, run};

const TARGET: &str = "wasm32-unknown-unknown";
/// Where conda-forge's Rust goes if the installed one cannot be given that target.
const SPARE_RUST: &str = "target/wasm-rust";

const NODE: Tool = Tool {
    probe: "npm --version",
    install: &["apt-get update", "apt-get install --yes nodejs npm"],
};
const CHROMIUM: Tool = Tool {
    probe: "chromium --version",
    install: &["apt-get update", "apt-get install --yes chromium"],
};
const XZ: Tool =
    Tool { probe: "xz --version", install: &["apt-get update", "apt-get install --yes xz-utils"] };

/// Writes the site to `target/web`.
pub fn build() -> anyhow::Result<()> {
    let (site, work) = (workspace().join("target/web"), workspace().join("target/wasm"));
    let arguments = "build --package risc5-web --profile web --target-dir target/wasm --target";
    execute(cargo_with_target()?.args(arguments.split(' ')).arg(TARGET))?;
    run("cargo run --quiet --bin risc5 -- disk new target/wasm/system.dsk --system --force")?;

    if site.exists() {
        fs::remove_dir_all(&site)?;
    }
    copy_page(&workspace().join("web/page"), &site)?;
    let machine = fs::read(work.join(TARGET).join("web/risc5_web.wasm"))?;
    // With the ending .gz, some servers would have the browser unpack the file, and some not.
    fs::write(site.join("machine.packed"), gzip(&machine)?)?;
    fs::write(site.join("system.lzma"), lzma(&fs::read(work.join("system.dsk"))?)?)?;
    eprintln!("The site is in {}. To try it:", site.display());
    eprintln!("    python3 -m http.server --bind 127.0.0.1 --directory target/web");
    Ok(())
}

/// Builds the site, checks the types of its scripts, and uses it in Chromium.
pub fn test() -> anyhow::Result<()> {
    [NODE, CHROMIUM, XZ].iter().try_for_each(Tool::ensure)?;
    let stock_image = test_support::fetch_wheel()?;
    build()?;
    run("npm --prefix web ci --no-audit --no-fund")?;
    run("npm --prefix web run check")?;
    execute(command("npm --prefix web test").env("STOCK_IMAGE", stock_image))
}

/// A `cargo` whose Rust has the standard library for WebAssembly.
fn cargo_with_target() -> anyhow::Result<Command> {
    let spare = workspace().join(SPARE_RUST);
    if !spare.join("lib/rustlib").join(TARGET).exists() {
        let library = command("rustc --print target-libdir --target").arg(TARGET).output()?.stdout;
        if Path::new(str::from_utf8(&library)?.trim()).exists()
            || run(&format!("rustup target add {TARGET}")).is_ok()
        {
            return Ok(command("cargo"));
        }
        let mut create = command("micromamba create --yes --quiet --channel conda-forge --prefix");
        execute(create.arg(&spare).arg("rust=1.94.0").arg(format!("rust-std-{TARGET}=1.94.0")))
            .with_context(|| format!("neither rustup nor micromamba could install {TARGET}"))?;
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([spare.join("bin")].into_iter().chain(env::split_paths(&path)))?;
    let mut cargo = command("cargo");
    cargo.env("PATH", path);
    Ok(cargo)
}

fn copy_page(from: &Path, to: &Path) -> anyhow::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (path, copy) = (entry.path(), to.join(entry.file_name()));
        if path.is_dir() {
            copy_page(&path, &copy)?;
        } else if path.extension().is_some_and(|ending| ending != "json" && ending != "ts") {
            fs::copy(path, copy)?;
        }
    }
    Ok(())
}

/// A browser unpacks this by itself.
fn gzip(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::best());
    packer.write_all(bytes)?;
    packer.finish()
}

/// This is a quarter smaller, and the binding unpacks it.
fn lzma(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let length = Some(bytes.len() as u64);
    let mut packer = LzmaWriter::new_use_header(Vec::new(), &LzmaOptions::default(), length)?;
    packer.write_all(bytes)?;
    packer.finish()
}
