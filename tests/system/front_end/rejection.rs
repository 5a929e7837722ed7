//! What is an error, and how it is told.

use super::{compile, failed};
use crate::boot_with;

#[test]
fn each_mistake_has_one_error_with_line_and_column() {
    let source = "MODULE T;\r\n  VAR i: INTEGER; v: Vector;\r\nBEGIN\r\n  v[i].x := 1;\r\n  \
        i := j + 1;\r\n  j := 2;\r\n  i :=  1.5\r\nEND T.";
    let mut session = boot_with(&[]);
    let expected = "T.Mod:2:22 `Vector` is not declared\n\
        T.Mod:5:8 `j` is not declared\n\
        T.Mod:7:9 expected INTEGER, found REAL; convert with `FLOOR(x)`\n  \
        compiling T: compilation FAILED\n";
    assert_eq!(compile(&mut session, source, ""), expected);
    assert!(session.image().read("T.rsc").is_err() && session.image().read("T.smb").is_err());
}

#[test]
fn an_error_is_reported_behind_any_number_of_lines() {
    let source = format!("MODULE T;{} ? END T.", "\n".repeat((1 << 20) - 1));
    let log = compile(&mut boot_with(&[]), source, "");
    assert!(log.starts_with("T.Mod:524287:2 ") && failed(&log), "{log}");
}

#[test]
fn what_is_past_a_limit_is_refused_by_name() {
    let nested = |before: &str, middle: &str, after: &str, depth| {
        format!("{}{middle}{}", before.repeat(depth), after.repeat(depth))
    };
    let numbered = |count, each: fn(usize) -> String| (1..=count).map(each).collect::<String>();
    let parts = [
        (format!("CONST c = {};", nested("(", "1", ")", 200)), "nested"),
        (
            format!("VAR b: BOOLEAN; BEGIN b := {}", nested("b & ODD(ORD(", "b", "))", 5000)),
            "nested",
        ),
        (format!("BEGIN {}", nested("IF TRUE THEN ", "", " END", 5000)), "nested"),
        (nested("PROCEDURE P; ", "", " END P;", 5000), "nested"),
        (format!("VAR v: {};", nested("RECORD f: ", "SET", " END", 5000)), "nested"),
        (
            format!(
                "TYPE A0 = SET; {}",
                numbered(256, |n| format!("A{n} = ARRAY 1 OF A{};", n - 1))
            ),
            "255 deep",
        ),
        (format!("VAR {}", numbered(256, |n| format!("v{n}*: SET;"))), "too many exports"),
        (format!("TYPE {}", numbered(115, |n| format!("R{n}* = RECORD END;"))), "114 named types"),
        ("VAR a, b: ARRAY 3000000 OF SET;".to_owned(), "16 MiB"),
    ];
    let mut session = boot_with(&[]);
    for (part, words) in parts {
        let log = compile(&mut session, format!("MODULE T; {part} END T."), "");
        assert!(failed(&log) && log.contains(words), "{words}: {log}");
    }
    let statements = nested("IF TRUE THEN ", "", " END", 199);
    let source =
        format!("MODULE T; CONST c = {}; BEGIN {statements} END T.", nested("(", "1", ")", 199));
    assert!(!failed(&compile(&mut session, source, "")));
}

#[test]
fn a_source_in_utf_16_is_named_as_that() {
    let mut session = boot_with(&[]);
    for bytes_of in [u16::to_le_bytes, u16::to_be_bytes] {
        let source: Vec<u8> =
            "\u{FEFF}MODULE T; END T.".encode_utf16().flat_map(bytes_of).collect();
        let log = compile(&mut session, source, "");
        assert!(log.starts_with("T.Mod:1:1 this file is in UTF-16"), "{log}");
    }
}
