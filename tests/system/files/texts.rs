//! Editing, line ends, damage and numbers.

use risc5_disk_image::text;

use super::{WORK, boot_with_files};
use crate::{boot_with, run};

/// The characters of a file as a text, and what was logged about it.
fn opened(file: &[u8]) -> (Vec<u8>, String) {
    let mut session = boot_with_files(&[("In", file)]);
    let log = run(&mut session, "FileWork.CopyText In").log;
    (text::plain(&session.image().read("Copy.Text").unwrap()).to_vec(), log)
}

fn scanned(numbers: &[String]) -> Vec<String> {
    let mut session = boot_with_files(&[("In", numbers.join(" ").as_bytes())]);
    let lines: Vec<String> =
        run(&mut session, "FileWork.Numbers In").log.lines().map(String::from).collect();
    assert_eq!(lines.len(), numbers.len());
    lines
}

#[test]
fn random_edits_agree_with_an_array() {
    run(&mut boot_with(&[WORK]), "FileWork.Edit");
}

#[test]
fn a_writer_can_write_more_than_a_file_or_the_heap_holds() {
    run(&mut boot_with(&[WORK]), "FileWork.WriteMuch");
}

#[test]
fn writers_that_come_and_go_or_take_turns_do_not_fill_the_heap() {
    run(&mut boot_with(&[WORK]), "FileWork.ManyWriters");
}

#[test]
fn booting_and_logging_write_nothing_to_the_disk() {
    let mut session = boot_with(&[]);
    assert!(!run(&mut session, "PCLink1.Run").log.is_empty());
    assert!(session.take_written_sectors().is_empty());
}

#[test]
fn every_kind_of_line_end_opens_as_lines() {
    let lines = ["x".repeat(511), String::new(), "line".repeat(900), "last".to_owned()];
    for end in ["\r", "\n", "\r\n"] {
        let expected = (lines.join("\r").into_bytes(), String::new());
        assert_eq!(opened(lines.join(end).as_bytes()), expected, "{end:?}");
    }
}

#[test]
fn a_damaged_text_opens_byte_for_byte_and_names_the_damage() {
    let sound = b"\xF1\x13\0\0\0\x01F\0\x0F\0\x02\0\0\0\0\x02\0\0\0hi";
    assert_eq!(opened(sound), (b"hi".to_vec(), String::new()));
    for (offset, cause) in [(2, "start outside"), (5, "font"), (11, "a run"), (15, "sum")] {
        let mut file = sound.to_vec();
        file[offset] = 9;
        let (characters, log) = opened(&file);
        assert!(characters == file && log.contains(cause), "{offset}: {log}");
    }
}

#[test]
fn colours_and_offsets_survive_opening_and_storing() {
    let file = b"\xF1\x29\0\0\0\x01Oberon10.Scn.Fnt\0\x07\xFD\x01\0\0\0\
                 \x01\x0F\x03\x01\0\0\0\0\x02\0\0\0hi";
    let mut session = boot_with_files(&[("In", file)]);
    run(&mut session, "FileWork.CopyText In");
    assert_eq!(session.image().read("Copy.Text").unwrap(), file);
}

#[test]
fn numbers_out_of_range_are_invalid() {
    let valid = ["2147483647", "-2147483648", "0"];
    let invalid =
        ["2147483648", "-2147483649", "99999999999", "12AB", "100000000H", "3.5E38", "1.E"];
    let numbers: Vec<String> = valid.iter().chain(&invalid).map(|&it| it.to_owned()).collect();
    assert_eq!(scanned(&numbers), [&valid[..], &invalid.map(|_| "invalid")].concat());
}

#[test]
fn a_name_or_string_that_is_too_long_is_one_invalid_token() {
    let tokens =
        ["n".repeat(32), "1".to_owned(), format!("\"{}\"", "s".repeat(32)), "2".to_owned()];
    assert_eq!(scanned(&tokens), ["invalid", "1", "invalid", "2"]);
}

#[test]
fn reals_scan_and_print_as_on_the_host() {
    let mut numbers: Vec<String> = [
        "0.1",
        "0.0005",
        "0.0625",
        "999.9996",
        "16777217.0",
        "3.4028235E38",
        "1.17549435E-38",
        "0.",
    ]
    .map(String::from)
    .into();
    let mut bits = 1_u32;
    while numbers.len() < 600 {
        bits = bits.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let (real, next) = (f32::from_bits(bits), f32::from_bits(bits + 1));
        if real.is_normal() && next.is_normal() {
            let halfway = format!("{:.130E}", f64::midpoint(real.into(), next.into()));
            let above = halfway.replace("0E", "1E");
            numbers.extend([format!("{real:.8E}"), format!("{real:.3E}"), halfway, above]);
        }
    }
    for (number, line) in numbers.iter().zip(scanned(&numbers)) {
        let real: f32 = number.parse().unwrap();
        let words: Vec<&str> = line.split_whitespace().collect();
        let rounded = format!("{real:.4E}");
        let (digits, scale) = rounded.split_once('E').unwrap();
        let expected = [
            format!("{:08X}", real.to_bits()),
            format!("{digits}E{:+03}", scale.parse::<i32>().unwrap()),
            format!("{real:.3}").replace("-0.000", "0.000"),
        ];
        assert_eq!(words[..3], expected, "{number}");
        assert_eq!(words[3].parse(), Ok(real), "{number}");
    }
}
