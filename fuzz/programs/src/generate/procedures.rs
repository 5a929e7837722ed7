//! Procedures: their headings, local variables and bodies.

use std::cell::Cell;

use super::calls::{Callee, list};
use super::casts::VIEWS;
use super::module::{Module, fill};
use super::types::Type::{self, *};
use super::types::{SCALARS, STRUCTURED_PARAMETERS};
use super::{COUNTERS, Scope, Variable};
use crate::marked::{part_of, piece};

/// Local variables that only certain statements use, each after it has set them.
const TEMPORARIES: [(&str, &str); 6] = [
    ("shadow", "Probe.Shadow"),
    ("subject", "Probe.Node"),
    ("newTwig", "Probe.Twig"),
    ("newLeaf", "Leaf"),
    ("newBud", "Bud"),
    ("newShoot", "Shoot"),
];

/// The two parts of a procedure's text that grow together.
#[derive(Default)]
struct Text {
    declarations: String,
    body: String,
}

impl Text {
    /// Declares `name` and gives it its first value. The shrinker drops all of `group` or nothing.
    fn declare(&mut self, group: &str, name: &str, kind: &str, start: Option<String>) {
        self.declarations += &part_of(group, &format!(" {name}: {kind};"));
        self.body.extend(start.map(|start| part_of(group, &(start + ";\n"))));
    }
}

impl Module {
    pub fn parameter(&self, kind: Type, is_var_parameter: bool) -> Variable {
        let writable = is_var_parameter || kind.is_scalar();
        Variable { writable, is_var_parameter, ..Variable::new(self.name("p"), kind, 5) }
    }

    pub fn signature(&self) -> Callee {
        let dice = &self.dice;
        let parameter = |_| {
            let kinds = if dice.percent(75) { &SCALARS[..] } else { &STRUCTURED_PARAMETERS };
            self.parameter(dice.weighted(kinds.iter().copied()), dice.percent(40))
        };
        let is_recursive = dice.percent(25);
        let levels =
            is_recursive.then(|| Variable { writable: false, ..self.parameter(Integer, false) });
        let count = dice.pick(&[0, 1, 1, 2, 2, 2, 3, 3, 4, 6, 12]);
        let parameters = levels.into_iter().chain((0..count).map(parameter)).collect();
        let result = dice.percent(60).then(|| dice.weighted(SCALARS.into_iter()));
        Callee { name: self.name("P"), parameters, result, is_recursive, cost: 0 }
    }

    pub fn any_procedure(&self, has_inner: bool) -> (String, Callee) {
        self.procedure(self.signature(), self.dice.pick(&[2, 3, 4, 6, 10, 14, 20]), has_inner)
    }

    /// The declaration of `callee` with about `size` statements, and the same with its cost.
    pub fn procedure(&self, mut callee: Callee, size: i32, has_inner: bool) -> (String, Callee) {
        let dice = &self.dice;
        let (inner, inner_callee) = has_inner.then(|| self.any_procedure(false)).unzip();
        let callees: Vec<_> = self.callees.iter().cloned().chain(inner_callee.clone()).collect();
        let (mut text, cost) = (Text::default(), Cell::new(1));
        let mut variables = [&self.variables[..], &callee.parameters].concat();
        let locals = self.declare_locals(size, &mut variables, &mut text);

        let scope = self.scope(&variables, &callees, &cost);
        let recurses_last = callee.is_recursive && dice.percent(50);
        text.body += &scope.statements(size - size / 3);
        if let Some(inner) = &inner_callee {
            text.body += &scope.call_statement(inner, &scope.call_of(inner, 1));
        }
        if callee.is_recursive && !recurses_last {
            let call = |_| scope.call_statement(&callee, &scope.call_of_itself(&callee));
            let calls: String = (0..dice.number(1, 2)).map(call).collect();
            let levels = &callee.parameters[0].name;
            text.body += &piece("", &format!("IF {levels} > 0 THEN\n{calls}END;\n"));
        }
        text.body += &scope.statements(size / 3);
        let shown = locals.iter().filter(|it| it.kind != Operation && dice.percent(70));
        text.body.extend(shown.map(|local| scope.show(local)));
        scope.finish(&callee, recurses_last, &mut text);

        callee.cost = cost.get() * if callee.is_recursive { 8 } else { 1 };
        let exported = has_inner || callee.name.starts_with("Op");
        let (name, heading) = (&callee.name, heading(&callee, exported && dice.percent(40)));
        let (Text { declarations, body }, inner) = (text, inner.unwrap_or_default());
        let text = format!(
            "{heading};\nVAR k0, k1: INTEGER;{declarations}\n{inner}BEGIN\n{body}END {name};\n"
        );
        (part_of(name, &text), callee)
    }

    /// Adds to `variables` what statements can use, and returns the ordinary locals among that.
    fn declare_locals(
        &self,
        size: i32,
        variables: &mut Vec<Variable>,
        text: &mut Text,
    ) -> Vec<Variable> {
        for (name, kind) in TEMPORARIES {
            text.declare(&self.name("t"), name, kind, None);
        }
        for (view, _) in VIEWS.into_iter().filter(|_| self.dice.has_casts()) {
            text.declare(&self.name("t"), &format!("local{view}"), &format!("Probe.{view}"), None);
        }
        for name in COUNTERS.into_iter().filter(|_| !self.counters_are_global) {
            let start = self.dice.percent(70).then(|| format!("{name} := 0"));
            text.declare(&self.name("t"), name, "INTEGER", start);
        }
        let (first, cost) = (variables.len(), Cell::new(0));
        for _ in 0..self.dice.pick(&[0, 1, 2, 3, 4, 5, 16]).min(size) {
            let local = self.variable("v", 6);
            let scope = self.scope(variables, &[], &cost);
            // Some keep their zeros. A NIL would soon end the run.
            let may_be_nil = local.kind.leads_to(Node) || local.kind == Operation;
            let is_unset = if may_be_nil { self.dice.dares() } else { self.dice.percent(25) };
            let start = fill(&local.name, local.kind, 0, &|kind| scope.value(kind, 0));
            text.declare(
                &local.name,
                &local.name,
                &local.kind.name(),
                (!is_unset).then_some(start),
            );
            variables.push(local);
        }
        let locals = variables[first..].to_vec();
        // What a loop has left in its counter can be read too.
        let counter = Variable::new(COUNTERS[0].into(), Integer, 2);
        variables.push(Variable { writable: false, ..counter });
        locals
    }
}

impl Scope<'_> {
    /// Adds a local variable, or a part of it, to the global sum.
    fn show(&self, local: &Variable) -> String {
        let parts = [self.dice.pick(&[Integer, Byte, Char, Real]), Integer, Byte, Char, Real];
        let part = parts.into_iter().find(|&part| local.kind.leads_to(part));
        let value = self.select(local.name.clone(), local.kind, part.unwrap_or(local.kind), 1);
        piece("", &format!("sum := sum * 3 + ORD({value});\n"))
    }

    /// The result, and the procedure's call of itself if that is the last thing it does.
    fn finish(&self, callee: &Callee, recurses: bool, text: &mut Text) {
        let mut result = callee.result.map(|kind| self.value(kind, self.depth()));
        if recurses {
            let (levels, mut call) = (&callee.parameters[0].name, self.call_of_itself(callee));
            if let (Some(kind), Some(value)) = (callee.result, &mut result) {
                text.declare(
                    &callee.name,
                    "result",
                    &kind.name(),
                    Some(format!("result := {value}")),
                );
                (call, *value) = (format!("result := {call}"), "result".into());
            }
            text.body += &piece("", &format!("IF {levels} > 0 THEN\n{call}\nEND;\n"));
        }
        text.body.extend(result.map(|value| format!("RETURN {value}\n")));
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
