//! The boot ROM: cold, warm and serial starts, on the emulated card and on stricter ones.

use std::collections::VecDeque;

use risc5_emulator::devices::{BLOCK_BYTES, BlockStore, Port};
use risc5_emulator::isa::Instruction;
use risc5_emulator::{Computer, Config, Layout, Machine, Stop};

use crate::rig::{Blocks, finish, image, play};

const FIRST_BLOCK: u32 = 0x8_0004;
const DEADLINE: u64 = 50_000_000;

/// A boot file that halts at once and claims `length` bytes, on a card with more behind it.
fn boot_file(length: u32) -> Vec<u8> {
    let mut file = image(&format!("HALT; .org 16; .word {length}, 0x1234, 0"));
    file.extend((file.len()..4 * BLOCK_BYTES).map(|index| (index % 251 + 1) as u8));
    file
}

fn card_with(file: &[u8]) -> Blocks {
    let mut blocks = Blocks::default();
    for (number, block) in (FIRST_BLOCK..).zip(file.as_chunks().0) {
        blocks.write_block(number, block);
    }
    blocks
}

fn machine_with_card(config: Config, file: &[u8]) -> Machine {
    let mut machine = Machine::new(config);
    machine.insert_card(card_with(file));
    machine
}

/// Runs to the HALT at address 0, checks what every start promises, and gives the LED patterns.
fn start(computer: &mut Computer) -> Vec<u32> {
    computer.watch_stores(Port::LEDS, true);
    let mut leds = Vec::new();
    while let Stop::Store(_, pattern) = computer.run(DEADLINE).unwrap() {
        leds.push(pattern);
    }
    check_handover(computer);
    leds
}

fn check_handover(computer: &mut Computer) {
    finish(computer);
    let [.., r12, _, r14, r15] = computer.cpu.registers;
    assert_eq!((computer.cpu.address(), r12, r14), (0, 0x20, 0x8_0000));
    assert_ne!(r15, 0, "the next reset must be a warm start");
}

#[test]
fn a_cold_start_reads_the_blocks_that_cover_the_boot_file() {
    for (length, loaded) in [(0, 512), (512, 512), (516, 1024), (1536, 1536)] {
        let file = boot_file(length);
        let computer = play(
            || machine_with_card(Config::default(), &file),
            |computer| assert_eq!(start(computer), [0x80, 0x82, 0x84]),
        );
        let words = [12, 16, 20, 24].map(|address| computer.ram.word(address));
        assert_eq!(words, [0xE_7EF0, length, 0x1234, 0x8_0000]);
        assert_eq!(computer.ram.bytes()[28..loaded], file[28..loaded]);
        assert!(computer.ram.bytes()[loaded..0xF_FFC0].iter().all(|&byte| byte == 0));
    }
}

#[test]
fn a_larger_machine_gets_its_own_limits() {
    let config = Config { layout: Layout::extended(32, 1024, 768).unwrap(), video: true };
    let computer = play(|| machine_with_card(config, &boot_file(512)), check_handover);
    assert_eq!([12, 24].map(|address| computer.ram.word(address)), [0x1FF_FFF0, 0x100_0000]);
}

#[test]
fn a_warm_start_loads_nothing_and_keeps_the_return_address() {
    play(
        || machine_with_card(Config::default(), &boot_file(512)),
        |computer| {
            start(computer);
            computer.ram.write(4, &[7; 60]);
            computer.cpu.registers = [0x444; 16];
            computer.reset();
            assert_eq!(start(computer), [0x84]);
            assert_eq!(
                [12, 20, 24].map(|at| computer.ram.word(at)),
                [0xE_7EF0, 0x0707_0707, 0x8_0000]
            );
            assert_eq!(computer.cpu.registers[15], 0x444);
        },
    );
}

#[test]
fn switch_0_boots_from_the_line_cold_or_warm_with_or_without_a_card() {
    let records = image(".word 4, 0; HALT; .word 8, 0x7FFFC, 0x11223344, 0x55667788, 0");
    let records = &records[..records.len() - 4];
    for (has_card, return_address, leds) in [
        (true, 0, &[0x80, 0x81, 0x84][..]),
        (false, 0, &[0x80, 0x81, 0x84]),
        (true, 4, &[0x81, 0x84]),
    ] {
        let machine = || match has_card {
            true => machine_with_card(Config::default(), &boot_file(512)),
            false => Machine::new(Config::default()),
        };
        let computer = play(machine, |computer| {
            computer.cpu.registers[15] = return_address;
            computer.devices.switches = 1;
            computer.devices.serial.send_at_line_rate(records, 200_000);
            assert_eq!(start(computer), leds);
        });
        let words = [20, 0x7_FFFC, 0x8_0000, 0x8_0004].map(|address| computer.ram.word(address));
        assert_eq!(words, [0, 0x1122_3344, 0x5566_7788, 0]);
    }
}

#[test]
fn the_rom_waits_for_a_card() {
    play(
        || Machine::new(Config::default()),
        |computer| {
            assert_eq!(
                (computer.run(1_000_000).unwrap(), computer.devices.leds),
                (Stop::Deadline, 0x82)
            );
            computer.insert_card(card_with(&boot_file(512)));
            check_handover(computer);
        },
    );
}

/// A card that insists on the start-up sequence, takes its time, and fails its first read.
#[derive(Default)]
struct StrictCard {
    blocks: Blocks,
    knows_command_8: bool,
    block_addressed: bool,
    control: u32,
    /// The numbers of the commands so far.
    history: Vec<u8>,
    clocks_before_commands: u32,
    command: Vec<u8>,
    answer: VecDeque<u8>,
}

impl StrictCard {
    fn count(&self, number: u8) -> usize {
        self.history.iter().filter(|&&earlier| earlier == number).count()
    }

    fn is_ready(&self) -> bool {
        self.history.iter().rev().take_while(|&&number| number != 0).filter(|&&n| n == 41).count()
            >= 3
    }

    fn exchange_word(&mut self, word: u32) -> u32 {
        if self.control & 4 == 0 {
            return self.exchange(word as u8).into();
        }
        assert!(self.is_ready(), "a card starts up on a slow clock");
        u32::from_le_bytes(word.to_le_bytes().map(|byte| self.exchange(byte)))
    }

    fn exchange(&mut self, byte: u8) -> u8 {
        if self.control & 1 == 0 {
            assert!(self.answer.is_empty(), "an answer was not read to its end");
            self.clocks_before_commands += 8;
        } else if let Some(answer) = self.answer.pop_front() {
            assert_eq!(byte, 0xFF);
            return answer;
        } else if byte != 0xFF || !self.command.is_empty() {
            self.command.push(byte);
            if let [first, a, b, c, d, check] = self.command[..] {
                let answer = self.obey(first - 0x40, u32::from_be_bytes([a, b, c, d]), check);
                self.answer = [vec![0xFF; 7], answer].concat().into();
                self.command.clear();
            }
        }
        0xFF
    }

    fn obey(&mut self, number: u8, argument: u32, check: u8) -> Vec<u8> {
        assert!(self.clocks_before_commands >= 74);
        let previous = self.history.last().copied();
        self.history.push(number);
        let idle = u8::from(!self.is_ready());
        match (number, argument, check, previous) {
            (0, 0, 0x95, _) => vec![1],
            (8, 0x1AA, 0x87, Some(0)) if self.knows_command_8 => vec![1, 0, 0, 1, 0xAA],
            (8, _, _, Some(0)) => vec![5],
            (55, 0, _, Some(_)) | (41, 0x4000_0000, _, Some(55)) => vec![idle],
            (16, 512, ..) if idle == 0 => vec![0],
            (58, ..) if idle == 0 => {
                vec![0, 0x80 | u8::from(self.block_addressed) << 6, 0xFF, 0x80, 0]
            }
            (17, ..) if self.count(17) == 1 => vec![0, 0xFF, 0x04],
            (17, ..) if idle == 0 => {
                let mut block = [0; BLOCK_BYTES];
                let scale = if self.block_addressed { 1 } else { 512 };
                assert!(argument.is_multiple_of(scale));
                self.blocks.read_block(argument / scale, &mut block);
                [&[0][..], &[0xFF; 100], &[0xFE], &block, &[0x12, 0x34]].concat()
            }
            _ => panic!("command {number} with {argument:#X} after {:?}", self.history),
        }
    }

    /// Takes the place of the machine's own card, by replacing what the guest loads from the bus.
    fn serve(&mut self, computer: &mut Computer) {
        computer.watch_stores(Port::SPI_STATUS, true);
        computer.watch_stores(Port::SPI_DATA, true);
        computer.watch_loads(Port::SPI_DATA, true);
        let mut received = 0;
        loop {
            match computer.run(DEADLINE).unwrap() {
                Stop::Store(Port::SPI_STATUS, control) => self.control = control,
                Stop::Store(_, word) => received = self.exchange_word(word),
                Stop::Load(_) => {
                    let load = Instruction::decode(computer.fetch(computer.cpu.pc - 1));
                    let Instruction::Load { a, .. } = load else { panic!("{load:?}") };
                    let cpu = &mut computer.cpu;
                    cpu.registers[a] = received;
                    (cpu.flags.n, cpu.flags.z) = (received.cast_signed() < 0, received == 0);
                }
                _ => return,
            }
        }
    }
}

#[test]
fn the_rom_follows_the_protocol_of_each_generation_of_cards() {
    let file = boot_file(1536);
    for (knows_command_8, block_addressed) in [(false, false), (true, false), (true, true)] {
        let computer = play(
            || Machine::new(Config::default()),
            |computer| {
                let blocks = card_with(&file);
                let mut card =
                    StrictCard { blocks, knows_command_8, block_addressed, ..Default::default() };
                card.serve(computer);
                check_handover(computer);
                assert_eq!((card.control, card.count(17)), (0, 4));
            },
        );
        assert_eq!(computer.ram.bytes()[28..1536], file[28..1536]);
    }
}
