//! Variables that are reached under another type: by `SYSTEM.VAL`, and by pointers laid over them.
//!
//! No cast makes a BOOLEAN, a procedure or a pointer out of other bits. Arrays and records that
//! overlap start at the same address, so no copy depends on the order of its words.

use super::dice::Casts;
use super::places::Access::{self, Read, Write};
use super::types::Type::{self, *};
use super::types::{BYTES_OF_WORD, ROW};
use super::{Scope, Variable};
use crate::marked::piece;

const WORDS: [Type; 3] = [Integer, Set, Real];

/// The pointer types of `Probe` that can be laid over a variable, with the type of their one field.
pub const VIEWS: [(&str, Type); 5] = [
    ("IntegerView", Integer),
    ("SetView", Set),
    ("RealView", Real),
    ("WordView", BYTES_OF_WORD),
    ("PairView", Pair),
];

/// A pointer that is laid over a variable.
pub struct Overlay {
    /// The statement that sets the pointer.
    pub laying: String,
    /// The variable by way of the pointer, and under its own name.
    pub names: [Variable; 2],
}

impl Scope<'_> {
    /// Like [`Scope::place`], but perhaps a cast, which can take no selector and no `:=`.
    pub fn variable(&self, wanted: Type, access: Access, depth: u32) -> String {
        let actual: &[Type] = match wanted {
            Integer | Set | Real | BYTES_OF_WORD => &[Integer, Integer, Set, Real, Pair, ROW],
            Byte | Char => &[Byte, Char, Integer],
            Pair => &[ROW],
            _ => &[],
        };
        if actual.is_empty() || self.dice.casts != Casts::Own || !self.dice.percent(25) {
            return self.place(wanted, access, depth);
        }
        let place = self.place(self.dice.pick(actual), access, depth);
        format!("SYSTEM.VAL({}, {place})", wanted.name())
    }

    /// Lays one of the pointers whose names start with `prefix` over the variable that `target` gives.
    pub fn overlay(&self, prefix: &str, target: impl Fn(Type) -> String) -> Overlay {
        let dice = self.dice;
        let (view, shown) = dice.pick(&VIEWS);
        let actual = if shown == Pair { ROW } else { dice.pick(&WORDS) };
        let (pointer, place) = (format!("{prefix}{view}"), target(actual));
        let laying = match dice.casts == Casts::Own && dice.percent(70) {
            true => format!("{pointer} := SYSTEM.VAL(Probe.{view}, SYSTEM.ADR({place}))"),
            false => format!("{pointer} := Probe.New{view}({place})"),
        };
        let names = [(pointer + ".value", shown), (place, actual)];
        Overlay { laying, names: names.map(|(name, kind)| Variable::new(name, kind, 25)) }
    }

    /// Statements that use a global, a local or a part of a node under two names.
    pub fn overlaid(&self, size: i32) -> String {
        let Overlay { laying, names } = match self.dice.percent(25) {
            true => self.shadow(),
            false => self.overlay("local", |kind| self.place(kind, Write, 0)),
        };
        let variables = [self.variables, &names].concat();
        let inner = Scope { variables: &variables, ..self.clone() };
        format!("{laying};\n{}{}", inner.statements(size - 1), inner.crossing(&names))
    }

    /// A node as a record of another type.
    fn shadow(&self) -> Overlay {
        let node = self.place(Node, Read, 0);
        let laying = match self.dice.casts {
            Casts::Own => format!("shadow := SYSTEM.VAL(Probe.Shadow, {node})"),
            _ => format!("shadow := Probe.ShadowOf({node})"),
        };
        let fields = [("i", Real, Integer), ("s", Integer, Set), ("r", Set, Real)];
        let (field, shown, actual) = self.dice.pick(&fields);
        let names = [(format!("shadow.{field}"), shown), (format!("{node}.{field}"), actual)];
        Overlay { laying, names: names.map(|(name, kind)| Variable::new(name, kind, 25)) }
    }

    /// Reads under one name before and after a write under the other.
    fn crossing(&self, names: &[Variable; 2]) -> String {
        let mut parts = names.each_ref().map(|Variable { name, kind, .. }| match *kind {
            BYTES_OF_WORD => (format!("{name}[{}]", self.dice.number(0, 3)), Byte),
            ROW => (format!("{name}[1]"), Integer),
            Pair => (format!("{name}.y"), Integer),
            scalar => (name.clone(), scalar),
        });
        parts.rotate_left(self.dice.percent(50).into());
        let [(read, _), (written, kind)] = parts;
        let change = piece("", &format!("{written} := {};\n", self.value(kind, 1)));
        format!("INC(sum, ORD({read}));\n{change}sum := sum * 3 + ORD({read})")
    }

    /// A call whose INTEGER parameter the library lays over a variable of any type.
    pub fn call_with_cast(&self, depth: u32) -> String {
        let word = self.place(self.dice.pick(&WORDS), Write, depth);
        format!("Probe.ApplyTo({}, {word})", self.value(Operation, depth))
    }
}
