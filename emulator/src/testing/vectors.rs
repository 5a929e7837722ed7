//! Results and times of the reference hardware, for single instructions and whole programs.

use crate::isa::HALT;
use crate::{Computer, Config, Engine, Flags, Machine, Stop};

/// Makes a new one of each engine to check.
pub type Engines = fn() -> Vec<Box<dyn Engine>>;

fn hex(field: &str) -> u32 {
    u32::from_str_radix(field, 16).unwrap()
}

fn rows(file: &str) -> impl Iterator<Item = Vec<&str>> {
    file.lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .map(|line| line.split(' ').collect())
}

/// Panics unless every instruction gives the reference result, with and without video.
pub fn check_instructions(engines: Engines) {
    for video in [false, true] {
        for engine in engines() {
            let mut computer =
                Computer::new(Machine::bare(Config { video, ..Config::default() }), engine);
            computer.stop_at_halt(true);
            let mut cases = 0;
            for row in rows(include_str!("../../vectors/arith.txt")) {
                let [word, b, c, flags, result, h, flags_out] =
                    std::array::from_fn(|index| hex(row[index]));
                // The branch in front leaves the units idle and the flags alone.
                computer
                    .ram
                    .write(0, [0xE700_0000, word, HALT].map(u32::to_le_bytes).as_flattened());
                let cpu = &mut computer.cpu;
                cpu.registers = [0; 16];
                cpu.registers[word as usize >> 20 & 15] = b;
                cpu.registers[word as usize & 15] = c;
                (cpu.h, cpu.flags, cpu.pc) = (0x1357_9BDF, Flags::from_bits(flags as u8), 0);

                let before = computer.cycles();
                assert_eq!(computer.run(before + 100_000).unwrap(), Stop::Halt);
                let cpu = computer.cpu;
                let outcome =
                    (cpu.registers[word as usize >> 24 & 15], cpu.h, u32::from(cpu.flags.bits()));
                assert_eq!(
                    outcome,
                    (result, h, flags_out),
                    "{} on {row:?}",
                    computer.engine_name()
                );
                if !video {
                    assert_eq!((computer.cycles() - before - 1).to_string(), row[7], "{row:?}");
                }
                cases += 1;
            }
            assert_eq!(cases, 17_554);
        }
    }
}

/// Panics unless every program ends in the reference state at the reference time.
pub fn check_programs(engines: Engines) {
    let mut image = Vec::new();
    let mut programs = 0;
    for row in rows(include_str!("../../vectors/programs.txt")) {
        match row[0] {
            "program" => image.clear(),
            "expect" => {
                check_program(engines, &image, &row[1..], programs);
                programs += 1;
            }
            _ => image.extend(row.iter().flat_map(|word| hex(word).to_le_bytes())),
        }
    }
    assert_eq!(programs, 360);
}

fn check_program(engines: Engines, image: &[u8], expected: &[&str], number: u32) {
    for video in [false, true] {
        for engine in engines() {
            let mut computer =
                Computer::new(Machine::bare(Config { video, ..Config::default() }), engine);
            computer.stop_at_halt(true);
            computer.ram.write(0, image);
            let context = format!("program {number} on {}, video {video}", computer.engine_name());
            assert_eq!(computer.run(10_000_000).unwrap(), Stop::Halt, "{context}");

            let cpu = computer.cpu;
            let state = [&cpu.registers[..], &[cpu.h, cpu.flags.bits().into()]].concat();
            assert_eq!(
                state,
                expected[..18].iter().map(|field| hex(field)).collect::<Vec<_>>(),
                "{context}"
            );
            assert_eq!(computer.counts().instructions.to_string(), expected[18], "{context}");
            assert_eq!(
                computer.cycles().to_string(),
                expected[if video { 21 } else { 19 }],
                "{context}"
            );
            assert_eq!(
                crc32fast::hash(&computer.ram.bytes()[..0x1_0000]),
                hex(expected[20]),
                "{context}"
            );
        }
    }
}
