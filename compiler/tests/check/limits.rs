//! Each limit lets its last value pass and refuses the next. Lists have no limit.

use super::{accept, expect_one, module};
use risc5_compiler::check::{MAX_EXPORTS, MAX_IMPORTS, MAX_SIZE, MAX_TYPE_DEPTH};
use risc5_compiler::syntax::MAX_NESTING;

fn list(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

#[track_caller]
fn assert_limit(limit: usize, words: &str, text: impl Fn(usize) -> String) {
    accept(&[&module(&text(limit))]);
    expect_one(&[&module(&text(limit + 1))], words);
}

#[test]
fn exports_sizes_and_depths_end_at_their_limits() {
    let size = MAX_SIZE as usize;
    assert_limit(MAX_EXPORTS, "allows 255", |n| {
        format!("VAR {}: SET;", list(n, ",", |i| format!("v{i}*")))
    });
    assert_limit(size, "16 MiB", |n| format!("TYPE T = ARRAY {n} OF CHAR;"));
    assert_limit(size - 4, "16 MiB", |n| format!("VAR a: ARRAY {n} OF CHAR; b: SET;"));
    // Each call copies the string, however little it has to be padded.
    assert_limit(size >> 16, "fixed arrays take more than 16 MiB", |n| {
        let declarations = "TYPE T = ARRAY 10000H OF CHAR; PROCEDURE P(t: T); END P;";
        format!("CONST s = \"{}\"; {declarations} BEGIN {}", "s".repeat(0xFFFF), "P(s);".repeat(n))
    });
    assert_limit(MAX_TYPE_DEPTH as usize, "255 deep", |n| {
        format!("TYPE T0 = SET; {}", list(n, "", |i| format!("T{} = ARRAY 1 OF T{i};", i + 1)))
    });
}

#[test]
fn the_sixteenth_import_is_refused() {
    let libraries: Vec<_> = (0..20).map(|i| format!("MODULE L{i}; END L{i}.")).collect();
    let libraries: Vec<_> = libraries.iter().map(String::as_str).collect();
    let client = |count| {
        format!("MODULE M; IMPORT SYSTEM, {}; END M.", list(count, ",", |i| format!("L{i}")))
    };
    accept(&[&libraries[..], &[&client(MAX_IMPORTS)]].concat());
    expect_one(&[&libraries[..], &[&client(20)]].concat(), "allows 15, and `L15`");
}

#[test]
fn long_lists_and_the_deepest_nesting_fit_the_stack() {
    let (long, deep) = (20_000, MAX_NESTING - 4);
    let nested =
        |open: &str, core: &str, close: &str| open.repeat(deep) + core + &close.repeat(deep);
    for statement in [
        format!("i := {}", list(long, "+", |_| "i".into())),
        format!("ASSERT({})", list(long, "&", |_| "ODD(i)".into())),
        format!("i := ORD({{{}}})", list(long, ",", |_| "i".into())),
        format!("p{} := p", ".p".repeat(long)),
        format!("i := {}", nested("F(", "i", ")")),
        format!("i := {}", nested("i + i * LSL(1, ", "i", ")")),
        format!("i := {}", nested("a[", "i", "]")),
        nested("CASE p OF P: ", "", " END"),
        nested("IF i = 0 THEN ", "", " END"),
    ] {
        accept(&[&module(&format!(
            "TYPE P = POINTER TO RECORD p: P END; VAR i: INTEGER; p: P; a: ARRAY 1 OF INTEGER;
             PROCEDURE F(n: INTEGER): INTEGER; RETURN n END F; BEGIN {statement}"
        ))]);
    }
}
