//! Constant expressions, evaluated in 64 bits as they are read.

use std::ops::RangeInclusive;

use super::MAX_NESTING;
use super::assembler::Pass;
use super::error::{Fault, Problem};
use super::lexer::Token;

/// Binary operators, from the one that binds least. `<` and `>` are the shifts.
const PRECEDENCE: [&[u8]; 6] = [b"|", b"^", b"&", b"<>", b"+-", b"*/%"];

/// A value, which is missing while it depends on a name that the first pass has not met.
pub type Value = Option<i64>;

impl Pass<'_> {
    /// An expression whose value must lie in `range`. A missing value passes, and counts as 0.
    pub(super) fn number(
        &mut self,
        what: &'static str,
        range: RangeInclusive<i64>,
    ) -> Result<i64, Fault> {
        let start = self.lexer.start;
        match self.expression()? {
            Some(value) if !range.contains(&value) => {
                let (min, max) = range.into_inner();
                Err(Fault(start, Problem::OutOfRange { what, value, min, max }))
            }
            value => Ok(value.unwrap_or(0)),
        }
    }

    /// An expression that fits into 32 bits, with or without a sign.
    pub(super) fn word(&mut self) -> Result<u32, Fault> {
        Ok(self.number("a word", i32::MIN.into()..=u32::MAX.into())? as u32)
    }

    /// expression = factor {operator factor}.
    pub(super) fn expression(&mut self) -> Result<Value, Fault> {
        self.binary(0, 0)
    }

    fn binary(&mut self, lowest_level: usize, depth: u32) -> Result<Value, Fault> {
        let mut left = self.factor(depth)?;
        while let Token::Sign(operator) = self.lexer.token
            && let Some(level) = PRECEDENCE.iter().position(|signs| signs.contains(&operator))
            && level >= lowest_level
        {
            let start = self.lexer.start;
            self.lexer.advance()?;
            let operands = left.zip(self.binary(level + 1, depth)?);
            let result = operands.map(|(left, right)| apply(operator, left, right));
            left = result.transpose().map_err(|problem| Fault(start, problem))?;
        }
        Ok(left)
    }

    /// factor = number | name | "$" | ("+" | "-" | "~") factor | "(" expression ")".
    fn factor(&mut self, depth: u32) -> Result<Value, Fault> {
        let (token, start) = (self.lexer.token, self.lexer.start);
        if depth > MAX_NESTING {
            return Err(Fault(start, Problem::TooDeep));
        }
        let value = match token {
            Token::Number(value) => Some(value),
            Token::Name(name) => self.look_up(name).map_err(|problem| Fault(start, problem))?,
            Token::Sign(b'$') => Some(self.address().into()),
            Token::Sign(b'(') => {
                self.lexer.advance()?;
                let value = self.binary(0, depth + 1)?;
                self.lexer.expect(b')', "`)`")?;
                return Ok(value);
            }
            Token::Sign(sign @ (b'+' | b'-' | b'~')) => {
                self.lexer.advance()?;
                let (operator, left) = if sign == b'~' { (b'^', -1) } else { (sign, 0) };
                let result = self.factor(depth + 1)?.map(|right| apply(operator, left, right));
                return result.transpose().map_err(|problem| Fault(start, problem));
            }
            _ => return Err(self.lexer.unexpected("a value")),
        };
        self.lexer.advance()?;
        Ok(value)
    }
}

fn apply(operator: u8, left: i64, right: i64) -> Result<i64, Problem> {
    let result = match operator {
        b'/' | b'%' if right == 0 => return Err(Problem::DivisionByZero),
        b'<' | b'>' if !(0..=62).contains(&right) => {
            return Err(Problem::OutOfRange { what: "a shift", value: right, min: 0, max: 62 });
        }
        b'|' => Some(left | right),
        b'^' => Some(left ^ right),
        b'&' => Some(left & right),
        b'<' => left.checked_mul(1 << right),
        b'>' => Some(left >> right),
        b'+' => left.checked_add(right),
        b'-' => left.checked_sub(right),
        b'*' => left.checked_mul(right),
        b'/' => left.checked_div_euclid(right),
        b'%' => left.checked_rem_euclid(right),
        _ => unreachable!("not an operator"),
    };
    result.ok_or(Problem::Overflow)
}
