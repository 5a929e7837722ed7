//! The interpreter's inner loop.

use super::decoded::{Decoded, Kind};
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

    /// Whether there is time for any instruction that needs no unit.
    fn suffices(self) -> bool {
        self.0 >= 0
    }
}

/// The most free cycles that an instruction without a unit takes. They are held back from the fuel.
const RESERVE: u64 = 2;

/// The flags, with N and Z still hidden in the value that set them.
#[derive(Clone, Copy)]
struct LazyFlags {
    /// N is its sign; Z says that its lower half is 0.
    result: i64,
    c: bool,
    v: bool,
}

impl LazyFlags {
    fn new(Flags { n, z, c, v }: Flags) -> LazyFlags {
        LazyFlags { result: i64::from(n) << 63 | i64::from(!z), c, v }
    }

    #[inline(always)]
    fn get(self) -> Flags {
        Flags { n: self.result < 0, z: self.result as u32 == 0, c: self.c, v: self.v }
    }

    #[inline(always)]
    fn keep_carries(&mut self, sum: Sum) -> u32 {
        (self.c, self.v) = (sum.carry, sum.overflow);
        sum.value
    }
}

/// Runs decoded instructions up to `limit` free cycles, or until one needs `Machine::step`.
/// Returns true if it stopped only because the next one is not decoded.
pub(super) fn sprint(code: &[Decoded], machine: &mut Machine, limit: u64) -> bool {
    loop {
        match run_short_instructions(code, machine, limit) {
            Some(Decoded { kind: Kind::Unknown, .. }) => return true,
            Some(Decoded { kind: Kind::Long, value, .. })
                if run_long_instruction(value, machine, limit) => {}
            _ => return false,
        }
    }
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

/// Gives the instruction that it could not run, or nothing if time has run out.
#[inline(always)]
fn run_short_instructions(code: &[Decoded], machine: &mut Machine, limit: u64) -> Option<Decoded> {
    let budget = limit.checked_sub(machine.clock.free + RESERVE)?.min(Fuel::MAX_CYCLES) as i64;
    let mut fuel = Fuel(budget << 32);
    let mut flags = LazyFlags::new(machine.cpu.flags);
    let mut pc = machine.cpu.pc as usize;
    let registers = &mut machine.cpu.registers;
    let code_marks = &machine.ram.code_marks[..];
    let words = &mut machine.ram.bytes.as_chunks_mut::<4>().0[..code_marks.len()];

    let obstacle = loop {
        let Some(this) = code.get(pc) else { break Some(Decoded::UNKNOWN) };
        macro_rules! register {
            ($field:ident) => {
                registers[this.$field as usize]
            };
        }
        macro_rules! go_to {
            ($pc:expr, $cycles:literal) => {{
                pc = $pc;
                fuel.burn($cycles);
                if !fuel.suffices() {
                    break None;
                }
            }};
        }
        macro_rules! set {
            ($value:expr) => {
                set!($value, 1)
            };
            ($value:expr, $cycles:literal) => {{
                let value: u32 = $value;
                register!(a) = value;
                flags.result = i64::from(value as i32);
                go_to!(pc + 1, $cycles)
            }};
        }
        // The place in RAM that a load or store reaches. Devices and mirrors end the sprint.
        macro_rules! place {
            () => {{
                let address = register!(b).wrapping_add(this.value) as usize;
                if address / 4 >= words.len() {
                    break Some(*this);
                }
                (address / 4, address % 4)
            }};
        }
        macro_rules! place_outside_code {
            () => {{
                let (index, lane) = place!();
                if code_marks[index] != 0 {
                    break Some(*this);
                }
                (index, lane)
            }};
        }
        macro_rules! jump_if {
            ($condition:expr) => {
                if Condition($condition).holds(flags.get()) {
                    // Keeps this a branch of the host, which predicts it, and not a conditional move.
                    std::hint::black_box(());
                    go_to!(this.value as usize, 1)
                } else {
                    go_to!(pc + 1, 1)
                }
            };
        }
        macro_rules! call {
            ($target:expr) => {{
                let target = $target as usize;
                registers[LINK] = (pc as u32 + 1) * 4;
                flags.result = 1;
                go_to!(target, 1)
            }};
        }
        macro_rules! call_register_if {
            ($condition:expr) => {
                if Condition($condition).holds(flags.get()) {
                    call!((register!(c) / 4) & PC_MASK)
                } else {
                    go_to!(pc + 1, 1)
                }
            };
        }

        match this.kind {
            Kind::Unknown | Kind::Rare | Kind::Long => break Some(*this),
            Kind::Mov => set!(register!(c)),
            Kind::Lsl => set!(register!(b).wrapping_shl(register!(c))),
            Kind::Asr => set!((register!(b) as i32).wrapping_shr(register!(c)) as u32),
            Kind::Ror => set!(register!(b).rotate_right(register!(c))),
            Kind::And => set!(register!(b) & register!(c)),
            Kind::Ann => set!(register!(b) & !register!(c)),
            Kind::Ior => set!(register!(b) | register!(c)),
            Kind::Xor => set!(register!(b) ^ register!(c)),
            Kind::Add => set!(flags.keep_carries(alu::add(register!(b), register!(c), false))),
            Kind::Sub => set!(flags.keep_carries(alu::subtract(register!(b), register!(c), false))),
            Kind::MovConstant => set!(this.value),
            Kind::LslConstant => set!(register!(b).wrapping_shl(this.value)),
            Kind::AsrConstant => set!((register!(b) as i32).wrapping_shr(this.value) as u32),
            Kind::RorConstant => set!(register!(b).rotate_right(this.value)),
            Kind::AndConstant => set!(register!(b) & this.value),
            Kind::IorConstant => set!(register!(b) | this.value),
            Kind::XorConstant => set!(register!(b) ^ this.value),
            Kind::AddConstant => {
                set!(flags.keep_carries(alu::add(register!(b), this.value, false)))
            }
            Kind::SubConstant => {
                set!(flags.keep_carries(alu::subtract(register!(b), this.value, false)))
            }
            Kind::MoveH => set!(machine.cpu.h),
            Kind::LoadWord => set!(u32::from_le_bytes(words[place!().0]), 2),
            Kind::LoadByte => {
                let (index, lane) = place!();
                set!(words[index][lane].into(), 2)
            }
            Kind::StoreWord => {
                words[place_outside_code!().0] = register!(a).to_le_bytes();
                go_to!(pc + 1, 2)
            }
            Kind::StoreByte => {
                let (index, lane) = place_outside_code!();
                words[index][lane] = register!(a) as u8;
                go_to!(pc + 1, 2)
            }
            Kind::Jump => go_to!(this.value as usize, 1),
            Kind::JumpIf => jump_if!(this.a as u8),
            Kind::JumpIfEqual => jump_if!(1),
            Kind::JumpIfUnequal => jump_if!(9),
            Kind::JumpIfLess => jump_if!(5),
            Kind::JumpIfAtLeast => jump_if!(13),
            Kind::JumpIfAtMost => jump_if!(6),
            Kind::JumpIfGreater => jump_if!(14),
            Kind::Call => call!(this.value),
            Kind::Return => go_to!(((register!(c) / 4) & PC_MASK) as usize, 1),
            Kind::TrapIf => call_register_if!(this.a as u8),
            Kind::TrapIfEqual => call_register_if!(1),
            Kind::TrapIfCarryClear => call_register_if!(10),
        }
    };

    machine.cpu.pc = pc as u32;
    machine.cpu.flags = flags.get();
    machine.clock.free += (budget - (fuel.0 >> 32)) as u64;
    machine.instructions += u64::from(fuel.0 as u32);
    obstacle
}
