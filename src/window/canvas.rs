//! The window's pixels: the guest's screen at the largest whole zoom that fits, in the middle.

use font8x8::legacy::BASIC_LEGACY;
use risc5_emulator::Screen;

const BLACK: u32 = 0;
const WHITE: u32 = 0xFF_FFFF;
/// A line of a notice has each row of the font twice.
const LINE_HEIGHT: usize = 16;

/// A window's worth of pixels, and the frame that they show.
pub struct Canvas {
    screen: Screen,
    size: (usize, usize),
    zoom: usize,
    /// The window's pixel that shows the top left of the screen.
    origin: (usize, usize),
    pixels: Vec<u32>,
    shown: Vec<u8>,
}

impl Canvas {
    /// A black canvas. One that is smaller than the screen shows its top left part.
    pub fn new(screen: Screen, size: (usize, usize)) -> Canvas {
        let (width, height) = (screen.width as usize, screen.height as usize);
        let zoom = (size.0 / width).min(size.1 / height).max(1);
        let origin =
            (size.0.saturating_sub(zoom * width) / 2, size.1.saturating_sub(zoom * height) / 2);
        let (pixels, shown) = (vec![BLACK; size.0 * size.1], vec![0; screen.bytes() as usize]);
        Canvas { screen, size, zoom, origin, pixels, shown }
    }

    /// Width and height.
    pub fn size(&self) -> (usize, usize) {
        self.size
    }

    /// The pixels, top row first.
    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    /// The pixel of the screen that is nearest to one of the window.
    pub fn locate(&self, x: i32, y: i32) -> (u32, u32) {
        let along = |place: i32, origin: usize, length: u32| {
            ((place - origin as i32) / self.zoom as i32).clamp(0, length as i32 - 1) as u32
        };
        (along(x, self.origin.0, self.screen.width), along(y, self.origin.1, self.screen.height))
    }

    /// Shows a frame buffer with `notice` over its top left, and tells whether any pixel changed.
    pub fn draw(&mut self, frame: &[u8], notice: &str) -> bool {
        if notice.is_empty() {
            return self.draw_changed_rows(frame);
        }
        let mut frame = frame.to_vec();
        write_notice(&mut frame, self.screen.width as usize / 8, notice);
        self.draw_changed_rows(&frame)
    }

    fn draw_changed_rows(&mut self, frame: &[u8]) -> bool {
        if frame == self.shown {
            return false;
        }
        let (row_bytes, width) = (self.screen.width as usize / 8, self.size.0);
        let rows = frame.rchunks(row_bytes).zip(self.shown.rchunks(row_bytes));
        let bands = self.pixels[self.origin.1 * width..].chunks_mut(self.zoom * width);
        for ((row, _), band) in rows.zip(bands).filter(|((row, shown), _)| row != shown) {
            let (first, copies) = band.split_at_mut(width);
            let dots = first[self.origin.0..].chunks_mut(self.zoom).take(8 * row_bytes);
            for (x, dot) in dots.enumerate() {
                dot.fill(if row[x / 8] >> (x % 8) & 1 == 1 { WHITE } else { BLACK });
            }
            copies.chunks_mut(width).for_each(|copy| copy.copy_from_slice(first));
        }
        self.shown.copy_from_slice(frame);
        true
    }
}

/// Writes black on white, with a margin of one character, and breaks lines that are too long.
fn write_notice(frame: &mut [u8], row_bytes: usize, notice: &str) {
    let characters: Vec<Vec<char>> = notice.lines().map(|line| line.chars().collect()).collect();
    let wrapped = characters.iter().flat_map(|line| line.chunks(row_bytes - 2));
    let blank: &[char] = &[];
    let lines: Vec<&[char]> = [blank].into_iter().chain(wrapped).chain([blank]).collect();
    let columns = lines.iter().map(|line| line.len()).max().unwrap_or(0) + 2;
    for (y, row) in frame.rchunks_mut(row_bytes).take(lines.len() * LINE_HEIGHT).enumerate() {
        row[..columns].fill(0xFF);
        for (pixels, &character) in row[1..].iter_mut().zip(lines[y / LINE_HEIGHT]) {
            let glyph = BASIC_LEGACY.get(character as usize).unwrap_or(&BASIC_LEGACY['?' as usize]);
            *pixels = !glyph[y % LINE_HEIGHT / 2];
        }
    }
}
