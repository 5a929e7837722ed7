//! Calling guest code without the guest noticing.

use risc5_emulator::{Excursion, Machine};

use super::stack::Frame;

/// A sound system needs a small part of this for any one call, with a read from the disk included.
const MAX_STEPS: u32 = 5_000_000;

/// Borrows `machine`, with its interrupts off.
pub(super) fn undisturbed(machine: &mut Machine) -> Excursion<'_> {
    let mut excursion = machine.excursion();
    excursion.cpu.interrupts.enabled = false;
    excursion
}

/// A frame for an excursion that never goes back to what the guest was doing, and so can have the
/// whole stack.
pub(super) fn top_frame(excursion: &Excursion) -> Frame {
    Frame { pointer: excursion.config().layout.stack_top() }
}

/// Runs a procedure and tells whether it returned.
pub(super) fn call(
    excursion: &mut Excursion,
    frame: &Frame,
    procedure: u32,
    arguments: &[u32],
) -> bool {
    frame.enter(&mut excursion.cpu, procedure, arguments);
    (0..MAX_STEPS).any(|_| {
        excursion.step();
        frame.has_returned(&excursion.cpu)
    })
}
