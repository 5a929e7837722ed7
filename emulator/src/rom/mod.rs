//! The boot ROM, assembled from `boot.s` for each machine.

use crate::asm;
use crate::config::Layout;
use crate::machine::{RESET_ADDRESS, ROM_WORDS, Rom};

/// The ROM's assembly source.
pub const SOURCE: &str = include_str!("boot.s");

/// The ROM for a machine of that layout.
pub fn build(layout: Layout) -> Rom {
    let constants =
        [("MEMORY_LIMIT", layout.memory_limit().into()), ("STACK_TOP", layout.stack_top().into())];
    let program = asm::assemble_at(SOURCE, RESET_ADDRESS, &constants).expect("boot.s assembles");
    let words = program.words();
    let mut rom = [0; ROM_WORDS];
    rom[..words.len()].copy_from_slice(&words);
    rom
}
