//! The declarations of a program, and the order that keeps its calls from going on for ever.
//!
//! A procedure calls those before it, and itself with a smaller first argument. The procedures that
//! variables can hold come first, and call none through a variable.

use std::cell::Cell;

use super::calls::{Callee, list};
use super::dice::Dice;
use super::places::Access::Read;
use super::types::Type::{self, *};
use super::types::{ROW, SCALARS, STAPLES, STRUCTURED_PARAMETERS, STRUCTURES};
use super::{COMMANDS, COUNTERS, MODULE, REPORT, Scope, Variable};
use crate::marked::{part_of, piece};

const TYPES: [(&str, &str); 4] = [
    ("Leaf", "Leaf = POINTER TO LeafDesc; LeafDesc = RECORD (Probe.TwigDesc) extra: INTEGER END;"),
    ("Bud", "Bud = POINTER TO BudDesc; BudDesc = RECORD (LeafDesc) END;"),
    ("Shoot", "Shoot = POINTER TO RECORD (Probe.TwigDesc) END;"),
    ("Ballast", "Ballast = POINTER TO RECORD bytes: ARRAY 90000 OF BYTE END;"),
];

/// Local variables that only certain statements use, each after it has set them.
const TEMPORARIES: [(&str, &str); 5] = [
    ("subject", "Probe.Node"),
    ("newTwig", "Probe.Twig"),
    ("newLeaf", "Leaf"),
    ("newBud", "Bud"),
    ("newShoot", "Shoot"),
];

pub struct Module {
    dice: Dice,
    globals: Vec<Variable>,
    callees: Vec<Callee>,
    operations: Vec<String>,
    may_call_variables: bool,
    call_chance: u32,
    names: Cell<u32>,
}

impl Module {
    pub fn new(dice: Dice) -> Module {
        Module {
            call_chance: dice.pick(&[0, 3, 10, 25]),
            dice,
            globals: Vec::new(),
            callees: Vec::new(),
            operations: vec!["Probe.Blend".into()],
            may_call_variables: false,
            names: Cell::new(0),
        }
    }

    pub fn write(mut self) -> String {
        let staples = STAPLES.into_iter().chain([
            ("grid", Array(3, &ROW)),
            ("other", Array(self.dice.pick(&[3, 5, 8]), &Integer)),
        ]);
        self.globals = staples.map(|(name, kind)| Variable::new(name.into(), kind, 1)).collect();
        let more: Vec<_> = (0..self.dice.number(1, 4)).map(|_| self.variable("g", 2)).collect();
        self.globals.extend(more);

        let mut procedures = String::new();
        for _ in 0..self.dice.number(0, 1) {
            procedures += &self.operation();
        }
        self.may_call_variables = true;
        for _ in 0..self.dice.number(1, 3) {
            let (text, callee) = self.procedure(self.signature(), self.dice.percent(15));
            procedures += &text;
            self.callees.push(callee);
        }

        let cost = Cell::new(0);
        let scope = self.scope(&self.globals, &self.callees, &cost);
        let types = TYPES.map(|(name, text)| part_of(name, &format!("{text}\n"))).concat();
        let declare = |it: &Variable| {
            let mark = if self.dice.percent(15) { "*" } else { "" };
            part_of(&it.name, &format!("{}{mark}: {};\n", it.name, it.kind.name()))
        };
        let variables: String = self.globals.iter().map(declare).collect();
        let each = |write: &dyn Fn(&Variable) -> String| -> String {
            self.globals.iter().map(|it| piece("", &(write(it) + ";\n"))).collect()
        };
        let notes = each(&|it| note(&it.name, it.kind, 0));
        let start = each(&|it| fill(&it.name, it.kind, 0, &|kind| scope.first_value(kind)));
        let commands = COMMANDS.map(|name| self.command(name, &scope)).concat();
        let ballast = part_of("ballast", "ballast: Ballast;\n");
        format!(
            "MODULE {MODULE};\nIMPORT SYSTEM, Probe;\nTYPE\n{types}\
             VAR sum, k0, k1: INTEGER;\n{ballast}{variables}{procedures}{commands}\
             PROCEDURE {REPORT}*;\nBEGIN\nProbe.Note(sum);\n{notes}END {REPORT};\n\
             BEGIN\n{start}END {MODULE}.\n"
        )
    }

    fn scope<'a>(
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

    fn name(&self, prefix: &str) -> String {
        format!("{prefix}{}", self.names.replace(self.names.get() + 1))
    }

    fn variable(&self, prefix: &str, weight: u32) -> Variable {
        let kinds = if self.dice.percent(75) { &SCALARS[..] } else { &STRUCTURES };
        Variable::new(self.name(prefix), self.dice.weighted(kinds.iter().copied()), weight)
    }

    fn parameter(&self, kind: Type, is_var_parameter: bool) -> Variable {
        let writable = is_var_parameter || kind.is_scalar();
        Variable { writable, is_var_parameter, ..Variable::new(self.name("p"), kind, 5) }
    }

    fn signature(&self) -> Callee {
        let dice = &self.dice;
        let parameter = |_| {
            let kinds = if dice.percent(75) { &SCALARS[..] } else { &STRUCTURED_PARAMETERS };
            self.parameter(dice.weighted(kinds.iter().copied()), dice.percent(40))
        };
        let is_recursive = dice.percent(20);
        let levels =
            is_recursive.then(|| Variable { writable: false, ..self.parameter(Integer, false) });
        let count = dice.pick(&[0, 1, 1, 2, 2, 2, 3, 3, 4, 6, 12]);
        let parameters = levels.into_iter().chain((0..count).map(parameter)).collect();
        let result = dice.percent(60).then(|| dice.weighted(SCALARS.into_iter()));
        Callee { name: self.name("P"), parameters, result, is_recursive, cost: 0 }
    }

    fn operation(&mut self) -> String {
        let parameters = vec![self.parameter(Integer, false), self.parameter(Integer, true)];
        let (name, result) = (self.name("Op"), Some(Integer));
        let callee = Callee { name, parameters, result, is_recursive: false, cost: 0 };
        let (text, callee) = self.procedure(callee, false);
        self.operations.push(callee.name.clone());
        self.callees.push(callee);
        text
    }

    /// The declaration of `callee`, and the same with its cost.
    fn procedure(&self, mut callee: Callee, has_inner: bool) -> (String, Callee) {
        let dice = &self.dice;
        let (inner, inner_callee) =
            has_inner.then(|| self.procedure(self.signature(), false)).unzip();
        let callees: Vec<_> = self.callees.iter().cloned().chain(inner_callee.clone()).collect();
        let cost = Cell::new(1);
        let mut variables = [&self.globals[..], &callee.parameters].concat();
        let size = match callee.name.starts_with("Op") {
            true => dice.number(0, 3),
            false => dice.pick(&[0, 1, 3, 6, 10, 14, 20]),
        };

        let (mut declarations, mut body) = (String::new(), String::new());
        for (name, kind) in TEMPORARIES {
            declarations += &part_of(&self.name("t"), &format!(" {name}: {kind};"));
        }
        for name in COUNTERS {
            let group = self.name("t");
            declarations += &part_of(&group, &format!(" {name}: INTEGER;"));
            body += &part_of(&group, &format!("{name} := 0;\n"));
        }
        let first_local = variables.len();
        for _ in 0..dice.pick(&[1, 2, 3, 4, 5, 16]).min(2 * size) {
            let local = self.variable("v", 6);
            let scope = self.scope(&variables, &[], &cost);
            let start = fill(&local.name, local.kind, 0, &|kind| scope.value(kind, 0));
            declarations +=
                &part_of(&local.name, &format!(" {}: {};", local.name, local.kind.name()));
            body += &part_of(&local.name, &(start + ";\n"));
            variables.push(local);
        }
        let locals = first_local..variables.len();
        // What the first counter was left at can be read too.
        variables
            .push(Variable { writable: false, ..Variable::new(COUNTERS[0].into(), Integer, 1) });

        let scope = self.scope(&variables, &callees, &cost);
        body += &scope.statements(size - size / 3);
        if let Some(inner) = &inner_callee {
            body += &scope.call_statement(inner, &scope.call_of(inner, 1));
        }
        if callee.is_recursive {
            let levels = &callee.parameters[0].name;
            let call = |_| scope.call_with_levels(&callee, Some(format!("{levels} - 1")), 1);
            let calls = (0..dice.number(1, 2)).map(call);
            let calls: String = calls.map(|call| scope.call_statement(&callee, &call)).collect();
            body += &piece("", &format!("IF {levels} > 0 THEN\n{calls}END;\n"));
        }
        body += &scope.statements(size / 3);
        for local in variables[locals].iter().filter(|it| it.kind != Operation && dice.percent(70))
        {
            let is_basic = local.kind.is_scalar() && local.kind != Node;
            let part = dice.pick(&[Integer, Byte, Char, Real]);
            let part =
                [part, Integer, Byte, Char, Real].into_iter().find(|&it| local.kind.leads_to(it));
            let kind = part.filter(|_| !is_basic).unwrap_or(local.kind);
            let value = scope.select(local.name.clone(), local.kind, kind, 1);
            body += &piece("", &format!("sum := sum * 2 + sum + ORD({value});\n"));
        }
        if let Some(result) = callee.result {
            body += &format!("RETURN {}\n", scope.value(result, scope.depth()));
        }

        callee.cost = cost.get() * if callee.is_recursive { 8 } else { 1 };
        let exported =
            has_inner && dice.percent(50) || callee.name.starts_with("Op") && dice.percent(30);
        let (name, heading) = (&callee.name, heading(&callee, exported));
        let inner = inner.unwrap_or_default();
        let text = format!(
            "{heading};\nVAR k0, k1: INTEGER;{declarations}\n{inner}BEGIN\n{body}END {name};\n"
        );
        (part_of(name, &text), callee)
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
    /// A statement around `call`, which keeps the result if there is one.
    fn call_statement(&self, callee: &Callee, call: &str) -> String {
        let text = match callee.result {
            None => call.into(),
            Some(kind @ (Node | Operation)) => {
                format!("INC(sum, ORD({call} = {}))", self.place(kind, Read, 0))
            }
            Some(_) => format!("sum := sum * 3 + ORD({call})"),
        };
        piece("", &(text + ";\n"))
    }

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

fn heading(callee: &Callee, exported: bool) -> String {
    let formal = |it: &Variable| {
        format!("{}{}: {}", if it.is_var_parameter { "VAR " } else { "" }, it.name, it.kind.name())
    };
    let formals = list(&callee.parameters, "; ", callee.parameters.iter().map(formal));
    let result = callee.result.map(|kind| format!(": {}", kind.name())).unwrap_or_default();
    format!("PROCEDURE {}{}({formals}){result}", callee.name, if exported { "*" } else { "" })
}

/// A loop over the array `path` around what `write` makes of an element.
fn for_elements(path: &str, level: u32, write: impl Fn(&str) -> String) -> String {
    format!("FOR k{level} := 0 TO LEN({path}) - 1 DO {} END", write(&format!("{path}[k{level}]")))
}

/// A statement that sets all of the variable `path`.
fn fill(path: &str, kind: Type, level: u32, value: &dyn Fn(Type) -> String) -> String {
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
