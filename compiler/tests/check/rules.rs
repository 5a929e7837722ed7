//! Rules within one module.

use super::{accept, expect_one, module};
use risc5_compiler::types::{ExportKind, Value};

const DECLARATIONS: &str = "
    TYPE P = POINTER TO R; R = RECORD count: INTEGER END; Q = POINTER TO RECORD (R) END;
    VAR i, total: INTEGER; x: REAL; ok: BOOLEAN; p: P; q: Q; r: R; s: ARRAY 4 OF CHAR;
    PROCEDURE F(): INTEGER; RETURN 0 END F;
    PROCEDURE Set(VAR n: INTEGER); END Set;";

fn body(statements: &str) -> String {
    module(&format!("{DECLARATIONS} BEGIN {statements}"))
}

#[test]
fn common_slips_get_a_hint() {
    for (statement, hint) in [
        ("totla := 1; totla := 2", "did you mean `total`?"),
        ("inc(i)", "did you mean `INC`?"),
        ("ok := true", "did you mean `TRUE`?"),
        ("p.cuont := 1", "did you mean `count`?"),
        ("i := ENTIER(x)", "use `FLOOR(x)`"),
        ("i := ADR(x)", "`SYSTEM.ADR`"),
        ("Out.Ln; Out.Ln", "IMPORT list"),
        ("x := x + 1", "`FLT(x)`"),
        ("i := i / 2", "`DIV`"),
        ("i := F", "needs parentheses"),
        ("i := F + 1", "needs parentheses"),
        ("q := p", "`x(Q)`"),
        ("r := p", "`^`"),
        ("IF p THEN END", "p # NIL"),
        ("s(1) := 0X", "found a call"),
        ("s := \"four\"", "0X counts"),
    ] {
        assert!(expect_one(&[&body(statement)], hint).is_error());
    }
}

#[test]
fn a_wrong_declaration_silences_its_uses() {
    for (text, words) in [
        ("CONST N = K; VAR a: ARRAY N OF CHAR; BEGIN a[N] := a[0]; a := 1", "`K`"),
        (
            "TYPE P = POINTER TO T; Q = POINTER TO RECORD (P) END; VAR q: Q; BEGIN q.f := 1",
            "not declared",
        ),
        ("TYPE P = POINTER TO R; R = RECORD (P) END; VAR p: P; BEGIN p.f := 1", "not declared yet"),
        ("TYPE R = RECORD (T) END; VAR r: R; BEGIN r.inherited := 1", "`T`"),
        ("VAR s: SET; PROCEDURE F(a: T): T; RETURN a + 1 END F; BEGIN INCL(s, F(F(1)))", "`T`"),
        ("VAR a: INTEGER; a: REAL; BEGIN a := 1; a := 1.0", "twice"),
    ] {
        let (_, diagnostics) = super::check_modules(&[&module(text)]);
        assert!(
            matches!(&diagnostics[..], [only] if only.message.contains(words)),
            "{text}: {diagnostics:#?}"
        );
    }
}

#[test]
fn a_pointer_takes_a_visible_base_before_a_later_one() {
    accept(&[&module(
        "TYPE T = RECORD outer: SET END;
         PROCEDURE X; TYPE P = POINTER TO T; T = RECORD END; VAR p: P; BEGIN NEW(p); p.outer := {} END X;",
    )]);
}

#[test]
fn procedure_types_that_mention_themselves_can_be_compared() {
    let types = "TYPE A = PROCEDURE (a: A); B = PROCEDURE (b: B); C = PROCEDURE (VAR c: C); VAR a: A; b: B; c: C;";
    accept(&[&module(&format!("{types} BEGIN a := b"))]);
    expect_one(&[&module(&format!("{types} BEGIN a := c"))], "must match");
}

#[test]
fn constants_fold_as_the_machine_computes() {
    for (expression, word) in [
        ("7FFFFFFFH + 1", i32::MIN),
        ("(-7) DIV 2", -4),
        ("-7 MOD 2", -1),
        ("LSL(1, -24)", 256),
        ("ROR({0}, 1)", i32::MIN),
        ("{1, 3 .. 4, 9 .. 8} / {0, 1}", 0b11001),
        ("CHR(300)", 44),
        ("ABS(-3.0)", 3f32.to_bits() as i32),
        ("1.5 * 2.0 - 0.5", 2.5f32.to_bits() as i32),
        ("FLT(20000000)", 2e7f32.to_bits() as i32),
        ("FLOOR(-0.5)", -1),
        ("(-2.0 < -1.0) = (\"a\" < \"ab\")", 1),
        ("FALSE OR ~(3 IN {3})", 0),
        ("LEN(\"abc\")", 4),
    ] {
        let module = accept(&[&module(&format!("CONST C* = {expression};"))]);
        assert_eq!(
            module.interface.exports[0].kind,
            ExportKind::Constant(Value::Word(word)),
            "{expression}"
        );
    }
}

#[test]
fn reading_a_control_variable_after_its_loop_is_a_warning() {
    let run = "FOR i := 0 TO 3 DO END";
    for statements in
        [format!("{run}; i := i + 1"), format!("IF ok THEN {run} END; total := i + i")]
    {
        assert!(!expect_one(&[&body(&statements)], "after its FOR loop").is_error());
    }
    for statements in [
        format!("{run}; i := 0; total := i"),
        format!("{run}; Set(i); total := i"),
        format!("{run}; total := F(); total := i"),
        format!("IF ok THEN {run} ELSE total := i END"),
        format!("{run}; FOR i := 0 TO 3 DO total := i END"),
    ] {
        accept(&[&body(&statements)]);
    }
}

#[test]
fn a_pointer_can_be_tested_for_a_record_type() {
    accept(&[&module(
        "TYPE R = RECORD END; S = RECORD (R) n: INTEGER END; VAR p: POINTER TO R;
         BEGIN IF p IS S THEN p(S).n := 1 END",
    )]);
}

#[test]
fn a_hint_names_the_declaration_that_was_meant() {
    let shapes =
        "TYPE R = RECORD END; S = RECORD (R) side: SET END; P = POINTER TO R; Q = POINTER TO S;";
    let bytes = "TYPE B = ARRAY 6 OF BYTE; PROCEDURE Put(b: B); END Put;";
    for (text, hint) in [
        ("PROCEDURE A; BEGIN B; B END A; PROCEDURE B; END B;".into(), "only after its declaration"),
        ("CONST A = B; B = 1;".into(), "only after its declaration"),
        (format!("{shapes} VAR p: P; BEGIN p.side := {{}}"), "`x(Q).side`"),
        (format!("{shapes} PROCEDURE F(VAR r: R); BEGIN r.side := {{}} END F;"), "`x(S).side`"),
        (
            format!("{bytes} PROCEDURE F(n: SET); BEGIN Put(n) END F;"),
            "8 bytes, but this one has 4",
        ),
        (format!("{bytes} PROCEDURE F(a: ARRAY OF SET); BEGIN Put(a) END F;"), "unknown number"),
    ] {
        expect_one(&[&module(&text)], hint);
    }
    let elsewhere = module("PROCEDURE A; BEGIN n := 1 END A;\nPROCEDURE B; VAR n: SET; END B;");
    assert_eq!(expect_one(&[&elsewhere], "not declared").related, []);
}
