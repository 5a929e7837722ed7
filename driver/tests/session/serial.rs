//! PCLink against the stock guest module, and against guests that misbehave.

use risc5_disk_image::{HostFile, Image, MAX_FILE_BYTES};
use risc5_driver::Session;
use risc5_driver::script::{Player, parse};
use risc5_driver::serial::{LineEvent, LineState, Transfer, TransferError};
use risc5_emulator::Screen;

use crate::{run, setup, wheel};

const SLICE_CYCLES: u64 = 400_000;

/// A guest that runs PCLink, with a script of all that the host has done since.
struct Link {
    session: Session,
    script: String,
}

impl Link {
    fn to(image: Image) -> Link {
        let setup = risc5_driver::Setup { max_cycles: 200_000_000_000, ..setup() };
        let mut session = Session::boot(image, &setup).unwrap();
        run(&mut session, "PCLink1.Run");
        Link { session, script: String::new() }
    }

    fn slice(&mut self, transfer: &mut Transfer) -> Option<Result<(), TransferError>> {
        let cycle = self.session.counts().cycles + SLICE_CYCLES;
        self.session.run_until(cycle).unwrap();
        self.script += &format!("wait until {cycle}\n");
        let answer = transfer.advance(&LineState::take(self.session.machine_mut()));
        if let Some(event) = answer.event {
            event.apply(self.session.machine_mut());
            self.script += &format!("{event}\n");
        }
        answer.end
    }

    fn finish(&mut self, mut transfer: Transfer) -> Result<Vec<u8>, TransferError> {
        loop {
            if let Some(end) = self.slice(&mut transfer) {
                return end.map(|()| transfer.file().contents.clone());
            }
        }
    }

    fn copies_both_ways(&mut self, length: usize) {
        let file = sample(length);
        self.finish(Transfer::to_guest(file.clone()).unwrap()).unwrap();
        assert!(self.session.image().read(&file.name).unwrap() == file.contents, "{length}");
        let back = self.finish(Transfer::from_guest(&file.name).unwrap()).unwrap();
        assert!(back == file.contents, "{length}");
    }
}

fn sample(length: usize) -> HostFile {
    let contents = (0..length).map(|index| (index * 7 + index / 256) as u8).collect();
    HostFile { name: "A.name.of.the.greatest.length.1".into(), contents }
}

#[test]
fn files_around_the_block_size_arrive_whole_in_both_directions() {
    let mut link = Link::to(wheel());
    [0, 1, 254, 255, 256, 510, 3000].into_iter().for_each(|length| link.copies_both_ways(length));
}

#[test_support::test_needing(RISC5_STOCK_IMAGES)]
fn every_dated_image_copies_a_file_with_index_sectors() {
    for stock in test_support::dated_images() {
        Link::to(Image::open(stock.path()).unwrap()).copies_both_ways(70_000);
    }
}

#[test]
fn a_recording_replays_to_the_same_machine() {
    let (mut live, mut replay) = (Link::to(wheel()), Link::to(wheel()).session);
    live.copies_both_ways(600);
    let mut player = Player::new(&mut replay);
    for line in parse(live.script.as_bytes(), Screen::STANDARD).unwrap() {
        assert_eq!(player.play(&line.step).unwrap().failures, []);
    }
    assert_eq!(replay.counts().instructions, live.session.counts().instructions);
    assert_eq!(replay.counts().cycles, live.session.counts().cycles);
    assert_eq!(replay.image().read(&sample(0).name).unwrap(), sample(600).contents);
}

#[test]
fn a_missing_file_is_refused_and_the_line_stays_usable() {
    let mut link = Link::to(wheel());
    let missing = Transfer::from_guest("Missing").unwrap();
    assert_eq!(link.finish(missing), Err(TransferError::NoSuchFile));
    link.copies_both_ways(300);
}

#[test]
fn a_reset_fails_the_transfer_and_leaves_nothing_on_the_line() {
    let mut link = Link::to(wheel());
    let mut transfer = Transfer::to_guest(sample(3000)).unwrap();
    (0..15).for_each(|_| assert_eq!(link.slice(&mut transfer), None));
    link.session.reset();
    assert_eq!(link.finish(transfer), Err(TransferError::Silent));
    assert!(link.script.ends_with("serial withdraw\n"));
    assert_eq!(LineState::take(link.session.machine_mut()).unread, 0);
    assert_eq!(link.session.image().find(&sample(0).name).unwrap(), None);
}

/// Makes a request, and has a guest answer it with `sent` all at once.
fn outcome(mut transfer: Transfer, sent: Vec<u8>) -> Option<Result<(), TransferError>> {
    assert!(matches!(transfer.advance(&LineState::default()).event, Some(LineEvent::Send(_))));
    transfer.advance(&LineState { cycle: 1, sent, unread: 0 }).end
}

#[test]
fn a_guest_that_breaks_the_protocol_fails_the_transfer() {
    let to_guest = || Transfer::to_guest(sample(9)).unwrap();
    assert_eq!(outcome(to_guest(), vec![0x11]), Some(Err(TransferError::Refused)));
    assert_eq!(outcome(to_guest(), vec![0x10, 7]), Some(Err(TransferError::Garbled(7))));
    let endless = [vec![0x10], vec![255; 2 * MAX_FILE_BYTES]].concat();
    let from_guest = Transfer::from_guest("A").unwrap();
    assert_eq!(outcome(from_guest, endless), Some(Err(TransferError::TooLong)));
}
