//! The source line of a trap in code that has no source map.
//!
//! The stock compiler and its descendants put into each trap instruction how many characters they
//! had read. That gives a line, if the source is at hand and is still the one that was compiled.

use std::fmt;

use risc5_compiler::object::trap;
use risc5_disk_image::{Image, text};
use risc5_emulator::Ram;

use super::callers::{self, Files};
use super::family::Family;
use super::modules;

/// A trap instruction holds its position modulo this.
const POSITIONS: usize = 1 << 16;

/// A line of a source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    /// The guest's name for the file.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
}

impl fmt::Display for SourceLine {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}, line {}", self.file, self.line)
    }
}

/// The line of the trap instruction at `address`. Its source is `Module.Mod` among the `files`, or
/// else any file of the `image` that holds the module.
pub(crate) fn line_of(ram: &Ram, address: u32, files: Files, image: &Image) -> Option<SourceLine> {
    let family = Family::of(ram)?;
    let module = modules::loaded(ram).into_iter().find(|module| module.code.contains(&address))?;
    if callers::map_of(&module, ram, files).is_some() {
        return None;
    }
    let code = module.code_words(ram);
    let (before, rest) = code.split_at_checked((address - module.code.start) as usize / 4)?;
    let traps = |words: &[u32]| -> Vec<u32> {
        words.iter().copied().filter(|&word| family.trap_number(word).is_some()).collect()
    };
    let (index, positions) =
        (traps(before).len(), positions([traps(before), traps(rest)].concat()));

    let others = std::iter::once_with(|| image.survey().files).flatten().map(|file| file.name);
    std::iter::once(format!("{}.Mod", module.name)).chain(others).find_map(|file| {
        let contents = files(&file)?;
        let source = text::plain(&contents);
        let fits = positions.iter().all(|&position| ends_a_symbol(source, position));
        let position = *positions.get(index).filter(|_| fits && declares(source, &module.name))?;
        Some(SourceLine { file, line: line_before_lookahead(&source[..position]) })
    })
}

/// The whole positions of a module's traps. Code follows its source, so they only ever fall by much
/// where they wrap around.
fn positions(traps: Vec<u32>) -> Vec<usize> {
    let mut last = 0_usize;
    let whole = traps.into_iter().map(|word| {
        let position = last - last % POSITIONS + trap::position(word) as usize;
        last = position + if position + POSITIONS / 2 < last { POSITIONS } else { 0 };
        last
    });
    whole.collect()
}

/// Whether a scanner could stand at `position`, having just read a symbol.
fn ends_a_symbol(source: &[u8], position: usize) -> bool {
    let Some(&[last, next]) = source.get(position.wrapping_sub(1)..).and_then(<[u8]>::first_chunk)
    else {
        return false;
    };
    last > b' ' && !(last.is_ascii_alphanumeric() && next.is_ascii_alphanumeric())
}

fn declares(source: &[u8], module: &str) -> bool {
    let words = source.split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.clone().zip(words.skip(1)).any(|pair| pair == (b"MODULE", module.as_bytes()))
}

/// What the compiler had `read`, without its last word or other character.
pub(crate) fn before_last_symbol(read: &[u8]) -> &[u8] {
    let read = read.trim_ascii_end();
    let letters = read.iter().rev().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    &read[..read.len().saturating_sub(letters.max(1))]
}

/// The compiler is a symbol ahead of what it translates, and that symbol may stand on a later line.
fn line_before_lookahead(read: &[u8]) -> usize {
    let (mut rest, mut comments) = (before_last_symbol(read), 0);
    loop {
        rest = match rest {
            [rest @ .., b'*', b')'] => {
                comments += 1;
                rest
            }
            [rest @ .., b'(', b'*'] if comments > 0 => {
                comments -= 1;
                rest
            }
            [rest @ .., last] if comments > 0 || *last <= b' ' => rest,
            _ => return text::with_line_ends(rest, b'\n').split(|&byte| byte == b'\n').count(),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_is_that_of_the_last_symbol_but_one() {
        let cases = [
            ("a[i]", 1),
            ("x;\rASSERT(ok)\r\rEND", 2),
            ("x;\r\nASSERT(ok) (* a\r\n(* b *) c *)\r\n;", 2),
            ("", 1),
        ];
        for (read, line) in cases {
            assert_eq!(line_before_lookahead(read.as_bytes()), line, "{read}");
        }
    }

    #[test]
    fn positions_go_on_beyond_65535() {
        let traps = [30_000, 60_000, 59_990, 100, 40_000].map(|position| position << 8);
        assert_eq!(positions(traps.into()), [30_000, 60_000, 59_990, 65_636, 105_536]);
    }
}
