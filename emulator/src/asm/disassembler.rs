//! Turns a word back into a statement.

use super::encode::{self, TRAP_REGISTER, U, V};
use super::names::{CONDITIONS, FIXED_WORDS, OPERATIONS};
use crate::isa::{Condition, Instruction, Op, Operand, PC_MASK, Size, Target};

/// The statement that assembles to `word` at the byte `address`.
///
/// A word that no mnemonic spells, because it has bits set that the processor ignores or joins
/// variants in an odd way, comes out as `.word` with its nearest meaning in a comment.
pub fn disassemble(word: u32, address: u32) -> String {
    if let Some((name, _)) = FIXED_WORDS.iter().find(|row| row.1 == word) {
        return (*name).into();
    }
    match spell(word, address) {
        (text, Some(spelt)) if spelt == word => text,
        (text, _) => format!(".word {word:#010X}  // {text}"),
    }
}

/// What `word` does, and the word that this text assembles to.
fn spell(word: u32, address: u32) -> (String, Option<u32>) {
    match Instruction::decode(word) {
        Instruction::Compute { op: Op::Mov, a, n: Operand::Immediate(value), u: true, .. } => {
            let half = (value >> 16) as u16;
            (format!("MHI R{a}, {half:#X}"), Some(encode::move_high(a, half)))
        }
        Instruction::Compute { op, a, b, n, .. } => operation(word, op, a, b, n),
        Instruction::MoveH { a } => (format!("MOV R{a}, H"), Some(encode::move_h(a))),
        Instruction::MoveFlags { a } => (format!("MOV R{a}, FLAGS"), Some(encode::move_flags(a))),
        Instruction::Load { size, a, b, offset } => (access("LD", size, a, b, offset), Some(word)),
        Instruction::Store { size, a, b, offset } => (access("ST", size, a, b, offset), Some(word)),
        Instruction::Branch { condition, link: true, target: Target::Register(TRAP_REGISTER) } => {
            let (number, position) = (word >> 4 & 15, word >> 8 & 0xFFFF);
            (format!("TRAP{} {number}, {position}", suffix(condition)), Some(word))
        }
        Instruction::Branch { condition, link, target } => branch(condition, link, target, address),
        Instruction::Control { condition, c, enable, resume } => {
            let switch = enable.map_or("", |on| if on { "STI; " } else { "CLI; " });
            let jump = branch(condition, false, Target::Register(c), address).0;
            (format!("{switch}{}", if resume { "RTI" } else { &jump }), None)
        }
    }
}

fn operation(word: u32, op: Op, a: usize, b: usize, n: Operand) -> (String, Option<u32>) {
    // Variants follow the plain form in the table, so the last match is the most exact one.
    let named = OPERATIONS.iter().rfind(|row| row.1 == op && row.2 & !(word & (U | V)) == 0);
    let (head, b, variant) = match named {
        Some(&(name, _, variant)) => (format!("{name} R{a}, R{b}"), b, variant),
        None => (format!("MOV R{a}"), 0, 0),
    };
    let (last, plain) = match n {
        Operand::Register(c) => (format!("R{c}"), Some(encode::register(op, a, b, c))),
        Operand::Immediate(bits) => {
            let is_mask = matches!(op, Op::And | Op::Ann | Op::Ior | Op::Xor) && bits > 9;
            let value = bits.cast_signed();
            let text = if is_mask { format!("{bits:#X}") } else { value.to_string() };
            (text, encode::immediate(op, a, b, value))
        }
    };
    (format!("{head}, {last}"), plain.map(|plain| plain | variant))
}

fn access(stem: &str, size: Size, a: usize, b: usize, offset: i32) -> String {
    let size = if size == Size::Byte { 'B' } else { 'W' };
    match offset {
        0 => format!("{stem}{size} R{a}, [R{b}]"),
        1.. => format!("{stem}{size} R{a}, [R{b} + {offset}]"),
        _ => format!("{stem}{size} R{a}, [R{b} - {}]", -offset),
    }
}

fn branch(condition: Condition, link: bool, target: Target, address: u32) -> (String, Option<u32>) {
    let (place, word) = match target {
        Target::Register(c) => (format!("R{c}"), encode::branch_to_register(condition, link, c)),
        Target::Offset(offset) => {
            let pc = (address / 4 + 1).wrapping_add_signed(offset) & PC_MASK;
            (format!("{:#X}", pc * 4), encode::branch(condition, link, offset))
        }
    };
    (format!("{}{} {place}", if link { "BL" } else { "B" }, suffix(condition)), Some(word))
}

fn suffix(condition: Condition) -> &'static str {
    CONDITIONS[usize::from(condition.0)]
}
