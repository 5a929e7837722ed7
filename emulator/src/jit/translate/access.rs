//! Loads and stores. Every host address that they form is checked against the size of the RAM.

use super::{Reason, Translator, own_or};
use crate::devices::Port;
use crate::isa::{Instruction, Size};
use crate::jit::flags::HostFlags;
use crate::jit::frame::{COUNTER, CYCLE_SHIFT, RAM, field, home};
use crate::jit::helpers::Call;
use crate::jit::proofs::Proof;
use crate::jit::trace::{Access, Step};
use crate::jit::x86::Width::{self, Byte, Dword, Qword};
use crate::jit::x86::{Alu, Cc, Forward, Place, RAX, RCX, Reg, Shift};

/// The address bits of the standard board.
const BUS_MASK: u32 = 0xFF_FFFF;

/// The fields of a load or store.
#[derive(Clone, Copy)]
pub struct Transfer {
    pub size: Size,
    pub a: usize,
    pub b: usize,
    pub offset: i32,
}

impl Transfer {
    fn width(self) -> Width {
        if self.size == Size::Word { Dword } else { Byte }
    }

    /// The address bits that must be clear, or are ignored.
    fn low_bits(self) -> i32 {
        if self.size == Size::Word { 3 } else { 0 }
    }
}

fn in_ram(index: Reg, displacement: i32) -> Place {
    Place::Indexed { base: RAM, index, shift: 0, displacement }
}

/// Whether a check has to work out the sum. A byte's offset can be taken from the bound instead,
/// as the RAM is larger than any offset.
fn adds_up(reach: i32, transfer: Transfer) -> bool {
    reach < 0 || reach > 0 && transfer.size == Size::Word
}

impl Translator<'_> {
    /// A load that `waits` leaves devices to the machine, which can skip the wait.
    pub(super) fn load(&mut self, step: &Step, transfer: Transfer, waits: bool) {
        if let Proof::Copy(holder) = step.proof {
            return self.copy(transfer.a, home(holder.into()));
        }
        let value = own_or(transfer.a, RAX);
        match step.access {
            Access::Plain => {
                let place = self.plain_place(step.proof, transfer);
                self.asm.load(transfer.width(), value, place);
            }
            Access::SpiStatus => {
                self.expect_address(step, transfer, field!(spi_status_address));
                self.asm.set(RAX, 0);
                let idle = self.spi_is_idle();
                self.asm.set_if(idle, RAX);
                self.asm.load(Dword, value, RAX);
            }
            Access::SpiData => {
                self.expect_address(step, transfer, field!(spi_data_address));
                let idle = self.spi_is_idle();
                self.exit_if(!idle, Reason::Surprise(step.access));
                self.asm.load(Dword, value, field!(spi_data));
            }
            Access::General => {
                let ram = self.skip_if_ram(transfer);
                if waits {
                    self.exit(Reason::Step);
                } else {
                    self.ask_machine(Call::Load(transfer.size));
                }
                let done = self.ram_case(ram, transfer);
                self.asm.load(transfer.width(), RAX, in_ram(RAX, 0));
                self.asm.land(done);
                self.asm.load(Dword, value, RAX);
            }
        }
        self.finish(transfer.a, value, HostFlags::Nothing);
    }

    pub(super) fn store(&mut self, step: &Step, transfer: Transfer) {
        match step.access {
            Access::Plain => {
                let place = self.plain_place(step.proof, transfer);
                self.exit_if_plain_code(step.proof, transfer, place);
                self.put(transfer, place);
            }
            Access::SpiData | Access::SpiStatus => {
                let (address, call) = if step.access == Access::SpiData {
                    (field!(spi_data_address), Call::StartSpi)
                } else {
                    (field!(spi_status_address), Call::ControlSpi)
                };
                self.expect_address(step, transfer, address);
                self.asm.load(Dword, RCX, home(transfer.a));
                self.call_helper(call);
            }
            Access::General => {
                let ram = self.skip_if_ram(transfer);
                self.asm.load(Dword, RCX, home(transfer.a));
                self.ask_machine(Call::Store(transfer.size));
                let done = self.ram_case(ram, transfer);
                self.asm.load(Dword, RCX, RAX);
                self.exit_if_code();
                self.put(transfer, in_ram(RCX, 0));
                self.asm.land(done);
            }
        }
        self.now.flags.host = HostFlags::Nothing;
    }

    fn put(&mut self, transfer: Transfer, place: Place) {
        let value = self.fetch(transfer.a, RAX);
        self.asm.store(transfer.width(), place, value);
    }

    /// Leaves if there is code at the place in the RAM that EAX gives.
    fn exit_if_code(&mut self) {
        self.asm.shift(Dword, Shift::Shr, RAX, 2);
        self.asm.alu(Qword, Alu::Add, RAX, field!(code_marks));
        self.exit_if_marked(0);
    }

    fn exit_if_marked(&mut self, offset: i32) {
        self.asm.alu_immediate(Byte, Alu::Cmp, Place::At(RAX, offset), 0);
        self.exit_if(!Cc::ZERO, Reason::Step);
    }

    /// [`Self::exit_if_code`] for a `place` that [`Self::plain_place`] has just given.
    fn exit_if_plain_code(&mut self, proof: Proof, transfer: Transfer, place: Place) {
        match (proof, place) {
            (Proof::Stack, _) => return,
            (Proof::Constant(address), _) => {
                self.asm.load(Qword, RAX, field!(code_marks));
                return self.exit_if_marked(address as i32 / 4);
            }
            // The check has left the address in EAX.
            (Proof::Check { reach }, _) if reach == transfer.offset && adds_up(reach, transfer) => {
            }
            (_, Place::Indexed { index, displacement, .. }) => {
                self.asm.lea(Dword, RAX, Place::At(index, displacement));
            }
            _ => unreachable!("only constant places have no index"),
        }
        self.exit_if_code();
    }

    /// The place, which does not wait for the check.
    fn plain_place(&mut self, proof: Proof, transfer: Transfer) -> Place {
        if let Proof::Constant(address) = proof {
            return Place::At(RAM, address as i32);
        }
        let base = self.fetch(transfer.b, RCX);
        if let Proof::Check { reach } = proof {
            self.check_address(base, reach, transfer);
        }
        in_ram(base, transfer.offset)
    }

    /// The check is on the same 64-bit sum that the place uses, so a wrap fails it.
    fn check_address(&mut self, base: Reg, reach: i32, transfer: Transfer) {
        const SURPRISE: Reason = Reason::Surprise(Access::Plain);
        let bytes = self.layout.ram_bytes() as i32;
        let (mut address, mut end) = (base, bytes - reach);
        if adds_up(reach, transfer) {
            (address, end) = (RAX, bytes);
            self.asm.lea(Qword, address, Place::At(base, reach));
        }
        let mut forbidden = transfer.low_bits();
        if end.count_ones() == 1 {
            forbidden |= -end;
        } else {
            self.asm.alu_immediate(Qword, Alu::Cmp, address, end);
            self.exit_if(!Cc::BELOW, SURPRISE);
        }
        if forbidden != 0 {
            self.asm.test(Qword, address, forbidden);
            self.exit_if(!Cc::ZERO, SURPRISE);
        }
    }

    fn address_into_eax(&mut self, transfer: Transfer) {
        let base = self.fetch(transfer.b, RAX);
        self.asm.lea(Dword, RAX, Place::At(base, transfer.offset));
    }

    fn expect_address(&mut self, step: &Step, transfer: Transfer, expected: Place) {
        self.address_into_eax(transfer);
        self.asm.alu(Qword, Alu::Cmp, RAX, expected);
        self.exit_if(!Cc::ZERO, Reason::Surprise(step.access));
    }

    /// Leaves the address in EAX.
    fn skip_if_ram(&mut self, transfer: Transfer) -> Forward {
        self.address_into_eax(transfer);
        let end = if self.layout.is_standard() {
            self.asm.alu_immediate(Dword, Alu::And, RAX, BUS_MASK as i32);
            Port::TIMER.address() & BUS_MASK
        } else {
            self.layout.ram_bytes()
        };
        self.asm.alu_immediate(Dword, Alu::Cmp, RAX, end as i32);
        self.asm.skip_if(Cc::BELOW)
    }

    /// Ends the case of a device, and begins that of the RAM with the place there in EAX.
    fn ram_case(&mut self, ram: Forward, transfer: Transfer) -> Forward {
        let done = self.asm.skip();
        self.asm.land(ram);
        let mirror =
            if self.layout.is_standard() { self.layout.ram_bytes() as i32 - 1 } else { -1 };
        self.asm.alu_immediate(Dword, Alu::And, RAX, mirror & !transfer.low_bits());
        done
    }

    fn call_helper(&mut self, call: Call) {
        self.add_to_counter(-self.now.refund);
        self.asm.call(self.routines.helper(call));
        self.add_to_counter(self.now.refund);
    }

    /// Calls a helper that may refuse.
    fn ask_machine(&mut self, call: Call) {
        self.call_helper(call);
        self.asm.alu_immediate(Qword, Alu::Cmp, RAX, 0);
        self.exit_if(Cc::SIGN, Reason::Step);
    }

    /// The free cycle, relative to the limit, that the counter shows once `amount` is added.
    fn free_cycle_into_rcx(&mut self, amount: i32) {
        self.asm.lea(Qword, RCX, Place::At(COUNTER, amount));
        self.asm.shift(Qword, Shift::Sar, RCX, CYCLE_SHIFT);
    }

    fn spi_is_idle(&mut self) -> Cc {
        self.free_cycle_into_rcx(-self.now.refund);
        self.asm.alu(Qword, Alu::Cmp, RCX, field!(spi_idle));
        !Cc::LESS
    }

    /// At the end of a round that asks only for the SPI status: accounts for all further rounds
    /// that would find the master busy, if they fit before the limit.
    pub(super) fn skip_spi_wait(&mut self, round: &[Step]) {
        let is_load = |step: &Step| matches!(step.instruction, Instruction::Load { .. });
        let Some(load) = round.iter().position(is_load) else { return };
        if round[load].access != Access::SpiStatus || round[load + 1..].iter().any(is_load) {
            return;
        }
        let charge = |steps: &[Step]| steps.iter().map(Step::charge).sum::<i32>();
        let cycles = charge(round) >> CYCLE_SHIFT;

        self.free_cycle_into_rcx(charge(&round[..load]));
        let asm = &mut *self.asm;
        asm.load(Qword, RAX, field!(spi_idle));
        asm.alu(Qword, Alu::Sub, RAX, RCX);
        let idle = asm.skip_if(Cc::LESS_OR_EQUAL);
        // Divides, rounding up. No wait has more than 513 cycles, so 16 bits of fraction are exact.
        asm.alu_immediate(Dword, Alu::Add, RAX, cycles - 1);
        asm.multiply_immediate(Dword, RAX, RAX, (1 << 16) / cycles + 1);
        asm.shift(Dword, Shift::Shr, RAX, 16);
        asm.multiply_immediate(Qword, RCX, RAX, charge(round));
        asm.alu(Qword, Alu::Add, RCX, COUNTER);
        let too_late = asm.skip_if(!Cc::SIGN);
        asm.load(Qword, COUNTER, RCX);
        asm.multiply_immediate(Dword, RAX, RAX, round.len() as i32);
        asm.alu(Qword, Alu::Add, RAX, field!(skipped_instructions));
        asm.store(Qword, field!(skipped_instructions), RAX);
        asm.land(idle);
        asm.land(too_late);
    }
}
