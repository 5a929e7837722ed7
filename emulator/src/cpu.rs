//! The processor's state.

use serde::{Deserialize, Serialize};

use crate::isa::PC_MASK;

/// The condition flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[repr(C)]
pub struct Flags {
    /// The last value written to a register was negative.
    pub n: bool,
    /// The last value written to a register was zero.
    pub z: bool,
    /// The last ADD carried, or the last SUB borrowed.
    pub c: bool,
    /// The last ADD or SUB overflowed.
    pub v: bool,
}

impl Flags {
    /// From one hex digit: N = 8, Z = 4, C = 2, V = 1.
    pub fn from_bits(bits: u8) -> Flags {
        Flags { n: bits & 8 != 0, z: bits & 4 != 0, c: bits & 2 != 0, v: bits & 1 != 0 }
    }

    /// As one hex digit: N = 8, Z = 4, C = 2, V = 1.
    pub fn bits(self) -> u8 {
        u8::from(self.n) << 3 | u8::from(self.z) << 2 | u8::from(self.c) << 1 | u8::from(self.v)
    }

    /// What a program reads as the flags word. Its low byte is the processor's version.
    pub fn word(self) -> u32 {
        u32::from(self.bits()) << 28 | 0x53
    }
}

/// The state of the one interrupt source, the millisecond tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Interrupts {
    /// Set by STI, cleared by CLI.
    pub enabled: bool,
    /// Set from accepting an interrupt until RTI.
    pub in_handler: bool,
    /// An interrupt is pending in this cycle and all later ones.
    pub pending_from: u64,
    /// Where RTI goes, in words.
    pub saved_pc: u32,
    /// The flags that RTI restores.
    pub saved_flags: Flags,
}

impl Interrupts {
    /// Whether a pending interrupt would be accepted.
    pub fn armed(&self) -> bool {
        self.enabled && !self.in_handler
    }
}

/// The processor between two instructions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cpu {
    /// R0 to R15.
    pub registers: [u32; 16],
    /// The high word of the last product, or the last remainder.
    pub h: u32,
    /// The condition flags.
    pub flags: Flags,
    /// The next instruction, counted in words; 22 bits.
    pub pc: u32,
    /// The interrupt logic.
    pub interrupts: Interrupts,
}

impl Cpu {
    /// The byte address of the next instruction.
    pub fn address(&self) -> u32 {
        self.pc * 4
    }

    /// Continues at a byte address, of which bits 23..2 count.
    pub fn jump(&mut self, address: u32) {
        self.pc = (address / 4) & PC_MASK;
    }

    /// Writes a register as an instruction does, which sets N and Z.
    #[inline(always)]
    pub(crate) fn write(&mut self, register: usize, value: u32) {
        self.registers[register] = value;
        self.flags.n = (value as i32) < 0;
        self.flags.z = value == 0;
    }
}
