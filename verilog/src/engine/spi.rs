//! The card's end of the SPI lines.
//!
//! The emulator's card takes an exchange whole, when it starts. This plays its answer bit by bit to
//! the hardware's clock, and checks that the hardware's pins say what the card was told.

use super::wiring::Outputs;

/// An exchange under way. In both words the next bit is the highest.
#[derive(Default)]
pub struct SpiWires {
    clock: bool,
    expected: u32,
    answer: u32,
    /// What the select line must show in the first cycle.
    selected: Option<bool>,
}

impl SpiWires {
    pub fn start(sent: u32, (answer, selected): (u32, bool)) -> SpiWires {
        let (expected, answer) = (sent.swap_bytes(), answer.swap_bytes());
        SpiWires { clock: false, expected, answer, selected: Some(selected) }
    }

    /// Whether [`SpiWires::follow`] has something to do because of the clock.
    pub fn has_edge(&self, outputs: Outputs) -> bool {
        outputs.spi_clock() != self.clock
    }

    /// The level of the card's line, or the name of the hardware's line that is wrong.
    pub fn follow(&mut self, outputs: Outputs) -> Result<bool, &'static str> {
        if self.selected.take().is_some_and(|selected| selected != outputs.selects_card()) {
            return Err("select");
        }
        match (std::mem::replace(&mut self.clock, outputs.spi_clock()), self.clock) {
            (false, true) if outputs.spi_data() != (self.expected >> 31 != 0) => {
                return Err("data");
            }
            (true, false) => (self.expected, self.answer) = (self.expected << 1, self.answer << 1),
            _ => {}
        }
        Ok(self.answer >> 31 != 0)
    }
}
