//! The optimizing compiler behind `compile` and `exec`.

use crate::folder::Folder;

/// A loop that the optimizing compiler does much better than the seed.
const SUM: &str = "MODULE Sum; IMPORT Out;
  PROCEDURE Total(n: INTEGER): INTEGER;
    VAR i, sum: INTEGER;
  BEGIN sum := 0;
    FOR i := 1 TO n DO sum := sum + i MOD 4 END
    RETURN sum
  END Total;
BEGIN Out.Int(Total(100000), 0); Out.Ln
END Sum.";

#[test]
fn the_optimizing_compiler_is_the_default() {
    let folder = Folder::with(&[("Sum.Mod", SUM)]);
    let [default, optimized, plain] = ["", " --compiler self", " --compiler seed"].map(|choice| {
        let report = folder.json(&format!("exec Sum.Mod{choice}"), 0);
        assert_eq!(report["output"], "150000\n");
        report["cycles"].as_u64().unwrap()
    });
    assert!(default == optimized && optimized < plain, "{default} {optimized} {plain}");
    folder.risc5("compile Sum.Mod --max-cycles 1000", 3);
}

#[test]
fn the_code_does_not_depend_on_the_memory_and_a_module_gets_what_it_needs() {
    let statement = "IF a[i] > x THEN x := x + a[x MOD 8] ELSE i := (i + x) MOD 8 END;\n";
    let big = format!(
        "MODULE Big; VAR a: ARRAY 8 OF INTEGER; i, x: INTEGER; BEGIN\n{}END Big.",
        statement.repeat(1500)
    );
    let folder = Folder::with(&[("Sum.Mod", SUM), ("Big.Mod", &big)]);
    // The guest alone, on the standard machine, cannot do it.
    let mut alone = folder.command("batch --put Big.Mod -c");
    Folder::finish(alone.arg("Compiler.Compile Big.Mod ~"), 1);

    let [small, large] = ["1", "32"].map(|mib| {
        let [_, warnings] =
            folder.risc5(&format!("compile Sum.Mod Big.Mod -o {mib} --mem {mib}"), 0);
        assert_eq!(warnings, "");
        folder.files(mib)
    });
    assert!(small == large);
}

#[test]
fn a_procedure_too_large_for_any_machine_gets_advice_and_no_trap_report() {
    let body = "IF n > 5 THEN n := n - 3 ELSE n := n + 7 END;\n".repeat(12_000);
    let huge = format!("MODULE Huge; VAR n: INTEGER; BEGIN {body} END Huge.");
    let report = Folder::with(&[("Huge.Mod", &huge)]).json("compile Huge.Mod", 0);
    let warning = report["warnings"][0]["message"].as_str().unwrap();
    assert!(warning.ends_with("not enough memory; split its largest procedure"), "{warning}");
}

#[test]
fn past_the_limits_the_seed_makes_the_code_and_says_so() {
    let long = format!("(*{}*){SUM}", " ".repeat(risc5_disk_image::MAX_FILE_BYTES));
    let folder = Folder::with(&[("Sum.Mod", &long)]);
    let report = folder.json("compile Sum.Mod -o self", 0);
    let warning = report["warnings"][0]["message"].as_str().unwrap();
    assert!(warning.starts_with("`Sum` has the seed's code"), "{warning}");
    folder.risc5("compile Sum.Mod -o seed --compiler seed", 0);
    assert!(folder.files("self") == folder.files("seed"));
}

#[test]
fn a_compilation_counts_the_work_of_the_optimizing_compiler_alone() {
    let folder = Folder::with(&[("A.Mod", "MODULE A; END A."), ("B.Mod", "MODULE B; END B.")]);
    let [seed, one, two] = ["A.Mod --compiler seed", "A.Mod", "A.Mod B.Mod"].map(|arguments| {
        folder.json(&format!("compile {arguments}"), 0)["cycles"].as_u64().unwrap()
    });
    assert!(seed == 0 && one > 0 && two > one * 3 / 2, "{seed} {one} {two}");
}

/// Each recursion nearly fills the stack under the seed.
#[test]
fn a_recursion_that_ends_under_the_seed_ends_when_optimized() {
    let costly = "a * a + a DIV 3 + a DIV 5 + a DIV 7 + a DIV 9 + a DIV 11 + a * 77 + a * 99";
    let deep = format!(
        "MODULE Deep; VAR left, sum: INTEGER;
         PROCEDURE Tail; BEGIN DEC(left); IF left > 0 THEN Tail END END Tail;
         PROCEDURE Around(a: INTEGER);
         BEGIN sum := {costly}; DEC(left); IF left > 0 THEN Around(a) END; sum := {costly} END Around;
         PROCEDURE Within(a: INTEGER);
         BEGIN WHILE left > 0 DO sum := {costly}; DEC(left); Within(a) END END Within;
         BEGIN left := 250000; Tail; left := 125000; Around(sum); left := 125000; Within(sum)
         END Deep."
    );
    let folder = Folder::with(&[("Deep.Mod", &deep)]);
    for compiler in ["seed", "self"] {
        folder.risc5(&format!("exec Deep.Mod --mem 32 --compiler {compiler}"), 0);
    }
}
