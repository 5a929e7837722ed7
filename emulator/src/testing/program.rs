//! Random programs that keep running: loops, calls, waits, interrupts and stores into their own code.
//!
//! R0 to R7 hold random values. R8 and R9 are scratch, R10 counts loops, R11 points to the data, R12
//! to a trap handler, R13 is 0 and R14 the stack pointer. Some programs break these rules on purpose.

use fastrand::Rng;

use crate::devices::{DeviceId, Port};
use crate::isa::{Condition, LINK, Op};

const SCRATCH: u32 = 8;
const POINTER: u32 = 9;
const COUNTER: u32 = 10;
const DATA: u32 = 11;
const TRAP: u32 = 12;
const ZERO: u32 = 13;
const STACK: u32 = 14;
const RETURN: u32 = 0xC700_000F;
const RTI: u32 = 0xC700_0010;
const CLI: u32 = 0xCF00_0020;
const STI: u32 = 0xCF00_0021;
const ALWAYS: u32 = Condition::ALWAYS.0 as u32;
const PLUS: u32 = 8;
const GREATER: u32 = 14;

fn constant(op: Op, a: u32, b: u32, value: i32) -> u32 {
    let fill = u32::from(value < 0);
    (4 | fill) << 28 | a << 24 | b << 20 | (op as u32) << 16 | value as u32 & 0xFFFF
}

fn access(store: bool, byte: bool, a: u32, b: u32, offset: i32) -> u32 {
    (8 | u32::from(store) << 1 | u32::from(byte)) << 28
        | a << 24
        | b << 20
        | offset as u32 & 0xF_FFFF
}

/// A register instruction that writes one of R0 to R7.
pub(super) fn harmless_instruction(rng: &mut Rng) -> u32 {
    let op = if rng.u8(..8) == 0 {
        rng.u32(10..16)
    } else {
        [0, 1, 2, 3, 4, 5, 6, 7, 8, 8, 9, 9, 9][rng.usize(..13)]
    };
    let variants = if rng.u8(..6) == 0 { 7 } else { 5 };
    let operand = if rng.bool() { rng.u32(..16) } else { rng.u32(..1 << 16) };
    (rng.u32(..) & variants) << 28 | rng.u32(..8) << 24 | rng.u32(..10) << 20 | op << 16 | operand
}

/// A memory image for address 0.
pub(super) fn generate(rng: &mut Rng) -> Vec<u8> {
    let wild = rng.u8(..4) == 0;
    let mut writer =
        Writer { rng, words: vec![0, 0], procedures: Vec::new(), patchable: Vec::new(), wild };
    writer.program();
    writer.words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

struct Writer<'a> {
    rng: &'a mut Rng,
    words: Vec<u32>,
    procedures: Vec<usize>,
    /// Places of instructions that any harmless one may replace.
    patchable: Vec<usize>,
    /// Whether any word at all may appear.
    wild: bool,
}

impl Writer<'_> {
    fn program(&mut self) {
        self.land(1, ALWAYS);
        for _ in 0..self.rng.u8(..40) {
            self.harmless();
        }
        self.words.push(RTI);

        let trap_handler = self.words.len();
        self.harmless();
        self.words.push(RETURN);
        for _ in 0..self.rng.u8(..5) {
            self.procedure();
        }

        self.land(0, ALWAYS);
        for (register, value) in
            [(DATA, 0x4000), (TRAP, trap_handler as i32 * 4), (ZERO, 0), (STACK, 0x6000)]
        {
            self.words.push(constant(Op::Mov, register, 0, value));
        }
        for register in 0..8 {
            let edge = [
                0,
                1,
                u32::MAX,
                1 << 31,
                i32::MAX as u32,
                0x3F80_0000,
                self.rng.u32(..),
                self.rng.u32(..),
            ];
            let value = edge[self.rng.usize(..edge.len())];
            self.load_constant(register, value);
        }
        let top = self.words.len();
        for _ in 0..self.rng.u8(1..30) {
            self.statement(2);
        }
        self.branch_back(top, ALWAYS, false);
    }

    fn procedure(&mut self) {
        let entry = self.words.len();
        self.words.extend([
            constant(Op::Sub, STACK, STACK, 8),
            access(true, false, LINK as u32, STACK, 0),
        ]);
        self.words.push(access(true, false, COUNTER, STACK, 4));
        for _ in 0..self.rng.u8(..6) {
            self.statement(1);
        }
        self.words.extend([
            access(false, false, COUNTER, STACK, 4),
            access(false, false, LINK as u32, STACK, 0),
        ]);
        if self.wild && self.rng.u8(..4) == 0 {
            // Returns to another place than it was called from.
            self.words.push(constant(Op::Add, LINK as u32, LINK as u32, 4));
        }
        self.words.extend([constant(Op::Add, STACK, STACK, 8), RETURN]);
        self.procedures.push(entry);
    }

    fn statement(&mut self, depth: u8) {
        let (register, condition) = (self.rng.u32(..8), self.rng.u32(..16));
        let (store, byte) = (self.rng.bool(), self.rng.u8(..3) == 0);
        match self.rng.u8(..40) {
            0..6 => self.words.push(access(store, byte, register, DATA, self.rng.i32(-64..64))),
            6..11 if depth > 0 => {
                let branch = self.words.len();
                self.words.push(0);
                self.statements(depth - 1);
                self.land(branch, condition);
            }
            11..13 if depth == 2 => {
                self.words.push(constant(Op::Mov, COUNTER, 0, self.rng.i32(1..40)));
                let top = self.words.len();
                self.statements(depth - 1);
                self.words.push(constant(Op::Sub, COUNTER, COUNTER, 1));
                self.branch_back(top, GREATER, false);
            }
            13..16 if !self.procedures.is_empty() => self.call(condition),
            16..18 => {
                self.words.push(0xD000_0000 | condition << 24 | self.rng.u32(..1 << 20) << 4 | TRAP)
            }
            18 if !self.patchable.is_empty() => self.patch_code(),
            19..21 => self.words.push(access(store, byte, register, ZERO, self.rng.i32(-64..0))),
            21 => self.wait(),
            22 => self.words.push(if self.rng.u8(..4) == 0 { CLI } else { STI }),
            23 => {
                // Mirrors, the edges of the memory, and the devices through 24-bit addresses.
                let base = [0x10_4000, 0xFF00_4000, 0x0F_FFFE, 0xFF_FFC0, 0xFF_E000, 0x8000_4000]
                    [self.rng.usize(..6)];
                self.load_constant(POINTER, base);
                self.words.push(access(store, byte, register, POINTER, self.rng.i32(-8..2)));
            }
            24 => {
                let unit = harmless_instruction(self.rng) & !0xF_0000 | self.rng.u32(10..16) << 16;
                self.words.extend([unit, unit]);
            }
            25 if self.wild => self.words.push(self.rng.u32(..)),
            26 if self.rng.u8(..4) == 0 => self.use_card(),
            27..30 => self.use_record(),
            30 if self.rng.u8(..3) == 0 => self.break_conventions(),
            31 if self.rng.bool() => self.use_extended_devices(register),
            _ => self.harmless(),
        }
    }

    /// Reads a descriptor into `register`, switches the display, or writes to the debug console.
    fn use_extended_devices(&mut self, register: u32) {
        let ids = [b"\0\0\0\0", b"mVid", b"16cV", b"16cD", b"vRTC", b"vDsk"];
        let modes = [0, 1, 2, 3, 0x4000_0000, 0xC000_0000, 0xC020_0030, self.rng.u32(..)];
        let (port, word) = match self.rng.u8(..3) {
            0 => (Port::ENUMERATOR, DeviceId::named(ids[self.rng.usize(..ids.len())]).0),
            1 => (Port::DISPLAY_MODE, modes[self.rng.usize(..modes.len())]),
            _ => (Port::DEBUG_CONSOLE, self.rng.u32(..4)),
        };
        self.load_constant(SCRATCH, word);
        self.put(port, SCRATCH);
        for _ in 0..self.rng.u8(..6) {
            self.words.push(access(false, false, register, ZERO, port.address() as i32));
        }
    }

    /// Keeps a pointer in a local variable, and goes through it several times while it changes.
    fn use_record(&mut self) {
        let local = self.rng.i32(2..5) * 4;
        // Near the data, the local itself, the end of either memory and the devices.
        let end = super::extended_layout().ram_bytes();
        let near = [0x4000, 0x4000, 0x5FF0, 0xF_FFE0, end - 32, 0xFFFF_FFE0][self.rng.usize(..6)];
        let pointer = near + self.rng.u32(..8) * 4 + u32::from(self.rng.u8(..8) == 0);
        self.load_constant(POINTER, pointer);
        if self.rng.u8(..4) != 0 {
            // No longer a constant to see.
            self.words.push(constant(Op::Xor, POINTER, POINTER, 0));
        }
        self.words.push(access(true, false, POINTER, STACK, local));
        for _ in 0..self.rng.u8(2..10) {
            let (store, byte) = (self.rng.u8(..3) == 0, self.rng.u8(..3) == 0);
            let distance = self.rng.i32(-2..10) * 4 + i32::from(self.rng.u8(..6) == 0);
            self.words.push(match self.rng.u8(..12) {
                0 | 1 => access(false, byte && store, POINTER, STACK, local),
                2 => constant(Op::Add, POINTER, POINTER, distance),
                3 => access(true, byte, [POINTER, DATA, 0][self.rng.usize(..3)], STACK, local),
                4 => access(true, false, DATA, ZERO, 0x6000 + local),
                _ => access(store, byte, self.rng.u32(..8), POINTER, distance),
            });
        }
    }

    /// Moves R12 or R14, goes through it, and moves it back.
    fn break_conventions(&mut self) {
        let register = if self.rng.bool() { TRAP } else { STACK };
        let distance = [4, 1, 0x5F00, 0x6004, 0x6020][self.rng.usize(..5)];
        let (there, back) =
            [(Op::Sub, Op::Add), (Op::Add, Op::Sub), (Op::Xor, Op::Xor)][self.rng.usize(..3)];
        self.words.push(constant(there, register, register, distance));
        for store in [false, true] {
            self.words.push(access(store, false, SCRATCH, register, 4));
        }
        self.words.push(constant(back, register, register, distance));
    }

    fn statements(&mut self, depth: u8) {
        for _ in 0..self.rng.u8(..6) {
            self.statement(depth);
        }
    }

    fn harmless(&mut self) {
        self.patchable.push(self.words.len());
        self.words.push(harmless_instruction(self.rng));
    }

    fn call(&mut self, condition: u32) {
        let entry = self.procedures[self.rng.usize(..self.procedures.len())];
        match self.rng.u8(..8) {
            0 => self.branch_back(entry, condition, true),
            1 | 2 => {
                // The extended machine has no memory there.
                let mirror = if self.rng.u8(..4) == 0 { 0x70_0000 } else { 0 };
                self.load_constant(POINTER, entry as u32 * 4 + mirror);
                self.words.push(0xD700_0000 | POINTER);
            }
            _ => self.branch_back(entry, ALWAYS, true),
        }
    }

    /// Changes the operand of an instruction: an earlier one, or one of the very next.
    fn patch_code(&mut self) {
        let ahead = self.words.len() + 3 + self.rng.usize(..3);
        let victim = if self.rng.bool() {
            ahead
        } else {
            self.patchable[self.rng.usize(..self.patchable.len())]
        };
        let (address, byte) = (victim as i32 * 4, self.rng.bool());
        self.words.push(access(false, byte, SCRATCH, ZERO, address));
        self.words.push(constant(Op::Xor, SCRATCH, SCRATCH, self.rng.i32(..) & 0xFF));
        self.words.push(access(true, byte, SCRATCH, ZERO, address));
        (0..3).for_each(|_| self.harmless());
    }

    fn wait(&mut self) {
        match self.rng.u8(..8) {
            0 => {
                self.words.push(access(false, false, POINTER, ZERO, Port::TIMER.address() as i32));
                let top = self.words.len();
                self.words.push(access(false, false, SCRATCH, ZERO, Port::TIMER.address() as i32));
                self.words.push(SCRATCH << 24 | SCRATCH << 20 | (Op::Sub as u32) << 16 | POINTER);
                self.branch_back(top, 1, false);
            }
            1 => {
                self.put(Port::SERIAL_DATA, self.rng.clone().u32(..8));
                self.await_bit(Port::SERIAL_STATUS, 1);
            }
            _ => {
                self.words.push(constant(Op::Mov, SCRATCH, 0, self.rng.i32(0..8)));
                self.put(Port::SPI_STATUS, SCRATCH);
                self.exchange(self.rng.clone().u32(..8));
            }
        }
    }

    /// Reads or writes a block of the card.
    fn use_card(&mut self) {
        let write = self.rng.bool();
        self.words.push(constant(Op::Mov, SCRATCH, 0, 1));
        self.put(Port::SPI_STATUS, SCRATCH);
        let (command, token) = if write { (0x58, 0xFE) } else { (0x51, 0xFF) };
        for byte in [command, 0, 0, 0, self.rng.i32(0..3), 0xFF, 0xFF, token] {
            self.words.push(constant(Op::Mov, SCRATCH, 0, byte));
            self.exchange(SCRATCH);
        }
        self.words.push(constant(Op::Mov, SCRATCH, 0, 5));
        self.put(Port::SPI_STATUS, SCRATCH);
        self.words.push(constant(Op::Mov, COUNTER, 0, 130));
        let top = self.words.len();
        self.exchange(COUNTER);
        self.words.push(constant(Op::Sub, COUNTER, COUNTER, 1));
        self.branch_back(top, GREATER, false);
    }

    /// Sends a register over SPI, and adds the answer to R0.
    fn exchange(&mut self, register: u32) {
        self.put(Port::SPI_DATA, register);
        self.await_bit(Port::SPI_STATUS, 0);
        self.words.push(access(false, false, SCRATCH, ZERO, Port::SPI_DATA.address() as i32));
        self.words.push((Op::Add as u32) << 16 | SCRATCH);
    }

    fn put(&mut self, port: Port, register: u32) {
        self.words.push(access(true, false, register, ZERO, port.address() as i32));
    }

    fn await_bit(&mut self, port: Port, bit: i32) {
        let top = self.words.len();
        if self.rng.u8(..6) == 0 {
            // Such a loop has an effect, so it must not be skipped.
            self.harmless();
        }
        if self.rng.bool() {
            self.words.push(constant(Op::Mov, SCRATCH, 0, port.address() as i32));
            self.words.push(access(false, false, SCRATCH, SCRATCH, 0));
        } else {
            self.words.push(access(false, false, SCRATCH, ZERO, port.address() as i32));
        }
        self.words.push(constant(Op::Ror, SCRATCH, SCRATCH, bit + 1));
        self.branch_back(top, PLUS, false);
    }

    fn load_constant(&mut self, register: u32, value: u32) {
        self.words.push(0x6000_0000 | register << 24 | value >> 16);
        self.words.push(constant(Op::Ior, register, register, (value & 0xFFFF) as i32));
    }

    fn branch_back(&mut self, target: usize, condition: u32, link: bool) {
        self.words.push(branch(self.words.len(), target, condition, link));
    }

    /// Makes the word at `from` a branch to here.
    fn land(&mut self, from: usize, condition: u32) {
        self.words[from] = branch(from, self.words.len(), condition, false);
    }
}

fn branch(from: usize, to: usize, condition: u32, link: bool) -> u32 {
    (0xE | u32::from(link)) << 28
        | condition << 24
        | (to as i32 - from as i32 - 1) as u32 & 0xFF_FFFF
}
