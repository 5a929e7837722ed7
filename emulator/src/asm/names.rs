//! The mnemonics, which the assembler and the disassembler share.

use super::encode::{CLI, RTI, STI, U, V};
use crate::isa::{HALT, Op};

/// Operations with three operands, and the variant bits that each name stands for.
pub const OPERATIONS: [(&str, Op, u32); 21] = [
    ("LSL", Op::Lsl, 0),
    ("ASR", Op::Asr, 0),
    ("ROR", Op::Ror, 0),
    ("AND", Op::And, 0),
    ("ANN", Op::Ann, 0),
    ("IOR", Op::Ior, 0),
    ("XOR", Op::Xor, 0),
    ("ADD", Op::Add, 0),
    ("ADC", Op::Add, U),
    ("SUB", Op::Sub, 0),
    ("SBC", Op::Sub, U),
    ("MUL", Op::Mul, 0),
    ("UMUL", Op::Mul, U),
    ("DIV", Op::Div, 0),
    ("UDIV", Op::Div, U),
    ("FAD", Op::Fad, 0),
    ("FLT", Op::Fad, U),
    ("FLOOR", Op::Fad, V),
    ("FSB", Op::Fsb, 0),
    ("FML", Op::Fml, 0),
    ("FDV", Op::Fdv, 0),
];

/// Instructions without operands. NOP is a branch that is never taken, so it keeps the flags.
pub const FIXED_WORDS: [(&str, u32); 5] =
    [("HALT", HALT), ("NOP", 0xEF00_0000), ("STI", STI), ("CLI", CLI), ("RTI", RTI)];

/// The suffixes of branches and traps, by condition.
pub const CONDITIONS: [&str; 16] =
    ["MI", "EQ", "CS", "VS", "LS", "LT", "LE", "", "PL", "NE", "CC", "VC", "HI", "GE", "GT", "NV"];
