//! Booted systems that wait for work. Those of the bundled system are resumed from the cache.

use anyhow::Context;
use risc5_driver::{Session, Setup, Standby};
use risc5_harness::guest_compiler::Workshop;
use risc5_harness::image_compiler::boot_system;

use super::Choice;
use super::cache::Entry;

/// A system that waits for a program.
pub fn for_program(system: Choice, setup: &Setup) -> anyhow::Result<Session> {
    let boot = |setup: &Setup| {
        let image = system.open()?;
        let start = if image.has_rescue_system() { boot_system } else { Session::stand_by };
        start(image, &Setup { max_cycles: u64::MAX, ..setup.clone() })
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
    if setup.is_hardware {
        return boot(setup);
    }
    let (disk, entry) =
        (super::pristine()?, Entry::named(&format!("{purpose} {:?}", setup.config)));
    if let Some(standby) = entry.read().and_then(|bytes| Standby::from_bytes(&bytes, disk)) {
        return Ok(standby.resume(setup));
    }
    let mut booted = boot(&Setup { config: setup.config, ..Setup::fastest() })?;
    assert!(booted.take_written_sectors().is_empty(), "the bundled system starts without a write");
    let standby = Standby::of(&booted);
    entry.write(standby.to_bytes());
    Ok(standby.resume(setup))
}
