//! Jobs on a disk image that no guest is using.

use std::io::Read;

use anyhow::Context;
use lzma_rust2::LzmaReader;
use risc5_disk_image::{Conversion, HostFile, Image, Kind, text};
use risc5_emulator::fastest_engine;
use risc5_harness::Setup;
use risc5_harness::bundled::{self, Age};
use risc5_harness::rebuild::{self, Check, Options, Progress, Sabotage};
use serde_json::{Value, json};

use crate::{Host, Reply};

/// The site's system, from the file in which it travels.
pub fn unpack(packed: &[u8]) -> anyhow::Result<Reply> {
    let mut image = Vec::new();
    LzmaReader::new_mem_limit(packed, u32::MAX, None)?.read_to_end(&mut image)?;
    Ok(image.into())
}

/// A user's file as the page keeps it. Of a whole SD card that is the file system alone.
/// Refuses what is no image, is damaged or has nothing to boot.
pub fn accept(bytes: Vec<u8>) -> anyhow::Result<Reply> {
    let image = Image::from_bytes(bytes)?;
    image.files()?;
    image.boot_area()?;
    let image = if image.kind() == Kind::Card { image.copy_as(Kind::FileSystem)?.0 } else { image };
    Ok(image.to_bytes()?.into())
}

pub fn list(bytes: Vec<u8>) -> anyhow::Result<Reply> {
    let files = Image::from_bytes(bytes)?.files()?;
    let rows = files.iter().map(|file| json!({ "name": file.name, "length": file.length }));
    Ok(rows.collect::<Value>().into())
}

pub fn get(bytes: Vec<u8>, name: &str) -> anyhow::Result<Reply> {
    Ok(text::to_host(name, &Image::from_bytes(bytes)?.read(name)?).into_owned().into())
}

pub fn put(bytes: Vec<u8>, name: &str, contents: Vec<u8>) -> anyhow::Result<Reply> {
    let file = HostFile::new(name, contents, Conversion::Texts)?;
    let mut image = Image::from_bytes(bytes)?;
    image.write(&file.name, &file.contents)?;
    Ok(image.to_bytes()?.into())
}

pub fn age(bytes: Vec<u8>, pristine: Vec<u8>) -> anyhow::Result<Reply> {
    let name = match Age::of(&Image::from_bytes(bytes)?, &Image::from_bytes(pristine)?) {
        Age::Foreign => "foreign",
        Age::Older => "older",
        Age::Same => "same",
        Age::Newer => "newer",
    };
    Ok(json!(name).into())
}

pub fn upgrade(bytes: Vec<u8>, pristine: Vec<u8>) -> anyhow::Result<Reply> {
    let (mut disk, pristine) = (Image::from_bytes(bytes)?, Image::from_bytes(pristine)?);
    let report = bundled::upgrade(&mut disk, &pristine, &Setup::new(fastest_engine))?;
    Ok(Reply { value: report.to_string().into(), bytes: disk.to_bytes()? })
}

pub fn sabotages() -> Value {
    let describe =
        |kind: Sabotage| json!({ "name": kind.name(), "description": kind.description() });
    Sabotage::ALL.map(describe).into_iter().collect()
}

/// The report is that of `risc5 rebuild --json`, with the claim of each check besides.
pub fn rebuild(
    bytes: Vec<u8>,
    all: bool,
    sabotage: Option<&str>,
    host: &dyn Host,
) -> anyhow::Result<Reply> {
    let started = host.now();
    let sabotage = sabotage.map(|name| Sabotage::named(name).context("there is no such sabotage"));
    let options =
        Options { whole_system: all, sabotage: sabotage.transpose()?, ..Options::default() };
    let mut tell = |step: Progress| {
        let share = match step {
            Progress::Boot => 0.0,
            Progress::Compile { done, total, .. } => done as f64 / total as f64,
            _ => 1.0,
        };
        host.progress(json!({ "text": step.to_string(), "share": share }));
    };
    let setup = Setup::new(fastest_engine);
    let report = rebuild::rebuild(&Image::from_bytes(bytes)?, &setup, options, &mut tell)?;

    let mut value = report.to_json();
    value["instructions"] = report.counts.instructions.into();
    value["skipped_instructions"] = report.counts.skipped_instructions.into();
    value["cycles"] = report.counts.cycles.into();
    value["host_seconds"] = (host.now() - started).as_secs_f64().into();
    value["claims"] = Check::ALL.map(|check| (check.name(), check.claim())).into_iter().collect();
    Ok(value.into())
}
