//! Literals that begin with a digit.
//!
//! ```text
//! integer   = digit {digit} | digit {hexDigit} "H"
//! real      = digit {digit} "." {digit} [("E" | "D") ["+" | "-"] digit {digit}]
//!           | digit {hexDigit} "R"
//! character = digit {hexDigit} "X"
//! ```

use super::token::{Flaw, Kind};

/// The literal at the start of `text`, and its length.
pub(super) fn read(text: &[u8]) -> (Kind, usize) {
    let length = count(text, is_hex_digit);
    let (digits, rest) = text.split_at(length);
    let is_decimal = digits.iter().all(u8::is_ascii_digit);
    let (kind, length) = match rest {
        [b'H', ..] => {
            let value = hexadecimal(digits).map(u32::cast_signed);
            (value.map(Kind::Integer).ok_or(Flaw::LargeInteger), length + 1)
        }
        [b'R', ..] => (hexadecimal(digits).map(Kind::Real).ok_or(Flaw::LargeInteger), length + 1),
        [b'X', ..] => {
            let code = hexadecimal(digits).and_then(|code| u8::try_from(code).ok());
            (code.map(Kind::Character).ok_or(Flaw::LargeCharacter), length + 1)
        }
        _ if !is_decimal => (Err(Flaw::BadNumber), length),
        [b'.', ..] if !rest.starts_with(b"..") => real(text, length + 1),
        _ => (decimal(digits).map(Kind::Integer).ok_or(Flaw::LargeInteger), length),
    };
    // A keyword may follow without a blank, but a name never does: this is `0x1F` or the like.
    if kind == Err(Flaw::BadNumber) || text.get(length).is_some_and(u8::is_ascii_lowercase) {
        let tail = count(&text[length..], u8::is_ascii_alphanumeric);
        return (Kind::Flawed(Flaw::BadNumber), length + tail);
    }
    (kind.unwrap_or_else(Kind::Flawed), length)
}

/// The value of upper-case hexadecimal digits, if they are such and it fits a word.
pub(super) fn hexadecimal(digits: &[u8]) -> Option<u32> {
    digits.iter().try_fold(0_u32, |value, digit| {
        let digit = char::from(*digit).to_digit(16).filter(|_| is_hex_digit(digit))?;
        Some(value.checked_mul(16)? + digit)
    })
}

/// Whether a decimal literal, whose value came out as 0.0, was meant to be more.
pub(super) fn has_significant_digit(literal: &[u8]) -> bool {
    literal.iter().take_while(|byte| !byte.is_ascii_alphabetic()).any(|byte| *byte > b'0')
}

fn decimal(digits: &[u8]) -> Option<i32> {
    str::from_utf8(digits).ok()?.parse().ok()
}

/// Reads on from the fraction. The machine has no subnormal numbers, so those become 0.0.
fn real(text: &[u8], fraction: usize) -> (Result<Kind, Flaw>, usize) {
    let mut length = fraction + count(&text[fraction..], u8::is_ascii_digit);
    if let Some(b'E' | b'D') = text.get(length) {
        length += 1 + usize::from(matches!(text.get(length + 1), Some(b'+' | b'-')));
        length += count(&text[length..], u8::is_ascii_digit);
    }
    let kind = match String::from_utf8_lossy(&text[..length]).replace('D', "E").parse::<f32>() {
        Ok(value) if value.is_infinite() => Err(Flaw::LargeReal),
        Ok(value) if value.is_subnormal() => Ok(Kind::Real(0)),
        Ok(value) => Ok(Kind::Real(value.to_bits())),
        Err(_) => Err(Flaw::BadNumber),
    };
    (kind, length)
}

fn is_hex_digit(byte: &u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'A'..=b'F')
}

fn count(text: &[u8], wanted: impl Fn(&u8) -> bool) -> usize {
    text.iter().take_while(|byte| wanted(byte)).count()
}
