//! The emulator's SD card, behind the four pins of SPI mode 0.

use risc5_emulator::devices::{BlockStore, Card};

use super::wiring::Outputs;

/// The card slot.
#[derive(Default)]
pub struct Slot {
    /// What is in it.
    pub blocks: Option<Box<dyn BlockStore>>,
    card: Card,
    clock: bool,
    /// The bits of this byte that have come, and how many of them have been answered.
    byte: u8,
    position: u32,
}

impl Slot {
    /// Sees the board's pins, and gives the level of the card's data line.
    pub(super) fn step(&mut self, pins: Outputs) -> bool {
        let was_high = std::mem::replace(&mut self.clock, pins.card_clock());
        if !pins.selects_card() {
            self.card.deselect();
            self.position = 0;
            return true;
        }
        match (was_high, self.clock) {
            (false, true) => self.byte = self.byte << 1 | u8::from(pins.card_data()),
            (true, false) if self.position == 7 => {
                self.card.exchange(self.byte, &mut self.blocks);
                self.position = 0;
            }
            (true, false) => self.position += 1,
            _ => {}
        }
        self.card.next_reply() << self.position & 0x80 != 0
    }
}
