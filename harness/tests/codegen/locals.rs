//! Local variables start as 0, FALSE or NIL.

use crate::COMPILERS;
use crate::bare::run_with;

/// `Look` counts the bytes of its variables that are not 0, and leaves others for its next call.
#[test]
fn a_frame_of_any_size_starts_clear_and_keeps_its_parameters() {
    for bytes in [1, 4, 52, 56, 57, 60, 88, 100, 4100, 70_000, 600_000] {
        let source = format!(
            "MODULE* Clear; IMPORT SYSTEM; VAR found, round: INTEGER;
             PROCEDURE Look(first, last: INTEGER);
               VAR flag: BOOLEAN; a: ARRAY {bytes} OF BYTE; i: INTEGER;
             BEGIN
               INC(found, ORD(flag) + i); flag := TRUE;
               WHILE i < LEN(a) DO INC(found, a[i]); a[i] := 1; INC(i) END;
               SYSTEM.PUT(10004H, first * 10 + last)
             END Look;
             BEGIN
               SYSTEM.LDREG(14, 0E0000H);
               FOR round := 1 TO 2 DO Look(round, 7) END;
               SYSTEM.PUT(10000H, found);
               REPEAT UNTIL FALSE
             END Clear."
        );
        for compiler in COMPILERS {
            assert_eq!(run_with(compiler, &source, &[9; 2]), [0, 27], "{compiler:?}, {bytes}");
        }
    }
}

#[test]
fn an_interrupt_procedure_starts_clear_and_disturbs_nothing() {
    let source = "MODULE* Ticks; IMPORT SYSTEM; VAR ticks, found, rounds, sum: INTEGER;
        PROCEDURE* Tick; VAR a: ARRAY 40 OF INTEGER; i: INTEGER;
        BEGIN INC(ticks); WHILE i < LEN(a) DO INC(found, a[i] + 1); a[i] := 5; INC(i) END END Tick;
        BEGIN
          SYSTEM.PUT(4, 0E7000000H + SYSTEM.ADR(Tick) DIV 4 - 2);
          SYSTEM.LDPSR(1);
          WHILE ticks < 20 DO INC(rounds); INC(sum, 3) END;
          SYSTEM.LDPSR(0);
          SYSTEM.PUT(10000H, found); SYSTEM.PUT(10004H, sum - 3 * rounds);
          REPEAT UNTIL FALSE
        END Ticks.";
    for compiler in COMPILERS {
        assert_eq!(run_with(compiler, source, &[9; 2]), [800, 0], "{compiler:?}");
    }
}

#[test]
fn the_first_statement_still_gets_the_registers_of_the_entry() {
    let source = "MODULE* Entry; IMPORT SYSTEM;
        PROCEDURE Look; VAR a: ARRAY 40 OF INTEGER;
        BEGIN a[0] := SYSTEM.REG(11) + SYSTEM.REG(13); SYSTEM.PUT(10000H, a[0] + a[1]) END Look;
        BEGIN SYSTEM.LDREG(11, 500); SYSTEM.LDREG(13, 20); Look; REPEAT UNTIL FALSE END Entry.";
    for compiler in COMPILERS {
        assert_eq!(run_with(compiler, source, &[9]), [520], "{compiler:?}");
    }
}
