//! The SPI master and the SD card behind it.

use risc5_emulator::devices::{Block, BlockStore};

use crate::rig::{Blocks, NO_VIDEO, check, delay, run_with};

const NOBODY: u32 = 0;
const SLOW: u32 = 1;
const RADIO: u32 = 2;
const FAST: u32 = 4 | SLOW;

/// Starts an exchange and loads R0 from `port` so many cycles after the store.
fn look_after(control: u32, word: u32, cycles: u64, port: &str) -> String {
    format!(
        "MOV R1, {control}; STW R1, [R13 + SPI_STATUS]; LI R1, {word}; STW R1, [R13 + SPI]
        {} LDW R0, [R13 + {port}]",
        delay(cycles - 2)
    )
}

#[test]
fn an_exchange_takes_512_cycles_or_96() {
    check(&[("LDW R0, [R13 + SPI_STATUS]", &[1])]);
    let cases = [(SLOW, 2, 0), (SLOW, 512, 0), (SLOW, 513, 1), (FAST, 96, 0), (FAST, 97, 1)];
    for (control, cycles, idle) in cases {
        check(&[(&look_after(control, 0, cycles, "SPI_STATUS"), &[idle])]);
    }
}

#[test]
fn a_load_while_busy_sees_the_bits_shifted_so_far() {
    let cases = [
        (SLOW, 64, 0x12),
        (SLOW, 65, 0x25),
        (SLOW, 257, 0x2F),
        (SLOW, 513, 0xFF),
        (FAST, 2, 0x7856_3412),
        (FAST, 13, 0x8F67_4523),
        (FAST, 25, 0xFF78_5634),
        (FAST, 97, 0xFFFF_FFFF),
    ];
    for (control, cycles, data) in cases {
        check(&[(&look_after(control, 0x7856_3412, cycles, "SPI"), &[data])]);
    }
}

#[test]
fn the_width_of_the_data_follows_the_speed_that_is_set_now() {
    let exchange = look_after(FAST, 0, 97, "SPI");
    check(&[(
        &format!("{exchange}; STW R13, [R13 + SPI_STATUS]; LDW R1, [R13 + SPI]"),
        &[-1, 0xFF],
    )]);
}

/// One exchange: the control word, what is sent, and what must come back.
type Exchange = (u32, u32, u32);

/// Has a program make the exchanges with a card of these blocks.
fn converse(blocks: &Blocks, exchanges: &[Exchange]) {
    let table: String =
        exchanges.iter().map(|(control, word, _)| format!(".word {control}, {word}\n")).collect();
    let source = format!(
        "MOV R2, table; MHI R3, 1
        next: LDW R0, [R2]; STW R0, [R13 + SPI_STATUS]; LDW R0, [R2 + 4]; STW R0, [R13 + SPI]
        wait: LDW R0, [R13 + SPI_STATUS]; BEQ wait
        LDW R0, [R13 + SPI]; STW R0, [R3]; ADD R3, R3, 4; ADD R2, R2, 8; SUB R0, R2, end; BNE next
        HALT
        table: {table} end:"
    );
    let computer = run_with(NO_VIDEO, &source, |machine| {
        machine.insert_card(blocks.clone());
    });
    for (index, exchange) in exchanges.iter().enumerate() {
        assert_eq!(computer.ram.word(0x1_0000 + 4 * index as u32), exchange.2, "exchange {index}");
    }
}

fn command(control: u32, number: u8, argument: u32, reply: u32) -> Vec<Exchange> {
    let bytes = [&[0xFF, 0x40 + number][..], &argument.to_be_bytes(), &[0xFF]].concat();
    let sent = bytes.into_iter().map(|byte| (control, byte.into(), 0xFF));
    sent.chain([(control, 0xFF, reply)]).collect()
}

fn pattern() -> Block {
    std::array::from_fn(|index| (index * 7 + index / 256) as u8)
}

fn pattern_words() -> Vec<u32> {
    pattern().as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

fn write_up_to_the_checksum() -> Vec<Exchange> {
    let mut exchanges = command(SLOW, 24, 0x8_0123, 0);
    exchanges.push((SLOW, 0xFE, 0xFF));
    exchanges.extend(pattern_words().into_iter().map(|word| (FAST, word, !0)));
    exchanges
}

#[test]
fn a_block_is_read_by_words_or_by_bytes() {
    let mut blocks = Blocks::default();
    blocks.write_block(0x8_0123, &pattern());
    let start = [command(SLOW, 17, 0x8_0123, 0), vec![(SLOW, 0xFF, 0xFE)]].concat();
    let words: Vec<_> = pattern_words().into_iter().map(|word| (FAST, !0, word)).collect();
    let bytes = pattern().map(|byte| (SLOW, 0xFF, byte.into()));
    let checksum = [(SLOW, 0xFF, 0xFF); 2];
    converse(&blocks, &[&start[..], &words, &checksum, &start, &bytes, &checksum].concat());
}

#[test]
fn a_block_is_written_and_acknowledged() {
    let blocks = Blocks::default();
    let end = vec![(SLOW, 0xFF, 0xFF), (SLOW, 0xFF, 0xFF), (SLOW, 0xFF, 5), (SLOW, 0xFF, 0xFF)];
    converse(&blocks, &[write_up_to_the_checksum(), end].concat());
    assert_eq!(*blocks.0.borrow(), [(0x8_0123, pattern())].into());
}

#[test]
fn a_write_that_is_cut_short_changes_nothing() {
    let blocks = Blocks::default();
    let cut = vec![(NOBODY, 0xFF, 0xFF)];
    converse(&blocks, &[write_up_to_the_checksum(), cut, command(SLOW, 58, 0, 0)].concat());
    assert!(blocks.0.borrow().is_empty());
}

#[test]
fn the_card_answers_only_when_it_is_selected() {
    for (control, reply) in [(SLOW, 0), (NOBODY, 0xFF), (RADIO, 0xFF), (SLOW | RADIO, 0)] {
        converse(&Blocks::default(), &command(control, 0, 0, reply));
    }
}
