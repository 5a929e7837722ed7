//! Booted systems that wait for work. Those of the bundled system are resumed from the cache.

use anyhow::Context;
use risc5_disk_image::Image;
use risc5_emulator::fastest_engine;
use risc5_harness::optimizer::Workshop;
use risc5_harness::{Session, Setup};

use super::Choice;
use super::cache::Entry;
use crate::machine_options::is_hardware;

/// A system that waits for a program.
pub fn for_program(system: Choice, setup: &Setup) -> anyhow::Result<Session> {
    let boot = |setup: &Setup| {
        Session::stand_by(system.open()?, &Setup { max_cycles: u64::MAX, ..setup.clone() })
            .with_context(|| format!("cannot run programs on {system}"))
    };
    if system.0.is_some() { boot(setup) } else { resume_or_boot("booted", setup, boot) }
}

/// The bundled system with its compiler loaded.
pub fn for_compiling(setup: &Setup) -> anyhow::Result<Workshop> {
    let boot = |setup: &Setup| Ok(Workshop::stand_by(super::pristine()?, setup)?);
    Ok(Workshop::new(resume_or_boot("compiler", setup, boot)?, setup))
}

fn resume_or_boot(
    purpose: &str,
    setup: &Setup,
    boot: impl Fn(&Setup) -> anyhow::Result<Session>,
) -> anyhow::Result<Session> {
    // Hardware keeps its own time, and so cannot go on from where another engine has stopped.
    if is_hardware(setup) {
        return boot(setup);
    }
    let resume = |mut bytes: Vec<u8>| {
        let (rest, length) = bytes.split_last_chunk()?;
        let state = rest.get(usize::from_le_bytes(*length)..)?.to_vec();
        bytes.truncate(rest.len() - state.len());
        Session::resume(&state, Image::from_bytes(bytes).ok()?, setup)
    };
    let entry = Entry::named(&format!("{purpose} {:?}", setup.config));
    if let Some(session) = entry.read().and_then(resume) {
        return Ok(session);
    }
    let booted = boot(&Setup { config: setup.config, ..Setup::new(fastest_engine) })?;
    let disk = booted.image().to_bytes()?;
    let bytes = [&disk, &booted.suspend(), &disk.len().to_le_bytes()[..]].concat();
    entry.write(bytes.clone());
    Ok(resume(bytes).expect("what was just suspended can be resumed"))
}
