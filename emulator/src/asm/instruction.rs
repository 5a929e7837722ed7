//! Reads instructions and their operands.

use super::assembler::Pass;
use super::error::{Fault, Problem};
use super::lexer::Token;
use super::names::{CONDITIONS, FIXED_WORDS, OPERATIONS};
use super::{ADDRESS_LIMIT, encode};
use crate::isa::{Condition, Op, Size};

const IMMEDIATES: (&str, i64, i64) = ("an immediate", -0x1_0000, 0xFFFF);
const OFFSETS: (&str, i64, i64) = ("an offset", -0x8_0000, 0x7_FFFF);

impl Pass<'_> {
    /// Reads the operands of `mnemonic`, which began at `start`, and emits its words.
    pub(super) fn instruction(&mut self, mnemonic: &str, start: usize) -> Result<(), Fault> {
        let name = mnemonic.to_ascii_uppercase();
        let word = match name.as_str() {
            "MOV" => self.mov()?,
            "MHI" => {
                let a = self.register_and_comma()?;
                encode::move_high(a, self.number("a half word", -0x8000..=0xFFFF)? as u16)
            }
            "LI" => {
                let [high, low] = encode::move_wide(self.register_and_comma()?, self.word()?);
                self.emit(high);
                low
            }
            "LDW" => self.access(encode::load, Size::Word)?,
            "LDB" => self.access(encode::load, Size::Byte)?,
            "STW" => self.access(encode::store, Size::Word)?,
            "STB" => self.access(encode::store, Size::Byte)?,
            name => {
                if let Some(&(_, op, variant)) = OPERATIONS.iter().find(|row| row.0 == name) {
                    let (a, b) = (self.register_and_comma()?, self.register_and_comma()?);
                    self.operation(op, a, b)? | variant
                } else if let Some(&(_, word)) = FIXED_WORDS.iter().find(|row| row.0 == name) {
                    word
                } else if let Some(condition) = condition_after("B", name) {
                    self.branch(condition, false)?
                } else if let Some(condition) = condition_after("BL", name) {
                    self.branch(condition, true)?
                } else if let Some(condition) = condition_after("TRAP", name) {
                    self.trap(condition)?
                } else {
                    return Err(Fault(start, Problem::UnknownMnemonic(mnemonic.into())));
                }
            }
        };
        self.emit(word);
        Ok(())
    }

    fn register(&mut self) -> Result<usize, Fault> {
        let Token::Register(number) = self.lexer.token else {
            return Err(self.lexer.unexpected("a register (R0 to R15)"));
        };
        self.lexer.advance()?;
        Ok(number)
    }

    fn register_and_comma(&mut self) -> Result<usize, Fault> {
        let number = self.register()?;
        self.lexer.expect(b',', "`,`")?;
        Ok(number)
    }

    /// Reads a word and has `encode` make an instruction of it, or names the range that it missed.
    fn constant(
        &mut self,
        (what, min, max): (&'static str, i64, i64),
        encode: impl Fn(i32) -> Option<u32>,
    ) -> Result<u32, Fault> {
        let start = self.lexer.start;
        let value = self.expression()?.unwrap_or(0);
        let signed = i32::try_from(value).or(u32::try_from(value).map(u32::cast_signed));
        let word = signed.ok().and_then(encode);
        word.ok_or(Fault(start, Problem::OutOfRange { what, value, min, max }))
    }

    /// "MOV" register "," ("H" | "FLAGS" | register | expression).
    fn mov(&mut self) -> Result<u32, Fault> {
        let a = self.register_and_comma()?;
        let word = match self.lexer.token {
            Token::H => encode::move_h(a),
            Token::Flags => encode::move_flags(a),
            _ => return self.operation(Op::Mov, a, 0),
        };
        self.lexer.advance()?;
        Ok(word)
    }

    /// The last operand of an operation: register | expression.
    fn operation(&mut self, op: Op, a: usize, b: usize) -> Result<u32, Fault> {
        if encode::is_floating(op) || matches!(self.lexer.token, Token::Register(_)) {
            Ok(encode::register(op, a, b, self.register()?))
        } else {
            self.constant(IMMEDIATES, |value| encode::immediate(op, a, b, value))
        }
    }

    /// register "," "[" register [("+" | "-") expression] "]".
    fn access(
        &mut self,
        encode: fn(Size, usize, usize, i32) -> Option<u32>,
        size: Size,
    ) -> Result<u32, Fault> {
        let a = self.register_and_comma()?;
        self.lexer.expect(b'[', "an address such as `[R1 + 4]`")?;
        let b = self.register()?;
        let word = match self.lexer.token {
            Token::Sign(b'+' | b'-') => self.constant(OFFSETS, |by| encode(size, a, b, by))?,
            _ => encode(size, a, b, 0).expect("the offset 0 fits"),
        };
        self.lexer.expect(b']', "`]`")?;
        Ok(word)
    }

    /// The target of a branch: register | expression.
    fn branch(&mut self, condition: Condition, link: bool) -> Result<u32, Fault> {
        if let Token::Register(_) = self.lexer.token {
            return Ok(encode::branch_to_register(condition, link, self.register()?));
        }
        let start = self.lexer.start;
        let target = self.number("a branch target", 0..=i64::from(ADDRESS_LIMIT) - 1)? as u32;
        if !target.is_multiple_of(4) {
            return Err(Fault(start, Problem::Misaligned(target)));
        }
        // Addresses wrap at 24 bits, so take the shorter way round.
        let distance = (target.wrapping_sub(self.address() + 4) << 8).cast_signed() >> 8;
        Ok(encode::branch(condition, link, distance / 4))
    }

    /// number ["," position].
    fn trap(&mut self, condition: Condition) -> Result<u32, Fault> {
        let number = self.number("a trap number", 0..=15)?;
        let has_position = self.lexer.accept(b',')?;
        let position = if has_position { self.number("a position", 0..=0xFFFF)? } else { 0 };
        Ok(encode::trap(condition, number as u8, position as u16))
    }
}

fn condition_after(stem: &str, mnemonic: &str) -> Option<Condition> {
    let suffix = mnemonic.strip_prefix(stem)?;
    CONDITIONS.iter().position(|&name| name == suffix).map(|index| Condition(index as u8))
}
