//! The pins and the side door of `sim/engine_bench.sv`.

use risc5_emulator::devices::Port;
use risc5_emulator::timing::CYCLES_PER_MILLISECOND;
use risc5_emulator::{Cpu, Flags, Interrupts, Machine};

/// The input for the card's data line. The word on the bus lies below it.
pub const SPI_IN: u64 = 1 << 32;
/// The input for the serial line.
pub const SERIAL_IN: u64 = 1 << 33;

/// What the machine puts out during a cycle.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outputs(pub u64);

impl Outputs {
    pub fn data(self) -> u32 {
        self.0 as u32
    }

    /// In words. When an instruction ends, this is the next program counter.
    pub fn word_address(self) -> u32 {
        (self.0 >> 32) as u32 & 0x3F_FFFF
    }

    /// The byte address in RAM.
    pub fn ram_address(self) -> u32 {
        (self.word_address() * 4) & 0xF_FFFF
    }

    /// A bit for each byte to write.
    pub fn lanes(self) -> u32 {
        (self.0 >> 54) as u32 & 15
    }

    pub fn ends(self) -> bool {
        self.bit(58)
    }

    pub fn port(self) -> Option<Port> {
        Port::at(self.word_address() << 2 | !63).filter(|_| self.bit(59))
    }

    pub fn spi_clock(self) -> bool {
        self.bit(60)
    }

    pub fn spi_data(self) -> bool {
        self.bit(61)
    }

    pub fn selects_card(self) -> bool {
        self.bit(62)
    }

    pub fn serial(self) -> bool {
        self.bit(63)
    }

    fn bit(self, number: u32) -> bool {
        self.0 >> number & 1 != 0
    }
}

/// What the side door is to do. It always answers with the state.
#[derive(Clone, Copy, Debug, Default)]
pub enum Request {
    #[default]
    Read = 0,
    Write = 1,
    WriteAndReset = 2,
    WriteRom = 3,
}

/// The bench's `state_t`, lowest bits first.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct State {
    request: u32,
    rom_index: u32,
    registers: [u32; 16],
    h: u32,
    pc: u32,
    instruction: u32,
    flags: u32,
    saved_pc: u32,
    saved_flags: u8,
    enabled: u8,
    in_handler: u8,
    pending: u8,
    pending_millisecond: u32,
    video: u8,
    leds: u8,
    gpio_outputs: u8,
    gpio_direction: u8,
    gpio_inputs: u8,
    switches: u8,
    buttons: u8,
    power_on: u8,
}

const _: () = assert!(size_of::<State>() * 8 == 864 && cfg!(target_endian = "little"));

impl State {
    /// A request to take on the state of `machine`.
    pub fn of(machine: &Machine, request: Request) -> State {
        let Cpu { registers, h, flags, pc, interrupts } = machine.cpu;
        let devices = &machine.devices;
        State {
            request: request as u32,
            rom_index: 0,
            registers,
            h,
            pc,
            instruction: machine.fetch(pc),
            flags: flags.bits().into(),
            saved_pc: interrupts.saved_pc,
            saved_flags: interrupts.saved_flags.bits(),
            enabled: interrupts.enabled.into(),
            in_handler: interrupts.in_handler.into(),
            pending: (interrupts.pending_from <= machine.cycles()).into(),
            pending_millisecond: (interrupts.pending_from / CYCLES_PER_MILLISECOND) as u32,
            video: machine.config().video.into(),
            leds: devices.leds,
            gpio_outputs: devices.gpio.outputs,
            gpio_direction: devices.gpio.direction,
            gpio_inputs: devices.gpio.inputs,
            switches: devices.switches,
            buttons: devices.buttons,
            power_on: 0,
        }
    }

    /// A request to hold `machine` in the reset of power-up.
    pub fn power_on(machine: &Machine) -> State {
        State { power_on: 1, ..State::of(machine, Request::Write) }
    }

    /// A request to set a word of the ROM.
    pub fn rom_word(rom_index: u32, instruction: u32) -> State {
        State { request: Request::WriteRom as u32, rom_index, instruction, ..State::default() }
    }

    /// Puts the side door's answer into `machine`.
    pub fn copy_to(&self, machine: &mut Machine) {
        machine.cpu = Cpu {
            registers: self.registers,
            h: self.h,
            flags: Flags::from_bits(self.flags as u8),
            pc: self.pc,
            interrupts: Interrupts {
                enabled: self.enabled != 0,
                in_handler: self.in_handler != 0,
                pending_from: u64::from(self.pending_millisecond) * CYCLES_PER_MILLISECOND,
                saved_pc: self.saved_pc,
                saved_flags: Flags::from_bits(self.saved_flags),
            },
        };
        let devices = &mut machine.devices;
        devices.leds = self.leds;
        (devices.gpio.outputs, devices.gpio.direction) = (self.gpio_outputs, self.gpio_direction);
    }
}
