//! From the frame buffer to pixels, for whatever shows the screen.

use crate::config::Screen;

/// A row of the screen. Equal rows have equal pixels, so comparing them finds what to draw anew.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row<'a>(&'a [u8]);

impl Screen {
    /// The rows of a frame buffer, from top to bottom.
    pub fn rows(self, frame_buffer: &[u8]) -> Vec<Row<'_>> {
        frame_buffer.rchunks(self.width as usize / 8).map(Row).collect()
    }
}

impl Row<'_> {
    /// Its pixels from left to right, each as one of the two `colours`: black, then white.
    pub fn pixels(self, colours: [u32; 2]) -> Vec<u32> {
        let decode = |&byte: &u8| -> [u32; 8] {
            std::array::from_fn(|bit| colours[usize::from(byte >> bit & 1)])
        };
        self.0.iter().flat_map(decode).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_bit_is_the_bottom_left_pixel() {
        let rows = Screen { width: 8, height: 2, base: 0 }.rows(&[0b0000_0001, 0b0100_0000]);
        assert_eq!(rows[0].pixels([3, 7]), [3, 3, 3, 3, 3, 3, 7, 3]);
        assert_eq!(rows[1].pixels([3, 7]), [7, 3, 3, 3, 3, 3, 3, 3]);
    }
}
