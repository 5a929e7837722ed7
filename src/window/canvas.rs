//! The window's pixels: the guest's screen at the largest zoom that fits, in the middle.

use std::ops::Range;

use font8x8::legacy::BASIC_LEGACY;
use risc5_emulator::Screen;

/// A line of a notice has each row of the font twice.
const LINE_HEIGHT: usize = 16;

/// The zooms that a picture may have.
#[derive(Clone, Copy)]
pub enum Fit {
    /// Whole ones, at which all pixels have the same size.
    Whole,
    /// Any. Each pixel of the window shows the one of the screen that its top left corner lies in.
    Any,
}

/// A window's worth of pixels, and the frame that they show.
pub struct Canvas {
    screen: Screen,
    size: (usize, usize),
    /// The size of the zoomed screen.
    picture: (usize, usize),
    /// The window's pixel that shows the top left of the screen.
    origin: (usize, usize),
    /// A bit for each pixel, top line first. See [`is_white`].
    bits: Vec<u8>,
    shown: Vec<u8>,
    /// The lines that the desktop lacks.
    stale: Option<Range<usize>>,
}

impl Canvas {
    /// A black canvas. One that is smaller than the picture shows its top left part.
    pub fn new(screen: Screen, size: (usize, usize), fit: Fit) -> Canvas {
        let room =
            (size.0 as f64 / f64::from(screen.width)).min(size.1 as f64 / f64::from(screen.height));
        let picture = match fit {
            Fit::Whole => zoomed(screen, room.floor().max(1.0)),
            Fit::Any => zoomed(screen, room),
        };
        let origin = (size.0.saturating_sub(picture.0) / 2, size.1.saturating_sub(picture.1) / 2);
        let bits = vec![0; line_bytes(size.0) * size.1];
        let shown = vec![0; screen.bytes() as usize];
        Canvas { screen, size, picture, origin, bits, shown, stale: Some(0..size.1) }
    }

    /// Width and height.
    pub fn size(&self) -> (usize, usize) {
        self.size
    }

    /// The bits of some lines. Each line is a whole number of 32-bit words.
    pub fn lines(&self, lines: Range<usize>) -> &[u8] {
        let length = line_bytes(self.size.0);
        &self.bits[lines.start * length..lines.end * length]
    }

    /// Has the next `draw` name all lines.
    pub fn expose(&mut self) {
        self.stale = Some(0..self.size.1);
    }

    /// The pixel of the screen that is nearest to one of the window.
    pub fn locate(&self, x: i32, y: i32) -> (u32, u32) {
        let along = |place: i32, origin: usize, zoomed: usize, length: u32| {
            let inside = (place.max(0) as usize).saturating_sub(origin);
            ((inside * length as usize / zoomed) as u32).min(length - 1)
        };
        (
            along(x, self.origin.0, self.picture.0, self.screen.width),
            along(y, self.origin.1, self.picture.1, self.screen.height),
        )
    }

    /// Draws a frame buffer with `notice` over its top left, and tells which lines must be shown.
    pub fn draw(&mut self, frame: &[u8], notice: &str) -> Option<Range<usize>> {
        if notice.is_empty() {
            self.draw_changed_rows(frame);
        } else {
            let mut frame = frame.to_vec();
            write_notice(&mut frame, self.screen.width as usize / 8, notice);
            self.draw_changed_rows(&frame);
        }
        self.stale.take()
    }

    fn draw_changed_rows(&mut self, frame: &[u8]) {
        if frame == self.shown {
            return;
        }
        let (width, height) = (self.screen.width as usize, self.screen.height as usize);
        let visible = 0..self.picture.0.min(self.size.0);
        let columns = Vec::from_iter(visible.map(|x| x * width / self.picture.0));
        let length = line_bytes(self.size.0);
        let first_line =
            |row: usize| (self.origin.1 + (row * self.picture.1).div_ceil(height)).min(self.size.1);
        let rows = frame.rchunks(width / 8).zip(self.shown.rchunks(width / 8));
        for (y, (row, _)) in rows.enumerate().filter(|(_, (row, shown))| row != shown) {
            let (top, end) = (first_line(y), first_line(y + 1));
            let mut band = self.bits[top * length..end * length].chunks_mut(length);
            let Some(first) = band.next() else { continue };
            first.fill(0);
            for (place, &x) in (self.origin.0..).zip(&columns) {
                first[place / 8] |= u8::from(is_white(row, x)) << (place % 8);
            }
            band.for_each(|copy| copy.copy_from_slice(first));
            let stale = self.stale.get_or_insert(top..end);
            stale.end = stale.end.max(end);
        }
        self.shown.copy_from_slice(frame);
    }
}

/// Reads a pixel of a line, in the guest's frame buffer as on the canvas.
pub fn is_white(line: &[u8], x: usize) -> bool {
    line[x / 8] >> (x % 8) & 1 == 1
}

fn line_bytes(width: usize) -> usize {
    width.div_ceil(32) * 4
}

/// The width and height of `screen` at a zoom.
pub fn zoomed(screen: Screen, zoom: f64) -> (usize, usize) {
    let side = |length: u32| ((f64::from(length) * zoom).round() as usize).max(1);
    (side(screen.width), side(screen.height))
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
