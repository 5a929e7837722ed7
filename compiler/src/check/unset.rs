//! Warns of a local variable that is read before anything could have set it.
//!
//! Our compilers start it at 0, FALSE or NIL; the stock compiler leaves what was on the stack.
//! One walk over a checked procedure finds the reads, and keeps quiet wherever it is in doubt:
//!
//! - Setting a part of a variable, taking its address or passing it for VAR counts as setting it.
//! - A write counts for all that follows, but not for the other arms of its IF or CASE.
//! - In a loop it counts for the whole loop, unless it can only come after a read: in
//!   `total := total + i` the first round has nothing to add to.
//!
//! VAR parameters are followed too. If a procedure always begins by reading one, a call from its own
//! module reads the argument. Symbol files do not tell that of imported procedures.

use super::Checker;
use crate::diagnostic::Diagnostic;
use crate::syntax::Span;
use crate::typed::{
    Argument, Branch, Call, Expression, ExpressionKind, Place, ProcedureRef, Root, Statement,
    StatementKind, Step,
};
use crate::types::Types;
use foldhash::HashSet;
use std::ops::Range;

/// What the finished procedures have shown.
#[derive(Default)]
pub(super) struct Unset {
    /// The procedures and positions of the parameters that are always read first.
    inputs: HashSet<(usize, usize)>,
    /// They hold only if the module has no errors, since the tree lacks what was wrong.
    pub(super) warnings: Vec<Diagnostic>,
}

impl Checker<'_> {
    pub(super) fn find_unset_reads(&mut self, index: usize) {
        let procedure = &self.module.procedures[index];
        let mut walk = Walk {
            types: &self.types,
            inputs: &self.unset.inputs,
            variables: vec![History::default(); procedure.locals.len()],
            is_open: vec![true],
            region: WHOLE_BODY,
            writes: 0,
            other_arms: Vec::new(),
            outermost_loop: None,
        };
        walk.statements(&procedure.body);
        walk.expressions(&procedure.result);

        for (position, history) in walk.variables.into_iter().enumerate() {
            if self.parameter(position).is_some() {
                if history.read_in == Some(WHOLE_BODY) {
                    self.unset.inputs.insert((index, position));
                }
            } else if let Some(Suspect { span, .. }) = history.suspect {
                let message =
                    format!("{} is read before anything could have set it", self.quote(span));
                self.unset.warnings.push(Diagnostic::warning(span, message).with_help(
                    "here it starts as 0, FALSE or NIL, but the stock compiler leaves it \
                     undefined; give it a value first",
                ));
            }
        }
    }
}

/// The number of a stretch of code that may be skipped as a whole, such as an arm of an IF.
type Region = usize;
const WHOLE_BODY: Region = 0;

/// What the walk has seen of a variable.
#[derive(Clone, Copy, Default)]
struct History {
    /// The number of a write that counts.
    write: Option<usize>,
    /// The rest of this region comes after a read that no write preceded.
    read_in: Option<Region>,
    suspect: Option<Suspect>,
}

/// The first read that no write preceded.
#[derive(Clone, Copy)]
struct Suspect {
    span: Span,
    /// A later write in this loop may clear it of suspicion.
    outermost_loop: Option<Region>,
}

struct Walk<'a> {
    types: &'a Types,
    inputs: &'a HashSet<(usize, usize)>,
    variables: Vec<History>,
    /// For each region so far, whether the walk is still in it.
    is_open: Vec<bool>,
    region: Region,
    /// How many writes have been numbered.
    writes: usize,
    /// The writes in earlier arms of the statements around, in rising order.
    other_arms: Vec<Range<usize>>,
    outermost_loop: Option<Region>,
}

impl Walk<'_> {
    fn statements(&mut self, statements: &[Statement]) {
        statements.iter().for_each(|statement| self.statement(&statement.kind));
    }

    fn statement(&mut self, statement: &StatementKind) {
        use StatementKind::*;
        match statement {
            Assign(place, value) | Get(value, place) => {
                self.expression(value);
                self.write(place);
            }
            CopyRecord(to, from) | CopyArray(to, from) | Unpack(from, to) => {
                self.read(from);
                self.write(to);
            }
            Update(place, _, value) | Pack(place, value) => {
                self.expression(value);
                self.read(place);
            }
            New(place, _) => self.write(place),
            Call(call) => self.call(call),
            If(branches, otherwise) => {
                let arms = branches.iter().map(|(condition, body)| (Some(condition), &body[..]));
                self.choice(arms.chain([(None, &otherwise[..])]));
            }
            Case(subject, arms) => {
                self.expression(subject);
                self.choice(arms.iter().map(|arm| (None, &arm.body[..])));
            }
            While(branches) => self.repeated(|walk| {
                walk.choice(branches.iter().map(|(test, body): &Branch| (Some(test), &body[..])));
            }),
            Repeat(body, condition) => self.repeated(|walk| {
                walk.statements(body);
                walk.expression(condition);
            }),
            Assert(value) | LoadRegister(_, value) => self.expression(value),
            Put(address, value) => self.expressions([address, value]),
            CopyWords(from, to, count) => self.expressions([from, to, count]),
            EnableInterrupts(_) => {}
        }
    }

    /// Arms of which at most one runs, each with its condition if it has one.
    fn choice<'t>(
        &mut self,
        arms: impl Iterator<Item = (Option<&'t Expression>, &'t [Statement])>,
    ) {
        let mut arms = arms.peekable();
        self.expressions(arms.peek_mut().and_then(|(condition, _)| condition.take()));
        let outer_arms = self.other_arms.len();
        self.skippable(|walk| {
            for (condition, body) in arms {
                walk.expressions(condition);
                let first = walk.writes;
                walk.skippable(|walk| walk.statements(body));
                if walk.outermost_loop.is_none() {
                    walk.other_arms.push(first..walk.writes);
                }
            }
        });
        self.other_arms.truncate(outer_arms);
    }

    fn repeated(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = self.outermost_loop;
        self.outermost_loop = outer.or(Some(self.new_region()));
        visit(self);
        self.outermost_loop = outer;
    }

    fn skippable(&mut self, visit: impl FnOnce(&mut Self)) {
        let (outer, inner) = (self.region, self.new_region());
        self.region = inner;
        visit(self);
        self.is_open[inner] = false;
        self.region = outer;
    }

    fn new_region(&mut self) -> Region {
        self.is_open.push(true);
        self.is_open.len() - 1
    }

    fn expressions<'t>(&mut self, expressions: impl IntoIterator<Item = &'t Expression>) {
        expressions.into_iter().for_each(|expression| self.expression(expression));
    }

    fn expression(&mut self, expression: &Expression) {
        use ExpressionKind::*;
        match &expression.kind {
            Load(place) => self.read(place),
            Address(place) => self.write(place),
            RecordIs(place, ..) | Length(place) => _ = self.locate(place),
            Call(call) => self.call(call),
            Unary(_, operand) | PointerIs(operand, _) => self.expression(operand),
            Chain(first, rest) => {
                self.expression(first);
                self.expressions(rest.iter().map(|(_, operand)| operand));
            }
            And(operands) | Or(operands) => {
                self.expressions(operands.first());
                self.skippable(|walk| walk.expressions(operands.iter().skip(1)));
            }
            Compare(_, left, right) | CompareReals(_, left, right) => {
                self.expressions([&**left, &**right]);
            }
            CompareStrings(_, left, right) => {
                self.read(left);
                self.read(right);
            }
            Constant(_) | Procedure(_) | Register(_) | HighRegister | Flags | Condition(_) => {}
        }
    }

    fn call(&mut self, Call { callee, arguments }: &Call) {
        self.expression(callee);
        let signature = self.types.signature(callee.ty).expect("a callee has a procedure type");
        let (mut outputs, mut inputs) = (Vec::new(), Vec::new());
        for (position, argument) in arguments.iter().enumerate() {
            match argument {
                Argument::Value(value) => self.expression(value),
                Argument::Address(place)
                | Argument::OpenArray(place, _)
                | Argument::Record(place, _) => {
                    let is_input = !signature.parameters[position].is_var
                        || matches!(callee.kind, ExpressionKind::Procedure(ProcedureRef::Own(index))
                            if self.inputs.contains(&(index, position)));
                    let list = if is_input { &mut inputs } else { &mut outputs };
                    list.extend(self.locate(place).map(|variable| (variable, place.name)));
                }
            }
        }
        // A variable that is passed twice may be set under one name, and then read under the other.
        outputs.into_iter().for_each(|(variable, _)| self.note_write(variable));
        inputs.into_iter().for_each(|(variable, name)| self.note_read(variable, name));
    }

    fn read(&mut self, place: &Place) {
        if let Some(variable) = self.locate(place) {
            self.note_read(variable, place.name);
        }
    }

    fn write(&mut self, place: &Place) {
        if let Some(variable) = self.locate(place) {
            self.note_write(variable);
        }
    }

    /// Reads the indices and pointers on the way to `place`. Gives the local variable that holds it.
    fn locate(&mut self, place: &Place) -> Option<usize> {
        let mut holder = if let Root::Local(variable) = place.root { Some(variable) } else { None };
        for step in &place.path {
            match step {
                Step::Index { index, .. } => self.expression(index),
                Step::Dereference | Step::GuardPointer(_) => {
                    holder.inspect(|&variable| self.note_read(variable, place.name));
                    holder.take_if(|_| matches!(step, Step::Dereference));
                }
                Step::Field(_) | Step::GuardRecord(..) => {}
            }
        }
        holder
    }

    fn note_read(&mut self, variable: usize, span: Span) {
        if !self.is_settled(variable) {
            let history = &mut self.variables[variable];
            history.read_in = Some(self.region);
            history.suspect.get_or_insert(Suspect { span, outermost_loop: self.outermost_loop });
        }
    }

    fn note_write(&mut self, variable: usize) {
        if !self.is_settled(variable) {
            let history = &mut self.variables[variable];
            history.write = Some(self.writes);
            self.writes += 1;
            if self.outermost_loop.is_some() {
                history.suspect.take_if(|it| it.outermost_loop == self.outermost_loop);
            }
        }
    }

    /// Whether a write may have come before this point, or a read must have.
    fn is_settled(&self, variable: usize) -> bool {
        let History { write, read_in, .. } = self.variables[variable];
        let is_in_other_arm = |write| {
            let arm = self.other_arms.partition_point(|arm| arm.end <= write);
            self.other_arms.get(arm).is_some_and(|arm| arm.contains(&write))
        };
        write.is_some_and(|write| !is_in_other_arm(write))
            || read_in.is_some_and(|region| self.is_open[region])
    }
}
