//! Assembly: assembled, and each word of the result disassembled and assembled again.

use risc5_emulator::asm::{ADDRESS_LIMIT, assemble, assemble_at, disassemble};

use crate::{Reach, Shape, Target, samples};

pub const TARGET: Target = Target { name: "assembly", shape: Shape::Text, seeds, check };

const DATA: &str = r#"size = (1 << 4) * 3 / 2 % 7 - ~1 & 0xFF | 0b11 ^ 'a' >> 1
start: .word size, end - start, $; .byte 1, -128, "a\n\"", '\0'
.align 4; .space 8; .org 0x100 // a comment
end: LI R1, 0x12345678; HALT
"#;

fn seeds() -> Vec<Vec<u8>> {
    let listings = samples::noise(64, 64).map(|bytes| {
        let words = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
        let lines = words.zip((0..).step_by(4)).map(|(word, at)| disassemble(word, at) + "\n");
        lines.collect::<String>().into_bytes()
    });
    let programs = ["emulator/src/rom/boot.s", "verilog/sim/core_speed.s"].map(samples::file);
    listings.chain(programs).chain([DATA.into()]).collect()
}

fn check(input: &[u8]) -> Reach {
    let text = risc5_disk_image::text::decode(input);
    let source = String::from_utf8_lossy(&text);
    let program = match assemble(&source) {
        Ok(program) => program,
        Err(error) => {
            assert!(error.line <= source.split('\n').count(), "{error}");
            assert!(error.to_string().starts_with(&format!("{}:{}: ", error.line, error.column)));
            return Reach::Partway;
        }
    };
    assert!(program.bytes().len() <= ADDRESS_LIMIT as usize);
    let words = program.bytes().as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
    for (index, word) in words.enumerate().rev().take(32) {
        let address = 4 * index as u32;
        let text = disassemble(word, address);
        let again = assemble_at(&text, address, &[]).map(|program| program.words());
        assert_eq!(again, Ok(vec![word]), "{text} at {address:#X}");
    }
    Reach::End
}
