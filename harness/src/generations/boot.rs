//! Booting the system that an image's files belong to.

use risc5_compiler::link;
use risc5_driver::{Session, SessionError, Setup};
use risc5_emulator::Counts;

/// Finishes the boot of `session`. A rescue system takes turns with the real one, so if that has
/// come up, a new machine boots the same disk. `spent` is the work of the job's earlier machines,
/// and `setup` is that of the whole job.
pub(crate) fn boot(
    session: &mut Session,
    setup: &Setup,
    spent: &mut Counts,
) -> Result<(), SessionError> {
    session.finish_boot()?;
    if session.image().has_rescue_system() && !runs_boot_area(session)? {
        power_cycle(session, setup, spent);
        session.finish_boot()?;
    }
    session.take_log();
    Ok(())
}

/// Puts the disk of `session` into a new machine, which has not run yet.
pub(crate) fn power_cycle(session: &mut Session, setup: &Setup, spent: &mut Counts) {
    *spent += session.counts();
    *session = Session::power_up(session.image(), &setup.after(*spent));
}

/// Whether the code of the boot area's top module is in memory.
fn runs_boot_area(session: &Session) -> Result<bool, SessionError> {
    let area = session.image().boot_area()?;
    let top = link::top_module(&area).and_then(|name| session.module(name));
    Ok(top.is_some_and(|top| {
        let code = top.code.start as usize..top.code.end as usize;
        area.get(code.clone()) == session.computer().ram.bytes().get(code)
    }))
}
