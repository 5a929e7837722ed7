//! Calls, and the budget that keeps a program short.

use super::places::Access::{Read, Write};
use super::types::Type::{self, *};
use super::types::{BYTES_OF_PAIR, BYTES_OF_WORD};
use super::{Scope, Variable};
use crate::marked::{part_of, piece};

/// About how many statements one call of a procedure may run.
const MAX_COST: u32 = 4000;

/// A procedure as its callers see it.
#[derive(Clone)]
pub struct Callee {
    pub name: String,
    pub parameters: Vec<Variable>,
    pub result: Option<Type>,
    /// Whether it calls itself. Its first parameter then limits the depth.
    pub is_recursive: bool,
    pub cost: u32,
}

impl Scope<'_> {
    /// Counts `cost` for each round of the loops around, unless that would be too much.
    pub fn spend(&self, cost: u32) -> bool {
        let total = self.cost.get() + cost * self.rounds;
        let is_affordable = total <= MAX_COST;
        if is_affordable {
            self.cost.set(total);
        }
        is_affordable
    }

    /// A call of a procedure with this result, if there is one that is cheap enough.
    pub fn call(&self, result: Option<Type>, depth: u32) -> Option<String> {
        let integral = |kind| if kind == Some(Byte) { Some(Integer) } else { kind };
        let fitting = self.callees.iter().filter(|it| integral(it.result) == integral(result));
        let fitting: Vec<_> = fitting.collect();
        let callee = (!fitting.is_empty()).then(|| self.dice.pick(&fitting))?;
        self.spend(callee.cost).then(|| self.call_of(callee, depth))
    }

    /// A statement that calls any procedure that is cheap enough.
    pub fn any_call(&self) -> Option<String> {
        let callee = (!self.callees.is_empty()).then(|| self.dice.pick(self.callees))?;
        self.spend(callee.cost).then(|| self.call_statement(&callee, &self.call_of(&callee, 0)))
    }

    pub fn call_of(&self, callee: &Callee, depth: u32) -> String {
        let levels = callee.is_recursive.then(|| self.dice.number(0, 3).to_string());
        self.call_with_levels(callee, levels, depth)
    }

    pub fn call_of_itself(&self, callee: &Callee) -> String {
        self.call_with_levels(callee, Some(format!("{} - 1", callee.parameters[0].name)), 1)
    }

    /// A statement around `call`, which keeps the result if there is one.
    pub fn call_statement(&self, callee: &Callee, call: &str) -> String {
        let text = match callee.result {
            None => call.into(),
            Some(kind @ (Node | Operation)) => {
                format!("INC(sum, ORD({call} = {}))", self.place(kind, Read, 0))
            }
            Some(_) => format!("sum := sum * 3 + ORD({call})"),
        };
        piece("", &(text + ";\n"))
    }

    /// `levels` is the first argument of a recursive procedure.
    fn call_with_levels(&self, callee: &Callee, levels: Option<String>, depth: u32) -> String {
        let depth = if callee.parameters.len() > 4 { 0 } else { depth };
        let argument = |(number, parameter): (usize, &Variable)| match (number, &levels) {
            (0, Some(levels)) => levels.clone(),
            _ if parameter.kind == BYTES_OF_WORD => {
                self.variable(self.dice.pick(&[Integer, Integer, Set, Real]), Write, depth)
            }
            _ if parameter.kind == BYTES_OF_PAIR => self.variable(Pair, Write, depth),
            _ if parameter.is_var_parameter => self.variable(parameter.kind, Write, depth),
            _ if parameter.kind == Open(&Char) => self.text(depth),
            _ => self.value(parameter.kind, depth),
        };
        let arguments = callee.parameters.iter().enumerate().map(argument);
        format!("{}({})", callee.name, list(&callee.parameters, ", ", arguments))
    }
}

/// Joins `texts`, one for each parameter, so that the shrinker can drop all but the first.
pub fn list(parameters: &[Variable], sign: &str, texts: impl Iterator<Item = String>) -> String {
    let items = parameters.iter().zip(texts).enumerate();
    let item = |(number, (parameter, text)): (usize, (&Variable, String))| match number {
        0 => text,
        _ => part_of(&parameter.name, &format!("{sign}{text}")),
    };
    items.map(item).collect()
}
