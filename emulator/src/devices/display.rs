//! The display of the extended machine, which has modes. The board's stays in its first one.
//!
//! | Address | Load | Store |
//! |---|---|---|
//! | −8 | the word of the present mode | switches to that mode, unless there is no such |
//!
//! | Bits 31, 30 | The word stands for |
//! |---|---|
//! | 00 | the fixed mode with this number |
//! | 01, 11 | monochrome or 16 colours, with the width in 29..15 and the height in 14..0; zeros ask for the window's |
//!
//! All modes have one base, and a switch leaves the memory alone. The palette lies in the memory too.

use serde::{Deserialize, Serialize};

use crate::config::{Depth, FREE_SIZE, Layout, Screen, WIDTH_STEP};

const SIDE_BITS: u32 = 15;
/// A smaller window gives a screen with sides of this length.
const MIN_FOLLOWED_SIDE: u32 = 64;

/// The colours at power-up, as 00RRGGBB.
pub(crate) const FIRST_PALETTE: [u32; 16] = [
    0xFF_FFFF, 0xFF_0000, 0x00_FF00, 0x00_00FF, 0xFF_00FF, 0xFF_FF00, 0x00_FFFF, 0xAA_0000,
    0x00_9A00, 0x00_009A, 0x0A_CBF3, 0x00_8282, 0x8A_8A8A, 0xBE_BEBE, 0xDF_DFDF, 0x00_0000,
];

/// The display's state. A reset leaves it as it is, since the guest goes on drawing as before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Display {
    /// The width and height that the host's window has room for. They matter when the guest asks.
    pub window: (u32, u32),
    mode: u32,
    screen: Screen,
}

impl Display {
    pub(crate) fn new(layout: Layout) -> Display {
        let screen = layout.screen();
        Display { window: (screen.width, screen.height), mode: 0, screen }
    }

    /// The width and height that a guest gets which asks for those of a `window`.
    pub fn size_for(window: (u32, u32)) -> (u32, u32) {
        let width = window.0.clamp(MIN_FOLLOWED_SIDE, FREE_SIZE.0) / WIDTH_STEP * WIDTH_STEP;
        (width, window.1.clamp(MIN_FOLLOWED_SIDE, FREE_SIZE.1))
    }

    pub(crate) fn mode(&self) -> u32 {
        self.mode
    }

    pub(crate) fn screen(&self) -> Screen {
        self.screen
    }

    pub(crate) fn switch(&mut self, word: u32, layout: Layout) {
        let side = |shift: u32| word >> shift & ((1 << SIDE_BITS) - 1);
        let kind = word >> (2 * SIDE_BITS);
        let depth = match kind {
            1 => Depth::Monochrome,
            3 => Depth::Colour,
            _ => {
                if let Some(&screen) = fixed_modes(layout).as_flattened().get(word as usize) {
                    (self.mode, self.screen) = (word, screen);
                }
                return;
            }
        };
        let largest = layout.largest_screen();
        let (width, height) = match (side(SIDE_BITS), side(0)) {
            (0, 0) => Display::size_for(self.window),
            size => size,
        };
        if (1..=largest.width).contains(&width)
            && (1..=largest.height).contains(&height)
            && width.is_multiple_of(WIDTH_STEP)
        {
            self.mode = (kind << SIDE_BITS | width) << SIDE_BITS | height;
            self.screen = Screen { width, height, depth, ..self.screen };
        }
    }
}

/// The monochrome modes, then those in colour. Each depth has the size that the machine starts
/// with, and the board's, for drivers that know no other length of a row.
pub(crate) fn fixed_modes(layout: Layout) -> [[Screen; 2]; 2] {
    let first = layout.screen();
    [Depth::Monochrome, Depth::Colour].map(|depth| {
        [first, Screen::STANDARD].map(|size| Screen { depth, base: first.base, ..size })
    })
}
