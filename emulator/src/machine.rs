//! The whole state of the machine, and its address map.

use std::cell::OnceCell;
use std::ops::{AddAssign, Sub};

use crate::config::{Config, Layout, Screen};
use crate::cpu::Cpu;
use crate::devices::{Devices, Port};
use crate::isa::Size;
use crate::memory::Ram;
use crate::run::Watch;
use crate::timing::{Clock, next_tick};

/// The size of the boot ROM.
pub const ROM_WORDS: usize = 512;
/// The contents of the boot ROM.
pub type Rom = [u32; ROM_WORDS];

/// Instructions from this word address on come from the ROM.
pub(crate) const ROM_START: u32 = 0xFF_C000 / 4;
/// Where the processor starts: the ROM's first word.
pub(crate) const RESET_ADDRESS: u32 = 0xFF_E000;

/// The work that a machine has done, in all or between two moments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Instructions, waiting loops included. The same on every engine.
    pub instructions: u64,
    /// The share of `instructions` that the engine accounted for without executing them.
    pub skipped_instructions: u64,
    /// Cycles, stalls included. The same on every engine.
    pub cycles: u64,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, more: Counts) {
        self.instructions += more.instructions;
        self.skipped_instructions += more.skipped_instructions;
        self.cycles += more.cycles;
    }
}

impl Sub for Counts {
    type Output = Counts;

    fn sub(self, earlier: Counts) -> Counts {
        Counts {
            instructions: self.instructions - earlier.instructions,
            skipped_instructions: self.skipped_instructions - earlier.skipped_instructions,
            cycles: self.cycles - earlier.cycles,
        }
    }
}

/// A RISC5 board between two instructions. The host may change any public part between runs.
pub struct Machine {
    /// The processor.
    pub cpu: Cpu,
    /// The memory.
    pub ram: Ram,
    /// The devices.
    pub devices: Devices,
    pub(crate) clock: Clock,
    pub(crate) instructions: u64,
    pub(crate) skipped_instructions: u64,
    pub(crate) watch: Watch,
    layout: Layout,
    /// The project's own is assembled when it is first needed, since not every run begins there.
    rom: OnceCell<Box<Rom>>,
}

impl Machine {
    /// A machine just after power-up, about to run the project's boot ROM.
    pub fn new(config: Config) -> Machine {
        Machine::power_up(config, OnceCell::new())
    }

    /// A machine without a ROM, about to run the word at address 0.
    pub fn bare(config: Config) -> Machine {
        Machine::around(config, Ram::new(config.layout.ram_bytes()))
    }

    /// A [`Machine::bare`] with the memory of another machine of the same layout.
    pub fn around(config: Config, ram: Ram) -> Machine {
        assert_eq!(ram.bytes().len(), config.layout.ram_bytes() as usize);
        let mut cpu = Cpu::default();
        cpu.interrupts.pending_from = next_tick(0);
        Machine {
            cpu,
            ram,
            devices: Devices::new(config.layout),
            clock: Clock::new(config.video),
            instructions: 0,
            skipped_instructions: 0,
            watch: Watch::default(),
            layout: config.layout,
            rom: Box::new([0; ROM_WORDS]).into(),
        }
    }

    /// A machine just after power-up, about to run `rom`.
    pub fn with_rom(config: Config, rom: &Rom) -> Machine {
        Machine::power_up(config, Box::new(*rom).into())
    }

    fn power_up(config: Config, rom: OnceCell<Box<Rom>>) -> Machine {
        let mut machine = Machine { rom, ..Machine::bare(config) };
        if !config.layout.is_standard() {
            let Screen { width, height, base } = config.layout.screen();
            let mark = [Layout::MARK, width, height, base].map(u32::to_le_bytes);
            machine.ram.write(Screen::STANDARD.base, mark.as_flattened());
        }
        machine.reset();
        machine
    }

    /// Presses the reset button. Registers, flags, memory and time stay as they are.
    pub(crate) fn reset(&mut self) {
        self.cpu.jump(RESET_ADDRESS);
        self.cpu.interrupts.enabled = false;
        self.cpu.interrupts.in_handler = false;
        self.cpu.interrupts.pending_from = next_tick(self.cycles());
        self.devices.reset(self.cycles());
    }

    /// What the machine was built with.
    pub fn config(&self) -> Config {
        Config { layout: self.layout, video: self.clock.has_video() }
    }

    /// The boot ROM.
    pub fn rom(&self) -> &Rom {
        self.rom.get_or_init(|| Box::new(crate::rom::build(self.layout)))
    }

    /// The cycles gone by since power-up.
    pub fn cycles(&self) -> u64 {
        self.clock.cycles()
    }

    /// The work done since power-up.
    pub fn counts(&self) -> Counts {
        Counts {
            instructions: self.instructions,
            skipped_instructions: self.skipped_instructions,
            cycles: self.cycles(),
        }
    }

    /// The bytes of the frame buffer, in address order.
    pub fn frame_buffer(&self) -> &[u8] {
        let screen = self.layout.screen();
        &self.ram.bytes()[screen.base as usize..][..screen.bytes() as usize]
    }

    /// The instruction that runs when the program counter, in words, is `pc`.
    #[inline]
    pub fn fetch(&self, pc: u32) -> u32 {
        if pc >= ROM_START {
            self.rom()[pc as usize % ROM_WORDS]
        } else {
            self.ram.word(self.ram_address(pc * 4))
        }
    }

    /// The place in RAM that `address` reaches.
    #[inline]
    pub fn ram_address(&self, address: u32) -> u32 {
        if self.layout.is_standard() { address % Layout::STANDARD.ram_bytes() } else { address }
    }

    /// The device register that `address` reaches, if any.
    #[inline]
    pub(crate) fn port_at(&self, address: u32) -> Option<Port> {
        let missing_bits = if self.layout.is_standard() { 0xFF00_0000 } else { 0 };
        Port::at(address | missing_bits)
    }

    /// The data access of a load that starts now.
    #[inline]
    pub(crate) fn load(&mut self, address: u32, size: Size) -> u32 {
        let word = match self.port_at(address) {
            Some(port) => {
                self.watch.note_load(port);
                self.devices.load(port, self.clock.access_cycle())
            }
            None => self.ram.word(self.ram_address(address)),
        };
        match size {
            Size::Word => word,
            Size::Byte => word >> lane(address) & 0xFF,
        }
    }

    /// The data access of a store that starts now. One to a device reaches the RAM behind it too.
    #[inline(always)]
    pub(crate) fn store(&mut self, address: u32, size: Size, value: u32) {
        let on_bus = match size {
            Size::Word => {
                self.ram.set_word(self.ram_address(address), value);
                value
            }
            Size::Byte => {
                self.ram.set_byte(self.ram_address(address), value as u8);
                (value & 0xFF) << lane(address)
            }
        };
        if let Some(port) = self.port_at(address) {
            self.watch.note_store(port, on_bus);
            self.devices.store(port, on_bus, self.clock.access_cycle());
        }
    }
}

/// The position of a byte in its word, in bits.
fn lane(address: u32) -> u32 {
    address % 4 * 8
}
