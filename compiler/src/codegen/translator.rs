//! The state while one routine is translated, and its use of the registers.
//!
//! R0 to R10 form a stack of the values being worked on, which is empty between statements. An
//! expression pushes its result. Before a call, and when the stack is full, all of it is spilled to
//! the frame and comes back afterwards. So arguments arise in the registers that pass them, and the
//! collector finds every pointer that is still needed. The other registers are listed in `code`.

use risc5_emulator::asm::encode;
use risc5_emulator::isa::{Op, Size};

use super::code::{Code, Item, Register, STACK};
use super::frame::{ARGUMENT_REGISTERS, Frame, Needs, step};
use super::procedure::Unit;
use crate::typed::{Expression, Line};
use crate::types::Types;

/// The files named after parts of the tree give it their methods.
pub struct Translator<'a, 'u> {
    pub unit: &'u mut Unit<'a>,
    pub types: &'a Types,
    pub code: Code,
    pub frame: Frame,
    /// The first free register.
    pub top: Register,
    /// What the statements have needed so far.
    pub needs: Needs,
    /// How many statements have been begun.
    pub statements: usize,
    /// The most that a callee takes without a stack check, or `None` if one may recurse.
    pub callee_stack: Option<u32>,
    /// In the body of a `MODULE*`, the bytes of frame to make anew wherever R14 is loaded.
    pub bare_frame: Option<u32>,
}

impl Translator<'_, '_> {
    /// Takes the next register of the stack.
    pub fn push(&mut self) -> Register {
        assert!(self.top < ARGUMENT_REGISTERS, "`with_room` comes before any push");
        self.top += 1;
        self.top - 1
    }

    /// Runs `emit`, which pushes one value and needs this many free `registers` on the way.
    pub fn with_room(&mut self, registers: usize, emit: impl FnOnce(&mut Self)) -> Register {
        if self.top + registers <= ARGUMENT_REGISTERS {
            emit(self);
            self.top - 1
        } else {
            self.with_empty_stack(emit)
        }
    }

    /// Runs `emit` with all registers free, and pushes the value that it leaves in R0.
    pub fn with_empty_stack(&mut self, emit: impl FnOnce(&mut Self)) -> Register {
        let used = self.frame.used;
        let slots: Vec<i32> = (0..self.top).map(|register| self.spill(register)).collect();
        self.top = 0;
        emit(self);
        self.top = slots.len();
        let result = self.push();
        self.code.set(result, 0_usize);
        for (register, slot) in slots.into_iter().enumerate() {
            self.code.load(Size::Word, register, STACK, slot);
        }
        self.frame.used = used;
        result
    }

    /// Stores a register in a new word of the frame.
    pub fn spill(&mut self, register: Register) -> i32 {
        let slot = self.frame.spill_slot();
        self.code.store(Size::Word, register, STACK, slot);
        slot
    }

    /// Runs `emit` with its code counted to `line`.
    pub fn on_line<T>(&mut self, line: Line, emit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.code.line, line);
        let result = emit(self);
        self.code.line = outer;
        result
    }

    /// SYSTEM.REG. The first statement gets the registers as they were at the entry.
    pub fn read_register(&mut self, register: Register) {
        let target = self.push();
        if self.statements > 1 || register == STACK || register == encode::TRAP_REGISTER {
            self.code.set(target, register);
        } else {
            self.needs.saved |= 1 << register;
            self.code.load(Size::Word, target, STACK, self.frame.saved_at(register));
        }
    }

    /// SYSTEM.LDREG. Constants and plain variables leave the other argument registers alone.
    pub fn write_register(&mut self, register: Register, value: &Expression) {
        if let Some((size, location)) = self.plain_variable(value) {
            self.load(size, register, location);
        } else {
            let value = self.operand(value);
            self.code.set(register, value);
        }
        if let Some(bytes) = self.bare_frame.filter(|_| register == STACK) {
            step(&mut self.code, Op::Sub, STACK, bytes);
        }
    }

    /// SYSTEM.LDPSR.
    pub fn enable_interrupts(&mut self, enable: bool) {
        self.code.add(Item::Word(if enable { encode::STI } else { encode::CLI }));
    }
}
