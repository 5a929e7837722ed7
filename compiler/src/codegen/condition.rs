//! Expressions whose value is wanted as a jump: logic, comparisons and type tests.

use risc5_emulator::isa::{Condition, Op, Size};

use super::call::Word;
use super::code::{
    ALWAYS, EQUAL, LESS, LESS_OR_EQUAL, Label, NEGATIVE, Operand, Register, SCRATCH, WIDE, not,
};
use super::descriptors::{LEVEL_OFFSET, SHALLOW_LEVELS, ancestor_offset, record};
use super::helpers::Helper;
use super::place::pointed_to;
use super::translator::Translator;
use crate::typed::{Expression, ExpressionKind, Relation, Tag, Unary};
use crate::types::TypeId;

impl Translator<'_, '_> {
    /// Jumps to `target` if `condition` has the value `wanted`. Needs two free registers.
    pub fn jump_if(&mut self, condition: &Expression, wanted: bool, target: Label) {
        match &condition.kind {
            ExpressionKind::Unary(Unary::Not, operand) => self.jump_if(operand, !wanted, target),
            ExpressionKind::And(operands) => self.short_circuit(operands, false, wanted, target),
            ExpressionKind::Or(operands) => self.short_circuit(operands, true, wanted, target),
            _ => self.on_line(condition.line, |this| {
                let holds = this.flags(condition);
                this.code.jump(if wanted { holds } else { not(holds) }, target);
            }),
        }
    }

    /// The first operand with the value `decisive` gives the result. Otherwise the last one does.
    fn short_circuit(
        &mut self,
        operands: &[Expression],
        decisive: bool,
        wanted: bool,
        target: Label,
    ) {
        let (last, others) = operands.split_last().expect("an operator has operands");
        let end = self.code.label();
        for operand in others {
            self.jump_if(operand, decisive, if decisive == wanted { target } else { end });
        }
        self.jump_if(last, wanted, target);
        self.code.place(end);
    }

    /// Evaluates a BOOLEAN into the flags, and tells which condition means TRUE.
    pub fn flags(&mut self, condition: &Expression) -> Condition {
        let top = self.top;
        let holds = match &condition.kind {
            ExpressionKind::Constant(0) => not(ALWAYS),
            ExpressionKind::Constant(_) => ALWAYS,
            ExpressionKind::Condition(number) => Condition(*number),
            ExpressionKind::Unary(Unary::Not, operand) => not(self.flags(operand)),
            ExpressionKind::Compare(relation, left, right) => {
                let (left, right) = (self.value(left), self.operand(right));
                self.compare(*relation, left, right)
            }
            ExpressionKind::CompareReals(relation, left, right) => {
                self.compare_reals(*relation, left, right)
            }
            ExpressionKind::CompareStrings(relation, left, right) => {
                let words = [left, right]
                    .map(|place| [Word::Address(place), Word::Length(self.lengths(place)[0])]);
                let difference = self.call_helper(Helper::CompareStrings, words.as_flattened());
                self.compare(*relation, difference, Operand::Constant(0))
            }
            ExpressionKind::PointerIs(pointer, target) => {
                let pointer = self.value(pointer);
                self.test_pointer(pointer, *target);
                EQUAL
            }
            ExpressionKind::RecordIs(place, tag, target) => {
                let location = self.locate(place);
                let descriptor = self.register_for(location);
                self.load_tag(descriptor, *tag, location);
                self.test_descriptor(descriptor, *target);
                EQUAL
            }
            _ => {
                let value = self.value(condition);
                self.code.test(value);
                not(EQUAL)
            }
        };
        self.top = top;
        holds
    }

    fn compare(&mut self, relation: Relation, left: Register, right: Operand) -> Condition {
        let (with_any, with_zero) = match relation {
            Relation::Equal => (EQUAL, Some(EQUAL)),
            Relation::Unequal => (not(EQUAL), Some(not(EQUAL))),
            Relation::Less => (LESS, Some(NEGATIVE)),
            Relation::GreaterOrEqual => (not(LESS), Some(not(NEGATIVE))),
            Relation::LessOrEqual => (LESS_OR_EQUAL, None),
            Relation::Greater => (not(LESS_OR_EQUAL), None),
        };
        if let (Operand::Constant(0), Some(condition)) = (right, with_zero) {
            self.code.test(left);
            return condition;
        }
        self.code.compare(left, right);
        with_any
    }

    /// A subtraction of REALs can overflow or vanish, so they are compared as integers: each as its
    /// magnitude with its sign. Against a positive constant the bare bits do as well.
    fn compare_reals(
        &mut self,
        relation: Relation,
        left: &Expression,
        right: &Expression,
    ) -> Condition {
        if let ExpressionKind::Constant(bits @ 1..) = right.kind {
            let left = self.value(left);
            return self.compare(relation, left, Operand::Constant(bits));
        }
        let left = self.signed_magnitude(left);
        let right = match right.kind {
            ExpressionKind::Constant(bits) => Operand::Constant(-(bits & i32::MAX)),
            _ => self.signed_magnitude(right).into(),
        };
        self.compare(relation, left, right)
    }

    fn signed_magnitude(&mut self, real: &Expression) -> Register {
        let value = self.value(real);
        self.code.test(value);
        self.code.unless(not(NEGATIVE), |code| {
            code.set(WIDE, Operand::Constant(i32::MIN));
            code.compute(Op::Sub, value, WIDE, value);
        });
        value
    }

    /// Sets Z if `pointer` is NIL or its record extends `target`. The register is used up.
    pub fn test_pointer(&mut self, pointer: Register, target: TypeId) {
        let end = self.code.label();
        self.code.test(pointer);
        self.code.jump(EQUAL, end);
        self.load_tag(pointer, Tag::Heap, pointed_to(pointer));
        self.test_descriptor(pointer, target);
        self.code.place(end);
    }

    /// Sets Z if the type with this `descriptor` extends `target`. The register is used up.
    pub fn test_descriptor(&mut self, descriptor: Register, target: TypeId) {
        let level = record(self.types, target).level;
        if level == 0 {
            return self.code.set(descriptor, Operand::Constant(0));
        }
        let end = self.code.label();
        if level > SHALLOW_LEVELS {
            self.code.load(Size::Word, SCRATCH, descriptor, LEVEL_OFFSET);
            self.code.compare(SCRATCH, Operand::Constant(level as i32));
            self.code.jump(LESS, end);
        }
        self.code.load(Size::Word, descriptor, descriptor, ancestor_offset(level));
        self.load_address(SCRATCH, self.descriptor(target));
        self.code.compare(descriptor, SCRATCH);
        self.code.place(end);
    }
}
