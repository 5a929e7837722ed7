//! A DVI monitor: finds the symbols in the bits of the four lanes, and the picture in the symbols.

use std::ops::Range;

use risc5_emulator::Screen;

const CLOCK_SYMBOL: u16 = 0b00000_11111;
/// By vertical and horizontal sync, as two bits.
const CONTROL_SYMBOLS: [u16; 4] = [0b11010_10100, 0b00101_01011, 0b01010_10100, 0b10101_01011];
/// TMDS keeps the ones and zeros of a line this close to equal.
const MAX_IMBALANCE: i32 = 10;

/// One frame, as it arrived. Pixels count from the first visible one of a line, lines from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// The visible pixels, in the order and form of the frame buffer.
    pub frame_buffer: Vec<u8>,
    /// The length of a line.
    pub line_pixels: usize,
    /// The length of a frame.
    pub lines: usize,
    /// The pixels of each line for which the horizontal sync is low.
    pub hsync: Range<usize>,
    /// The lines for which the vertical sync is high.
    pub vsync: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pixel {
    Visible { white: bool },
    Blank { hsync: bool, vsync: bool },
}

/// The monitor. It keeps all that it has seen.
#[derive(Default)]
pub struct Monitor {
    /// The last ten bits of blue, green, red and the clock.
    lanes: [u16; 4],
    imbalance: [i32; 3],
    bits_since_symbol: Option<u32>,
    is_locked: bool,
    pixels: Vec<Pixel>,
}

/// The byte that a TMDS data symbol stands for.
fn decode(symbol: u16) -> u8 {
    let bits = if symbol & 0x200 != 0 { !symbol } else { symbol } as u8;
    bits ^ bits << 1 ^ if symbol & 0x100 != 0 { 0 } else { 0xFE }
}

impl Monitor {
    /// Takes the next bit of each lane.
    pub fn take_bits(&mut self, bits: u8) -> Result<(), &'static str> {
        for (index, lane) in self.lanes.iter_mut().enumerate() {
            *lane = *lane >> 1 | u16::from(bits >> index & 1) << 9;
        }
        self.bits_since_symbol = self.bits_since_symbol.map(|bits| bits + 1);
        let [blue, green, red, clock] = self.lanes;
        if clock != CLOCK_SYMBOL {
            return Ok(());
        }
        match self.bits_since_symbol.replace(0) {
            Some(10) => {}
            Some(_) if self.is_locked => return Err("the clock lane is uneven"),
            _ => return Ok(()),
        }
        self.is_locked = true;
        let pixel = self.pixel([blue, green, red])?;
        self.pixels.push(pixel);
        Ok(())
    }

    fn pixel(&mut self, symbols: [u16; 3]) -> Result<Pixel, &'static str> {
        let control = symbols.map(|symbol| CONTROL_SYMBOLS.iter().position(|&it| it == symbol));
        if let [Some(syncs), Some(0), Some(0)] = control {
            self.imbalance = [0; 3];
            return Ok(Pixel::Blank { hsync: syncs & 1 != 0, vsync: syncs & 2 != 0 });
        }
        for (imbalance, symbol) in self.imbalance.iter_mut().zip(symbols) {
            *imbalance += 2 * symbol.count_ones() as i32 - 10;
            if imbalance.abs() > MAX_IMBALANCE {
                return Err("a lane has lost the balance of ones and zeros");
            }
        }
        match symbols.map(decode) {
            [0, 0, 0] => Ok(Pixel::Visible { white: false }),
            [255, 255, 255] => Ok(Pixel::Visible { white: true }),
            _ => Err("a pixel is neither black, white nor blank"),
        }
    }

    /// The last whole frame among the pixels so far, which are then forgotten.
    pub fn take_picture(&mut self) -> Result<Picture, &'static str> {
        let pixels = std::mem::take(&mut self.pixels);
        let is_visible = |pixel: &Pixel| matches!(pixel, Pixel::Visible { .. });
        let in_vsync = |pixel: &Pixel| matches!(pixel, Pixel::Blank { vsync: true, .. });
        let mut starts = Vec::new();
        let mut synced = false;
        for (index, pixel) in pixels.iter().enumerate() {
            synced |= in_vsync(pixel);
            if is_visible(pixel) && std::mem::take(&mut synced) {
                starts.push(index);
            }
        }
        let [.., start, end] = starts[..] else { return Err("no whole frame has come") };
        let frame = &pixels[start..end];

        let Screen { width, height, .. } = Screen::STANDARD;
        let (width, height) = (width as usize, height as usize);
        let gap = frame[width..].iter().position(is_visible).ok_or("a frame has only one line")?;
        let lines: Vec<_> = frame.chunks(width + gap).collect();
        let in_hsync = |pixel: &Pixel| matches!(pixel, Pixel::Blank { hsync: false, .. });
        let hsync = span(lines[0], in_hsync);
        for (number, line) in lines.iter().enumerate() {
            let visible = if number < height { 0..width } else { 0..0 };
            if span(line, is_visible) != visible || span(line, in_hsync) != hsync {
                return Err("the lines of a frame are not alike");
            }
        }

        let byte = |pixels: &[Pixel]| {
            let white = pixels.iter().map(|&pixel| pixel == Pixel::Visible { white: true });
            white.rfold(0, |byte, white| byte << 1 | u8::from(white))
        };
        let rows = lines.iter().take(height).rev();
        Ok(Picture {
            frame_buffer: rows.flat_map(|line| line[..width].chunks(8).map(byte)).collect(),
            line_pixels: width + gap,
            lines: lines.len(),
            hsync,
            vsync: span(&lines, |line| line.iter().all(in_vsync)),
        })
    }
}

/// From the first item that passes `test` to the last.
fn span<T>(items: &[T], test: impl Fn(&T) -> bool) -> Range<usize> {
    let first = items.iter().position(&test).unwrap_or(0);
    first..items.iter().rposition(&test).map_or(0, |last| last + 1)
}
