//! The tokens of a source as text.

use std::fmt::Write;

use super::lexer::Lexer;
use super::token::Kind;
use super::{Source, parse};

/// The tokens of a source, one a line: line number, class, text, and the value of a number.
/// Text behind the module is left out.
pub fn dump_tokens(source: &Source) -> String {
    let parsed = parse(source);
    let end = parsed.module.as_ref().filter(|_| parsed.is_sound()).map(|module| module.end.start);
    let mut dump = String::new();
    for token in Lexer::new(source).tokens() {
        let text = String::from_utf8_lossy(&source.text()[token.span.range()]).replace('\n', " ");
        let (class, value) = match token.kind {
            Kind::Identifier => ("identifier", String::new()),
            Kind::Integer(value) => ("integer", format!(" = {value}")),
            Kind::Real(bits) => ("real", format!(" = {bits:08X}R")),
            Kind::Character(code) => ("character", format!(" = {code}")),
            Kind::String | Kind::HexString => ("string", String::new()),
            Kind::Flawed(_) => ("error", String::new()),
            _ if Kind::keyword(text.as_bytes()).is_some() => ("keyword", String::new()),
            _ => ("sign", String::new()),
        };
        _ = writeln!(dump, "{:5} {class:10} {text}{value}", token.span.line);
        if token.kind == Kind::Period && end.is_some_and(|end| token.span.start > end) {
            break;
        }
    }
    dump
}
