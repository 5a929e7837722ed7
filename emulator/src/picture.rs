//! From the frame buffer to pixels, for whatever shows the screen.

use crate::config::{Depth, Screen};
use crate::machine::Machine;

const BLACK_AND_WHITE: [u32; 2] = [0, 0xFF_FFFF];

/// What the screen shows at one moment. Rows are counted from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    screen: Screen,
    palette: Vec<u32>,
    frame_buffer: Vec<u8>,
}

impl Machine {
    /// The colour of each value of a pixel, as 00RRGGBB.
    pub fn palette(&self) -> Vec<u32> {
        let entry =
            |index: u32| self.ram.word(self.config().layout.palette() + 4 * index) & 0xFF_FFFF;
        match self.screen().depth {
            Depth::Monochrome => BLACK_AND_WHITE.into(),
            Depth::Colour => (0..16).map(entry).collect(),
        }
    }

    /// A copy of what the screen shows.
    pub fn picture(&self) -> Picture {
        let frame_buffer = self.frame_buffer().into();
        Picture { screen: self.screen(), palette: self.palette(), frame_buffer }
    }
}

impl Picture {
    /// Its size and depth.
    pub fn screen(&self) -> Screen {
        self.screen
    }

    /// The rows that have to be drawn where the picture `shown` is, or an unknown one.
    pub fn changed_rows(&self, shown: Option<&Picture>) -> Vec<u32> {
        let shown = shown.filter(|it| (it.screen, &it.palette) == (self.screen, &self.palette));
        (0..self.screen.height)
            .filter(|&y| shown.is_none_or(|it| it.row(y) != self.row(y)))
            .collect()
    }

    /// The colours of a row from left to right, as 00RRGGBB.
    pub fn colours(&self, y: u32) -> Vec<u32> {
        self.values(y).into_iter().map(|value| self.palette[usize::from(value)]).collect()
    }

    /// The pixels of a row from left to right, each as its place in the [palette](Machine::palette).
    pub fn values(&self, y: u32) -> Vec<u8> {
        let bytes = self.row(y).iter();
        match self.screen.depth {
            Depth::Monochrome => bytes.flat_map(|&byte| unpack::<8>(byte)).collect(),
            Depth::Colour => bytes.flat_map(|&byte| unpack::<2>(byte)).collect(),
        }
    }

    fn row(&self, y: u32) -> &[u8] {
        let length = self.screen.row_bytes() as usize;
        &self.frame_buffer[(self.screen.height - 1 - y) as usize * length..][..length]
    }
}

/// The leftmost pixel is in the lowest bits.
fn unpack<const PIXELS: usize>(byte: u8) -> [u8; PIXELS] {
    let bits = 8 / PIXELS;
    std::array::from_fn(|pixel| byte >> (pixel * bits) & ((1 << bits) - 1))
}
