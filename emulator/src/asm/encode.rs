//! Builds instruction words, for the assembler and for compilers.
//!
//! Registers are given by number, and one above 15 is the caller's bug and panics. A function whose
//! constant may not fit its field returns `None` when it does not.

use crate::isa::{Condition, Op, Size};

/// The bit that selects ADC, SBC, UMUL, UDIV and FLT. Combine it with a word by `|`.
pub const U: u32 = 1 << 29;
/// The bit that selects FLOOR.
pub const V: u32 = 1 << 28;
const P: u32 = 1 << 31;
const Q: u32 = 1 << 30;

/// Enables interrupts.
pub const STI: u32 = 0xCF00_0021;
/// Disables interrupts.
pub const CLI: u32 = 0xCF00_0020;
/// Returns from an interrupt.
pub const RTI: u32 = 0xC700_0010;
/// The register that traps call through.
pub const TRAP_REGISTER: usize = 12;

fn field(number: usize, lowest_bit: u32) -> u32 {
    assert!(number < 16, "{number} does not fit a field of four bits");
    (number as u32) << lowest_bit
}

fn fits(value: i32, bits: u32) -> bool {
    matches!(value >> (bits - 1), 0 | -1)
}

/// Whether `op` works on REAL numbers, and so has no immediate form.
pub fn is_floating(op: Op) -> bool {
    matches!(op, Op::Fad | Op::Fsb | Op::Fml | Op::Fdv)
}

/// `a := b op c`. MOV ignores `b`.
pub fn register(op: Op, a: usize, b: usize, c: usize) -> u32 {
    field(a, 24) | field(b, 20) | field(op as usize, 16) | field(c, 0)
}

/// `a := b op value`, for an integer operation and a value from −65536 to 65535.
pub fn immediate(op: Op, a: usize, b: usize, value: i32) -> Option<u32> {
    let fill = if value < 0 { V } else { 0 };
    fits(value, 17).then(|| Q | fill | register(op, a, b, 0) | value as u32 & 0xFFFF)
}

/// `a := half × 65536`.
pub fn move_high(a: usize, half: u16) -> u32 {
    Q | U | register(Op::Mov, a, 0, 0) | u32::from(half)
}

/// `a := value`, for any value, in two instructions.
pub fn move_wide(a: usize, value: u32) -> [u32; 2] {
    [move_high(a, (value >> 16) as u16), Q | register(Op::Ior, a, a, 0) | value & 0xFFFF]
}

/// `a := H`.
pub fn move_h(a: usize) -> u32 {
    U | register(Op::Mov, a, 0, 0)
}

/// `a :=` the flags word.
pub fn move_flags(a: usize) -> u32 {
    V | move_h(a)
}

/// Loads `a` from `b + offset`. The offset has 20 bits and a sign.
pub fn load(size: Size, a: usize, b: usize, offset: i32) -> Option<u32> {
    let byte = if size == Size::Byte { V } else { 0 };
    fits(offset, 20).then(|| P | byte | field(a, 24) | field(b, 20) | offset as u32 & 0xF_FFFF)
}

/// Stores `a` at `b + offset`. The offset has 20 bits and a sign.
pub fn store(size: Size, a: usize, b: usize, offset: i32) -> Option<u32> {
    load(size, a, b, offset).map(|word| word | U)
}

/// A branch, or with `link` a call, to the address in `c`.
pub fn branch_to_register(condition: Condition, link: bool, c: usize) -> u32 {
    P | Q | if link { V } else { 0 } | field(condition.0.into(), 24) | field(c, 0)
}

/// A branch, or with `link` a call, over `offset` words counted from the next instruction.
///
/// Addresses wrap, so every offset fits. The processor reads 22 bits; the word holds 24, as
/// emulators with a wider program counter need.
pub fn branch(condition: Condition, link: bool, offset: i32) -> u32 {
    U | branch_to_register(condition, link, 0) | offset as u32 & 0xFF_FFFF
}

/// A call through R12 that carries a trap `number` (0 to 15) and a source position in its free bits.
pub fn trap(condition: Condition, number: u8, position: u16) -> u32 {
    branch_to_register(condition, true, TRAP_REGISTER)
        | u32::from(position) << 8
        | field(number.into(), 4)
}
