//! A message of the host, written over the guest's screen.

use font8x8::legacy::BASIC_LEGACY;

const CHARACTER_WIDTH: usize = 8;
/// A line has each row of the font twice.
const LINE_HEIGHT: usize = 16;
/// Paper and ink.
const COLOURS: [u32; 2] = [0xFF_FFFF, 0];

/// A text in the top left of the screen, black on white, with a margin of one character.
pub struct Notice {
    /// The margins are among them.
    lines: Vec<Vec<char>>,
    columns: usize,
}

impl Notice {
    /// Lays `text` out for a screen that is `width` pixels wide.
    pub fn new(text: &str, width: usize) -> Notice {
        let wrapped = text.lines().flat_map(|line| wrap(line, width / CHARACTER_WIDTH - 2));
        let margin = (!text.is_empty()).then(Vec::new);
        let lines = Vec::from_iter(margin.clone().into_iter().chain(wrapped).chain(margin));
        let columns = lines.iter().map(Vec::len).max().unwrap_or(0) + 2;
        Notice { lines, columns }
    }

    /// Puts its part of the screen's row `y` into `pixels`.
    pub fn write_over(&self, y: usize, pixels: &mut [u32]) {
        let Some(line) = self.lines.get(y / LINE_HEIGHT) else { return };
        pixels[..self.columns * CHARACTER_WIDTH].fill(COLOURS[0]);
        for (cell, &character) in pixels.chunks_mut(CHARACTER_WIDTH).skip(1).zip(line) {
            let glyph = BASIC_LEGACY.get(character as usize).unwrap_or(&BASIC_LEGACY['?' as usize]);
            for (x, pixel) in cell.iter_mut().enumerate() {
                *pixel = COLOURS[usize::from(glyph[y % LINE_HEIGHT / 2] >> x & 1)];
            }
        }
    }
}

/// Breaks a line behind a space, or else within a word.
fn wrap(line: &str, columns: usize) -> Vec<Vec<char>> {
    let (mut lines, mut rest) = (Vec::new(), Vec::from_iter(line.chars()));
    while rest.len() > columns {
        let last = rest[..columns].iter().rposition(|&it| it == ' ').unwrap_or(columns - 1);
        lines.push(rest.drain(..=last).collect());
    }
    lines.push(rest);
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_word_that_fills_a_line_is_broken() {
        let lines = wrap("to be /a/long/path", 7).into_iter().map(String::from_iter);
        assert_eq!(Vec::from_iter(lines), ["to be ", "/a/long", "/path"]);
    }
}
