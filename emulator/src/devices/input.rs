//! Keyboard and mouse, as they look once their PS/2 frames have been received.
//!
//! | Address | Load |
//! |---|---|
//! | −40 | x in 9..0, y in 21..12; right 24, middle 25, left 26; mouse ready 27; key waiting 28 |
//! | −36 | the oldest keyboard byte, which is removed |
//!
//! The mouse is ready at once: its start-up dialogue is not emulated.

use serde::{Deserialize, Serialize};

use crate::config::{Layout, Screen};

const RING: usize = 16;

/// The ring of scan codes (PS/2 set 2) that the guest has not read yet.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Keyboard {
    ring: [u8; RING],
    oldest: usize,
    next: usize,
}

impl Keyboard {
    /// Adds a byte. As on the board, one more than there is [room](Self::room) for loses them all.
    pub fn push(&mut self, code: u8) {
        self.ring[self.next] = code;
        self.next = (self.next + 1) % RING;
    }

    /// The number of unread bytes.
    pub fn waiting(&self) -> usize {
        (self.next + RING - self.oldest) % RING
    }

    /// The number of bytes that can be added safely.
    pub fn room(&self) -> usize {
        RING - 1 - self.waiting()
    }

    /// Removes the oldest byte. An empty ring gives a stale one.
    pub fn take(&mut self) -> u8 {
        let code = self.ring[self.oldest];
        if self.waiting() > 0 {
            self.oldest = (self.oldest + 1) % RING;
        }
        code
    }

    pub(crate) fn reset(&mut self) {
        (self.oldest, self.next) = (0, 0);
    }
}

/// The mouse buttons that are held down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Buttons {
    /// The left one.
    pub left: bool,
    /// The middle one.
    pub middle: bool,
    /// The right one.
    pub right: bool,
}

/// The state of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mouse {
    /// Pixels from the left.
    pub x: u32,
    /// Pixels from the bottom.
    pub y: u32,
    /// The buttons.
    pub buttons: Buttons,
    /// Positions wrap at this number.
    range: u32,
}

impl Mouse {
    pub(crate) fn new(layout: Layout) -> Mouse {
        Mouse {
            x: 0,
            y: 0,
            buttons: Buttons::default(),
            range: if layout.is_standard() { 1 << 10 } else { 1 << 12 },
        }
    }

    /// The mouse's part of the word at −40.
    pub fn word(&self) -> u32 {
        let Buttons { left, middle, right } = self.buttons;
        let state = 8 | u32::from(left) << 2 | u32::from(middle) << 1 | u32::from(right);
        let mask = self.range - 1;
        state << 24 | (self.y & mask) << 12 | self.x & mask
    }

    /// Brings the mouse onto a screen that may have shrunk.
    pub(crate) fn confine(&mut self, screen: Screen) {
        (self.x, self.y) = (self.x.min(screen.width - 1), self.y.min(screen.height - 1));
    }

    pub(crate) fn reset(&mut self) {
        (self.x, self.y, self.buttons) = (0, 0, Buttons::default());
    }
}
