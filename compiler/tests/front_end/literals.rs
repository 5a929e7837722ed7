//! The values of numbers and strings.

use risc5_compiler::syntax::ast::ExpressionKind::{self, *};
use risc5_compiler::syntax::parse;

use crate::{reports, source};

fn constant(literal: &str) -> std::string::String {
    format!("MODULE M; CONST c = {literal}; END M.")
}

#[track_caller]
fn assert_value(literal: &str, expected: ExpressionKind) {
    let source = source(constant(literal));
    let module = parse(&source).module.unwrap();
    assert_eq!(module.declarations.constants[0].value.kind, expected, "{literal}");
}

#[test]
fn integers_characters_and_strings_have_their_values() {
    assert_value("2147483647", Integer(i32::MAX));
    assert_value("00FFFFFFFFH", Integer(-1));
    assert_value("0FFX", Character(255));
    assert_value("\"(* é\"", String("(* é".as_bytes()));
    assert_value("$00FF\r\n 1A$", HexString(vec![0, 255, 26]));
}

#[test]
fn reals_round_to_the_nearest_and_ties_to_even() {
    for (literal, bits) in [
        ("1.", 0x3F80_0000),
        ("0.1", 0x3DCC_CCCD),
        ("1.0D+1", 0x4120_0000),
        ("3F800001R", 0x3F80_0001),
        ("16777217.0", 0x4B80_0000),
        ("16777219.0", 0x4B80_0002),
        // Rounding to a double first would make this a tie.
        ("16777217.00000000000000000001", 0x4B80_0001),
        ("3.4028235E38", 0x7F7F_FFFF),
        ("1.17549435E-38", 0x0080_0000),
        ("0.0E99999999999999999999", 0),
    ] {
        assert_value(literal, Real(bits));
        assert_eq!(reports(constant(literal)), [""; 0]);
    }
}

#[test]
fn a_real_below_the_normal_range_is_zero_with_a_warning() {
    for literal in ["1.1E-38", "1.0E-99999999999999999999"] {
        assert_value(literal, Real(0));
        assert!(reports(constant(literal))[0].starts_with("warning: this number is taken as 0.0"));
    }
}

#[test]
fn numbers_out_of_range_or_form_are_errors() {
    let too_large = ["2147483648", "100000000H", "100X", "3.5E38"].map(|it| (it, "too large"));
    let malformed = ["1E5", "0FF", "1.0E", "1.0e5", "0ffH"].map(|it| (it, "malformed"));
    for (literal, expected) in too_large.into_iter().chain(malformed) {
        let reports = reports(constant(literal));
        assert!(reports.len() == 1 && reports[0].contains(expected), "{literal}: {reports:?}");
    }
}
