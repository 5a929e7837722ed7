//! Cuts a source text into tokens, one at a time.

use super::error::{Fault, Problem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Name(&'a str),
    Register(usize),
    /// The register H.
    H,
    /// The flags word.
    Flags,
    Number(i64),
    /// What stands between double quotes, escapes unresolved.
    Text(&'a str),
    /// Punctuation or an operator. `<` and `>` stand for `<<` and `>>`.
    Sign(u8),
    /// A semicolon or the end of a line.
    Separator,
    End,
}

pub struct Lexer<'a> {
    source: &'a str,
    /// The token that the parser looks at.
    pub token: Token<'a>,
    /// Its offset in the source.
    pub start: usize,
    end: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str) -> Lexer<'a> {
        Lexer { source, token: Token::Separator, start: 0, end: 0 }
    }

    /// Moves to the next token.
    pub fn advance(&mut self) -> Result<(), Fault> {
        self.skip_while(|byte| matches!(byte, b' ' | b'\t' | b'\x0C'));
        if self.rest().starts_with(b"//") {
            self.skip_while(|byte| !matches!(byte, b'\r' | b'\n'));
        }
        self.start = self.end;
        self.token = self.scan().map_err(|problem| Fault(self.start, problem))?;
        Ok(())
    }

    /// Moves on if the token is `sign`, and says whether it was.
    pub fn accept(&mut self, sign: u8) -> Result<bool, Fault> {
        let found = self.token == Token::Sign(sign);
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    /// Moves over `sign`, which messages call `name`.
    pub fn expect(&mut self, sign: u8, name: &'static str) -> Result<(), Fault> {
        if self.accept(sign)? { Ok(()) } else { Err(self.unexpected(name)) }
    }

    /// The complaint that the token is not what was `expected`.
    pub fn unexpected(&self, expected: &'static str) -> Fault {
        let found = match self.token {
            Token::Separator | Token::End => "the end of the statement".into(),
            _ => format!("`{}`", &self.source[self.start..self.end]),
        };
        Fault(self.start, Problem::Expected { expected, found })
    }

    fn rest(&self) -> &'a [u8] {
        &self.source.as_bytes()[self.end..]
    }

    fn skip_while(&mut self, belongs: impl Fn(u8) -> bool) {
        self.end += self.rest().iter().take_while(|&&byte| belongs(byte)).count();
    }

    fn scan(&mut self) -> Result<Token<'a>, Problem> {
        let Some(first) = self.source[self.end..].chars().next() else { return Ok(Token::End) };
        self.end += first.len_utf8();
        match first {
            ';' | '\r' | '\n' => Ok(Token::Separator),
            'A'..='Z' | 'a'..='z' | '_' | '.' => Ok(name_or_register(self.word())),
            '0'..='9' => number(self.word()).map(Token::Number),
            '"' => self.quoted(b'"').map(Token::Text),
            '\'' => match unescape(self.quoted(b'\'')?)?[..] {
                [byte] => Ok(Token::Number(byte.into())),
                _ => Err(Problem::Expected {
                    expected: "one ASCII character",
                    found: self.source[self.start..self.end].into(),
                }),
            },
            '<' | '>' if self.rest().first() == Some(&(first as u8)) => {
                self.end += 1;
                Ok(Token::Sign(first as u8))
            }
            ',' | ':' | '=' | '[' | ']' | '(' | ')' | '$' | '~' => Ok(Token::Sign(first as u8)),
            '+' | '-' | '*' | '/' | '%' | '&' | '|' | '^' => Ok(Token::Sign(first as u8)),
            char::REPLACEMENT_CHARACTER => Err(Problem::Encoding),
            _ => Err(Problem::StrayCharacter(first)),
        }
    }

    fn word(&mut self) -> &'a str {
        self.skip_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.'));
        &self.source[self.start..self.end]
    }

    fn quoted(&mut self, quote: u8) -> Result<&'a str, Problem> {
        loop {
            match self.rest() {
                [] | [b'\r' | b'\n', ..] => return Err(Problem::OpenQuote),
                [b'\\', b'\\' | b'"' | b'\'', ..] => self.end += 2,
                [byte, ..] if *byte == quote => {
                    self.end += 1;
                    return Ok(&self.source[self.start + 1..self.end - 1]);
                }
                _ => self.end += 1,
            }
        }
    }
}

fn name_or_register(word: &str) -> Token<'_> {
    match *word.as_bytes() {
        [b'R' | b'r', digit @ b'0'..=b'9'] => Token::Register((digit - b'0').into()),
        [b'R' | b'r', b'1', digit @ b'0'..=b'5'] => Token::Register((10 + digit - b'0').into()),
        [b'H' | b'h'] => Token::H,
        _ if word.eq_ignore_ascii_case("FLAGS") => Token::Flags,
        _ => Token::Name(word),
    }
}

fn number(word: &str) -> Result<i64, Problem> {
    let (radix, digits) = match word.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ => (10, word),
    };
    i64::from_str_radix(&digits.replace('_', ""), radix).map_err(|error| match error.kind() {
        std::num::IntErrorKind::PosOverflow => Problem::Overflow,
        _ => Problem::BadNumber(word.into()),
    })
}

/// The bytes that a quoted text stands for.
pub fn unescape(text: &str) -> Result<Vec<u8>, Problem> {
    if text.contains(char::REPLACEMENT_CHARACTER) {
        return Err(Problem::Encoding);
    }
    let mut bytes = text.bytes();
    let mut plain = Vec::new();
    while let Some(byte) = bytes.next() {
        plain.push(match (byte == b'\\').then(|| bytes.next()) {
            None => byte,
            Some(Some(b'n')) => b'\n',
            Some(Some(b'r')) => b'\r',
            Some(Some(b't')) => b'\t',
            Some(Some(b'0')) => 0,
            Some(Some(quoted @ (b'\\' | b'\'' | b'"'))) => quoted,
            Some(_) => return Err(Problem::BadEscape),
        });
    }
    Ok(plain)
}
