//! What translated code and Rust share: the register assignment, the counter and the [`Frame`].

use std::mem::offset_of;

use super::line_times::{SpiTimes, Stretch, UnitTimes};
use super::x86::{Offset, Place, RBP, RBX, RDI, RDX, RSI, Reg};
use crate::devices::Port;
use crate::machine::Machine;

/// The host address of the guest's RAM. RAX and RCX are scratch.
pub const RAM: Reg = RBX;
/// Time and work in one register, so that one addition counts both and tests the limit. Above
/// [`CYCLE_SHIFT`] stand the free cycles relative to the limit, which makes it negative.
/// Below stand the instructions since translated code was entered.
pub const COUNTER: Reg = RBP;
/// More bits than the instructions of a video frame need, and no stretch is longer.
pub const CYCLE_SHIFT: u8 = 20;

/// Stack accesses with an offset below this share one check of the stack pointer.
pub const STACK_WINDOW: u32 = 4096;

/// The worth of so many instructions and free cycles in the [`COUNTER`].
pub const fn charge(instructions: i32, cycles: i32) -> i32 {
    (cycles << CYCLE_SHIFT) + instructions
}

/// Where a guest register lives. One in a host register has its upper half clear.
pub const fn home(register: usize) -> Place {
    match register {
        0 => Place::Reg(RDX),
        1 => Place::Reg(RSI),
        2 => Place::Reg(RDI),
        3..=7 => Place::Reg(Reg(register as u8 + 5)),
        13..=15 => Place::Reg(Reg(register as u8)),
        _ => slot(register),
    }
}

/// A guest register's place in the [`Frame`].
pub const fn slot(register: usize) -> Place {
    Place::Fixed((offset_of!(Frame, registers) + 4 * register) as Offset)
}

/// The [`Place`] of a field of the [`Frame`].
macro_rules! field {
    ($($name:ident).+) => {
        $crate::jit::x86::Place::Fixed(std::mem::offset_of!($crate::jit::frame::Frame, $($name).+) as u32)
    };
}
pub(super) use field;

/// The variables of translated code, at the start of its mapping. All zeros is a valid value.
#[repr(C)]
pub struct Frame {
    /// The machine at work, while translated code runs.
    pub machine: *mut Machine,
    pub ram: *mut u8,
    pub code_marks: *const u8,
    /// The host address that entries count from.
    pub entry_base: usize,
    pub host_stack: usize,
    pub host_stack_limit: usize,
    /// Its end is the *limit*: the count of free cycles that translated code stays below.
    pub stretch: Stretch,
    pub counter: i64,
    pub skipped_instructions: u64,
    /// The free cycle, relative to the limit, from which the SPI master is idle.
    pub spi_idle: i64,
    /// What a load of the SPI data gives from then on.
    pub spi_data: u32,
    /// The addresses of the SPI ports, or none that a load can have if the host watches them.
    pub spi_data_address: u64,
    pub spi_status_address: u64,
    /// The host address behind the stub that was left through, or 0 after a failed look-up.
    pub exit: usize,
    /// The guest address to start at, and that of a failed look-up.
    pub address: u32,
    /// No code has been translated from this address upwards.
    pub stack_floor: u32,
    /// How many words from the floor on have a whole [`STACK_WINDOW`] of RAM above them.
    pub stack_words: u32,

    pub registers: [u32; 16],
    pub h: u32,
    /// A value with the N and Z flags' sign and zeroness.
    pub nz: i32,
    pub c: bool,
    pub v: bool,
    pub interrupts_enabled: bool,
    /// Whether the limit would still hold with interrupts enabled.
    pub may_enable: bool,
    pub spill: u32,
    pub unit_times: UnitTimes,
    pub spi_times: SpiTimes,
}

impl Frame {
    /// The count of free cycles that a value of the [`COUNTER`] stands for.
    pub fn free_cycles(&self, counter: i64) -> u64 {
        self.stretch.end.wrapping_add_signed(counter >> CYCLE_SHIFT)
    }

    /// Takes over the machine's state, to run within `stretch`.
    #[inline]
    pub fn take_from(&mut self, machine: &Machine, stretch: Stretch) {
        let cpu = &machine.cpu;
        (self.registers, self.h, self.address) = (cpu.registers, cpu.h, cpu.address());
        self.nz = if cpu.flags.n { -1 } else { i32::from(!cpu.flags.z) };
        (self.c, self.v) = (cpu.flags.c, cpu.flags.v);
        self.interrupts_enabled = cpu.interrupts.enabled;
        self.stretch = stretch;
        self.counter = -((stretch.end - machine.clock.free) as i64) << CYCLE_SHIFT;
        self.skipped_instructions = machine.skipped_instructions;
        [self.spi_data_address, self.spi_status_address] =
            [Port::SPI_DATA, Port::SPI_STATUS].map(|port| {
                if machine.watch.loads & port.bit() == 0 { port.address().into() } else { u64::MAX }
            });
        let idle = machine.clock.free_before(machine.devices.spi.idle_from());
        self.spi_idle = idle.wrapping_sub(stretch.end) as i64;
        self.spi_data = machine.devices.spi.settled_data();
    }

    /// Hands back everything but the flags and the program counter, which depend on the exit.
    #[inline]
    pub fn give_to(&self, machine: &mut Machine, refund: i32) {
        let counter = self.counter - i64::from(refund);
        (machine.cpu.registers, machine.cpu.h) = (self.registers, self.h);
        machine.cpu.interrupts.enabled = self.interrupts_enabled;
        machine.clock.free = self.free_cycles(counter);
        machine.instructions += counter as u64 % (1 << CYCLE_SHIFT);
        machine.skipped_instructions = self.skipped_instructions;
    }
}
