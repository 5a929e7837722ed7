//! The loop in which drivers wait for the SPI master, once for each word to or from the disk.

use std::ops::Range;

use crate::cpu::Cpu;
use crate::devices::{Port, Spi};
use crate::isa::{Condition, Instruction, Op, Operand, Target};
use crate::machine::Machine;
use crate::timing::Clock;

/// Whether the host lets the guest use both SPI ports without a stop.
pub(super) fn is_unwatched(machine: &Machine) -> bool {
    let ports = Port::SPI_DATA.bit() | Port::SPI_STATUS.bit();
    (machine.watch.loads | machine.watch.stores) & ports == 0
}

/// The words of the waiting loop around the next instruction, which loads the status into `a` from
/// an address in `base`. Such a loop may first set `base`. After the load it may pick out a bit,
/// and then it branches back if the status was 0. So all its rounds but the last are alike.
pub(super) fn find(machine: &Machine, a: usize, base: usize) -> Option<Range<u32>> {
    let load = machine.cpu.pc;
    let instruction = |pc| Instruction::decode(machine.fetch(pc));
    // A round while the master is busy.
    let mut cpu = Cpu::default();
    cpu.write(a, 0);
    let (mut end, mut keeps_base) = (load + 2, a != base);
    if let Instruction::Compute { op, a: bit, b, n: Operand::Immediate(n), .. } =
        instruction(load + 1)
        && matches!(op, Op::Lsl | Op::Ror | Op::And)
        && b == a
    {
        let value = cpu.compute(op, 0, n, false, false);
        cpu.write(bit, value);
        (end, keeps_base) = (end + 1, keeps_base && bit != base);
    }
    let Instruction::Branch { condition, link: false, target: Target::Offset(offset) } =
        instruction(end - 1)
    else {
        return None;
    };
    let start = end.checked_add_signed(offset)?;
    let has_base = match (load.checked_sub(start)?, instruction(start)) {
        (0, _) => keeps_base,
        (1, Instruction::Compute { op: Op::Mov, a, n: Operand::Immediate(value), .. }) => {
            a == base && value == machine.cpu.registers[base]
        }
        _ => false,
    };
    let repeats = matches!(condition, Condition(0 | 1 | 8 | 9)) && condition.holds(cpu.flags);
    (has_base && repeats).then_some(start..end)
}

/// The instructions and free cycles of the rounds that find `spi` busy, in a loop of `length`
/// instructions whose load starts now.
#[inline(always)]
pub(super) fn busy_rounds(spi: &Spi, clock: &Clock, length: u32) -> (u32, u32) {
    let wait = clock.free_before(spi.idle_from()).saturating_sub(clock.free) as u32;
    let cycles = length + 1;
    let rounds = wait.div_ceil(cycles);
    (rounds * length, rounds * cycles)
}
