//! The declarations of a program, and the order that keeps its calls from going on for ever.
//!
//! A procedure calls those before it, and itself with a smaller first argument. The procedures that
//! variables can hold come first, and call none through a variable.

use std::cell::Cell;

use super::calls::Callee;
use super::casts::{Overlay, VIEWS};
use super::dice::Dice;
use super::types::Type::{self, *};
use super::types::{ROW, SCALARS, STAPLES, STRUCTURES};
use super::{COMMANDS, COUNTERS, MODULE, REPORT, Scope, Variable};
use crate::marked::{part_of, piece};

const TYPES: [(&str, &str); 4] = [
    ("Leaf", "Leaf = POINTER TO LeafDesc; LeafDesc = RECORD (Probe.TwigDesc) extra: INTEGER END;"),
    ("Bud", "Bud = POINTER TO BudDesc; BudDesc = RECORD (LeafDesc) END;"),
    ("Shoot", "Shoot = POINTER TO RECORD (Probe.TwigDesc) END;"),
    ("Ballast", "Ballast = POINTER TO RECORD bytes: ARRAY 12000 OF BYTE END;"),
];

pub struct Module {
    pub dice: Dice,
    /// The global variables, and some favourite parts of them.
    pub variables: Vec<Variable>,
    pub callees: Vec<Callee>,
    operations: Vec<String>,
    /// For the procedure being written.
    pub counters_are_global: bool,
    may_call_variables: bool,
    call_chance: u32,
    names: Cell<u32>,
}

impl Module {
    pub fn new(dice: Dice) -> Module {
        Module {
            call_chance: dice.pick(&[0, 3, 10, 10, 25]),
            dice,
            variables: Vec::new(),
            callees: Vec::new(),
            operations: vec!["Probe.Blend".into()],
            counters_are_global: false,
            may_call_variables: false,
            names: Cell::new(0),
        }
    }

    pub fn write(mut self) -> String {
        let staples = STAPLES.into_iter().chain([
            ("grid", Array(3, &ROW)),
            ("other", Array(self.dice.pick(&[3, 5, 8]), &Integer)),
        ]);
        self.variables = staples.map(|(name, kind)| Variable::new(name.into(), kind, 1)).collect();
        let more: Vec<_> = (0..self.dice.number(1, 4)).map(|_| self.variable("g", 2)).collect();
        self.variables.extend(more);
        let (mut globals, cost) = (self.variables.clone(), Cell::new(0));
        for _ in 0..self.dice.number(0, 3) {
            let favourite = self.scope(&globals, &[], &cost).favourite(12);
            self.variables.push(favourite);
        }

        let (views, laying) = self.global_overlay(&globals);

        let mut procedures = String::new();
        for _ in 0..self.dice.number(0, 1) {
            procedures += &self.operation();
        }
        self.may_call_variables = true;
        // Small ones, to be inlined.
        for _ in 0..self.dice.number(0, 2) {
            let (text, callee) = self.procedure(self.signature(), self.dice.number(0, 3), false);
            procedures += &text;
            self.callees.push(callee);
        }
        for _ in 0..self.dice.number(1, 2) {
            let (text, callee) = self.any_procedure(self.dice.percent(15));
            procedures += &text;
            self.callees.push(callee);
        }

        if self.dice.percent(20) {
            // No other procedure can then disturb its loops.
            self.counters_are_global = true;
            globals.extend(COUNTERS.map(|name| Variable::new(name.into(), Integer, 0)));
            let callee = Callee { is_recursive: false, ..self.signature() };
            let (text, callee) = self.procedure(callee, 6, false);
            procedures += &text;
            self.callees.push(callee);
        }

        let scope = self.scope(&self.variables, &self.callees, &cost);
        let types = TYPES.map(|(name, text)| part_of(name, &format!("{text}\n"))).concat();
        let declare = |it: &Variable| {
            let mark = if self.dice.percent(15) { "*" } else { "" };
            part_of(&it.name, &format!("{}{mark}: {};\n", it.name, it.kind.name()))
        };
        let variables: String = globals.iter().map(declare).collect();
        let each = |write: &dyn Fn(&Variable) -> String| -> String {
            globals.iter().map(|it| piece("", &(write(it) + ";\n"))).collect()
        };
        let notes = each(&|it| note(&it.name, it.kind, 0));
        let start = each(&|it| fill(&it.name, it.kind, 0, &|kind| scope.first_value(kind)));
        let commands = COMMANDS.map(|name| self.command(name, &scope)).concat();
        let ballast = part_of("ballast", "ballast: Ballast;\n");
        // The variables behind a long gap are out of an immediate operand's reach.
        let gap = format!("gap: ARRAY {} OF BYTE;\n", self.dice.pick(&[0, 0, 0, 4000, 65400]));
        let gap = part_of("gap", &gap);
        let system = if self.dice.has_system() { "SYSTEM, " } else { "" };
        format!(
            "MODULE {MODULE};\nIMPORT {system}Probe;\nTYPE\n{types}\
             VAR sum, k0, k1: INTEGER;\n{ballast}{gap}{views}{variables}{procedures}{commands}\
             PROCEDURE {REPORT}*;\nBEGIN\nProbe.Note(sum);\n{notes}END {REPORT};\n\
             BEGIN\n{laying}{start}END {MODULE}.\n"
        )
    }

    /// May lay a global pointer over one of the `globals`, for every procedure to use. Gives the
    /// declarations and the statement for that.
    fn global_overlay(&mut self, globals: &[Variable]) -> (String, String) {
        if !self.dice.has_casts() || self.dice.percent(50) {
            return Default::default();
        }
        let staple = |kind| STAPLES.iter().find(|it| it.1 == kind).expect("a staple").0.to_owned();
        let Overlay { laying, names } =
            self.scope(globals, &[], &Cell::new(0)).overlay("global", staple);
        self.variables.extend(names.map(|name| Variable { weight: 8, ..name }));
        let declare = |(view, _)| part_of(view, &format!("global{view}: Probe.{view};\n"));
        (VIEWS.map(declare).concat(), piece("", &(laying + ";\n")))
    }

    pub fn scope<'a>(
        &'a self,
        variables: &'a [Variable],
        callees: &'a [Callee],
        cost: &'a Cell<u32>,
    ) -> Scope<'a> {
        let Module { ref dice, ref operations, may_call_variables, call_chance, .. } = *self;
        let (counters, rounds) = (Vec::new(), 1);
        Scope {
            dice,
            variables,
            callees,
            operations,
            may_call_variables,
            call_chance,
            counters,
            rounds,
            cost,
        }
    }

    pub fn name(&self, prefix: &str) -> String {
        format!("{prefix}{}", self.names.replace(self.names.get() + 1))
    }

    pub fn variable(&self, prefix: &str, weight: u32) -> Variable {
        let kinds = if self.dice.percent(75) { &SCALARS[..] } else { &STRUCTURES };
        Variable::new(self.name(prefix), self.dice.weighted(kinds.iter().copied()), weight)
    }

    fn operation(&mut self) -> String {
        let parameters = vec![self.parameter(Integer, false), self.parameter(Integer, true)];
        let (name, result) = (self.name("Op"), Some(Integer));
        let callee = Callee { name, parameters, result, is_recursive: false, cost: 0 };
        let (text, callee) = self.procedure(callee, self.dice.number(0, 3), false);
        self.operations.push(callee.name.clone());
        self.callees.push(callee);
        text
    }

    /// A command that calls the last procedure, and some of the others.
    fn command(&self, name: &str, scope: &Scope) -> String {
        let last = self.callees.len() - 1;
        let chosen =
            self.callees.iter().enumerate().filter(|it| it.0 == last || self.dice.percent(60));
        let calls: String = chosen
            .map(|(_, callee)| scope.call_statement(callee, &scope.call_of(callee, 0)))
            .collect();
        format!("PROCEDURE {name}*;\nBEGIN\n{calls}END {name};\n")
    }
}

impl Scope<'_> {
    /// What a global variable starts with.
    fn first_value(&self, kind: Type) -> String {
        match kind {
            Integer | Byte if self.dice.percent(70) => "Probe.Random()".into(),
            Node => "Probe.Ring()".into(),
            Item => "node^".into(),
            Operation if self.dice.percent(8) => "NIL".into(),
            _ => self.constant(kind),
        }
    }
}

/// A loop over the array `path` around what `write` makes of an element.
fn for_elements(path: &str, level: u32, write: impl Fn(&str) -> String) -> String {
    format!("FOR k{level} := 0 TO LEN({path}) - 1 DO {} END", write(&format!("{path}[k{level}]")))
}

/// A statement that sets all of the variable `path`.
pub fn fill(path: &str, kind: Type, level: u32, value: &dyn Fn(Type) -> String) -> String {
    match kind {
        Array(_, element) => for_elements(path, level, |it| fill(it, *element, level + 1, value)),
        Pair => format!("{path}.x := {}; {path}.y := {}", value(Integer), value(Integer)),
        Integer | Byte if level > 0 => format!("{path} := {} + k0", value(kind)),
        _ => format!("{path} := {}", value(kind)),
    }
}

/// A statement that notes all of the variable `path`.
fn note(path: &str, kind: Type, level: u32) -> String {
    match kind {
        Array(_, element) => for_elements(path, level, |it| note(it, *element, level + 1)),
        Pair => format!("Probe.Note({path}.x); Probe.Note({path}.y)"),
        Item | Node => format!("Probe.Note{kind:?}({path})"),
        Operation => format!("Probe.Note(ORD({path} = Probe.Blend))"),
        _ => format!("Probe.Note(ORD({path}))"),
    }
}
