//! `MODULE*` programs on a machine without a system.

use risc5_disk_image::{Image, Kind};
use risc5_emulator::{Computer, Config, Machine, Stop, fastest_engine};

use crate::{COMPILERS, Compiler};

/// Where the programs find their input and leave their results.
const TABLE: u32 = 0x1_0000;

/// Runs a program up to its `REPEAT UNTIL FALSE`, and gives the table as it is then.
pub fn run_with(compiler: Compiler, source: &str, table: &[u32]) -> Vec<u32> {
    let object = compiler.compile(&[source], &Image::new(Kind::FileSystem)).remove(0).object;
    let mut machine = Machine::bare(Config::default());
    for (start, words) in [(0, &object.code[..]), (TABLE, table)] {
        for (address, &word) in (start..).step_by(4).zip(words) {
            machine.ram.set_word(address, word);
        }
    }
    let mut computer = Computer::new(machine, fastest_engine());
    computer.stop_at_halt(true);
    assert_eq!(computer.run(100_000_000).unwrap(), Stop::Halt);
    (TABLE..).step_by(4).take(table.len()).map(|address| computer.ram.word(address)).collect()
}

/// Like [`run_with`], with both compilers, which must agree.
fn run_bare(source: &str, table: &[u32]) -> Vec<u32> {
    let [plain, optimized] = COMPILERS.map(|compiler| run_with(compiler, source, table));
    assert!(plain == optimized, "the compilers disagree on\n{source}");
    plain
}

/// The value of `expression` for each pair of words `x` and `y` of this type.
fn evaluate(ty: &str, expression: &str, pairs: &[[u32; 2]]) -> Vec<u32> {
    let source = format!(
        "MODULE* Evaluate; IMPORT SYSTEM; VAR at: INTEGER; x, y: {ty};
         BEGIN
           FOR at := {TABLE} TO {TABLE} + 8 * {} - 8 BY 8 DO
             SYSTEM.GET(at, x); SYSTEM.GET(at + 4, y); SYSTEM.PUT(at, {expression})
           END;
           REPEAT UNTIL FALSE
         END Evaluate.",
        pairs.len()
    );
    run_bare(&source, pairs.as_flattened()).into_iter().step_by(2).collect()
}

/// Words around each power of two and scattered between them, with both signs.
fn samples() -> Vec<u32> {
    let near =
        (0..32).flat_map(|bit| (-300..300).map(move |by| (1_u32 << bit).wrapping_add_signed(by)));
    let scattered = (0..8000_u32).map(|index| index.wrapping_mul(0x9E37_79B9));
    near.chain(scattered).flat_map(|word| [word, word.wrapping_neg()]).collect()
}

#[test]
fn flt_gives_the_nearest_real_for_any_integer() {
    let pairs: Vec<_> = samples().into_iter().map(|x| [x, 0]).collect();
    for (&[x, _], result) in pairs.iter().zip(evaluate("INTEGER", "FLT(x)", &pairs)) {
        assert_eq!(result, (x as i32 as f32).to_bits(), "FLT({})", x as i32);
    }
}

#[test]
fn floor_is_right_for_any_real_within_the_integers() {
    let whole = samples().into_iter().map(|x| x as i32 as f32);
    let reals = samples().into_iter().map(f32::from_bits).chain(whole);
    let within = reals.filter(|real| (i32::MIN as f32..i32::MAX as f32).contains(real));
    let pairs: Vec<_> = within.map(|real| [real.to_bits(), 0]).collect();
    for (&[x, _], result) in pairs.iter().zip(evaluate("REAL", "FLOOR(x)", &pairs)) {
        assert_eq!(result as i32, f32::from_bits(x).floor() as i32, "FLOOR({x:08X}R)");
    }
}

#[test]
fn reals_compare_by_value_where_their_difference_overflows_or_vanishes() {
    let tiny = f32::MIN_POSITIVE;
    let reals = [0.0, tiny, tiny.next_up(), 1.0, 1.5, f32::MAX].map(|real| [real, -real]).concat();
    let pairs: Vec<_> = reals.iter().flat_map(|&x| reals.iter().map(move |&y| [x, y])).collect();
    let words: Vec<_> = pairs.iter().map(|pair| pair.map(f32::to_bits)).collect();
    for (right, constant) in
        [("y", None), ("0.0", Some(0.0)), ("1.5", Some(1.5)), ("-1.5", Some(-1.5))]
    {
        let terms = ["=", "#", "<", "<=", ">", ">="].iter().zip(0..);
        let terms = terms.map(|(relation, bit)| format!("LSL(ORD(x {relation} {right}), {bit})"));
        let results = evaluate("REAL", &terms.collect::<Vec<_>>().join(" + "), &words);
        for (&[x, y], result) in pairs.iter().zip(results) {
            let y = constant.unwrap_or(y);
            let bits = [x == y, x != y, x < y, x <= y, x > y, x >= y].into_iter().zip(0..);
            let expected: u32 = bits.map(|(holds, bit)| u32::from(holds) << bit).sum();
            assert_eq!(result, expected, "{x:e} and {y:e}");
        }
    }
}

#[test]
fn an_interrupt_procedure_leaves_the_interrupted_code_undisturbed() {
    let source = "MODULE* Ticks; IMPORT SYSTEM;
        VAR ticks, noise, round, remainders, highs: INTEGER;
        PROCEDURE Mix(a, b, c, d, e: INTEGER): INTEGER; RETURN a * b + c DIV 7 + d * e END Mix;
        PROCEDURE* Tick; BEGIN INC(ticks); noise := Mix(ticks, -3, noise, 5, 77777) END Tick;
        BEGIN
          SYSTEM.PUT(4, 0E7000000H + SYSTEM.ADR(Tick) DIV 4 - 2);
          SYSTEM.LDPSR(1);
          FOR round := 1 TO 100000 DO
            INC(remainders, round + (round + (round + round MOD 1001)) - 3 * round);
            IF (-round) * 1000000 # 1 THEN INC(highs, SYSTEM.H(0)) END
          END;
          SYSTEM.LDPSR(0);
          SYSTEM.PUT(10000H, remainders); SYSTEM.PUT(10004H, highs); SYSTEM.PUT(10008H, ticks);
          REPEAT UNTIL FALSE
        END Ticks.";
    let rounds = 1..=100_000_i64;
    let remainders: i64 = rounds.clone().map(|round| round % 1001).sum();
    let highs: i64 = rounds.map(|round| (-round * 1_000_000) >> 32).sum();
    for compiler in COMPILERS {
        let results = run_with(compiler, source, &[0; 3]);
        assert_eq!(results[..2], [remainders as u32, highs as u32], "{compiler:?}");
        assert!(results[2] > 500, "only {} interrupts came", results[2]);
    }
}

#[test]
fn a_bare_module_has_strings_type_tests_and_a_stack_of_its_choice() {
    let source = r#"MODULE* Whole; IMPORT SYSTEM;
        TYPE Base = RECORD END; Extension = RECORD (Base) END;
        VAR base: Base; extension: Extension; name: ARRAY 40 OF CHAR;
        PROCEDURE Kind(VAR record: Base): INTEGER; RETURN ORD(record IS Extension) END Kind;
        BEGIN
          SYSTEM.LDREG(14, 10008H);
          name := "a bare module";
          SYSTEM.PUT(10008H, 7);
          SYSTEM.PUT(1000CH, Kind(base) + 2 * Kind(extension) + 4 * ORD(name = "a bare module"));
          REPEAT UNTIL FALSE
        END Whole."#;
    for compiler in COMPILERS {
        assert_eq!(run_with(compiler, source, &[0; 4])[2..], [7, 6], "{compiler:?}");
    }
}

#[test]
fn variables_and_fields_lie_beyond_the_512_kib_that_an_offset_reaches() {
    let source = format!(
        "MODULE* Far; IMPORT SYSTEM;
         TYPE Wide = RECORD block: ARRAY 600000 OF CHAR; last: INTEGER END;
         VAR wide: Wide; far: INTEGER;
         PROCEDURE Set(VAR it: Wide); BEGIN it.last := 7 END Set;
         BEGIN
           SYSTEM.LDREG(14, 0E0000H); Set(wide); far := wide.last + 1;
           SYSTEM.COPY(8 + 600000, {TABLE}, 2);
           REPEAT UNTIL FALSE
         END Far."
    );
    assert_eq!(run_bare(&source, &[0, 0]), [7, 8]);
}

#[test]
fn arguments_and_saved_values_are_found_beyond_a_frame_of_600_kb() {
    let source = format!(
        "MODULE* Tall; IMPORT SYSTEM;
         VAR twice: PROCEDURE (n: INTEGER): INTEGER;
         PROCEDURE Twice(n: INTEGER): INTEGER; RETURN 2 * n END Twice;
         PROCEDURE Sum(a, b, c, d, e, f, g, h, i, j, k, l, m: INTEGER): INTEGER;
           VAR low, high: ARRAY 75000 OF INTEGER;
         BEGIN low[74999 - a] := l; high[74999 - a] := m
           RETURN twice(k) + b + 100 * low[74998] + 1000 * high[74998]
         END Sum;
         BEGIN
           SYSTEM.LDREG(14, 0E0000H); twice := Twice;
           SYSTEM.PUT({TABLE}, Sum(1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 10, 4, 5));
           REPEAT UNTIL FALSE
         END Tall."
    );
    assert_eq!(run_bare(&source, &[0]), [5422]);
}
