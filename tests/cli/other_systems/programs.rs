//! Boot areas that hold a small program in place of a system.

use risc5_disk_image::{Image, Kind};
use risc5_emulator::asm::assemble;

use super::{check_opaque, furnished, messages};

const CODE: usize = 0x200;

/// An image that runs `code`, with further `words` at their addresses.
fn booting(code: &str, words: &[(usize, u32)]) -> Image {
    let mut area = vec![0; 1024];
    let start = [(0, 0xE700_0000 + CODE as u32 / 4 - 1), (16, area.len() as u32)];
    for &(address, word) in start.iter().chain(words) {
        area[address..][..4].copy_from_slice(&word.to_le_bytes());
    }
    let program = assemble(code).unwrap();
    area[CODE..][..program.bytes().len()].copy_from_slice(program.bytes());
    let mut image = Image::new(Kind::FileSystem);
    image.write_boot_area(&area).unwrap();
    image
}

#[test]
fn a_bare_program_takes_the_mouse() {
    // It shows the mouse's word in the frame buffer.
    let code =
        "MOV R1, -40; MOV R2, 15; LSL R2, R2, 16; again: LDW R0, [R1]; STW R0, [R2]; B again";
    check_opaque(&furnished(&booting(code, &[])), "move 70 80", "no list of modules");
}

#[test]
fn a_bare_program_that_ignores_input_does_not_hold_a_script_up() {
    for code in ["HALT", "again: ADD R0, R0, 1; B again", "MOV R1, -40; LDW R0, [R1]; B $ - 4"] {
        let report = furnished(&booting(code, &[])).play("type a\nclick left\nwait idle", "", 0);
        assert!(report["cycles"].as_u64().unwrap() < 400_000_000);
    }
}

#[test]
fn a_trap_is_placed_with_the_descriptor_and_the_vector_of_extended_oberon() {
    const TOP: usize = 0x1A0;
    let (name, halt) = (u32::from_le_bytes(*b"Top\0"), 0xE7FF_FFFF);
    let mut words = vec![(4, halt), (20, TOP as u32), (TOP, name), (TOP + 44, 0x100)];
    let parts = [CODE, CODE, CODE, CODE, CODE + 8, CODE + 8, CODE + 8, CODE + 8, CODE + 8];
    words.extend((TOP + 52..).step_by(4).zip(parts.map(|address| address as u32)));
    // A call through R13, for trap 7 at position 1234H.
    words.push((CODE + 4, 0xD712_347D));
    let report = furnished(&booting("MOV R13, 4", &words)).play("", "", 2);
    let place = "trap 7 (assertion failed) in module Top at position 4660";
    assert!(messages(&report)[0].contains(place), "{report}");
}

#[test]
fn a_guest_that_wants_the_direct_disk_is_told_so() {
    let code = "MOV R1, -28; MOV R0, 0; STW R0, [R1]; MOV R0, 6; ROR R0, R0, 2; STW R0, [R1]; HALT";
    let [_, errors] = furnished(&booting(code, &[])).risc5("batch a.dsk", 2);
    assert!(errors.contains("needs the direct disk"), "{errors}");
}
