//! Damage to a file that knows where its numbers lie.

use std::ops::Range;

use fastrand::Rng;

/// The places of the little-endian numbers of one meaning, such as the widths of all glyphs.
pub type Field = Vec<Range<usize>>;

/// The numbers of `width` bytes that lie in `range`, one in every `step` bytes.
pub fn numbers(range: Range<usize>, width: usize, step: usize) -> Field {
    range.step_by(step).map(|start| start..start + width).collect()
}

/// `sound` with up to three numbers changed, and often with bytes changed, moved or lost too.
pub fn damaged(sound: &[u8], fields: &[Field], random: &mut Rng) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    while bytes == sound {
        for _ in 0..random.usize(..4) {
            change_numbers(&mut bytes, &fields[random.usize(..fields.len())], random);
        }
        while random.usize(..3) == 0 && !bytes.is_empty() {
            change_bytes(&mut bytes, random);
        }
    }
    bytes
}

fn change_numbers(bytes: &mut [u8], field: &Field, random: &mut Rng) {
    let Some(one) = random.choice(field) else { return };
    let mut old = [0; 4];
    old[..one.len()].copy_from_slice(&bytes[one.clone()]);
    let (old, bit) = (i32::from_le_bytes(old), 1_i32 << random.usize(..8 * one.len()));
    let new = match random.usize(..8) {
        0 => old.wrapping_add(random.i32(-4..=4)),
        1 => old ^ bit,
        2 => bit,
        3 => bit.wrapping_sub(1),
        4 => bit.wrapping_neg(),
        5 => 0,
        6 => random.i32(-256..=256),
        _ => random.i32(..),
    };
    let all = random.usize(..6) == 0;
    for place in field.iter().filter(|&place| all || place == one) {
        bytes[place.clone()].copy_from_slice(&new.to_le_bytes()[..place.len()]);
    }
}

fn change_bytes(bytes: &mut Vec<u8>, random: &mut Rng) {
    let start = random.usize(..bytes.len());
    let span = start..bytes.len().min(start + (1 << random.usize(..10)));
    match random.usize(..8) {
        0 => bytes[start] ^= 1 << random.usize(..8),
        1 => bytes.truncate(start),
        2 => bytes[span].fill([0, 0xFF, b'9', b'\r'][random.usize(..4)]),
        3 => random.fill(&mut bytes[span]),
        4 => _ = bytes.drain(span),
        5 => _ = bytes.splice(start..start, bytes[span].to_vec()),
        6 => bytes[span].reverse(),
        _ => bytes.extend((0..random.usize(..40_000)).map(|_| random.u8(..))),
    }
}
