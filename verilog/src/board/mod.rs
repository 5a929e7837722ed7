//! The ULX3S design, from its top level down, among models of all that is wired to its pins.

mod monitor;
mod ps2;
mod sdram;
mod slot;
mod terminal;
mod wiring;

use risc5_emulator::Rom;
use risc5_emulator::timing::FRAME_CYCLES;

pub use monitor::Picture;
pub use ps2::Ps2Device;
pub use slot::Slot;
pub use terminal::Terminal;

use crate::model::{BOARD, CYCLE_NANOSECONDS, Model};
use monitor::Monitor;
use sdram::Sdram;
use wiring::{BIT_CLOCK, Inputs, Outputs, PIXEL_CLOCK, Ps2Lines};

/// The edges of the DVI bit clock in a cycle of the processor, and in a pixel.
const CYCLE_EDGES: u32 = 30;
const PIXEL_EDGES: u32 = 10;

/// A part on the board has been treated in a way that it does not allow.
#[derive(Debug, thiserror::Error)]
#[error("in cycle {cycle} the {part} objects: {rule}")]
pub struct Objection {
    cycle: u64,
    part: &'static str,
    rule: &'static str,
}

/// The board and its surroundings. The host may change any public part between cycles.
pub struct Board {
    /// The SD card slot.
    pub slot: Slot,
    /// The far end of the serial line.
    pub terminal: Terminal,
    /// The keyboard.
    pub keyboard: Ps2Device,
    /// The mouse.
    pub mouse: Ps2Device,
    /// SW1 to SW4, from the lowest bit up.
    pub switches: u8,
    /// FIRE1, FIRE2, UP and PWR, which resets; 1 for pressed.
    pub buttons: u8,

    model: Model,
    sdram: Sdram,
    sdram_data: u16,
    /// There once the clocks of the picture run. They make the simulation many times slower.
    monitor: Option<Monitor>,
    outputs: Outputs,
    cycles: u64,
}

impl Board {
    /// A board at power-up, with `rom` in its bitstream.
    pub fn new(rom: &Rom) -> Board {
        let mut model = Model::new(&BOARD);
        let mut outputs = 0;
        for (index, &word) in (0..).zip(rom) {
            model.settle(false, wiring::rom_word(index, word));
            outputs = model.settle(true, wiring::rom_word(index, word));
        }
        Board {
            slot: Slot::default(),
            terminal: Terminal::default(),
            keyboard: Ps2Device::default(),
            mouse: Ps2Device::default(),
            switches: 0,
            buttons: 0,
            model,
            sdram: Sdram::new(CYCLE_NANOSECONDS),
            sdram_data: 0,
            monitor: None,
            outputs: Outputs(outputs),
            cycles: 0,
        }
    }

    /// The cycles since the PLL locked.
    pub fn cycles(&self) -> u64 {
        self.cycles
    }

    /// The eight LEDs.
    pub fn leds(&self) -> u8 {
        self.outputs.leds()
    }

    /// The levels of GP0 to GP4, which are pulled up.
    pub fn gpio(&self) -> u8 {
        self.outputs.gpio()
    }

    /// Whether the processor has read the mouse in the last cycle, outside an interrupt handler.
    pub fn polled_mouse(&self) -> bool {
        self.outputs.polled_mouse()
    }

    /// Runs for a number of cycles.
    pub fn run(&mut self, cycles: u64) -> Result<(), Objection> {
        self.run_until(cycles, |_| false).map(drop)
    }

    /// Runs until `done` says so, but for at most `cycles`. Tells whether it did.
    pub fn run_until(
        &mut self,
        cycles: u64,
        mut done: impl FnMut(&Board) -> bool,
    ) -> Result<bool, Objection> {
        for _ in 0..cycles {
            self.cycle()?;
            if done(self) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Runs until a whole frame has left the DVI pins. From then on the picture stays on.
    pub fn picture(&mut self) -> Result<Picture, Objection> {
        self.monitor.get_or_insert_default();
        // The beam waits for a frame to start, and the monitor for the sync at that frame's end.
        self.run(3 * FRAME_CYCLES + FRAME_CYCLES / 100)?;
        let picture = self.monitor.get_or_insert_default().take_picture();
        picture.map_err(|rule| Objection { cycle: self.cycles, part: "monitor", rule })
    }

    /// From just after one rising edge of the processor's clock to just after the next.
    fn cycle(&mut self) -> Result<(), Objection> {
        let (cycle, outputs) = (self.cycles, self.outputs);
        let mut inputs = Inputs {
            sdram_data: self.sdram_data,
            card_data: self.slot.step(outputs),
            serial: self.terminal.step(outputs.serial(), cycle),
            keyboard: self.keyboard.step(Ps2Lines::RELEASED, cycle),
            mouse: self.mouse.step(outputs.mouse(), cycle),
            switches: self.switches,
            buttons: self.buttons,
        };
        self.half_cycle(false, inputs.pack())?;
        if !outputs.sdram_clock() && self.outputs.sdram_clock() {
            let answer = self.sdram.edge(self.outputs.sdram());
            let answer = answer.map_err(|rule| Objection { cycle, part: "SDRAM", rule })?;
            // Lines that nobody drives do not keep their level.
            self.sdram_data = answer.unwrap_or(!self.sdram_data);
            inputs.sdram_data = self.sdram_data;
        }
        self.half_cycle(true, inputs.pack())?;
        self.cycles += 1;
        Ok(())
    }

    /// Half a cycle, at whose end the clock goes to `level`.
    fn half_cycle(&mut self, level: bool, pins: u64) -> Result<(), Objection> {
        let Some(monitor) = &mut self.monitor else {
            self.outputs = Outputs(self.model.settle(level, pins));
            return Ok(());
        };
        let last = if level { CYCLE_EDGES } else { CYCLE_EDGES / 2 };
        for edge in last - CYCLE_EDGES / 2 + 1..=last {
            let bit_clock = if edge % 2 == 0 { BIT_CLOCK } else { 0 };
            let pixel_clock = if edge % PIXEL_EDGES < PIXEL_EDGES / 2 { PIXEL_CLOCK } else { 0 };
            let clock = level == (edge == last);
            self.outputs = Outputs(self.model.settle(clock, pins | bit_clock | pixel_clock));
            let taken = monitor.take_bits(self.outputs.dvi());
            taken.map_err(|rule| Objection { cycle: self.cycles, part: "monitor", rule })?;
        }
        Ok(())
    }
}
