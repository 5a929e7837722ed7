//! A message of the host, written over the guest's screen.

use font8x8::legacy::BASIC_LEGACY;
use risc5_emulator::Screen;

/// A line has each row of the font twice.
const LINE_HEIGHT: usize = 16;

/// Writes into the top left of a frame buffer, black on white, with a margin of one character.
pub fn write(frame: &mut [u8], screen: Screen, notice: &str) {
    if notice.is_empty() {
        return;
    }
    let row_bytes = screen.width as usize / 8;
    let wrapped = notice.lines().flat_map(|line| wrap(line, row_bytes - 2));
    let lines = Vec::from_iter([Vec::new()].into_iter().chain(wrapped).chain([Vec::new()]));
    let columns = lines.iter().map(Vec::len).max().unwrap_or(0) + 2;
    for (y, row) in frame.rchunks_mut(row_bytes).take(lines.len() * LINE_HEIGHT).enumerate() {
        row[..columns].fill(0xFF);
        for (pixels, &character) in row[1..].iter_mut().zip(&lines[y / LINE_HEIGHT]) {
            let glyph = BASIC_LEGACY.get(character as usize).unwrap_or(&BASIC_LEGACY['?' as usize]);
            *pixels = !glyph[y % LINE_HEIGHT / 2];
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
