//! The address map of both layouts, byte lanes, and code that changes.

use risc5_emulator::{Config, ConfigError, Layout, Machine, ROM_WORDS, Screen, asm};

use crate::rig::{NO_VIDEO, check, check_with, finish, play, run};

fn extended(mib: u32) -> Config {
    Config { layout: Layout::extended(mib, 1280, 1024).unwrap(), video: false }
}

/// Stores 77 at one address and loads R0 from another.
fn store_and_load(to: u32, from: u32) -> String {
    format!("MOV R1, 77; LI R2, {to}; STW R1, [R2]; LI R2, {from}; LDW R0, [R2]")
}

#[test]
fn the_memory_is_mirrored_everywhere_but_for_loads_from_ports() {
    let cases = [
        (0x1000, 0x10_1000, 77),
        (0xE0_1000, 0x1000, 77),
        (0xAB00_1000, 0x1000, 77),
        (0x1003, 0x1001, 77),
        (0xFF_E000, 0xF_E000, 77),
        (0xF_FFBC, 0xFF_FFBC, 77),
        // A store to a port reaches the memory behind it too.
        (0xFF_FFC0, 0xF_FFC0, 77),
        (0xFFFF_FFFC, 0xF_FFFC, 77),
        (0xF_FFFC, 0xFF_FFFC, 0),
        (0xF_FFC0, 0x12FF_FFC0, 1),
        (0xF_FFC0, 0xEF_FFC0, 77),
    ];
    for (to, from, loaded) in cases {
        check(&[(&store_and_load(to, from), &[loaded])]);
    }
}

#[test]
fn bytes_have_lanes_in_memory_and_in_ports() {
    check(&[
        (
            "LDB R0, [R13 + at + 1]; LDB R1, [R13 + at + 3]; HALT; at: .word 0x8899AABB",
            &[0xAA, 0x88],
        ),
        ("MOV R1, -2; STB R1, [R13 + 258]; LDW R0, [R13 + 256]", &[0x00FE_0000]),
        ("LDB R0, [R13 + MOUSE + 3]; LDB R1, [R13 + MOUSE]; LDW R2, [R13 + TIMER + 3]", &[8, 0, 1]),
        ("MOV R1, 5; STB R1, [R13 + LEDS + 1]; LI R2, 0xFFFC4; LDW R0, [R2]", &[0x500]),
    ]);
    for (store, leds) in
        [("STB R1, [R13 - 60]", 5), ("STB R1, [R13 - 59]", 0), ("STW R1, [R13 - 57]", 5)]
    {
        let source = format!("MOV R0, 9; STW R0, [R13 + LEDS]; MOV R1, 0x705; {store}");
        assert_eq!(run(&source).devices.leds, leds, "{store}");
    }
}

#[test]
fn there_is_no_prefetch_to_observe() {
    let patch = "LDW R1, [R13 + new]; B go; new: MOV R0, 2; go:";
    check(&[
        (&format!("{patch} STW R1, [R13 + $ + 4]; MOV R0, 1"), &[2]),
        (&format!("{patch} STW R1, [R13 + $]; ADD R0, R0, 5"), &[5]),
        (&format!("{patch} MHI R2, 0x30; STW R1, [R2 + $ + 4]; MOV R0, 1"), &[2]),
        ("MOV R1, 7; STB R1, [R13 + $ + 4]; MOV R0, 1", &[7]),
    ]);
}

#[test]
fn code_runs_in_a_mirror_and_knows_that_address() {
    let source = "B 0x200004; MOV R1, 7; STB R1, [R13 + $ + 4]; MOV R0, 1; BL $ + 4; MOV R1, R15";
    check(&[(source, &[7, 0x20_0014])]);
}

#[test]
fn the_rom_is_mirrored_for_fetches_and_cannot_be_read_or_written() {
    let source = "B start; again: MOV R2, 5; HALT
        start: LI R3, 0xFFE000; LDW R0, [R3 + 4]; STW R3, [R3 + 4]; LDW R1, [R3 + 4]; B again - 0x2000";
    let mut rom = [0; ROM_WORDS];
    let words = asm::assemble_at(source, 0xFF_E000, &[]).unwrap().words();
    rom[..words.len()].copy_from_slice(&words);
    let computer = play(|| Machine::with_rom(NO_VIDEO, &rom), finish);
    assert_eq!(computer.cpu.registers[..3], [0, 0xFF_E000, 5]);
    assert_eq!((computer.cpu.address(), computer.cycles()), (0xFF_C008, 11));
}

#[test]
fn the_frame_buffer_is_plain_memory() {
    let computer = run("MOV R0, 1; LI R1, 0xE7F00; STW R0, [R1]; LI R1, 0xFFEFF; STB R0, [R1]");
    let frame = computer.frame_buffer();
    assert_eq!((frame.len(), frame[0], frame[frame.len() - 1]), (128 * 768, 1, 1));
}

#[test]
fn a_larger_machine_has_no_mirrors() {
    let end = extended(32).layout.ram_bytes();
    let cases = [
        (0x10_1000, 0x1000, 0),
        (0x1F0_0000, 0x1F0_0000, 77),
        (0xFF_FFC0, 0xFF_FFC0, 77),
        (end - 4, end - 4, 77),
        (end, end, 0),
        (0xFFFF_FFC0, 0xF_FFC0, 0),
        (0x1000, 0xFFFF_FFC0, 1),
    ];
    for (to, from, loaded) in cases {
        check_with(extended(32), |_| {}, &[(&store_and_load(to, from), &[loaded])]);
    }
}

#[test]
fn a_larger_machine_describes_its_screen_at_the_standard_frame_buffer() {
    let description =
        |config| [0, 4, 8, 12].map(|at| Machine::new(config).ram.word(Screen::STANDARD.base + at));
    assert_eq!(description(extended(4)), [0x5369_7A67, 1280, 1024, 0x40_0000]);
    assert_eq!(description(NO_VIDEO), [0; 4]);
}

#[test]
fn impossible_layouts_are_refused() {
    for mib in [0, 33] {
        assert_eq!(Layout::extended(mib, 1024, 768), Err(ConfigError::Memory(mib)));
    }
    for (width, height) in [(1000, 768), (0, 768), (1024, 4097)] {
        assert_eq!(Layout::extended(1, width, height), Err(ConfigError::Screen(width, height)));
    }
}
