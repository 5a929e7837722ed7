//! Random programs that are well typed, come to an end, and have one meaning by `docs/reference/language.md`.
//! A trap is a part of that meaning.

mod calls;
mod casts;
mod dice;
mod expressions;
mod loops;
mod module;
mod places;
mod procedures;
mod statements;
mod types;

use std::cell::Cell;

use crate::marked::Program;
use calls::Callee;
use dice::Dice;
use types::Type;

/// The name of every program.
pub const MODULE: &str = "Trial";
/// The commands that do its work.
pub const COMMANDS: [&str; 2] = ["First", "Second"];
/// The command that notes its global variables.
pub const REPORT: &str = "Report";
/// The variables of a procedure's loops, from the outermost.
const COUNTERS: [&str; 3] = ["i", "j", "k"];

/// The program with this number.
pub fn generate(number: u64) -> Program {
    Program(module::Module::new(Dice::new(number)).write())
}

#[derive(Clone)]
struct Variable {
    name: String,
    kind: Type,
    /// How often it is chosen.
    weight: u32,
    writable: bool,
    is_var_parameter: bool,
}

impl Variable {
    fn new(name: String, kind: Type, weight: u32) -> Variable {
        Variable { name, kind, weight, writable: true, is_var_parameter: false }
    }
}

/// A variable whose range an optimizer can work out.
#[derive(Clone)]
struct Counter {
    name: String,
    low: i32,
    high: i32,
    /// The array whose indices it runs through. If that is open, `high` is a guess.
    array: Option<String>,
}

/// What a statement can use at some point of a program.
#[derive(Clone)]
struct Scope<'a> {
    dice: &'a Dice,
    variables: &'a [Variable],
    callees: &'a [Callee],
    /// The procedures that a variable can hold.
    operations: &'a [String],
    may_call_variables: bool,
    /// In percent, for each operand.
    call_chance: u32,
    counters: Vec<Counter>,
    /// About how often the statement runs in one call of its procedure.
    rounds: u32,
    /// About how many statements that call runs.
    cost: &'a Cell<u32>,
}
