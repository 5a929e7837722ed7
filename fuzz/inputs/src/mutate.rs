//! Small changes to an input. A text in which a name has become another name still parses, so
//! changing words reaches the later stages far more often than changing bytes does. In the same way,
//! a program survives a changed instruction, but no byte that is put in or taken out.

use std::collections::BTreeSet;
use std::ops::Range;

use fastrand::Rng;

/// Numbers around the limits of fields, words and addresses, in the notations of all our languages.
const EDGES: &str = "0 1 -1 2 31 32 255 256 32767 32768 65535 65536 524288 1048576 4194303 \
                     16777215 16777216 2147483647 2147483648 4294967296 9223372036854775807 \
                     18446744073709551615 80000000H 0FFFFFFFFH 0X 0FFX 1.0E38 1.0E-45 0x80000000";

/// What inputs consist of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Words and lines.
    Text,
    /// Words of four bytes, for the processor.
    Instructions,
    /// Nothing that a change needs to respect.
    Bytes,
}

/// Changes inputs, with words and lines that it takes from the seeds.
pub struct Mutator {
    shape: Shape,
    words: Vec<Vec<u8>>,
    lines: Vec<Vec<u8>>,
}

/// What a word can be exchanged for without upsetting the grammar.
#[derive(PartialEq)]
enum Class {
    Name,
    Number,
    Sign,
}

fn class(word: &[u8]) -> Class {
    match word.first() {
        Some(b'0'..=b'9') => Class::Number,
        Some(first) if first.is_ascii_alphabetic() => Class::Name,
        _ => Class::Sign,
    }
}

/// Runs of letters and digits, and single signs.
fn words(text: &[u8]) -> Vec<Range<usize>> {
    let runs = text.chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric());
    ranges(runs).filter(|word| text[word.start] != b' ').collect()
}

fn lines(text: &[u8]) -> Vec<Range<usize>> {
    ranges(text.split_inclusive(|&byte| byte == b'\n')).collect()
}

/// Where pieces lie that follow each other from offset 0 on.
fn ranges<'a>(pieces: impl Iterator<Item = &'a [u8]>) -> impl Iterator<Item = Range<usize>> {
    pieces.scan(0, |end, piece| {
        *end += piece.len();
        Some(*end - piece.len()..*end)
    })
}

impl Mutator {
    /// For inputs that are like `seeds`.
    pub fn new(shape: Shape, seeds: &[Vec<u8>]) -> Mutator {
        let distinct = |pieces: fn(&[u8]) -> Vec<Range<usize>>| {
            let all = seeds.iter().flat_map(|seed| pieces(seed).into_iter().map(|at| &seed[at]));
            BTreeSet::from_iter(all).into_iter().map(<[u8]>::to_vec).collect()
        };
        Mutator { shape, words: distinct(words), lines: distinct(lines) }
    }

    /// Makes a change that keeps the shape, or else leaves it to the caller to change some bytes.
    pub fn change(&self, input: &mut Vec<u8>, rng: &mut Rng) -> bool {
        match self.shape {
            Shape::Text if rng.u8(..4) > 0 => self.change_words(input, rng),
            Shape::Instructions if rng.u8(..8) > 0 => {
                (0..rng.u8(1..8)).for_each(|_| change_instruction(input.as_chunks_mut().0, rng));
            }
            _ => return false,
        }
        true
    }

    /// Replaces, adds or drops a word, a phrase or a line.
    fn change_words(&self, text: &mut Vec<u8>, rng: &mut Rng) {
        let by_line = rng.u8(..4) == 0;
        let (pieces, foreign) =
            if by_line { (lines(text), &self.lines) } else { (words(text), &self.words) };
        let Some(mut old) = rng.choice(&pieces).cloned() else {
            return text.extend(rng.choice(foreign).into_iter().flatten());
        };
        let first = rng.usize(..pieces.len());
        let last = (first + rng.usize(..8)).min(pieces.len() - 1);
        let kind = class(&text[old.clone()]);
        let new = match rng.u8(..8) {
            0 => Vec::new(),
            1 => rng.choice(foreign).cloned().unwrap_or_default(),
            2 => text[pieces[first].start..pieces[last].end].to_vec(),
            3 if kind != Class::Sign && !by_line => {
                let edges: Vec<&str> = EDGES.split_whitespace().collect();
                edges[rng.usize(..edges.len())].into()
            }
            _ => {
                let mut others = pieces[first..].iter().map(|piece| &text[piece.clone()]);
                others.find(|other| class(other) == kind).unwrap_or_default().to_vec()
            }
        };
        if rng.u8(..if by_line { 2 } else { 8 }) == 0 {
            old.end = old.start;
        }
        text.splice(old, new);
    }
}

/// Changes one field of an instruction, or makes it a copy of another.
fn change_instruction(words: &mut [[u8; 4]], rng: &mut Rng) {
    let Some((at, other)) = rng.choice(0..words.len()).zip(rng.choice(0..words.len())) else {
        return;
    };
    let word = u32::from_le_bytes(words[at]);
    let near_a_power = (1_u32 << rng.u8(..=20)).wrapping_add_signed(rng.i32(-1..=1));
    let (field, value) = match rng.u8(..8) {
        0 => (u32::MAX, u32::from_le_bytes(words[other])),
        1 | 2 => (0xFFFF, near_a_power),
        3 => (0xF_FFFF, near_a_power.wrapping_neg()),
        _ => (0xF << [0, 16, 20, 24, 28][rng.usize(..5)], rng.u32(..)),
    };
    words[at] = (word & !field | value & field).to_le_bytes();
}
