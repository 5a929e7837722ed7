//! Modules RS232 and PCLink1.

use risc5_disk_image::HostFile;
use risc5_driver::Session;
use risc5_driver::serial::{LineEvent, LineState, Transfer, TransferError};
use risc5_emulator::timing::CYCLES_PER_MILLISECOND;

use super::{WORK, boot_with_files, pattern};
use crate::{boot_with, run};

fn wait(session: &mut Session, milliseconds: u64) -> LineState {
    session.run_until(session.counts().cycles + milliseconds * CYCLES_PER_MILLISECOND).unwrap();
    LineState::take(session.machine_mut())
}

fn finish(session: &mut Session, mut transfer: Transfer) -> Result<Vec<u8>, TransferError> {
    loop {
        let answer = transfer.advance(&wait(session, 16));
        answer.event.inspect(|event| event.apply(session.machine_mut()));
        if let Some(end) = answer.end {
            return end.map(|()| transfer.file().contents.clone());
        }
    }
}

#[test]
fn typed_values_cross_the_line_with_their_tags() {
    let mut session = boot_with(&[WORK]);
    LineEvent::Send(b"\x78\x56\x34\xF2\0\0\xC0\x3Flong\0".into()).apply(session.machine_mut());
    run(&mut session, "FileWork.Echo");
    let expected = b"\x01\x78\x56\x34\xF2\x02\x78\x56\x34\xF2\x03\0\0\xC0\x3F\x04lo\0\x06\x07";
    assert_eq!(wait(&mut session, 10).sent, expected);
}

#[test]
fn pclink_copies_files_both_ways() {
    let mut session = boot_with(&[]);
    run(&mut session, "PCLink1.Run");
    for length in [0, 254, 255, 3000] {
        let name = "A.name.of.the.greatest.length.1";
        let file = HostFile { name: name.into(), contents: pattern(length, 1) };
        finish(&mut session, Transfer::to_guest(file.clone()).unwrap()).unwrap();
        assert_eq!(session.image().read(name).unwrap(), file.contents);
        assert_eq!(finish(&mut session, Transfer::from_guest(name).unwrap()), Ok(file.contents));
    }
    let missing = Transfer::from_guest("Missing").unwrap();
    assert_eq!(finish(&mut session, missing), Err(TransferError::NoSuchFile));
    let needed = HostFile { name: "Texts.rsc".into(), contents: Vec::new() };
    assert_eq!(
        finish(&mut session, Transfer::to_guest(needed).unwrap()),
        Err(TransferError::Refused)
    );
}

#[test]
fn pclink_drops_a_transfer_that_breaks_off_and_keeps_the_old_file() {
    let mut session = boot_with_files(&[("Kept", b"old")]);
    run(&mut session, "PCLink1.Run");
    LineEvent::Send(b"\x21Kept\0\x09new".into()).apply(session.machine_mut());
    wait(&mut session, 6000);
    assert!(session.take_log().contains("Kept dropped"));
    assert_eq!(finish(&mut session, Transfer::from_guest("Kept").unwrap()), Ok(b"old".into()));
}
