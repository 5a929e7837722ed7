//! Expressions. Each can stand as an operand, and `depth` limits its nesting.

use super::Scope;
use super::places::Access::{Read, Write};
use super::places::{literal, plus};
use super::types::Type::{self, *};
use crate::marked::piece;

const RELATIONS: &str = "= # < <= > >=";
pub const NODE_TYPES: &str = "Probe.Twig Leaf Bud Shoot";

impl Scope<'_> {
    /// A value that can be assigned to a variable of type `kind`.
    pub fn value(&self, kind: Type, depth: u32) -> String {
        let simplest = match kind {
            Integer | Byte => "1",
            Char => "41X",
            Boolean => "TRUE",
            Set => "{1}",
            Real => "1.0",
            Node => "node",
            Operation => "op",
            _ => return self.place(kind, Read, depth),
        };
        let text = if depth == 0 || self.dice.percent(15) {
            self.operand(kind, depth)
        } else if self.dice.percent(self.call_chance)
            && let Some(call) = self.call(Some(kind), depth - 1)
        {
            call
        } else {
            match kind {
                Integer | Byte => self.integer(depth - 1),
                Boolean => self.condition(depth - 1),
                Set => self.set(depth - 1),
                Real => self.real(depth - 1),
                Char => format!("CHR({})", self.value(Integer, depth - 1)),
                _ => self.operand(kind, depth),
            }
        };
        piece(simplest, &text)
    }

    fn operand(&self, kind: Type, depth: u32) -> String {
        match kind {
            Integer | Byte if !self.counters.is_empty() && self.dice.percent(25) => {
                self.dice.pick(&self.counters).name
            }
            _ if self.dice.percent(if kind == Boolean { 5 } else { 25 }) => self.constant(kind),
            Integer if self.dice.percent(8) => self.place(Byte, Read, depth),
            Byte => self.place(Integer, Read, depth),
            _ => self.variable(kind, Read, depth),
        }
    }

    pub fn constant(&self, kind: Type) -> String {
        let words = match kind {
            Integer | Byte => return literal(self.number()),
            Char => r#"0X 1X "a" "c" "Z" 7FX 80X 0FFX"#,
            Boolean => "TRUE FALSE",
            Set => "{} {0} {31} {0..31} {0..15} {16..31} {1,3,5} {4..7} {15,16} {0..7} {1..31}",
            Real => "0.0 1.0 (-1.0) 2.0 0.5 0.1 3.0 (-2.5) 1.0E10 1.0E-10 16777216.0 1.0E38",
            Operation => return self.dice.pick(self.operations),
            _ => "node",
        };
        self.dice.word(words).into()
    }

    /// Mostly small, or next to a limit of the machine or its instruction formats.
    pub fn number(&self) -> i32 {
        let dice = self.dice;
        match dice.number(0, 9) {
            0..=5 => dice.number(-2, 9),
            6..=8 => {
                let power = 1_i32 << dice.pick(&[8, 15, 16, 31, 31, dice.number(2, 30)]);
                power.wrapping_add(dice.number(-2, 1)).wrapping_mul(dice.pick(&[1, 1, -1]))
            }
            _ => dice.number(i32::MIN, i32::MAX) >> dice.number(0, 26),
        }
    }

    /// An integer that is no constant, so that no value of it is a compile error.
    pub fn varying(&self, depth: u32) -> String {
        let variable = match &self.counters[..] {
            [.., counter] if self.dice.percent(30) => counter.name.clone(),
            _ => self.place(Integer, Read, depth),
        };
        if depth == 0 || self.dice.percent(50) {
            return variable;
        }
        let (operator, operand) = (self.dice.word("+ - *"), self.value(Integer, depth - 1));
        piece("int", &format!("({variable} {operator} {operand})"))
    }

    fn divisor(&self, depth: u32) -> String {
        let dice = self.dice;
        match dice.number(0, 9) {
            _ if dice.dares() => self.varying(depth),
            0..=3 => literal(1 << dice.pick(&[1, 2, 3, 8, 16, dice.number(0, 30)])),
            4..=7 => literal(self.number().saturating_abs().max(1)),
            _ => format!("({} MOD 9 + 1)", self.varying(depth)),
        }
    }

    fn integer(&self, depth: u32) -> String {
        let dice = self.dice;
        let of = |kind| self.value(kind, depth);
        dice.one_of(&[
            (12, &|| format!("({} {} {})", of(Integer), dice.word("+ + - - *"), of(Integer))),
            (4, &|| format!("({})", plus(&of(Integer), self.number()))),
            (3, &|| format!("({} * {})", of(Integer), self.constant(Integer))),
            (5, &|| format!("({} {} {})", of(Integer), dice.word("DIV MOD"), self.divisor(depth))),
            (3 * self.counters.len() as u32, &|| {
                let (counter, factor) = (dice.pick(&self.counters).name, self.value(Integer, 0));
                format!("({} - ({}) * {factor})", of(Integer), plus(&counter, dice.number(-1, 2)))
            }),
            (1, &|| {
                let (a, b) = (self.varying(0), self.divisor(0));
                format!("({a} DIV {b} - {a} MOD {b})")
            }),
            (1, &|| format!("({0} {1} {0})", of(Integer), dice.word("+ - *"))),
            (2, &|| format!("{}{})", dice.word("(- ABS("), of(Integer))),
            (3, &|| {
                let count =
                    if dice.percent(70) { literal(dice.number(-1, 33)) } else { of(Integer) };
                format!("{}({}, {count})", dice.word("LSL ASR ROR"), of(Integer))
            }),
            (3, &|| format!("ORD({})", of(dice.pick(&[Char, Boolean, Boolean, Set, Real])))),
            (1, &|| format!("FLOOR(FLT({}) * {})", of(Integer), dice.word("0.5 0.3 0.001"))),
            (1, &|| format!("LEN({})", self.place(Open(&Integer), Read, 0))),
            (1, &|| dice.word("Probe.state Probe.Random()").into()),
            (u32::from(self.may_call_variables), &|| match dice.percent(70) {
                true => {
                    let operation = self.place(Operation, Read, depth);
                    format!(
                        "{operation}({}, {})",
                        of(Integer),
                        self.variable(Integer, Write, depth)
                    )
                }
                false => format!("Probe.Apply({}, {})", of(Operation), of(Integer)),
            }),
            (u32::from(self.may_call_variables && dice.has_casts()), &|| {
                self.call_with_cast(depth)
            }),
            // All its operands are in registers at once.
            (u32::from(depth > 0), &|| {
                let nest = |inner, _| {
                    let operand = self.value(Integer, dice.percent(20).into());
                    piece("1", &format!("({operand} {} {inner})", dice.word("+ - -")))
                };
                (0..dice.number(4, 15)).fold(of(Integer), nest)
            }),
        ])
    }

    fn condition(&self, depth: u32) -> String {
        let dice = self.dice;
        let of = |kind| self.value(kind, depth);
        let compare = |kind, signs| format!("({} {} {})", of(kind), dice.word(signs), of(kind));
        dice.one_of(&[
            (8, &|| compare(Integer, RELATIONS)),
            (4, &|| format!("({} {} {})", of(Integer), dice.word(RELATIONS), dice.number(0, 4))),
            // A range analysis that is out by one settles these wrongly.
            (8 * self.counters.len() as u32, &|| {
                let (counter, offset) = (dice.pick(&self.counters), dice.pick(&[0, 0, 1, -1]));
                let edge = dice.pick(&[counter.low, counter.high]).wrapping_add(offset);
                format!(
                    "({} {} {})",
                    plus(&counter.name, offset),
                    dice.word(RELATIONS),
                    literal(edge)
                )
            }),
            (3, &|| {
                let modulus = dice.number(2, 9);
                let remainder = format!("{} MOD {modulus}", self.varying(0));
                let sum = plus(&remainder, dice.pick(&[0, 1, -1, -3, i32::MAX - 3]));
                let (operator, operand) = (dice.word("+ - * DIV MOD"), dice.number(1, 6));
                let edge = literal(dice.number(-2, modulus));
                format!("(({sum}) {operator} {operand} {} {edge})", dice.word(RELATIONS))
            }),
            (1, &|| {
                let term = self.varying(0);
                format!("({} {} {term})", plus(&term, self.number()), dice.word(RELATIONS))
            }),
            (3, &|| compare(dice.pick(&[Char, Real]), RELATIONS)),
            (2, &|| compare(dice.pick(&[Boolean, Set, Node]), "= #")),
            (6, &|| compare(Boolean, "& OR")),
            (2, &|| format!("(~{})", of(Boolean))),
            (2, &|| format!("ODD({})", of(Integer))),
            (2, &|| format!("({} IN {})", self.element(depth), of(Set))),
            (2, &|| format!("({} IS {})", self.place(Node, Read, depth), dice.word(NODE_TYPES))),
            (1, &|| {
                let node = self.place(Node, Read, 0);
                format!("(({node}.side # NIL) & ({node}.side.i < {}))", of(Integer))
            }),
            (1, &|| {
                format!("({} {} {})", self.text(depth), dice.word(RELATIONS), self.text(depth))
            }),
        ])
    }

    pub fn text(&self, depth: u32) -> String {
        match self.dice.percent(30) {
            true => self.string(),
            false => self.place(Open(&Char), Read, depth),
        }
    }

    pub fn string(&self) -> String {
        format!("\"{}\"", self.dice.word("ab abc abcd abcdef abd Zebra"))
    }

    pub fn element(&self, depth: u32) -> String {
        match self.dice.number(0, 3) {
            0 => self.dice.word("0 1 5 15 16 30 31").into(),
            1 => self.varying(depth),
            _ => format!("{} MOD 32", self.varying(depth)),
        }
    }

    fn set(&self, depth: u32) -> String {
        let dice = self.dice;
        let (set, element) = (|| self.value(Set, depth), || self.element(depth));
        dice.one_of(&[
            (6, &|| format!("({} {} {})", set(), dice.word("+ - * /"), set())),
            (1, &|| format!("(-{})", set())),
            (2, &|| format!("{{{}}}", element())),
            (1, &|| format!("{{{}, {}}}", element(), element())),
            (1, &|| format!("{{{0} MOD 32 .. {1} MOD 32}}", self.varying(0), self.varying(depth))),
            (dice.has_system().into(), &|| {
                format!("SYSTEM.VAL(SET, {} + 0)", self.value(Integer, depth))
            }),
        ])
    }

    fn real(&self, depth: u32) -> String {
        let dice = self.dice;
        let real = || self.value(Real, depth);
        dice.one_of(&[
            (6, &|| format!("({} {} {})", real(), dice.word("+ - * /"), real())),
            (2, &|| format!("{}{})", dice.word("(- ABS("), real())),
            (3, &|| format!("FLT({})", self.value(Integer, depth))),
        ])
    }
}
