//! Our code on a system that has something else where that code reads its stack limit.
//!
//! The linker ORL leaves 12345678H there, with which every check of the stack would fail.

use anyhow::bail;
use risc5_compiler::build::Build;
use risc5_compiler::object::trap;
use risc5_disk_image::Image;
use risc5_emulator::{MAX_MIB, Ram};

const ADDRESS: u32 = 28;
const STACK_OVERFLOW: u32 = 8;

/// Whether `word` lies above every stack. The check compares with sign.
fn is_impossible(word: u32) -> bool {
    word.cast_signed() > (MAX_MIB << 20).cast_signed()
}

/// Refuses a `build` of our compilers that would trap falsely on the system of `image`.
pub fn check(build: &Build, image: &Image) -> anyhow::Result<()> {
    let area = image.boot_area().unwrap_or_default();
    let word = area.get(ADDRESS as usize..).and_then(<[u8]>::first_chunk);
    let word = word.map(|&bytes| u32::from_le_bytes(bytes)).filter(|&word| is_impossible(word));
    let mut objects = super::outputs(build).map(|output| &output.object);
    let checking =
        objects.find(|it| it.code.iter().any(|&word| trap::number(word) == Some(STACK_OVERFLOW)));
    if let Some((word, object)) = word.zip(checking) {
        bail!(
            "{} would end with a false trap 8 on this system: code of our compilers reads its stack \
             limit at address {ADDRESS}, where the image has {word:08X}H; leave out `--compiler`, so \
             that the image's own compiler serves, or run the program with `risc5 exec`",
            object.name
        );
    }
    Ok(())
}

/// Puts "no limit" in the place of an impossible one.
pub fn clear(ram: &mut Ram) {
    if is_impossible(ram.word(ADDRESS)) {
        ram.set_word(ADDRESS, 0);
    }
}
