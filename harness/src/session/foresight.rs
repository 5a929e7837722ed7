//! What the guest would do, found by letting a fork do it.

use risc5_emulator::devices::Port;
use risc5_emulator::isa::LINK;
use risc5_emulator::{Machine, Stop};

use super::fork::Fork;
use crate::trap::{self, TRAP_VECTOR};

/// A trap handler has looked at the trap's number within so many instructions.
const MAX_DISPATCH: usize = 64;
/// The longest round of a loop that is recognised as waiting, in instructions.
const MAX_ROUND: usize = 4096;

/// The first instruction of the trap handler that every trap reaches and NEW does not, if the
/// handler gets there with the return address still in its register.
pub(super) fn trap_entry(machine: &mut Machine) -> Option<u32> {
    let allocation = way_through_handler(machine, 0);
    let mut entries = (1..=trap::MAX_NUMBER).map(|number| {
        let way = way_through_handler(machine, number);
        way.into_iter().find(|address| !allocation.contains(address))
    });
    let first = entries.next()??;
    entries.all(|entry| entry == Some(first)).then_some(first)
}

/// The addresses that the trap `number` leads through, until the handler calls or returns.
fn way_through_handler(machine: &mut Machine, number: u32) -> Vec<u32> {
    let mut fork = Fork::of(machine);
    let mut frame = fork.frame(4);
    let site = frame.variable(&mut fork.machine.ram, 4);
    fork.machine.ram.set_word(site, trap::instruction(number));
    frame.enter(&mut fork.machine.cpu, TRAP_VECTOR, &[]);
    let link = site + 4;
    fork.machine.cpu.registers[LINK] = link;

    let steps = std::iter::from_fn(|| {
        fork.step();
        let cpu = &fork.machine.cpu;
        (cpu.registers[LINK] == link && cpu.address() != link).then(|| cpu.address())
    });
    steps.take(MAX_DISPATCH).collect()
}

/// Whether the guest is in a loop that only a key or the mouse can end: a round of it reads
/// their port, touches no other device, and leaves processor and memory as they were.
pub(super) fn awaits_input(machine: &mut Machine) -> bool {
    if machine.cpu.interrupts.enabled || machine.cpu.interrupts.in_handler {
        return false;
    }
    let mut fork = Fork::of(machine);
    for port in (Port::TIMER.address()..=u32::MAX).step_by(4).filter_map(Port::at) {
        fork.machine.watch_loads(port, true);
        fork.machine.watch_stores(port, true);
    }
    let start = fork.machine.cpu;
    let mut polls = false;
    for _ in 0..MAX_ROUND {
        fork.step();
        match fork.machine.due_stop(u64::MAX) {
            None => {}
            Some(Stop::Load(Port::MOUSE)) => polls = true,
            Some(_) => return false,
        }
        if fork.machine.cpu == start && fork.memory_is_unchanged() {
            return polls;
        }
    }
    false
}
