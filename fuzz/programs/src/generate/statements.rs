//! Statements other than loops. Each has lines of its own, so that a trap's line tells which it was.

use super::expressions::NODE_TYPES;
use super::places::Access::{Read, Write};
use super::places::literal;
use super::types::Type::*;
use super::types::{ROW, SCALARS, TEXT};
use super::{Counter, Scope, Variable};
use crate::marked::piece;

impl Scope<'_> {
    /// About `size` statements, those within others included.
    pub fn statements(&self, size: i32) -> String {
        let (mut text, mut rest) = (String::new(), size);
        while rest > 0 {
            let is_compound = rest > 1 && self.dice.percent(45);
            let size = if is_compound { self.dice.number(2, rest) } else { 1 };
            let statement = if is_compound { self.compound(size - 1) } else { self.simple() };
            text += &piece("", &(statement + ";\n"));
            rest -= size;
        }
        piece("", &text)
    }

    /// How deep an expression may be.
    pub fn depth(&self) -> u32 {
        self.dice.pick(&[1, 1, 1, 2, 2, 3]).min(self.dice.max_depth)
    }

    fn assignment(&self) -> String {
        let kind = self.dice.weighted(SCALARS.into_iter());
        let value = match kind {
            Node | Operation if self.dice.dares() => "NIL".into(),
            _ => self.value(kind, self.depth()),
        };
        format!("{} := {value}", self.place(kind, Write, 1))
    }

    fn simple(&self) -> String {
        let dice = self.dice;
        self.spend(1);
        let of = |kind| self.value(kind, self.depth());
        let target = |kind| self.place(kind, Write, self.depth());
        let argument = |kind| self.variable(kind, Write, self.depth());
        let open_arrays =
            self.variables.iter().filter(|it| matches!(it.kind, Open(_))).count() as u32;
        let references =
            self.variables.iter().filter(|it| it.is_var_parameter).count().min(2) as u32;
        let counted = || argument(dice.pick(&[Integer, Integer, Integer, Byte]));
        dice.one_of(&[
            (24, &|| self.assignment()),
            (6, &|| format!("{}({}, {})", dice.word("INC DEC"), counted(), of(Integer))),
            (2, &|| format!("{}({})", dice.word("INC DEC"), counted())),
            (3, &|| format!("{0} := {0} * 3 + {1}", target(Integer), of(Integer))),
            (2, &|| format!("{}({}, {})", dice.word("INCL EXCL"), argument(Set), self.element(1))),
            (self.call_chance, &|| self.call(None, 1).unwrap_or_else(|| self.assignment())),
            (2 + 3 * references, &|| self.interference()),
            (3 + 3 * open_arrays, &|| self.copy()),
            (2, &|| format!("Probe.Note({})", of(Integer))),
            (2, &|| self.allocation()),
            (1, &|| format!("{}.side := {}", target(Node), dice.pick(&["NIL".into(), of(Node)]))),
            (1, &|| match dice.dares() || dice.dares() {
                true => format!("ASSERT({})", of(Boolean)),
                false => format!("ASSERT({} # {})", self.varying(1), dice.number(24, 99)),
            }),
            (1, &|| {
                // Three integers change places, which in a loop makes a cycle of moves.
                let [a, b, c] = [(); 3].map(|()| self.place(Integer, Write, 0));
                format!("{a} := {b}; {b} := {c}; {c} := {a}")
            }),
            (1, &|| {
                let (real, integer) = (self.place(Real, Read, 0), self.place(Integer, Write, 0));
                format!("IF ABS({real}) < 2.0E9 THEN {integer} := FLOOR({real}) END")
            }),
            (1, &|| {
                let (real, integer) =
                    (self.variable(Real, Write, 0), self.variable(Integer, Write, 0));
                let parts = format!(
                    "UNPK({real}, {integer}); PACK({real}, {})",
                    literal(dice.number(-3, 3))
                );
                format!("IF {real} # 0.0 THEN {parts} END")
            }),
            (dice.has_system().into(), &|| {
                let address = format!("SYSTEM.ADR({})", target(Integer));
                match dice.percent(50) {
                    true => format!("SYSTEM.PUT({address}, {} + 0)", self.varying(0)),
                    false => format!("SYSTEM.GET({address}, {})", self.variable(Integer, Write, 0)),
                }
            }),
        ])
    }

    /// Reads a place before and after something that may change it under another name.
    fn interference(&self) -> String {
        let references: Vec<_> = self.variables.iter().filter(|it| it.is_var_parameter).collect();
        let reference = (!references.is_empty()).then(|| self.dice.pick(&references));
        let part = |it: &Variable| {
            let kind = [Integer, Byte].into_iter().find(|&kind| it.kind.leads_to(kind))?;
            Some(self.select(it.name.clone(), it.kind, kind, 0))
        };
        let other = || self.place(Integer, Write, 0);
        let mut places = [reference.and_then(part).unwrap_or_else(other), other()];
        places.rotate_left(self.dice.percent(50).into());
        let [read, written] = places;
        let call = self.dice.percent(50).then(|| self.any_call()).flatten();
        let change = call.unwrap_or_else(|| format!("INC({written}, 3);\n"));
        format!("INC(sum, {read});\n{change}sum := sum * 3 + {read}")
    }

    fn copy(&self) -> String {
        let dice = self.dice;
        let kind = dice.pick(&[Pair, Pair, Item, ROW, ROW, TEXT]);
        let (target, source) = (self.place(kind, Write, 1), self.place(kind, Read, 1));
        let source = if kind == TEXT && dice.percent(50) { self.string() } else { source };
        let is_open = |it: &&Variable| matches!(it.kind, Open(_)) && kind.fits(it.kind);
        match self.variables.iter().find(is_open).filter(|_| dice.percent(70)) {
            Some(open) if open.writable && dice.percent(50) => format!("{} := {source}", open.name),
            Some(open) => format!("{target} := {}", open.name),
            None if target.ends_with("^»") => {
                format!("{target} := {}^", self.place(Node, Read, 1))
            }
            None => format!("{target} := {source}"),
        }
    }

    fn allocation(&self) -> String {
        let dice = self.dice;
        if dice.percent(35) && self.spend(300) {
            // Two such loops fill the heap, so that NEW itself has to collect.
            return dice.pick(&["Probe.Collect", "FOR k0 := 1 TO 20 DO NEW(ballast) END"]).into();
        }
        let (new, next) = (dice.word("newTwig newLeaf newBud newShoot"), self.place(Node, Read, 0));
        let target = self.place(Node, Write, 0);
        let fields =
            format!("{new}.next := {next}; {new}.op := op; {new}.i := {}", self.varying(0));
        format!("NEW({new}); {fields}; {target} := {new}; {new} := NIL")
    }

    fn compound(&self, size: i32) -> String {
        if self.dice.percent(35) {
            let variables = [self.variables, &[self.favourite(25)]].concat();
            return Scope { variables: &variables, ..self.clone() }.compound(size);
        }
        if self.dice.has_casts() && self.dice.percent(15) {
            return self.overlaid(size);
        }
        let may_loop = u32::from(self.may_loop());
        self.dice.one_of(&[
            (8, &|| if self.may_loop() { self.repetition(size) } else { self.conditional(size) }),
            (5, &|| self.conditional(size)),
            (2 * may_loop, &|| self.range_test(size)),
            (2, &|| self.numeric_case(size)),
            (1, &|| self.type_case(size)),
        ])
    }

    fn conditional(&self, size: i32) -> String {
        let arms = self.dice.pick(&[1, 1, 2, 2, 3]).min(size);
        let condition = || self.value(Boolean, self.depth());
        let mut text = format!("IF {} THEN\n{}", condition(), self.statements(size / arms));
        for arm in 2..=arms {
            let head = match arm == arms && self.dice.percent(75) {
                true => "ELSE".into(),
                false => format!("ELSIF {} THEN", condition()),
            };
            text += &piece("", &format!("{head}\n{}", self.statements(size / arms)));
        }
        text + "END"
    }

    /// An IF from which the range of a variable follows, or nearly so.
    fn range_test(&self, size: i32) -> String {
        let dice = self.dice;
        let (name, low) = (self.free_counter(), dice.pick(&[0, 0, 0, 1, -2]));
        let high = low + dice.pick(&[2, 5, 7]);
        let (above, below) = (high + 1, literal(low - 1));
        let lowest = literal(low);
        let test = match dice.number(0, 3) {
            _ if dice.dares() => format!("{name} < {above}"),
            0 => format!("({name} >= {lowest}) & ({name} < {above})"),
            1 => format!("({high} >= {name}) & ({below} < {name})"),
            2 => format!("~(({name} < {lowest}) OR ({name} > {high}))"),
            _ => format!("({name} - {lowest} >= 0) & ({name} - {high} <= 0)"),
        };
        let value = self.value(Integer, 1);
        let inner = self.within(Counter { name: name.clone(), low, high, array: None }, 1);
        format!("{name} := {value};\nIF {test} THEN\n{}END", inner.statements(size))
    }

    fn numeric_case(&self, size: i32) -> String {
        let dice = self.dice;
        let (count, is_char) = (dice.number(2, 12), dice.percent(20));
        let first = if is_char { 120 } else { self.number().min(i32::MAX - count) };
        let label = |number: i32| match is_char {
            true => format!("0{:X}X", first + number),
            false => literal(first + number),
        };
        let modulus = count + i32::from(dice.dares());
        let subject = format!("{} MOD {modulus} + {}", self.varying(1), literal(first));
        let mut arms = vec![Vec::new(); dice.number(1, 4) as usize];
        let (arm_count, mut low) = (arms.len() as i32, 0);
        while low < count {
            let high = (low + dice.pick(&[0, 0, 1, 3])).min(count - 1);
            let range = if low == high { label(low) } else { label(low) + " .. " + &label(high) };
            arms[dice.number(0, arm_count - 1) as usize].push(range);
            low = high + 1;
        }
        let arms = arms.iter().filter(|labels| !labels.is_empty()).map(|labels| {
            format!("| {}:\n{}", labels.join(", "), self.statements((size / arm_count).max(1)))
        });
        let conversion = if is_char { "CHR" } else { "" };
        format!("CASE {conversion}({subject}) OF\n{}END", arms.collect::<String>())
    }

    /// No other statement names `subject`, so it keeps its type within an arm.
    fn type_case(&self, size: i32) -> String {
        let dice = self.dice;
        let record = self.variables.iter().find(|it| it.kind == Item && it.is_var_parameter);
        if let Some(record) = record.map(|variable| &variable.name) {
            let kind = dice.word("Probe.TwigDesc LeafDesc BudDesc");
            let test = if dice.dares() { "TRUE".into() } else { format!("{record} IS {kind}") };
            let change = format!("INC({record}({kind}).weight, {})", self.value(Integer, 1));
            return format!("IF {test} THEN\n{change};\n{}END", self.statements(size));
        }
        let arm = |_| {
            let kind = dice.word(NODE_TYPES);
            let change = format!("INC(subject.weight, {})", self.varying(0));
            piece("", &format!("| {kind}:\n{change};\n"))
        };
        let arms: String = (0..size.min(3)).map(arm).collect();
        format!("subject := {};\nCASE subject OF\n{arms}END", self.value(Node, 1))
    }
}
