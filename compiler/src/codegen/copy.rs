//! Assignments of records, arrays and strings, and SYSTEM.COPY.

use risc5_emulator::isa::{Op, Size};

use super::code::{EQUAL, LESS_OR_EQUAL, NEGATIVE, Operand, Register, SCRATCH, Trap, not};
use super::frame::word_offset;
use super::place::{Length, Location};
use super::translator::Translator;
use crate::typed::{Expression, Place, Root};
use crate::types::{TypeId, WORD};

/// Up to so many words are copied without a loop.
const MAX_UNROLLED: u32 = 4;

impl Translator<'_, '_> {
    pub fn copy_record(&mut self, to: &Place, from: &Place) {
        let (target, source) = (self.locate(to), self.locate(from));
        self.copy_fixed(target, source, self.types[to.ty].size);
    }

    /// Elements behind those of the source stay as they are, but a string constant brings along the
    /// zeros that fill its last word.
    pub fn copy_array(&mut self, to: &Place, from: &Place) {
        let (target, source) = (self.locate(to), self.locate(from));
        let (room, lengths) = (self.lengths(to), self.lengths(from));
        for (dimension, (&room, &length)) in room.iter().zip(&lengths).enumerate() {
            if self.code.checks() && !matches!((room, length), (Length::Fixed(_), Length::Fixed(_)))
            {
                let register = self.push();
                self.load_length(register, length);
                let room = self.length_operand(room, SCRATCH);
                self.code.compare(register, room);
                self.code.trap(not(if dimension == 0 { LESS_OR_EQUAL } else { EQUAL }), Trap::Copy);
                self.top = register;
            }
        }

        let element = self.types.array(from.ty).map_or(TypeId::CHAR, |(element, _)| element);
        let element_size = self.types[element].size;
        if let Length::Fixed(length) = lengths[0] {
            let fills_target = matches!(room[0], Length::Fixed(room) if room == length);
            let unit = if fills_target || matches!(from.root, Root::String(_)) { WORD } else { 1 };
            return self.copy_fixed(target, source, (length * element_size).next_multiple_of(unit));
        }

        let (target, source) = (self.address_of(target), self.address_of(source));
        let count = self.push();
        self.load_length(count, lengths[0]);
        self.scale(count, element, &from.root, from.path.len() + 1);
        self.code.compute_with(Op::Asr, count, count, WORD.ilog2() as i32);
        self.copy_if_any(Size::Word, target, source, count);
        if element_size == 1 {
            self.load_length(count, lengths[0]);
            self.code.compute_with(Op::And, count, count, WORD as i32 - 1);
            self.copy_if_any(Size::Byte, target, source, count);
        }
    }

    pub fn copy_words(&mut self, from: &Expression, to: &Expression, count: &Expression) {
        let (source, target, count) = (self.value(from), self.value(to), self.value(count));
        self.code.test(count);
        self.code.trap(NEGATIVE, Trap::Copy);
        self.copy_if_any(Size::Word, target, source, count);
    }

    fn copy_fixed(&mut self, target: Location, source: Location, bytes: u32) {
        let (words, rest) = (bytes / WORD, (bytes % WORD) as i32);
        if words <= MAX_UNROLLED && rest == 0 {
            let (target, source, value) = (self.hold(target), self.hold(source), self.push());
            for offset in (0..words as usize).map(word_offset) {
                self.load(Size::Word, value, source.plus(offset));
                self.store(Size::Word, value, target.plus(offset));
            }
            return;
        }
        let (target, source) = (self.address_of(target), self.address_of(source));
        if words > 0 {
            let count = self.push();
            self.code.set(count, Operand::Constant(words as i32));
            self.copy_loop(Size::Word, target, source, count);
        }
        for offset in 0..rest {
            self.code.load(Size::Byte, SCRATCH, source, offset);
            self.code.store(Size::Byte, SCRATCH, target, offset);
        }
    }

    fn copy_if_any(&mut self, size: Size, target: Register, source: Register, count: Register) {
        let end = self.code.label();
        self.code.test(count);
        self.code.jump(EQUAL, end);
        self.copy_loop(size, target, source, count);
        self.code.place(end);
    }

    /// Copies `count` units, at least one, and leaves both addresses behind them.
    fn copy_loop(&mut self, size: Size, target: Register, source: Register, count: Register) {
        let unit = if size == Size::Word { WORD as i32 } else { 1 };
        let head = self.code.loop_head();
        self.code.load(size, SCRATCH, source, 0);
        self.code.store(size, SCRATCH, target, 0);
        self.code.compute_with(Op::Add, source, source, unit);
        self.code.compute_with(Op::Add, target, target, unit);
        self.code.compute_with(Op::Sub, count, count, 1);
        self.code.jump(not(EQUAL), head);
    }
}
