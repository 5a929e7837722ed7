//! `--serial-in` and `--serial-out`. A pipe or a device may wait for ever, so each has a thread.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, ensure};
use risc5_driver::serial::{LineEvent, LineState};
use risc5_emulator::timing::CYCLES_PER_MILLISECOND;

use super::FarEnd;
use crate::{files, output};

/// How much is read at once, and at most lies ready for the guest when more is added.
const PIECE_BYTES: usize = 4096;
/// How often the end of the input is looked at, since a file may grow and a pipe get a new writer.
const END_INTERVAL: Duration = Duration::from_millis(20);
/// How much output may wait for a slow reader. What comes beyond that is dropped.
const MAX_BACKLOG_BYTES: usize = 16 << 20;
/// How long the end of the program waits for a reader to take another piece of output.
const EXIT_PATIENCE: Duration = Duration::from_secs(1);
/// The guest time over which the traffic is counted: 50 ms, or 96 bytes at 19200 baud.
const METER_CYCLES: u64 = 50 * CYCLES_PER_MILLISECOND;
/// From so many bytes in that time on, it is the line that holds the guest up.
const BUSY_BYTES: usize = 80;

/// The two files. Without one the guest gets nothing, or sends into the void.
pub struct Streams {
    input: Option<Receiver<Vec<u8>>>,
    output: Option<Output>,
    /// What the guest had yet to read after the last answer.
    unread: usize,
    /// The bytes moved since the cycle `metered_from`.
    traffic: usize,
    metered_from: u64,
    busy: bool,
}

impl Streams {
    pub fn open(
        input: Option<&Path>,
        output: Option<&Path>,
        spared: &[&Path],
    ) -> anyhow::Result<Streams> {
        let spared: Vec<&Path> = spared.iter().copied().chain(input).collect();
        Ok(Streams {
            input: input.map(open_input).transpose()?,
            output: output.map(|path| Output::open(path, &spared)).transpose()?,
            unread: 0,
            traffic: 0,
            metered_from: 0,
            busy: false,
        })
    }

    fn meter(&mut self, line: &LineState) {
        self.traffic += line.sent.len() + self.unread.saturating_sub(line.unread);
        if line.cycle - self.metered_from >= METER_CYCLES {
            self.busy = self.traffic >= BUSY_BYTES;
            (self.traffic, self.metered_from) = (0, line.cycle);
        }
    }
}

impl FarEnd for Streams {
    fn answer(&mut self, line: LineState) -> Option<LineEvent> {
        self.meter(&line);
        let input = self.input.as_ref().filter(|_| line.unread < PIECE_BYTES);
        let piece = input.and_then(|input| input.try_recv().ok());
        self.unread = line.unread + piece.as_ref().map_or(0, Vec::len);
        if let Some(output) = &mut self.output {
            output.send(line.sent);
        }
        piece.map(LineEvent::Send)
    }

    fn is_busy(&self) -> bool {
        self.busy
            && self.output.as_ref().is_none_or(|output| output.backlog < MAX_BACKLOG_BYTES / 2)
    }
}

fn open_input(path: &Path) -> anyhow::Result<Receiver<Vec<u8>>> {
    let failure = format!("cannot read {}", path.display());
    let metadata = fs::metadata(path).context(failure.clone())?;
    ensure!(!metadata.is_dir(), "{failure}: it is a folder");
    // Opening a pipe waits for its writer, so that is left to the thread.
    let opened =
        metadata.is_file().then(|| File::open(path)).transpose().context(failure.clone())?;
    let (sender, receiver) = mpsc::sync_channel(1);
    let path = path.to_owned();
    thread::spawn(move || {
        let file = opened.map_or_else(|| File::open(path), Ok);
        if let Err(cause) = file.and_then(|file| read_pieces(file, &sender)) {
            output::note(format_args!("warning: {failure}: {cause}"));
        }
    });
    Ok(receiver)
}

fn read_pieces(mut file: File, pieces: &SyncSender<Vec<u8>>) -> io::Result<()> {
    let mut buffer = [0; PIECE_BYTES];
    loop {
        match file.read(&mut buffer)? {
            0 => thread::sleep(END_INTERVAL),
            length if pieces.send(buffer[..length].to_vec()).is_err() => return Ok(()),
            _ => {}
        }
    }
}

struct Output {
    pieces: Sender<Vec<u8>>,
    /// The length of each piece that has been written.
    receipts: Receiver<usize>,
    backlog: usize,
    has_overflowed: bool,
}

impl Output {
    fn open(path: &Path, spared: &[&Path]) -> anyhow::Result<Output> {
        files::check_destination(path, spared)?;
        let failure = format!("cannot write {}", path.display());
        // A pipe that is also open for reading needs no reader yet, and outlives each that comes.
        let opened = File::options().read(true).write(true).create(true).truncate(true).open(path);
        let mut file = opened.context(failure.clone())?;
        let (pieces, waiting) = mpsc::channel::<Vec<u8>>();
        let (written, receipts) = mpsc::channel();
        thread::spawn(move || {
            for piece in waiting {
                if let Err(cause) = file.write_all(&piece) {
                    return output::note(format_args!(
                        "warning: {failure}: {cause}; serial output ends here"
                    ));
                }
                let _ = written.send(piece.len());
            }
        });
        Ok(Output { pieces, receipts, backlog: 0, has_overflowed: false })
    }

    fn send(&mut self, bytes: Vec<u8>) {
        self.backlog -= self.receipts.try_iter().sum::<usize>();
        let length = bytes.len();
        if self.backlog + length > MAX_BACKLOG_BYTES {
            if !std::mem::replace(&mut self.has_overflowed, true) {
                output::note(format_args!(
                    "warning: nobody reads --serial-out, so output is being dropped"
                ));
            }
        } else if length > 0 && self.pieces.send(bytes).is_ok() {
            self.backlog += length;
        }
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        while self.backlog > 0 {
            let Ok(length) = self.receipts.recv_timeout(EXIT_PATIENCE) else {
                return output::note(format_args!(
                    "warning: {} bytes of serial output were left over",
                    self.backlog
                ));
            };
            self.backlog -= length;
        }
    }
}
