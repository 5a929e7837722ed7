//! The interpreter's form of an instruction: every choice that the word alone settles is made.

use super::idioms::UNKNOWN;
use crate::isa::{Condition, HALT, Instruction, Op, Operand, PC_MASK, Size, Target};
use crate::machine::Machine;

/// A register number that needs no check as an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum Register { R0, R1, R2, R3, R4, R5, R6, R7, R8, R9, R10, R11, R12, R13, R14, R15 }

impl Register {
    fn new(number: usize) -> Register {
        use Register::*;
        [R0, R1, R2, R3, R4, R5, R6, R7, R8, R9, R10, R11, R12, R13, R14, R15][number]
    }
}

/// What to do. The kinds named `...Constant` have their second operand in [`Decoded::value`];
/// the others that need one have a register's number in its lowest bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum Kind {
    /// Left to `Machine::step`.
    Rare,
    Mov, Lsl, Asr, Ror, And, Ann, Ior, Xor, Add, Sub,
    MovConstant, LslConstant, AsrConstant, RorConstant, AndConstant, IorConstant, XorConstant,
    AddConstant, SubConstant,
    MoveH,
    /// An instruction for one of the multi-cycle units. The value is its word.
    Long,
    LoadWord, LoadByte, StoreWord, StoreByte,
    /// The value is the target, in words. `JumpIf` has its condition in `a`.
    Jump, JumpIf, JumpIfMinus, JumpIfPlus, JumpIfEqual, JumpIfUnequal,
    JumpIfLess, JumpIfAtLeast, JumpIfAtMost, JumpIfGreater,
    Call,
    Return,
    /// A conditional call through a register, which is how compilers check for traps.
    TrapIf, TrapIfEqual, TrapIfCarryClear,
}

/// One word of code.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(8))]
pub(super) struct Decoded {
    /// The code of the longest idiom that begins here.
    pub(super) idiom: u16,
    pub(super) a: Register,
    pub(super) b: Register,
    pub(super) value: u32,
}

impl Decoded {
    pub(super) const UNKNOWN: Decoded =
        Decoded { idiom: UNKNOWN, a: Register::R0, b: Register::R0, value: 0 };

    /// Decodes the word at `pc`, all but the idiom.
    pub(super) fn at(machine: &Machine, pc: u32) -> (Kind, Decoded) {
        let word = machine.fetch(pc);
        let (kind, value) = if word == HALT || machine.watch.has_breakpoint(pc) {
            (Kind::Rare, 0)
        } else {
            classify(word, pc)
        };
        let [a, b] = [24, 20].map(|bit| Register::new(word as usize >> bit & 15));
        (kind, Decoded { idiom: UNKNOWN, a, b, value })
    }
}

fn classify(word: u32, pc: u32) -> (Kind, u32) {
    match Instruction::decode(word) {
        Instruction::Compute { op, .. } if op.unit().is_some() => (Kind::Long, word),
        Instruction::Compute { op: Op::Add | Op::Sub, u: true, .. } => (Kind::Rare, 0),
        Instruction::Compute { op, n: Operand::Register(_), .. } => {
            use Kind::*;
            ([Mov, Lsl, Asr, Ror, And, Ann, Ior, Xor, Add, Sub][op as usize], word)
        }
        Instruction::Compute { op, n: Operand::Immediate(value), .. } => match op {
            Op::Mov => (Kind::MovConstant, value),
            Op::Lsl => (Kind::LslConstant, value),
            Op::Asr => (Kind::AsrConstant, value),
            Op::Ror => (Kind::RorConstant, value),
            Op::And => (Kind::AndConstant, value),
            Op::Ann => (Kind::AndConstant, !value),
            Op::Ior => (Kind::IorConstant, value),
            Op::Xor => (Kind::XorConstant, value),
            Op::Add => (Kind::AddConstant, value),
            _ => (Kind::SubConstant, value),
        },
        Instruction::MoveH { .. } => (Kind::MoveH, 0),
        Instruction::Load { size: Size::Word, offset, .. } => (Kind::LoadWord, offset as u32),
        Instruction::Load { size: Size::Byte, offset, .. } => (Kind::LoadByte, offset as u32),
        Instruction::Store { size: Size::Word, offset, .. } => (Kind::StoreWord, offset as u32),
        Instruction::Store { size: Size::Byte, offset, .. } => (Kind::StoreByte, offset as u32),
        Instruction::Branch { condition, link, target: Target::Offset(offset) } => {
            let kind = match (link, condition.0) {
                (false, 0) => Kind::JumpIfMinus,
                (false, 8) => Kind::JumpIfPlus,
                (false, 1) => Kind::JumpIfEqual,
                (false, 9) => Kind::JumpIfUnequal,
                (false, 5) => Kind::JumpIfLess,
                (false, 13) => Kind::JumpIfAtLeast,
                (false, 6) => Kind::JumpIfAtMost,
                (false, 14) => Kind::JumpIfGreater,
                (false, 7) => Kind::Jump,
                (false, _) => Kind::JumpIf,
                (true, 7) => Kind::Call,
                (true, _) => Kind::Rare,
            };
            (kind, (pc + 1).wrapping_add_signed(offset) & PC_MASK)
        }
        Instruction::Branch { condition: Condition::ALWAYS, link: false, .. } => {
            (Kind::Return, word)
        }
        Instruction::Branch { condition: Condition(1), link: true, .. } => {
            (Kind::TrapIfEqual, word)
        }
        Instruction::Branch { condition: Condition(10), link: true, .. } => {
            (Kind::TrapIfCarryClear, word)
        }
        Instruction::Branch { link: true, .. } => (Kind::TrapIf, word),
        Instruction::Branch { .. }
        | Instruction::MoveFlags { .. }
        | Instruction::Control { .. } => (Kind::Rare, 0),
    }
}
