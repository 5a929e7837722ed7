//! Choosing what to translate: a path through the guest's code, and a way for each memory access.

use super::arena::Tables;
use super::conventions::{Conventions, MODULE_TABLE, STACK_POINTER, stack_move};
use super::frame::charge;
use super::proofs::{Proof, Prover};
use crate::isa::{Condition, HALT, Instruction, LINK, Op, Operand, PC_MASK, Target};
use crate::machine::{Machine, ROM_START};
use crate::timing::Unit;

/// The most instructions in a trace.
pub const MAX_LENGTH: usize = 64;
const MAX_WAITING_LOOP: usize = 8;

/// What a load or store expects of its address. When that fails, it is translated again with a
/// later one of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// Aligned and in the RAM, without the help of mirroring.
    Plain,
    /// The SPI status.
    SpiStatus,
    /// The SPI data; for a load, while the master is idle.
    SpiData,
    /// Anything.
    General,
}

impl Access {
    const ALL: [Access; 4] = [Access::Plain, Access::SpiStatus, Access::SpiData, Access::General];
}

/// The least [`Access`] that is still worth trying, for each value of the program counter.
#[repr(transparent)]
pub struct Hints([u8; PC_MASK as usize + 1]);

impl Hints {
    fn get(&self, pc: u32) -> Access {
        Access::ALL[usize::from(self.0[pc as usize])]
    }

    pub fn raise(&mut self, pc: u32, access: Access) {
        self.0[pc as usize] = self.get(pc).max(access) as u8;
    }

    pub fn forget(&mut self, pc: u32) {
        self.0[pc as usize] = 0;
    }
}

/// An instruction on the path.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub pc: u32,
    pub instruction: Instruction,
    pub access: Access,
    pub proof: Proof,
    /// A bit for the register that it writes on the path, if any.
    pub writes: u16,
    /// Whether the block can be left just before it, so that the flags must be known there.
    pub may_exit: bool,
}

impl Step {
    /// The instruction at `pc`, unless it cannot be translated.
    #[inline(always)]
    fn at(machine: &Machine, pc: u32) -> Option<Step> {
        let word = machine.fetch(pc);
        let in_memory = ram_word(machine, pc).is_none_or(|at| at < machine.ram.words());
        let instruction = Instruction::decode(word);
        (in_memory && !is_barrier(machine, pc, word, instruction)).then_some(Step {
            pc,
            instruction,
            access: Access::General,
            proof: Proof::Check { reach: 0 },
            writes: writes(instruction),
            may_exit: true,
        })
    }

    fn is_branch(&self) -> bool {
        matches!(self.instruction, Instruction::Branch { .. })
    }

    /// Whether it sets C and V without reading them.
    pub fn replaces_carries(&self) -> bool {
        matches!(self.instruction, Instruction::Compute { op: Op::Add | Op::Sub, u: false, .. })
    }

    /// Its worth in the counter, without the extra cycles of a unit.
    pub fn charge(&self) -> i32 {
        charge(1, 1 + i32::from(self.is_access()))
    }

    fn is_access(&self) -> bool {
        matches!(self.instruction, Instruction::Load { .. } | Instruction::Store { .. })
    }

    pub fn next_pc(&self) -> u32 {
        (self.pc + 1) & PC_MASK
    }

    /// Where a branch by `offset` goes.
    pub fn target(&self, offset: i32) -> u32 {
        self.next_pc().wrapping_add_signed(offset) & PC_MASK
    }

    pub fn unit(&self) -> Option<Unit> {
        match self.instruction {
            Instruction::Compute { op, .. } => op.unit(),
            _ => None,
        }
    }

    pub fn sets_carries(&self) -> bool {
        matches!(self.instruction, Instruction::Compute { op: Op::Add | Op::Sub, .. })
    }
}

fn writes(instruction: Instruction) -> u16 {
    match instruction {
        Instruction::Compute { a, .. } | Instruction::MoveH { a } | Instruction::Load { a, .. } => {
            1 << a
        }
        Instruction::Branch { condition: Condition::ALWAYS, link: true, .. } => 1 << LINK,
        _ => 0,
    }
}

/// Whether a trace goes along with a branch. Those that go backwards are taken to be loops.
pub fn follows(condition: Condition, link: bool, target: Target) -> bool {
    condition == Condition::ALWAYS
        || condition != Condition::NEVER && !link && matches!(target, Target::Offset(..0))
}

/// Whether the instruction at `pc` is one that is never translated.
#[inline(always)]
pub fn is_barrier(machine: &Machine, pc: u32, word: u32, instruction: Instruction) -> bool {
    let rare = match instruction {
        Instruction::Control { condition, resume, .. } => resume || condition != Condition::NEVER,
        instruction => matches!(instruction, Instruction::MoveFlags { .. }),
    };
    rare || word == HALT || machine.watch.has_breakpoint(pc)
}

/// The index of the RAM word that the instruction at `pc` comes from, unless it is in the ROM.
pub fn ram_word(machine: &Machine, pc: u32) -> Option<usize> {
    (pc < ROM_START).then(|| machine.ram_address(pc * 4) as usize / 4)
}

/// A path with one entry. Branches that leave it become exits.
#[derive(Default)]
pub struct Trace {
    pub steps: Vec<Step>,
    /// Where the path goes on, unless its last instruction is a call or a branch to a register.
    pub next: Option<u32>,
    /// The instruction that runs next, if that is known and it overwrites N and Z. The block need
    /// not save the flags that it sets: a block is left before the limit, so no run stops in between.
    pub successor: Option<Step>,
    /// What the translation may rely on.
    pub conventions: Option<Conventions>,
    /// Whether the last instruction may have broken them.
    pub doubts_conventions: bool,
    prover: Prover,
}

impl Trace {
    /// Follows the code from `pc` for at most `length` instructions, and perhaps for none.
    /// It ends where it joins another block. `taken` is the known outcome of a branch at `pc`.
    pub fn follow(
        &mut self,
        machine: &Machine,
        tables: &Tables,
        pc: u32,
        taken: Option<bool>,
        length: usize,
    ) {
        self.walk(machine, tables, pc, taken, length);
        let callee = self.steps.last().and_then(|last| match last.instruction {
            Instruction::Branch { target: Target::Offset(offset), .. } => Some(last.target(offset)),
            _ => None,
        });
        let successor = self.next.or(callee).and_then(|pc| Step::at(machine, pc));
        self.successor = successor
            .filter(|step| step.writes != 0 && !step.is_branch() && !self.doubts_conventions);
    }

    /// The program counters of all instructions that the translation depends on.
    pub fn sources(&self) -> impl Iterator<Item = u32> {
        self.steps.iter().chain(&self.successor).map(|step| step.pc)
    }

    fn walk(
        &mut self,
        machine: &Machine,
        tables: &Tables,
        pc: u32,
        mut taken: Option<bool>,
        length: usize,
    ) {
        self.steps.clear();
        self.prover.restart(self.conventions, machine.config().layout.ram_bytes());
        // A waiting loop is recognised only in one piece.
        let least_length = if taken.is_some() { 1 } else { MAX_WAITING_LOOP };
        (self.next, self.doubts_conventions) = (Some(pc), false);
        while let Some(pc) = self.next {
            // A block cannot link to the next one right after a unit, so that is no place to end.
            let after_unit = self.steps.last().is_some_and(|step| step.unit().is_some());
            let joins = self.steps.len() >= least_length && tables.entries[pc as usize] != 0;
            let length = if after_unit {
                MAX_LENGTH
            } else if joins {
                0
            } else {
                length
            };
            if self.steps.len() >= length {
                return;
            }
            let Some(mut step) = Step::at(machine, pc) else { return };
            let mut loops = false;
            self.next = Some(step.next_pc());
            match &mut step.instruction {
                Instruction::Load { .. } | Instruction::Store { .. } => {
                    step.access = tables.hints.get(pc)
                }
                Instruction::Branch { condition, link, target } => {
                    if let Some(taken) = taken.take() {
                        *condition = if taken { Condition::ALWAYS } else { Condition::NEVER };
                        step.writes = u16::from(taken && *link) << LINK;
                    }
                    step.may_exit = ![Condition::ALWAYS, Condition::NEVER].contains(condition);
                    if follows(*condition, *link, *target) {
                        self.next = match (*link, *target) {
                            (false, Target::Offset(offset)) => {
                                loops = offset < 0;
                                Some(step.target(offset))
                            }
                            _ => None,
                        };
                    }
                }
                &mut Instruction::Compute { op, u, .. } => {
                    step.may_exit = op.unit().is_some() || u && step.sets_carries();
                }
                Instruction::Control { enable, .. } => step.may_exit = *enable == Some(true),
                _ => step.may_exit = false,
            }
            self.prover.prove(&mut step, &mut self.steps);
            if self.conventions.is_some()
                && step.writes & (1 << STACK_POINTER | 1 << MODULE_TABLE) != 0
            {
                step.may_exit = true;
                self.doubts_conventions = stack_move(step.instruction).is_none();
            }
            self.steps.push(step);
            if loops || self.doubts_conventions {
                return;
            }
        }
    }

    /// The steps of a loop at the end whose rounds are all alike while its loads give the same.
    pub fn waiting_loop(&self) -> &[Step] {
        let head = self.steps.iter().rposition(|step| Some(step.pc) == self.next);
        let round = head.map_or(&[][..], |head| &self.steps[head..]);
        if round.len() <= MAX_WAITING_LOOP && repeats_itself(round) { round } else { &[] }
    }
}

/// Whether no register carries a value from one round of a loop to the next.
fn repeats_itself(round: &[Step]) -> bool {
    let Some((_, body)) = round.split_last() else { return false };
    let mut stale = body.iter().fold(0, |registers, step| registers | step.writes);
    body.iter().all(|step| {
        let reads: u16 = match step.instruction {
            Instruction::Compute { op, b, n, .. } if !step.may_exit => {
                let c = if let Operand::Register(c) = n { 1 << c } else { 0 };
                if op == Op::Mov { c } else { c | 1 << b }
            }
            Instruction::Load { b, .. } => 1 << b,
            _ => return false,
        };
        let fresh = reads & stale == 0;
        stale &= !step.writes;
        fresh
    })
}
