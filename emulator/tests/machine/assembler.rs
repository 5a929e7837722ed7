//! The assembler and the disassembler.

use risc5_emulator::asm::{assemble, assemble_at, disassemble};
use risc5_emulator::{Layout, rom};

#[test]
fn each_form_has_its_word_and_comes_back_as_it_was_written() {
    let cases = [
        ("MOV R1, R2", 0x0100_0002),
        ("MOV R1, -65536", 0x5100_0000),
        ("MOV R15, H", 0x2F00_0000),
        ("MOV R1, FLAGS", 0x3100_0000),
        ("MHI R1, 0x8000", 0x6100_8000),
        ("LSL R1, R2, 3", 0x4121_0003),
        ("ASR R1, R2, R3", 0x0122_0003),
        ("ROR R1, R2, R3", 0x0123_0003),
        ("AND R1, R2, 0xFFFFFF00", 0x5124_FF00),
        ("ANN R1, R2, 3", 0x4125_0003),
        ("IOR R1, R2, 0xFF", 0x4126_00FF),
        ("XOR R1, R2, R3", 0x0127_0003),
        ("ADD R1, R2, 65535", 0x4128_FFFF),
        ("ADC R1, R2, -1", 0x7128_FFFF),
        ("SUB R1, R2, R3", 0x0129_0003),
        ("SBC R1, R2, R3", 0x2129_0003),
        ("MUL R1, R2, R3", 0x012A_0003),
        ("UMUL R1, R2, R3", 0x212A_0003),
        ("DIV R1, R2, R3", 0x012B_0003),
        ("UDIV R1, R2, R3", 0x212B_0003),
        ("FAD R1, R2, R3", 0x012C_0003),
        ("FLT R1, R2, R3", 0x212C_0003),
        ("FLOOR R1, R2, R3", 0x112C_0003),
        ("FSB R1, R2, R3", 0x012D_0003),
        ("FML R1, R2, R3", 0x012E_0003),
        ("FDV R1, R2, R3", 0x012F_0003),
        ("LDW R1, [R2]", 0x8120_0000),
        ("LDB R1, [R2 - 524288]", 0x9128_0000),
        ("STW R1, [R14 + 524287]", 0xA1E7_FFFF),
        ("STB R1, [R2 - 1]", 0xB12F_FFFF),
        ("B R15", 0xC700_000F),
        ("BLNE R3", 0xD900_0003),
        ("BLE 0x10", 0xE600_0003),
        ("BLLE 0xFFFFFC", 0xF6FF_FFFE),
        ("TRAPEQ 4, 1234", 0xD104_D24C),
        ("HALT", 0xE7FF_FFFF),
        ("NOP", 0xEF00_0000),
        ("STI", 0xCF00_0021),
        ("CLI", 0xCF00_0020),
        ("RTI", 0xC700_0010),
        (".word 0x01280013  // ADD R1, R2, R3", 0x0128_0013),
        (".word 0xC7000021  // STI; B R1", 0xC700_0021),
    ];
    for (text, word) in cases {
        assert_eq!(assemble(text).unwrap().words(), [word], "{text}");
        assert_eq!(disassemble(word, 0), text);
    }
}

#[test]
fn conditions_are_numbered_as_the_processor_tests_them() {
    let names = "BMI BEQ BCS BVS BLS BLT BLE B BPL BNE BCC BVC BHI BGE BGT BNV";
    for (number, name) in (0..).zip(names.split(' ')) {
        assert_eq!(assemble(&format!("{name} R0")).unwrap().words(), [0xC000_0000 | number << 24]);
    }
}

#[test]
fn every_word_survives_the_round_trip() {
    let mut state = 1u32;
    for _ in 0..40_000 {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        // Masks clear the ignored bits, or most words would be spelt as data.
        for word in [state, state & 0xFFFF_000F, state & 0xFF00_003F] {
            let address = state.rotate_left(13) & 0xFF_FFFC;
            let text = disassemble(word, address);
            assert_eq!(assemble_at(&text, address, &[]).unwrap().words(), [word], "{text}");
        }
    }
}

#[test]
fn the_rom_needs_no_data_words() {
    let rom = rom::build(Layout::STANDARD);
    assert!(rom.iter().all(|&word| !disassemble(word, 0).starts_with(".word")));
    assert!(disassemble(rom[0], 0).starts_with("B 0x"), "word 0 runs while reset is held");
}

#[test]
fn expressions_labels_and_data_give_their_values() {
    let cases: [(&str, &[u32]); 11] = [
        (".word 1 + 2 * 3, (1 + 2) * 3, 10 - 3 - 2, 1 << 4 | 3 & 6 ^ 1", &[7, 9, 5, 19]),
        (".word -7 / 2, -7 % 2, ~0, -8 >> 1", &[-4i32 as u32, 1, !0, -4i32 as u32]),
        (r".word 0x1f, 0b101, 1_000, 'A', '\'', ';'", &[31, 5, 1000, 65, 39, 59]),
        (".word end, $; end:", &[8, 4]),
        ("SIZE = end - start; start: .word SIZE; end:", &[4]),
        ("a: b: .word LATER / 2; LATER = 6", &[3]),
        (r#".byte "a;//\"\n", -1"#, &[0x2F2F_3B61, 0x00FF_0A22]),
        (".byte 1; .align 4; .space 4; .org 12; .word 2; .align 4", &[1, 0, 0, 2]),
        ("LI R1, -2; LI R1, 0", &[0x6100_FFFF, 0x4116_FFFE, 0x6100_0000, 0x4116_0000]),
        ("mov r1, h // no; statement\n\n;; trap 7", &[0x2100_0000, 0xD700_007C]),
        ("LDW R0, [R1 - 8 + 4]", &[0x801F_FFFC]),
    ];
    for (source, words) in cases {
        assert_eq!(assemble(source).unwrap().words(), words, "{source}");
    }
}

#[test]
fn a_mistake_is_named_with_its_line_and_column() {
    let deep = format!(".word {}1", "(".repeat(100_000));
    let cases = [
        ("NOP\r\nNOP\r JMP 4", "3:2: `JMP` is not an instruction or a directive"),
        ("MOV R16, 1", "1:5: expected a register (R0 to R15), found `R16`"),
        ("ADD R1, R2", "1:11: expected `,`, found the end of the statement"),
        ("NOP NOP", "1:5: expected the end of the statement, found `NOP`"),
        ("FAD R1, R2, 3", "1:13: expected a register (R0 to R15), found `3`"),
        ("LDW R1, R2, 4", "1:9: expected an address such as `[R1 + 4]`, found `R2`"),
        (
            "MOV R1, 65536",
            "1:9: 65536 is out of range for an immediate, which takes -65536 to 65535",
        ),
        ("LDW R1, [R2 + 0x80000]", "1:13: 524288 is out of range for an offset"),
        ("TRAP 16", "1:6: 16 is out of range for a trap number"),
        (".byte 256", "1:7: 256 is out of range for a byte"),
        (".word 1 << 32", "1:7: 4294967296 is out of range for a word"),
        ("NOP; .org 0", "1:11: 0 is out of range for the next address"),
        ("B 2", "1:3: the address 0x2 is not a multiple of 4"),
        (".byte 1; NOP", "1:10: the address 0x1 is not a multiple of 4"),
        ("B nowhere", "1:3: `nowhere` is not defined"),
        ("a: NOP\na = 1", "2:1: `a` is defined twice"),
        (".space n; n = 4", "1:8: `n` is needed before its value is known"),
        ("a = b; b = a", "1:5: `b` is needed before its value is known"),
        (".word 1 / (a - a); a:", "1:9: division by zero"),
        (".word 0x7FFFFFFFFFFFFFFF + 1", "1:26: the result does not fit into 64 bits"),
        (".word 0FFH", "1:7: `0FFH` is not a number"),
        (".byte \"é\" # x", "1:11: the character '#' has no meaning here"),
        (".byte \"open\nNOP", "1:7: the closing quote is missing"),
        (r#".byte "\q""#, "1:7: unknown escape"),
        (".org 0x1000000; NOP", "1:17: the program goes beyond the address 0x1000000"),
        (&deep, "1:72: the expression nests deeper than 64 levels"),
    ];
    for (source, message) in cases {
        let error = assemble(source).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_source_cut_off_anywhere_gives_a_program_or_an_error_inside_it() {
    let source = r#"é: N = ~(1 << 2) % 'a'; .byte "é\"\\", '\n'; .align 4; x: LDB R1, [R2 - N]"#;
    for (start, _) in source.char_indices() {
        for (length, _) in source[start..].char_indices() {
            if let Err(error) = assemble(&source[start..][..length]) {
                assert!(error.line == 1 && error.column <= length + 1, "{error}");
            }
        }
    }
}
