//! Files on their way between guest and host: converted as texts, and sent as blocks of PCLink.
//! The readers of a boot area and of a guest's list of modules get the same bytes.

use risc5_compiler::link;
use risc5_disk_image::text::{decode, is_text, plain, to_guest, to_host, with_line_ends};
use risc5_driver::Location;
use risc5_driver::serial::{LineState, Transfer};
use risc5_emulator::{Config, Machine};

use crate::{Reach, Shape, Target, samples};

pub const TARGET: Target = Target { name: "text", shape: Shape::Bytes, seeds, check };

const NAMES: [&str; 3] = ["A.Text", "A.rsc", "A"];

fn seeds() -> Vec<Vec<u8>> {
    let small = ["a\r\nb\rc\n\né\t", "\u{FEFF}a\n", "\x10\x03abc"].map(Vec::from);
    let core = link::link("Kernel", |name| samples::SYSTEM.get(name).cloned().ok_or("missing"));
    let core = core.expect("the system's kernel can be linked").bytes[..400].to_vec();
    let texts = samples::system_files(".Text").chain(samples::system_files(".Tool"));
    texts.chain(small).chain([core, utf16("é\r\n😀", u16::to_le_bytes)]).collect()
}

fn check(input: &[u8]) -> Reach {
    NAMES.iter().for_each(|name| check_conversions(name, input));
    check_transfer(input);
    link::linked_modules(input).for_each(|(name, _)| assert!(!name.is_empty()));
    // A machine takes long to make.
    if input.len().is_multiple_of(16) {
        let mut machine = Machine::bare(Config::default());
        machine.ram.write(0, input);
        machine.cpu.jump(0x180);
        assert_eq!(Location::of(&machine).address, 0x180);
    }
    Reach::end_if(is_text(NAMES[0], input))
}

fn check_conversions(name: &str, bytes: &[u8]) {
    let host = to_host(name, bytes);
    if is_text(name, bytes) {
        assert!(!host.contains(&b'\r') && host.len() <= plain(bytes).len());
    } else {
        assert!(*host == *bytes, "a binary file leaves the guest as it is");
    }
    let guest = to_guest(name, bytes);
    assert!(*guest == *bytes || is_text(name, &guest), "only a text is changed");

    // However a text is saved, the guest gets the same bytes, and gives back the same lines.
    let Ok(text) = str::from_utf8(bytes) else { return };
    if is_text(name, bytes) && !text.starts_with('\u{FEFF}') && plain(bytes) == bytes {
        assert!(*guest == with_line_ends(bytes, b'\r') && to_host(name, &guest) == host);
        let marked = format!("\u{FEFF}{text}").into_bytes();
        for form in [marked, utf16(text, u16::to_le_bytes), utf16(text, u16::to_be_bytes)] {
            assert!(to_guest(name, &form) == guest && decode(&form) == *host);
        }
    }
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(order).collect()
}

/// The bytes are what a guest sends, to a host that sends a file and to one that asks for one.
fn check_transfer(bytes: &[u8]) {
    let file = risc5_disk_image::HostFile { name: "A".into(), contents: bytes.to_vec() };
    for transfer in [Transfer::to_guest(file), Transfer::from_guest("A")] {
        let mut transfer = transfer.expect("the name is allowed");
        let mut line = LineState::default();
        for sent in [&[][..]].into_iter().chain(bytes.chunks(1 + bytes.len() % 64)) {
            let last = sent.last().map_or(0, |&byte| u64::from(byte));
            line = LineState { cycle: line.cycle + last * 1_000_000, sent: sent.into(), unread: 0 };
            line.unread = usize::from(last == 0x80);
            if transfer.advance(&line).end.is_some() {
                break;
            }
        }
        assert!(transfer.file().contents.len() <= bytes.len());
    }
}
