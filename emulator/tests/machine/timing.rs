//! The time that instructions take, without and with video stalls.

use risc5_emulator::Config;

use crate::rig::{check_with, delay, run, run_with};

fn cycles_with_video(source: &str) -> u64 {
    run_with(Config::default(), source, |_| {}).cycles()
}

#[test]
fn a_unit_takes_a_full_turn_only_straight_after_its_own_kind() {
    let cases = [
        ("ADD R0, R0, 1", 1, 1),
        ("BL $ + 4", 1, 1),
        ("BNV 0", 1, 1),
        ("CLI", 1, 1),
        ("LDB R0, [R13]", 2, 2),
        ("STW R0, [R13 + LEDS]", 2, 2),
        ("MUL R0, R0, 3", 34, 64),
        ("DIV R0, R0, 3", 34, 64),
        ("FAD R0, R0, R0", 4, 4),
        ("FLOOR R0, R0, R0", 4, 4),
        ("FML R0, R0, R0", 26, 32),
        ("FDV R0, R0, R0", 27, 32),
    ];
    for (one, alone, repeated) in cases {
        assert_eq!(run(one).cycles(), alone, "{one}");
        assert_eq!(run(&format!("{one}; {one}; {one}")).cycles(), alone + 2 * repeated, "{one}");
        assert_eq!(run(&format!("{one}; NOP; {one}")).cycles(), 2 * alone + 1, "{one}");
    }
    assert_eq!(run("MUL R0, R0, 3; DIV R0, R0, 3").cycles(), 68);
    assert_eq!(run("MUL R0, R0, 3; UMUL R0, R0, 3").cycles(), 98);
}

#[test]
fn no_instruction_ends_in_a_stall() {
    // The first stalls are the cycles 0, 11, 22, 32 and 43; the line's last is 331.
    let cases = [
        (0, "NOP", 2),
        (9, "NOP", 11),
        (10, "NOP", 13),
        (9, "LDW R0, [R13]", 13),
        (10, "STW R0, [R13 + 256]", 14),
        (0, "MUL R0, R0, 3", 34),
        (8, "MUL R0, R0, 3", 43),
        (9, "MUL R0, R0, 3", 43 + 5 * 64 + 1),
        (9, "DIV R0, R0, 3", 43 + 5 * 64 + 1),
        (7, "FSB R0, R0, R0", 11 + 4 + 1),
        (6, "FML R0, R0, R0", 32 + 10 * 32 + 1),
        (5, "FDV R0, R0, R0", 32 + 10 * 32 + 1),
    ];
    for (free_cycles, last, cycles) in cases {
        let source = format!("{} {last}", delay(free_cycles));
        assert_eq!(cycles_with_video(&source), cycles, "{source}");
    }
}

#[test]
fn lines_and_frames_lose_their_stalls() {
    for (free, cycles) in [(416, 448), (319_488, 768 * 448), (334_720, 359_296), (334_721, 359_298)]
    {
        assert_eq!(cycles_with_video(&delay(free)), cycles);
    }
}

#[test]
fn a_stalled_addition_takes_the_old_carry() {
    for free_cycles in 0..32 {
        let source = format!("{} MOV R1, 1; SUB R2, R13, 1; ADC R0, R1, R1", delay(free_cycles));
        check_with(Config::default(), |_| {}, &[(&source, &[3])]);
    }
}

#[test]
fn a_load_reaches_its_device_in_its_first_free_cycle() {
    // Cycle 50000 is x = 272 of line 111, after 111 × 32 + 26 stalls.
    let read_after = |free| format!("{} LDW R0, [R13 + TIMER]", delay(free));
    let cases = [(&*read_after(46_421), &[2][..]), (&read_after(46_422), &[3])];
    check_with(Config::default(), |_| {}, &cases);
}
