//! Calls and their arguments.

use risc5_emulator::asm::encode;
use risc5_emulator::isa::Size;

use super::code::{ALWAYS, EQUAL, Item, Register, Routine, SCRATCH, STACK, Trap, WIDE};
use super::frame::{ARGUMENT_REGISTERS, word_offset};
use super::helpers::Helper;
use super::place::{Length, pointed_to};
use super::translator::Translator;
use crate::typed::{Argument, Call, Expression, ExpressionKind, Place, ProcedureRef, Tag};

/// One word of an argument.
#[derive(Clone, Copy)]
pub enum Word<'e> {
    Value(&'e Expression),
    Address(&'e Place),
    Length(Length),
    /// The descriptor for the record whose address is the word before.
    Tag(Tag),
}

impl Translator<'_, '_> {
    /// Calls a procedure, from an empty stack. A result is left in R0.
    pub fn call(&mut self, call: &Call) {
        let words = self.words(&call.arguments);
        match call.callee.kind {
            ExpressionKind::Procedure(ProcedureRef::Own(index)) => {
                self.pass(&words);
                self.code.add_call(Item::Call(Routine::Procedure(index)));
                let both = self.callee_stack.zip(self.unit.unchecked_stack[index]);
                self.callee_stack = both.map(|(others, this)| others.max(this));
            }
            ExpressionKind::Procedure(ProcedureRef::Imported(external)) => {
                self.pass(&words);
                self.code.add_call(Item::CallImport(external));
            }
            _ => self.call_through(&call.callee, &words),
        }
    }

    fn call_through(&mut self, callee: &Expression, words: &[Word]) {
        let used = self.frame.used;
        let mut target = self.value(callee);
        if !words.is_empty() {
            let slot = self.spill(target);
            self.top = 0;
            self.pass(words);
            target = WIDE;
            self.code.load(Size::Word, target, STACK, slot);
        }
        if self.code.checks() {
            self.code.test(target);
            self.code.trap(EQUAL, Trap::NilProcedure);
        }
        self.code.add_call(Item::Word(encode::branch_to_register(ALWAYS, true, target)));
        self.callee_stack = None;
        self.frame.used = used;
    }

    /// Pushes the result of a helper routine.
    pub fn call_helper(&mut self, helper: Helper, words: &[Word]) -> Register {
        self.unit.helpers.insert(helper);
        self.with_empty_stack(|this| {
            this.pass(words);
            this.code.add_writing(0, Item::Call(Routine::Helper(helper)));
        })
    }

    fn words<'e>(&self, arguments: &'e [Argument]) -> Vec<Word<'e>> {
        let mut words = Vec::new();
        for argument in arguments {
            match argument {
                Argument::Value(value) => words.push(Word::Value(value)),
                Argument::Address(place) => words.push(Word::Address(place)),
                Argument::Record(place, tag) => {
                    words.extend([Word::Address(place), Word::Tag(*tag)])
                }
                Argument::OpenArray(place, dimensions) => {
                    let lengths = self.lengths(place).into_iter().take(*dimensions as usize);
                    words.push(Word::Address(place));
                    words.extend(lengths.map(Word::Length));
                }
            }
        }
        words
    }

    /// Puts the words where the callee expects them.
    fn pass(&mut self, words: &[Word]) {
        if words.len() <= ARGUMENT_REGISTERS {
            return words.iter().for_each(|&word| self.push_word(word));
        }
        // A call in a later argument may need the outgoing words too, so all are spilled first.
        let (used, mut slots) = (self.frame.used, Vec::new());
        for &word in words {
            self.push_word(word);
            slots.push(self.spill(0));
            self.top = 0;
        }
        let (in_registers, on_stack) = slots.split_at(ARGUMENT_REGISTERS);
        for (position, &slot) in on_stack.iter().enumerate() {
            self.code.load(Size::Word, SCRATCH, STACK, slot);
            self.code.store(Size::Word, SCRATCH, STACK, word_offset(position));
        }
        for (register, &slot) in in_registers.iter().enumerate() {
            self.code.load(Size::Word, register, STACK, slot);
        }
        self.needs.outgoing_words = self.needs.outgoing_words.max(on_stack.len());
        self.frame.used = used;
    }

    fn push_word(&mut self, word: Word) {
        match word {
            Word::Value(value) => _ = self.value(value),
            Word::Address(place) => _ = self.address(place),
            Word::Length(length) => {
                let target = self.push();
                self.load_length(target, length);
            }
            Word::Tag(tag) => {
                // An address that has just been spilled is still in R0.
                let address = self.top.saturating_sub(1);
                let target = self.push();
                self.load_tag(target, tag, pointed_to(address));
            }
        }
    }
}
