//! The interpreter's inner loop.

use super::decoded::{Decoded, Kind};
use super::idioms::{Idiom, LONG, LONGEST_IDIOM, RARE, UNKNOWN, with_idioms};
use crate::alu::{self, Sum};
use crate::cpu::Flags;
use crate::isa::{Condition, Instruction, LINK, PC_MASK};
use crate::machine::Machine;

/// Both counts in one number, so that an instruction updates them with one addition: the free
/// cycles that are left in the upper half, and the instructions done in the lower half.
#[derive(Clone, Copy)]
struct Fuel(i64);

impl Fuel {
    const MAX_CYCLES: u64 = 1 << 30;

    /// Takes one instruction of `cycles` off.
    fn burn(&mut self, cycles: i64) {
        self.0 += 1 - (cycles << 32);
    }

    /// Whether there is time for any idiom.
    fn suffices(self) -> bool {
        self.0 >= 0
    }
}

/// The most free cycles that an idiom takes. They are held back from the fuel.
const RESERVE: u64 = 2 * LONGEST_IDIOM as u64;

/// The flags, still hidden in the values that set them.
#[derive(Clone, Copy)]
struct LazyFlags {
    /// N is its sign; Z says that its lower half is 0.
    result: i64,
    /// The first operand of the last ADD or SUB.
    left: u32,
    /// Its second operand, with [`LazyFlags::SUBTRACTED`] for a SUB.
    right: u64,
}

impl LazyFlags {
    const SUBTRACTED: u64 = 1 << 32;

    fn new(Flags { n, z, c, v }: Flags) -> LazyFlags {
        // A sum that has these carries.
        let (left, right) = match (c, v) {
            (false, false) => (0, 0),
            (false, true) => (i32::MAX, 1),
            (true, false) => (-1, 1),
            (true, true) => (i32::MIN, 1 << 31),
        };
        LazyFlags { result: i64::from(n) << 63 | i64::from(!z), left: left as u32, right }
    }

    #[inline(always)]
    fn get(self) -> Flags {
        let Sum { carry, overflow, .. } = if self.right < LazyFlags::SUBTRACTED {
            alu::add(self.left, self.right as u32, false)
        } else {
            alu::subtract(self.left, self.right as u32, false)
        };
        Flags { n: self.result < 0, z: self.result as u32 == 0, c: carry, v: overflow }
    }

    #[inline(always)]
    fn add(&mut self, left: u32, right: u32) -> u32 {
        (self.left, self.right) = (left, right.into());
        left.wrapping_add(right)
    }

    #[inline(always)]
    fn subtract(&mut self, left: u32, right: u32) -> u32 {
        (self.left, self.right) = (left, u64::from(right) | LazyFlags::SUBTRACTED);
        left.wrapping_sub(right)
    }
}

/// Runs decoded instructions up to `limit` free cycles, or until one needs `Machine::step`.
/// Returns true if it stopped only because the next one is not decoded.
pub(super) fn sprint(code: &[Decoded], machine: &mut Machine, limit: u64) -> bool {
    while let Some(budget) = limit.checked_sub(machine.clock.free + RESERVE) {
        run_short_instructions(code, machine, budget.min(Fuel::MAX_CYCLES));
        let next = code.get(machine.cpu.pc as usize).unwrap_or(&Decoded::UNKNOWN);
        match next.idiom {
            UNKNOWN => return true,
            LONG if run_long_instruction(next.value, machine, limit) => {}
            LONG | RARE => break,
            _ if machine.clock.free + RESERVE > limit => break,
            // What is left is an access to a device, to a mirror or to code.
            _ => {
                machine.step_over_waits(|_| limit);
                if machine.watch.hit.is_some() || !machine.ram.stale_code.is_empty() {
                    break;
                }
            }
        }
    }
    false
}

/// Runs `word` on its unit, unless that would take the machine beyond `limit`.
#[inline(always)]
fn run_long_instruction(word: u32, machine: &mut Machine, limit: u64) -> bool {
    let Instruction::Compute { op, a, b, n, u, v } = Instruction::decode(word) else {
        return false;
    };
    let mut clock = machine.clock;
    op.unit().into_iter().for_each(|unit| clock.occupy(unit));
    if clock.free > limit {
        return false;
    }
    let cpu = &mut machine.cpu;
    let value = cpu.compute(op, cpu.registers[b], cpu.operand(n), u, v);
    cpu.write(a, value);
    cpu.pc += 1;
    machine.clock = clock;
    machine.instructions += 1;
    true
}

/// The processor's state during a sprint, in a form that the host keeps in its registers.
struct Runner<'a> {
    code: &'a [Decoded],
    words: &'a mut [[u8; 4]],
    code_marks: &'a [u8],
    registers: &'a mut [u32; 16],
    h: &'a u32,
    pc: usize,
    flags: LazyFlags,
    fuel: Fuel,
}

/// Runs up to the first instruction that takes a unit, is rare, is not decoded or has no time left.
#[inline(never)]
fn run_short_instructions(code: &[Decoded], machine: &mut Machine, budget: u64) {
    let code_marks = &machine.ram.code_marks[..];
    // On the host's stack they need no pointer of their own.
    let mut registers = machine.cpu.registers;
    let mut runner = Runner {
        code,
        words: &mut machine.ram.bytes.as_chunks_mut().0[..code_marks.len()],
        code_marks,
        pc: machine.cpu.pc as usize,
        flags: LazyFlags::new(machine.cpu.flags),
        fuel: Fuel((budget << 32) as i64),
        registers: &mut registers,
        h: &machine.cpu.h,
    };
    while runner.run_next().is_some() {}

    let Runner { pc, flags, fuel, .. } = runner;
    machine.cpu.registers = registers;
    machine.cpu.pc = pc as u32;
    machine.cpu.flags = flags.get();
    machine.clock.free += (budget as i64 - (fuel.0 >> 32)) as u64;
    machine.instructions += u64::from(fuel.0 as u32);
}

impl Runner<'_> {
    /// Runs the next instruction, or the idiom that begins with it.
    #[inline(always)]
    fn run_next(&mut self) -> Option<()> {
        let window = self
            .code
            .get(self.pc..)
            .and_then(<[_]>::first_chunk::<LONGEST_IDIOM>)
            .filter(|_| self.fuel.suffices())?;
        macro_rules! dispatch {
            ($($number:literal: $prefix:tt then [$($last:ident)*];)*) => {
                match window[0].idiom {
                    $($(Idiom::<$number, { Kind::$last as u16 }>::CODE => {
                        let mut window = window.iter();
                        run_all!(window, $prefix);
                        self.run(Kind::$last, window.next()?)
                    })*)*
                    _ => None,
                }
            };
        }
        macro_rules! run_all {
            ($window:ident, [$($kind:ident)*]) => { $(self.run(Kind::$kind, $window.next()?)?;)* };
        }
        with_idioms!(dispatch)
    }

    /// Runs one instruction, or gives nothing and changes nothing if it is left to others.
    #[inline(always)]
    fn run(&mut self, kind: Kind, this: &Decoded) -> Option<()> {
        let (b, c) = (self.registers[this.b as usize], self.registers[this.value as usize % 16]);
        let constant = this.value;
        let value = match kind {
            Kind::Rare | Kind::Long => return None,
            Kind::Mov => c,
            Kind::Lsl => b.wrapping_shl(c),
            Kind::Asr => (b as i32).wrapping_shr(c) as u32,
            Kind::Ror => b.rotate_right(c),
            Kind::And => b & c,
            Kind::Ann => b & !c,
            Kind::Ior => b | c,
            Kind::Xor => b ^ c,
            Kind::Add => self.flags.add(b, c),
            Kind::Sub => self.flags.subtract(b, c),
            Kind::MovConstant => constant,
            Kind::LslConstant => b.wrapping_shl(constant),
            Kind::AsrConstant => (b as i32).wrapping_shr(constant) as u32,
            Kind::RorConstant => b.rotate_right(constant),
            Kind::AndConstant => b & constant,
            Kind::IorConstant => b | constant,
            Kind::XorConstant => b ^ constant,
            Kind::AddConstant => self.flags.add(b, constant),
            Kind::SubConstant => self.flags.subtract(b, constant),
            Kind::MoveH => *self.h,
            Kind::LoadWord => {
                let word =
                    u32::from_le_bytes(*self.words.get(b.wrapping_add(constant) as usize / 4)?);
                self.set(this, word);
                return self.advance(2);
            }
            Kind::LoadByte => {
                let byte = *self.words.as_flattened().get(b.wrapping_add(constant) as usize)?;
                self.set(this, byte.into());
                return self.advance(2);
            }
            Kind::StoreWord => {
                let value = self.registers[this.a as usize];
                *self.data_word(b.wrapping_add(constant))? = value.to_le_bytes();
                return self.advance(2);
            }
            Kind::StoreByte => {
                let (address, value) = (b.wrapping_add(constant), self.registers[this.a as usize]);
                self.data_word(address)?[address as usize % 4] = value as u8;
                return self.advance(2);
            }
            Kind::Jump => return self.jump_if(7, constant),
            Kind::JumpIf => return self.jump_if(this.a as u8, constant),
            Kind::JumpIfMinus => return self.jump_if(0, constant),
            Kind::JumpIfPlus => return self.jump_if(8, constant),
            Kind::JumpIfEqual => return self.jump_if(1, constant),
            Kind::JumpIfUnequal => return self.jump_if(9, constant),
            Kind::JumpIfLess => return self.jump_if(5, constant),
            Kind::JumpIfAtLeast => return self.jump_if(13, constant),
            Kind::JumpIfAtMost => return self.jump_if(6, constant),
            Kind::JumpIfGreater => return self.jump_if(14, constant),
            Kind::Call => return self.call_if(7, constant),
            Kind::Return => return self.jump_if(7, (c / 4) & PC_MASK),
            Kind::TrapIf => return self.call_if(this.a as u8, (c / 4) & PC_MASK),
            Kind::TrapIfEqual => return self.call_if(1, (c / 4) & PC_MASK),
            Kind::TrapIfCarryClear => return self.call_if(10, (c / 4) & PC_MASK),
        };
        self.set(this, value);
        self.advance(1)
    }

    #[inline(always)]
    fn set(&mut self, this: &Decoded, value: u32) {
        self.registers[this.a as usize] = value;
        self.flags.result = i64::from(value as i32);
    }

    #[inline(always)]
    fn advance(&mut self, cycles: i64) -> Option<()> {
        self.pc += 1;
        self.fuel.burn(cycles);
        Some(())
    }

    /// The word of RAM that holds `address`, unless it is code.
    #[inline(always)]
    fn data_word(&mut self, address: u32) -> Option<&mut [u8; 4]> {
        let index = address as usize / 4;
        self.words.get_mut(index).filter(|_| self.code_marks[index] == 0)
    }

    #[inline(always)]
    fn jump_if(&mut self, condition: u8, target: u32) -> Option<()> {
        self.advance(1);
        if Condition(condition).holds(self.flags.get()) {
            // Keeps this a branch, which the host predicts, and not a conditional move.
            std::hint::black_box(());
            self.pc = target as usize;
        }
        Some(())
    }

    #[inline(always)]
    fn call_if(&mut self, condition: u8, target: u32) -> Option<()> {
        self.advance(1);
        if Condition(condition).holds(self.flags.get()) {
            self.registers[LINK] = self.pc as u32 * 4;
            self.flags.result = 1;
            self.pc = target as usize;
        }
        Some(())
    }
}
