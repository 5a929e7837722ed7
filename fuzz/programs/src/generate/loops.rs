//! Loops. Each ends because of a counter that no other statement can change.

use super::places::Access::Write;
use super::places::{literal, plus};
use super::types::Type::*;
use super::{COUNTERS, Counter, Scope};
use crate::marked::piece;

/// How often statements may be repeated before no further loop is put around them.
const MAX_ROUNDS: u32 = 100;

impl<'a> Scope<'a> {
    pub fn may_loop(&self) -> bool {
        self.counters.len() < COUNTERS.len() && self.rounds < MAX_ROUNDS
    }

    pub fn free_counter(&self) -> String {
        COUNTERS[self.counters.len()].into()
    }

    /// The scope of statements that run about `rounds` times under `counter`.
    pub fn within(&self, counter: Counter, rounds: u32) -> Scope<'a> {
        let mut inner = self.clone();
        inner.counters.push(counter);
        inner.rounds *= rounds;
        inner
    }

    pub fn repetition(&self, size: i32) -> String {
        let dice = self.dice;
        let span = dice.pick(&[0, 1, 2, 2, 3, 4, 5, 5, 7]);
        let far = self.number().clamp(i32::MIN + 4, i32::MAX - 11);
        let low = dice.pick(&[0, 0, 0, 0, 1, 1, -2, far]);
        let name = self.free_counter();
        let counter = Counter { name, low, high: low + span, array: None };
        let inner = self.within(counter.clone(), span as u32 + 1);
        dice.one_of(&[
            (5, &|| inner.for_loop(&counter, size)),
            (4, &|| inner.while_loop(&counter, size)),
            (2, &|| inner.repeat_loop(&counter, size)),
            (3, &|| self.array_loop(size)),
            (4, &|| self.tight_loop(size)),
            (1, &|| self.uneven_loop(size)),
            (2 * u32::from(self.counters.len() + 1 < COUNTERS.len()), &|| self.open_loop(size)),
        ])
    }

    /// A value from `low` to `high`, which is mostly the `usual` one of the two.
    fn bound(&self, usual: i32, Counter { low, high, .. }: &Counter) -> String {
        match self.dice.percent(65) {
            true => literal(usual),
            false => {
                let varying = format!("{} MOD {}", self.varying(1), high - low + 1);
                piece(&literal(usual), &plus(&varying, *low))
            }
        }
    }

    /// The first value, the last, and the step.
    fn course(&self, counter: &Counter) -> (String, String, i32) {
        let step = self.dice.pick(&[1, 1, 1, 1, -1, -1, 2, 3, -2]);
        let (low, high) = (self.bound(counter.low, counter), self.bound(counter.high, counter));
        if step > 0 { (low, high, step) } else { (high, low, step) }
    }

    fn for_loop(&self, counter: &Counter, size: i32) -> String {
        let (name, (first, last, step)) = (&counter.name, self.course(counter));
        let by = if step == 1 { String::new() } else { format!(" BY {step}") };
        format!("FOR {name} := {first} TO {last}{by} DO\n{}END", self.statements(size))
    }

    fn while_loop(&self, counter: &Counter, size: i32) -> String {
        let dice = self.dice;
        let (name, (first, last, step)) = (&counter.name, self.course(counter));
        let test = match (step > 0, dice.percent(50)) {
            (true, true) => format!("({name} <= {last})"),
            (true, false) => format!("({name} < {last} + 1)"),
            (false, true) => format!("({name} >= {last})"),
            (false, false) => format!("({last} - 1 < {name})"),
        };
        let advance = format!("{name} := {};\n", plus(name, step));
        let condition = || self.value(Boolean, self.depth());
        let body = |size| self.statements(size) + &advance;
        let rest = dice.one_of(&[
            (4, &|| format!("{test} DO\n{}", body(size))),
            (3, &|| format!("{test} & {} DO\n{}", condition(), body(size))),
            (1, &|| format!("{} & {test} DO\n{}", self.value(Boolean, 1), body(size))),
            (1, &|| {
                let second = format!("ELSIF {test} DO\n{}", body(size / 2));
                format!("{test} & {} DO\n{}{second}", condition(), body(size - size / 2))
            }),
            // The statements behind an early step must test the counter again, or may trap.
            (2, &|| {
                let again = if dice.dares() { "TRUE" } else { &test };
                let skip = format!("IF {} THEN\n{advance}END;\n", condition());
                format!(
                    "{test} DO\n{skip}IF {again} THEN\n{}END;\n{advance}",
                    self.statements(size)
                )
            }),
            (1, &|| {
                let node = self.place(Node, Write, 0);
                let walk = format!("{node} := {node}.next;\n");
                format!("{test} & ({node} # NIL) DO\n{}{}", body(size), piece("", &walk))
            }),
        ]);
        format!("{name} := {first};\nWHILE {rest}END")
    }

    fn repeat_loop(&self, counter: &Counter, size: i32) -> String {
        let Counter { name, low, high, .. } = counter;
        let (body, relation) = (self.statements(size), self.dice.word("= >="));
        let early = piece("", &format!(" OR {}", self.value(Boolean, 1)));
        let early = if self.dice.percent(30) { &early } else { "" };
        let [low, above] = [*low, high + 1].map(literal);
        match self.dice.percent(50) {
            true => format!(
                "{name} := {low};\nREPEAT\n{body}INC({name})\nUNTIL ({name} {relation} {above}){early}"
            ),
            false => format!(
                "{name} := {above};\nREPEAT\nDEC({name});\n{body}UNTIL ({low} {relation} {name}){early}"
            ),
        }
    }

    /// A loop over the indices of an array, which its statements favour.
    fn array_loop(&self, size: i32) -> String {
        let name = self.free_counter();
        let lengths = self.variables.iter().enumerate().filter_map(|(number, it)| match it.kind {
            Array(length @ ..=12, _) => Some((it.weight, (number, length))),
            Open(_) => Some((4 * it.weight, (number, 6))),
            _ => None,
        });
        let (number, length) = self.dice.weighted(lengths);
        let mut variables = self.variables.to_vec();
        variables[number].weight *= 8;
        let array = variables[number].name.clone();
        let counter =
            Counter { name: name.clone(), low: 0, high: length - 1, array: Some(array.clone()) };
        let body =
            Scope { variables: &variables, ..self.within(counter, length as u32) }.statements(size);
        let last = plus(&format!("LEN({array})"), i32::from(self.dice.dares()) - 1);
        match self.dice.number(0, 3) {
            0 => format!("{name} := 0;\nWHILE {name} <= {last} DO\n{body}INC({name})\nEND"),
            1 => format!("FOR {name} := {last} TO 0 BY -1 DO\n{body}END"),
            _ => format!("FOR {name} := 0 TO {last} DO\n{body}END"),
        }
    }

    /// A loop of sums over a few places, neighbouring elements among them. With no call and mostly
    /// no check in it, an optimizer goes furthest.
    fn tight_loop(&self, size: i32) -> String {
        let (dice, name) = (self.dice, self.free_counter());
        let arrays = self.variables.iter().filter(|it| {
            it.writable && it.kind.element().is_some_and(|element| element.leads_to(Integer))
        });
        let array = dice.weighted(arrays.map(|it| (it.weight, it)));
        let element = |offset| {
            let path = format!("{}[{}]", array.name, plus(&name, offset));
            self.select(path, array.kind.element().expect("it is an array"), Integer, 0)
        };
        let scalars = self.variables.iter().filter(|it| it.writable && it.kind == Integer);
        let scalars =
            scalars.map(|it| (it.weight * (1 + 3 * u32::from(it.is_var_parameter)), &it.name));
        let mut places = vec!["int".into(), self.place(Integer, Write, 0)];
        places.extend((0..2).map(|_| dice.weighted(scalars.clone()).clone()));
        places.extend((0..dice.number(0, 4)).map(|_| element(dice.number(-1, 1))));
        let sum = |_| {
            let [target, a, b] = [(); 3].map(|()| dice.pick(&places));
            let a = if dice.percent(50) { &target } else { &a };
            piece(
                "",
                &format!("{target} := {a} {} {b} + {};\n", dice.word("+ -"), dice.word("1 i j")),
            )
        };
        let body: String = (0..size.clamp(2, 4)).map(sum).collect();
        match dice.percent(70) {
            true => format!("FOR {name} := 1 TO LEN({}) - 2 DO\n{body}END", array.name),
            false => format!("FOR {name} := LEN({}) - 2 TO 1 BY -1 DO\n{body}END", array.name),
        }
    }

    /// A loop with a limit that stays the same, and about which little or nothing is known.
    fn open_loop(&self, size: i32) -> String {
        let dice = self.dice;
        let limit = self.free_counter();
        let unknown = |name| Counter { name, low: i32::MIN, high: i32::MAX, array: None };
        let outer = self.within(unknown(limit.clone()), 1);
        let (name, value, span) = (outer.free_counter(), self.varying(1), dice.number(2, 6));
        let from_zero = Counter { name: name.clone(), low: 0, high: span - 1, array: None };
        let (guard, first, counter) = match dice.percent(60) {
            true => (format!("{limit} <= {span}"), "0".into(), from_zero),
            false => ("TRUE".into(), format!("{limit} - {span}"), unknown(name.clone())),
        };
        let body = outer.within(counter, span as u32).statements(size);
        let (guard, relation) = match dice.percent(30) {
            true => (format!("({guard}) & ({first} < {limit})"), "#"),
            false => (guard, "<"),
        };
        let test = format!("{name} {relation} {limit}");
        let repetition = format!("{name} := {first};\nWHILE {test} DO\n{body}INC({name})\nEND");
        format!("{limit} := {value};\nIF {guard} THEN\n{repetition}\nEND")
    }

    /// A loop whose counter wraps around, or moves in steps of different sizes.
    fn uneven_loop(&self, size: i32) -> String {
        let name = self.free_counter();
        let (first, test, step, low, high) = self.dice.pick(&[
            (i32::MAX - 2, "@ > 0", "+ 1", i32::MAX - 2, i32::MAX),
            (i32::MIN + 2, "@ < 0", "- 1", i32::MIN, i32::MIN + 2),
            (i32::MAX - 3, "(@ # 80000002H) & (@ < 7FFFFFFFH)", "+ 2", i32::MAX - 3, i32::MAX),
            (i32::MIN + 3, "(@ > 80000000H) & (@ # 7FFFFFFDH)", "- 2", i32::MIN, i32::MIN + 3),
            (1, "@ > 0", "+ 30000000H", 1, i32::MAX),
            (1, "@ # 0", "* 256", 1, 1 << 24),
            (1, "@ < 6", "* 2", 1, 5),
            (5, "@ > 0", "DIV 2", 1, 5),
            (0, "@ # 6", "+ 2", 0, 4),
        ]);
        let counter = Counter { name: name.clone(), low, high, array: None };
        let (first, body) = (literal(first), self.within(counter, 4).statements(size));
        let test = test.replace('@', &name);
        format!("{name} := {first};\nWHILE {test} DO\n{body}{name} := {name} {step}\nEND")
    }
}
