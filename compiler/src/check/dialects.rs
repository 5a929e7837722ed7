//! Hints for names that other dialects of Oberon have.

use super::builtins::{PREDECLARED, SYSTEM};

/// What to write for an undeclared name that other dialects predeclare, or that SYSTEM has.
pub(super) fn replacement(name: &str) -> Option<String> {
    let advice = match name {
        "SHORTINT" | "HUGEINT" | "CARDINAL" => "use INTEGER or BYTE",
        "STRING" => "use an ARRAY OF CHAR",
        "ASH" => "use `LSL(x, n)` or `ASR(x, n)`",
        "CAP" => "subtract 20H from the ORD of a lower-case letter",
        "COPY" => "assign with `destination := source`",
        "ENTIER" | "TRUNC" => "use `FLOOR(x)`",
        "FLOAT" => "use `FLT(x)`",
        "HALT" => "use `ASSERT(FALSE)`",
        "HIGH" => "use `LEN(a) - 1`",
        "LONG" | "SHORT" => "integers need no conversion",
        "MAX" | "MIN" => {
            "INTEGER runs from 80000000H to 7FFFFFFFH, and the elements of a SET from 0 to 31"
        }
        "EXIT" => "end a loop by the condition of its WHILE or UNTIL",
        "DISPOSE" => "the collector frees what no pointer reaches",
        _ if SYSTEM.iter().any(|entry| entry.0 == name && name != "H") => {
            return Some(format!("import SYSTEM and write `SYSTEM.{name}`"));
        }
        _ => return None,
    };
    Some(format!("Oberon-07 has no `{name}`; {advice}"))
}

/// What to write for a name that SYSTEM has in other dialects.
pub(super) fn system_replacement(name: &str) -> Option<String> {
    let advice = match name {
        "LSH" => "use `LSL(x, n)` or `ASR(x, n)`",
        "ROT" => "use `ROR(x, n)`",
        "MOVE" => "use `SYSTEM.COPY`, which counts words",
        "GETREG" => "use `SYSTEM.REG`",
        "PUTREG" => "use `SYSTEM.LDREG`",
        _ if name == "BYTE" || PREDECLARED.iter().any(|entry| entry.0 == name) => {
            "it is predeclared: leave out `SYSTEM.`"
        }
        _ => return None,
    };
    Some(advice.to_owned())
}
