//! Designators, and the indices in them.

use super::types::Type::{self, *};
use super::types::{MIN_LENGTH, STAPLES};
use super::{Scope, Variable};
use crate::marked::piece;

/// What is done with a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

impl Scope<'_> {
    /// A variable, field or element whose type fits `wanted`.
    pub fn place(&self, wanted: Type, access: Access, depth: u32) -> String {
        let roots = self.variables.iter().map(|variable| {
            let Variable { kind, writable, weight, .. } = *variable;
            let allowed = access == Access::Read || writable;
            let directness = if kind.fits(wanted) { 2 } else { kind.leads_to(wanted).into() };
            (u32::from(allowed) * weight * directness, variable)
        });
        let root = self.dice.weighted(roots);
        let text = self.select(root.name.clone(), root.kind, wanted, depth);
        let staple = STAPLES.iter().find(|(_, kind)| kind.fits(wanted));
        piece(staple.map_or("grid", |(name, _)| name), &text)
    }

    /// Some scalar place as a variable of its own, so that many statements use the very same.
    pub fn favourite(&self, weight: u32) -> Variable {
        let kind = self.dice.pick(&[Integer, Integer, Integer, Integer, Byte, Node]);
        Variable::new(self.place(kind, Access::Write, 0), kind, weight)
    }

    /// Adds selectors to `path`, which has the type `kind`.
    pub fn select(&self, path: String, kind: Type, wanted: Type, depth: u32) -> String {
        if kind == Node && self.dice.percent(20) {
            return self.select(path + ".next", kind, wanted, depth);
        }
        if kind.fits(wanted) {
            return path;
        }
        if let Some(element) = kind.element() {
            let index = self.index(&path, kind, depth);
            return self.select(format!("{path}[{index}]"), element, wanted, depth);
        }
        if (kind, wanted) == (Node, Item) {
            return path + "^";
        }
        if (kind, wanted) == (Node, Integer) && self.dice.dares() {
            return path + self.dice.word("(Probe.Twig).weight (Leaf).extra (Bud).i .side.i");
        }
        let fields = kind.fields().iter().filter(|it| it.1 != Node && it.1.leads_to(wanted));
        let (name, field) = self.dice.weighted(fields.map(|field| (1, *field)));
        self.select(format!("{path}.{name}"), field, wanted, depth)
    }

    /// An index that is mostly within the array `path`, and often just so.
    fn index(&self, path: &str, array: Type, depth: u32) -> String {
        let dice = self.dice;
        let (least, length) = match array {
            Array(length, _) => (length, length.to_string()),
            _ if path.contains('[') => (MIN_LENGTH, MIN_LENGTH.to_string()),
            _ => (MIN_LENGTH, format!("LEN({path})")),
        };
        let slack = if dice.dares() { dice.pick(&[-1, 1]) } else { 0 };
        if let [.., outer, inner] = &self.counters[..]
            && [outer, inner]
                .iter()
                .all(|it| (0..least).contains(&it.low) && (0..least - it.low).contains(&it.high))
            && (outer.high + inner.high < least || slack != 0)
            && dice.percent(30)
        {
            return piece("0", &format!("{} + {}", outer.name, inner.name));
        }
        if !self.counters.is_empty() && dice.percent(80) {
            let counter = dice.pick(&self.counters);
            let (name, low, high) = (&counter.name, counter.low, counter.high);
            if counter.array.as_deref() == Some(path) {
                let forward = dice.percent(75);
                let index = if forward { name.clone() } else { format!("{length} - 1 - {name}") };
                return piece("0", &plus(&index, slack));
            }
            let factor = dice.pick(&[1, 1, 1, 1, -1, 2, 3]);
            let spare =
                i64::from(least - 1) - (i64::from(high) - i64::from(low)) * i64::abs(factor);
            if spare >= 0 && (counter.array.is_none() || slack != 0) {
                let (term, lowest) = match factor {
                    1 => (name.clone(), low),
                    -1 => (format!("-{name}"), high.wrapping_neg()),
                    _ => (format!("{name} * {factor}"), low.wrapping_mul(factor as i32)),
                };
                let start = dice.pick(&[0, 0, spare as i32]) + slack;
                return piece("0", &plus(&term, start.wrapping_sub(lowest)));
            }
        }
        let text = if slack != 0 && dice.percent(30) {
            self.varying(depth.saturating_sub(1))
        } else if depth == 0 || dice.percent(35) {
            dice.pick(&[0, 1, least - 1, dice.number(0, least - 1)]).to_string()
        } else if least == 256 {
            plus(&self.place(Byte, Access::Read, depth - 1), slack)
        } else {
            plus(&format!("{} MOD {length}", self.varying(depth - 1)), slack)
        };
        piece("0", &text)
    }
}

/// A literal that can stand as an operand.
pub fn literal(value: i32) -> String {
    match value {
        i32::MIN => "80000000H".into(),
        _ if value < 0 => format!("({value})"),
        _ => value.to_string(),
    }
}

pub fn plus(term: &str, offset: i32) -> String {
    match offset {
        0 => term.into(),
        i32::MIN | 1.. => format!("{term} + {}", literal(offset)),
        _ => format!("{term} - {}", -offset),
    }
}
