//! The boot ROM, assembled from `boot.s` for each machine.

use crate::asm;
use crate::config::Layout;

/// The size of the boot ROM.
pub const ROM_WORDS: usize = 512;
/// The contents of the boot ROM.
pub type Rom = [u32; ROM_WORDS];
/// Where the processor starts: the ROM's first word.
pub(crate) const RESET_ADDRESS: u32 = 0xFF_E000;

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
