//! Runs assembly programs on every engine.
//!
//! Programs may name the ports. They keep R13 at 0 as a base, and leave R12 to [`delay`].

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use risc5_emulator::asm::assemble_at;
use risc5_emulator::devices::{Block, BlockStore};
use risc5_emulator::{Computer, Config, Layout, Machine, Stop};

use crate::engines;

/// Without video stalls, a program's time is the sum of its instructions' times.
pub const NO_VIDEO: Config = Config { layout: Layout::STANDARD, video: false };

const PORTS: [(&str, i64); 15] = [
    ("TIMER", -64),
    ("LEDS", -60),
    ("SERIAL", -56),
    ("SERIAL_STATUS", -52),
    ("SPI", -48),
    ("SPI_STATUS", -44),
    ("MOUSE", -40),
    ("KEYBOARD", -36),
    ("GPIO", -32),
    ("DIRECTION", -28),
    ("CLIPBOARD_LENGTH", -24),
    ("CLIPBOARD", -20),
    ("DEBUG_CONSOLE", -12),
    ("MODE", -8),
    ("ENUMERATOR", -4),
];

/// The memory image of `source` with a HALT behind it.
pub fn image(source: &str) -> Vec<u8> {
    let source = format!("{source}\nHALT");
    let program = assemble_at(&source, 0, &PORTS);
    program.unwrap_or_else(|error| panic!("{error} in {source}")).bytes().to_vec()
}

/// Statements that take exactly so many free cycles. They change R12 and the flags.
pub fn delay(cycles: u64) -> String {
    let rounds = cycles.saturating_sub(2) / 2;
    match rounds {
        0 => "NOP;".repeat(cycles as usize),
        _ => format!("LI R12, {rounds}; SUB R12, R12, 1; BNE $ - 4; {}", delay(cycles % 2)),
    }
}

/// Plays `scenario` on each engine and checks that all end alike. Gives the last computer.
pub fn play(machine: impl Fn() -> Machine, scenario: impl Fn(&mut Computer)) -> Computer {
    let computers = engines().into_iter().map(|engine| {
        let mut computer = Computer::new(machine(), engine);
        computer.stop_at_halt(true);
        scenario(&mut computer);
        computer
    });
    let state = |it: &Computer| (it.cpu, it.counts().instructions, it.cycles(), it.devices.leds);
    let last = computers.reduce(|earlier, computer| {
        let engine = computer.engine_name();
        assert_eq!(state(&computer), state(&earlier), "on {engine}");
        assert!(computer.ram.bytes() == earlier.ram.bytes(), "the memory differs on {engine}");
        computer
    });
    last.unwrap()
}

/// Runs on to a HALT.
pub fn finish(computer: &mut Computer) {
    let deadline = computer.cycles() + 10_000_000;
    assert_eq!(computer.run(deadline).unwrap(), Stop::Halt, "on {}", computer.engine_name());
}

/// Runs `source` from address 0 to its end, on a machine that `prepare` has seen first.
pub fn run_with(config: Config, source: &str, prepare: impl Fn(&mut Machine)) -> Computer {
    let image = image(source);
    play(
        || Machine::bare(config),
        |computer| {
            computer.ram.write(0, &image);
            prepare(computer);
            finish(computer);
        },
    )
}

/// Runs `source` on the standard machine without video stalls.
pub fn run(source: &str) -> Computer {
    run_with(NO_VIDEO, source, |_| {})
}

/// Checks that each program leaves the given values in R0, R1 and so on.
#[track_caller]
pub fn check_with(config: Config, prepare: impl Fn(&mut Machine), cases: &[(&str, &[i64])]) {
    for (source, expected) in cases {
        let registers = run_with(config, source, &prepare).cpu.registers;
        let expected: Vec<_> = expected.iter().map(|&value| value as u32).collect();
        assert_eq!(registers[..expected.len()], expected, "{source}");
    }
}

/// [`check_with`] on the standard machine without video stalls.
#[track_caller]
pub fn check(cases: &[(&str, &[i64])]) {
    check_with(NO_VIDEO, |_| {}, cases);
}

/// A card's blocks, which the test can still see once they are in the slot. Others read as zeros.
#[derive(Clone, Default)]
pub struct Blocks(pub Rc<RefCell<HashMap<u32, Block>>>);

impl BlockStore for Blocks {
    fn read_block(&mut self, number: u32, block: &mut Block) {
        *block = self.0.borrow().get(&number).copied().unwrap_or([0; _]);
    }

    fn write_block(&mut self, number: u32, block: &Block) {
        self.0.borrow_mut().insert(number, *block);
    }
}
