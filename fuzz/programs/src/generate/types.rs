//! The types of random programs. `Probe.Mod` declares the structured ones.

use Type::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Integer,
    Byte,
    Char,
    Boolean,
    Set,
    Real,
    Node,
    Operation,
    Pair,
    Item,
    Array(i32, &'static Type),
    Open(&'static Type),
}

pub const ROW: Type = Array(6, &Integer);
pub const TEXT: Type = Array(7, &Char);
/// A parameter of one of these two types takes any variable of its size.
pub const BYTES_OF_WORD: Type = Array(4, &Byte);
pub const BYTES_OF_PAIR: Type = Array(8, &Byte);
/// No array is shorter.
pub const MIN_LENGTH: i32 = 3;

/// Every program has a global variable of each of these types, with this name.
pub const STAPLES: [(&str, Type); 12] = [
    ("int", Integer),
    ("byte", Byte),
    ("char", Char),
    ("flag", Boolean),
    ("set", Set),
    ("real", Real),
    ("node", Node),
    ("op", Operation),
    ("pair", Pair),
    ("item", Item),
    ("row", ROW),
    ("text", TEXT),
];

pub const SCALARS: [(u32, Type); 8] = [
    (16, Integer),
    (2, Byte),
    (1, Char),
    (2, Boolean),
    (2, Set),
    (2, Real),
    (3, Node),
    (1, Operation),
];

pub const STRUCTURES: [(u32, Type); 14] = [
    (4, Pair),
    (2, Item),
    (3, ROW),
    (2, Array(8, &Integer)),
    (1, Array(3, &Integer)),
    (1, Array(256, &Byte)),
    (1, Array(5, &Byte)),
    (1, TEXT),
    (1, Array(12, &Char)),
    (1, Array(4, &Real)),
    (2, Array(3, &ROW)),
    (1, Array(5, &Pair)),
    (1, Array(3, &Item)),
    (1, Array(4, &Node)),
];

pub const STRUCTURED_PARAMETERS: [(u32, Type); 10] = [
    (3, BYTES_OF_WORD),
    (2, BYTES_OF_PAIR),
    (4, Open(&Integer)),
    (3, Item),
    (2, Pair),
    (2, ROW),
    (2, Open(&Char)),
    (1, TEXT),
    (1, Open(&Open(&Integer))),
    (1, Open(&ROW)),
];

/// A node has them all, and an item those before `next`.
const NODE_FIELDS: [(&str, Type); 11] = [
    ("b", Byte),
    ("c", Char),
    ("f", Boolean),
    ("i", Integer),
    ("s", Set),
    ("r", Real),
    ("pair", Pair),
    ("row", ROW),
    ("text", TEXT),
    ("next", Node),
    ("op", Operation),
];

impl Type {
    pub fn name(self) -> String {
        match self {
            Integer | Byte | Char | Boolean | Set | Real => format!("{self:?}").to_uppercase(),
            Node | Operation | Pair | Item => format!("Probe.{self:?}"),
            ROW => "Probe.Row".into(),
            TEXT => "Probe.Text".into(),
            BYTES_OF_WORD => "Probe.Word".into(),
            BYTES_OF_PAIR => "Probe.TwoWords".into(),
            Array(length, element) => format!("ARRAY {length} OF {}", element.name()),
            Open(element) => format!("ARRAY OF {}", element.name()),
        }
    }

    pub fn is_scalar(self) -> bool {
        !matches!(self, Pair | Item | Array(..) | Open(_))
    }

    pub fn fields(self) -> &'static [(&'static str, Type)] {
        match self {
            Pair => &[("x", Integer), ("y", Integer)],
            Item => &NODE_FIELDS[..9],
            Node => &NODE_FIELDS,
            _ => &[],
        }
    }

    pub fn element(self) -> Option<Type> {
        match self {
            Array(_, element) | Open(element) => Some(*element),
            _ => None,
        }
    }

    /// Whether a variable of this type can be passed for a parameter of type `formal`.
    pub fn fits(self, formal: Type) -> bool {
        match (self.element(), formal) {
            (Some(element), Open(wanted)) => element.fits(*wanted),
            _ => self == formal,
        }
    }

    /// Whether selectors, if any are needed, lead from this type to one that fits `wanted`.
    pub fn leads_to(self, wanted: Type) -> bool {
        self.fits(wanted)
            || (self, wanted) == (Node, Item)
            || self.element().is_some_and(|element| element.leads_to(wanted))
            || self.fields().iter().any(|&(_, field)| field != Node && field.leads_to(wanted))
    }
}
