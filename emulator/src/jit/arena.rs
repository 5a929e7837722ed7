//! The executable mapping, and the fixed routines that enter and leave translated code.
//!
//! | Part | Holds |
//! |---|---|
//! | frame | the variables of translated code, on pages of their own |
//! | routines | entering, leaving, looking up a block, calling a helper |
//! | stubs | a call of the leaving routine for each exit, whose return address names the exit |
//! | code | the blocks |
//! | tables | what is known about each value of the program counter; mostly never touched |
//! | stack | the return addresses of translated code; likewise |

use std::io;

use super::frame::{COUNTER, Frame, RAM, field, home, slot};
use super::helpers::{Call, HELPERS, Helper};
use super::trace::Hints;
use super::x86::Width::{Dword, Qword};
use super::x86::{Alu, Assembler, Offset, Place, RAX, RBP, RBX, RCX, RDI, RDX, RSI, RSP, Reg};
use crate::isa::PC_MASK;
use crate::machine::Machine;
use crate::timing::FRAME_CYCLES;

/// The number of exits that have room for a stub.
pub const MAX_EXITS: usize = 1 << 18;
/// Where the routines start. The first is the one for a failed look-up, so an empty entry leads there.
pub const ROUTINES: Offset = size_of::<Frame>().next_multiple_of(4096) as Offset;
const STUBS: Offset = ROUTINES + 4096;
const STUB_BYTES: usize = 5;
/// Where the blocks start.
pub const CODE: Offset = STUBS + (MAX_EXITS * STUB_BYTES) as Offset;
/// Where the blocks end and the tables start.
pub const TABLES: Offset = CODE + (12 << 20);

/// What is known about each value of the program counter. All zeros is nothing.
#[repr(C)]
pub struct Tables {
    /// How far behind [`ROUTINES`] its block starts.
    pub entries: [Offset; PC_MASK as usize + 1],
    pub hints: Hints,
}

/// A stretch has fewer calls than a video frame has cycles, so they need not be counted. The rest
/// is for signal handlers.
const STACK_BYTES: usize = 8 * FRAME_CYCLES as usize + (1 << 20);
/// Where the mapping ends, and the stack starts.
const END: usize = (TABLES as usize + size_of::<Tables>() + STACK_BYTES).next_multiple_of(4096);

const CALLEE_SAVED: [Reg; 6] = [RBX, RBP, Reg(12), Reg(13), Reg(14), Reg(15)];
const CALLER_SAVED: [Reg; 7] = [RDX, RSI, RDI, Reg(8), Reg(9), Reg(10), Reg(11)];

/// The places of the fixed routines.
#[derive(Clone, Copy)]
pub struct Routines {
    enter: Offset,
    leave: Offset,
    /// Goes on at the guest address in EAX.
    pub dispatch: Offset,
    helpers: [Offset; HELPERS.len()],
}

impl Routines {
    /// The routine that makes `call` and keeps all registers but RAX and RCX.
    pub fn helper(&self, call: Call) -> Offset {
        self.helpers[call.index()]
    }

    fn assemble(asm: &mut Assembler) -> Routines {
        asm.store(Dword, field!(address), RAX);
        asm.set(RAX, 0);
        asm.push(RAX);

        let leave = asm.here();
        asm.pop(RAX);
        asm.store(Qword, field!(exit), RAX);
        asm.store(Qword, field!(counter), COUNTER);
        pinned().for_each(|(register, host)| asm.store(Dword, slot(register), host));
        asm.load(Qword, RSP, field!(host_stack));
        CALLEE_SAVED.iter().rev().for_each(|&reg| asm.pop(reg));
        asm.ret();

        let dispatch = asm.here();
        look_up(asm);
        asm.jump_to(RCX);

        let enter = asm.here();
        CALLEE_SAVED.iter().for_each(|&reg| asm.push(reg));
        asm.store(Qword, field!(host_stack), RSP);
        asm.lea(Qword, RSP, Place::Fixed(END as Offset));
        asm.load(Qword, RAM, field!(ram));
        asm.load(Qword, COUNTER, field!(counter));
        pinned().for_each(|(register, host)| asm.load(Dword, host, slot(register)));
        asm.load(Dword, RAX, field!(address));
        // A guest return without a host call lands in this loop, so the stack never runs empty.
        let bottom = asm.here();
        asm.call(dispatch);
        asm.jump(bottom);

        Routines { enter, leave, dispatch, helpers: HELPERS.map(|helper| wrap(asm, helper)) }
    }
}

fn pinned() -> impl Iterator<Item = (usize, Reg)> {
    (0..16).filter_map(|register| match home(register) {
        Place::Reg(host) => Some((register, host)),
        _ => None,
    })
}

/// Puts into RCX the host address for the guest address in EAX.
pub fn look_up(asm: &mut Assembler) {
    asm.alu_immediate(Dword, Alu::And, RAX, (PC_MASK * 4) as i32);
    asm.lea(Qword, RCX, Place::Fixed(TABLES));
    asm.load(Dword, RCX, Place::Indexed { base: RCX, index: RAX, shift: 0, displacement: 0 });
    asm.alu(Qword, Alu::Add, RCX, field!(entry_base));
}

fn wrap(asm: &mut Assembler, helper: Helper) -> Offset {
    let start = asm.here();
    CALLER_SAVED.iter().chain(&[RBX]).for_each(|&reg| asm.push(reg));
    asm.load(Qword, RBX, RSP);
    asm.load(Qword, RSP, field!(host_stack));
    asm.alu_immediate(Qword, Alu::And, RSP, -16);
    asm.load(Dword, RDI, RAX);
    asm.load(Dword, RSI, RCX);
    asm.load(Qword, RDX, COUNTER);
    asm.lea(Qword, RCX, Place::Fixed(0));
    asm.set_wide(RAX, helper as usize as u64);
    asm.call_to(RAX);
    asm.load(Qword, RSP, RBX);
    CALLER_SAVED.iter().chain(&[RBX]).rev().for_each(|&reg| asm.pop(reg));
    asm.ret();
    start
}

/// Where the exit of that number goes until it is linked.
pub fn stub(exit: usize) -> Offset {
    STUBS + (exit * STUB_BYTES) as Offset
}

/// One mapping that is writable and executable at once, since linking patches code all the time.
pub struct Arena {
    mapping: region::Allocation,
    stubs: usize,
    pub routines: Routines,
}

impl Arena {
    pub fn new() -> io::Result<Arena> {
        let mapping =
            region::alloc(END, region::Protection::READ_WRITE_EXECUTE).map_err(io::Error::other)?;
        let mut asm = Assembler::new(ROUTINES);
        let mut arena = Arena { mapping, stubs: 0, routines: Routines::assemble(&mut asm) };
        assert!(asm.here() <= STUBS);
        arena.write(ROUTINES, asm.bytes());
        arena.frame().entry_base = arena.host_address(ROUTINES);
        arena.frame().unit_charges.fill();
        arena.frame().spi_times.fill();
        Ok(arena)
    }

    fn host_address(&self, offset: Offset) -> usize {
        self.mapping.as_ptr::<u8>() as usize + offset as usize
    }

    pub fn frame(&mut self) -> &mut Frame {
        // SAFETY: the mapping is aligned to a page, is larger than a frame and began as zeros.
        // `write` keeps out of the frame, and translated code stores only valid values there.
        unsafe { &mut *self.mapping.as_mut_ptr() }
    }

    pub fn tables(&mut self) -> &mut Tables {
        // SAFETY: the tables lie within the mapping, are aligned, and hold plain integers.
        unsafe { &mut *self.mapping.as_mut_ptr::<Tables>().byte_add(TABLES as usize) }
    }

    pub fn write(&mut self, at: Offset, bytes: &[u8]) {
        assert!(at >= ROUTINES && at as usize + bytes.len() <= TABLES as usize);
        // SAFETY: the range lies within the mapping, to which no reference exists now.
        unsafe {
            let to = self.mapping.as_mut_ptr::<u8>().add(at as usize);
            to.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        }
    }

    /// Makes sure that the first `exits` exits have their stubs.
    pub fn provide_stubs(&mut self, exits: usize) {
        assert!(exits <= MAX_EXITS);
        if exits > self.stubs {
            let wanted = exits.next_multiple_of(1024);
            let mut asm = Assembler::new(stub(self.stubs));
            (self.stubs..wanted).for_each(|_| asm.call(self.routines.leave));
            self.write(asm.origin(), asm.bytes());
            self.stubs = wanted;
        }
    }

    /// Runs translated code from the state in the frame. Gives the number of the exit that it left
    /// through, or none if it met an address without a block.
    ///
    /// # Safety
    /// Every entry leads to code that was translated for a RAM of the size of the machine's, and
    /// for conventions that the registers in the frame keep. The frame has a mark for each word.
    pub unsafe fn run(&mut self, machine: &mut Machine) -> Option<usize> {
        let frame = self.frame();

        frame.ram = machine.ram.bytes.as_mut_ptr();
        frame.machine = machine;
        // SAFETY: `Routines::assemble` has put a function of this type there. Translated code
        // checks each address against the size of the RAM, which the caller vouches for.
        unsafe {
            let enter = self.host_address(self.routines.enter);
            std::mem::transmute::<usize, extern "sysv64" fn()>(enter)();
        }
        let behind_first_stub = self.host_address(stub(1));
        self.frame().exit.checked_sub(behind_first_stub).map(|bytes| bytes / STUB_BYTES)
    }
}
