//! The warning of a local variable that is read before it is set.

use std::fmt::Write;

use crate::{accept, check_modules, expect_one, module};

fn procedure(statements: &str) -> String {
    module(&format!(
        "TYPE P = POINTER TO R; R = RECORD n: INTEGER END;
         VAR g: INTEGER; ok: BOOLEAN;
         PROCEDURE Set(VAR n: INTEGER); BEGIN n := 1 END Set;
         PROCEDURE Got(VAR n: INTEGER): BOOLEAN; BEGIN n := 1 RETURN ok END Got;
         PROCEDURE Make(VAR p: P); BEGIN IF p = NIL THEN NEW(p) END END Make;
         PROCEDURE Remake(VAR p: P); BEGIN Make(p) END Remake;
         PROCEDURE Maybe(VAR n: INTEGER); BEGIN IF ok THEN g := n ELSE n := 0 END END Maybe;
         PROCEDURE Both(VAR a, b: INTEGER); BEGIN b := 1; g := a END Both;
         PROCEDURE Show(a: ARRAY OF INTEGER); END Show;
         PROCEDURE Test(given: INTEGER);
           VAR x, i: INTEGER; p: P; r, s: R; a: ARRAY 4 OF INTEGER; t: ARRAY 4 OF CHAR;
             q: PROCEDURE;
         BEGIN {statements} END Test;"
    ))
}

#[test]
fn the_first_read_that_no_write_can_precede_gets_a_warning() {
    // The read stands behind the mark.
    for statements in [
        "g := @x; g := x",
        "x := @x + 1",
        "INC(@x)",
        "FOR i := 1 TO 3 DO x := @x + i END",
        "FOR i := 1 TO 3 DO IF ok THEN INC(@x) ELSE DEC(x) END END",
        "FOR i := 1 TO 3 DO IF i > @x THEN x := i END END",
        "FOR i := 1 TO 3 DO INC(@a[i]) END",
        "WHILE @i < 3 DO i := g END",
        "REPEAT g := @x; x := 1 UNTIL ok",
        "WHILE ok DO IF g > 0 THEN g := @x END END; WHILE ok DO x := 1 END",
        "IF ok THEN x := 1 ELSE g := @x END",
        "CASE g OF 0: x := 1 | 1: IF ok THEN g := @x END END",
        "a[@i] := 0",
        "@p.n := 0",
        "g := @r.n",
        "s := @r",
        "ok := @t = \"ab\"",
        "@q",
        "Show(@a)",
        "Make(@p)",
        "Remake(@p)",
    ] {
        let text = procedure(statements);
        let warning = expect_one(&[&text.replace('@', "")], "before anything could have set it");
        assert!(!warning.is_error());
        assert_eq!(Some(warning.span.start as usize), text.find('@'), "{statements}");
    }
}

#[test]
fn a_read_that_a_write_may_precede_gets_none() {
    for statements in [
        "g := g + given + LEN(a)",
        "IF ok THEN x := 1 END; g := x",
        "IF ok THEN x := 1 ELSE x := 2; g := x END; g := x",
        "IF Got(x) THEN g := 0 ELSIF x > 0 THEN g := x END",
        "FOR i := 0 TO 3 DO IF i > 0 THEN g := x END; x := i END",
        "FOR i := 0 TO 3 DO IF i = 0 THEN x := 0 ELSE INC(x) END END",
        "FOR i := 0 TO 3 DO IF i > 0 THEN INC(x) ELSE x := 0 END END",
        "FOR i := 0 TO 3 DO IF (i = 0) OR (i > x) THEN x := i END END",
        "WHILE ok DO WHILE g > 0 DO g := x END; x := 0 END",
        "REPEAT x := 1 UNTIL x > 0",
        "Set(x); g := x",
        "Maybe(x)",
        "Both(x, x)",
        "SYSTEM.PUT(SYSTEM.ADR(x), 1); SYSTEM.GET(0, i); g := x + i",
        "a[0] := 1; Show(a); r.n := 1; s := r; NEW(p); p.n := s.n",
    ] {
        accept(&[&procedure(statements)]);
    }
}

#[test]
fn a_wrong_assignment_does_not_bring_a_warning_too() {
    assert!(expect_one(&[&procedure("x := TRUE; g := x")], "BOOLEAN").is_error());
}

#[test]
fn many_variables_in_many_arms_are_all_followed() {
    const COUNT: usize = 20_000;
    let (mut names, mut arms) = (String::new(), String::new());
    for number in 1..=COUNT {
        write!(names, ", v{number}").unwrap();
        write!(arms, " ELSIF v{} > 0 THEN v{number} := 1", number - 1).unwrap();
    }
    let text =
        format!("PROCEDURE P; VAR v0{names}: INTEGER; BEGIN IF FALSE THEN {arms} END END P;");
    assert_eq!(check_modules(&[&module(&text)]).1.len(), COUNT);
}
