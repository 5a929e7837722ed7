//! The host's side of PCLink, the protocol that moves one file over the serial line.
//!
//! | The host sends | Then |
//! |---|---|
//! | 21H, a name, 0 | The guest accepts or refuses. It acknowledges each block of the host, and at last the registered file |
//! | 22H, a name, 0 | The guest accepts or refuses. The host acknowledges each block of the guest |
//!
//! A block is a length byte and that much data. The first one shorter than 255 bytes is the last.
//!
//! Only one block is under way at a time. So if the guest gives up, no more of the file is left
//! on the line for it to mistake for a request.

use risc5_disk_image::{DiskError, HostFile, MAX_FILE_BYTES, validate_name};
use risc5_emulator::timing::CYCLES_PER_MILLISECOND;

use super::{LineEvent, LineState};

const TO_GUEST: u8 = 0x21;
const FROM_GUEST: u8 = 0x22;
const ACCEPT: u8 = 0x10;
const REFUSE: u8 = 0x11;
const FULL_BLOCK: usize = 255;

/// How long a guest that has begun may do nothing, in seconds of its own time.
const PATIENCE_SECONDS: u64 = 10;

/// Why a transfer failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what each variant and field means")]
pub enum TransferError {
    #[error("the guest has no such file")]
    NoSuchFile,
    #[error("the guest refused to create the file")]
    Refused,
    #[error(
        "the guest stopped answering for {PATIENCE_SECONDS} s; after a trap or a reset, \
         run PCLink1.Run again"
    )]
    Silent,
    #[error("the guest sent the byte {0:02X}H where it should have acknowledged a block")]
    Garbled(u8),
    #[error("the guest sent more than the {MAX_FILE_BYTES} bytes that a file can hold")]
    TooLong,
}

/// What a transfer makes of the line's state.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    /// What the host has to do to the line now.
    pub event: Option<LineEvent>,
    /// How the transfer has ended, if it has.
    pub end: Option<Result<(), TransferError>>,
}

/// One file on its way. Call [`advance`](Self::advance) between runs of the machine until it ends.
#[derive(Clone, Debug)]
pub struct Transfer {
    file: HostFile,
    request: u8,
    phase: Phase,
    /// What the guest had yet to read after the last answer.
    unread: usize,
    /// When the guest last read or sent something, once it has begun.
    last_sign_of_life: Option<u64>,
}

#[derive(Clone, Copy, Debug)]
enum Phase {
    New,
    Requested,
    /// The block that starts at this offset awaits its acknowledgement.
    BlockSent(usize),
    Registering,
    AwaitingLength,
    InBlock {
        missing: usize,
        last: bool,
    },
    /// The guest has yet to read the last acknowledgement.
    Closing,
    Done,
}

impl Transfer {
    /// Sends a file to the guest.
    pub fn to_guest(file: HostFile) -> Result<Transfer, DiskError> {
        Transfer::new(file, TO_GUEST)
    }

    /// Asks the guest for a file.
    pub fn from_guest(name: &str) -> Result<Transfer, DiskError> {
        Transfer::new(HostFile { name: name.to_owned(), contents: Vec::new() }, FROM_GUEST)
    }

    fn new(file: HostFile, request: u8) -> Result<Transfer, DiskError> {
        validate_name(&file.name)?;
        Ok(Transfer { file, request, phase: Phase::New, unread: 0, last_sign_of_life: None })
    }

    /// The file. One from the guest is whole only once the transfer has ended well.
    pub fn file(&self) -> &HostFile {
        &self.file
    }

    /// Whether the guest has started to read the request. Until then it may take any time.
    pub fn has_begun(&self) -> bool {
        self.last_sign_of_life.is_some()
    }

    /// Deals with what the guest has done since the last call.
    pub fn advance(&mut self, line: &LineState) -> Answer {
        if line.unread < self.unread || (self.has_begun() && !line.sent.is_empty()) {
            self.last_sign_of_life = Some(line.cycle);
        }
        match self.reply(line) {
            Ok(reply) => {
                self.unread = line.unread + reply.len();
                Answer {
                    event: (!reply.is_empty()).then_some(LineEvent::Send(reply)),
                    end: matches!(self.phase, Phase::Done).then_some(Ok(())),
                }
            }
            Err(error) => Answer {
                event: (line.unread > 0).then_some(LineEvent::Withdraw),
                end: Some(Err(error)),
            },
        }
    }

    fn reply(&mut self, line: &LineState) -> Result<Vec<u8>, TransferError> {
        let patience = PATIENCE_SECONDS * 1000 * CYCLES_PER_MILLISECOND;
        if self.last_sign_of_life.is_some_and(|cycle| line.cycle - cycle > patience) {
            return Err(TransferError::Silent);
        }
        let mut reply = Vec::new();
        match self.phase {
            Phase::New => {
                reply = [&[self.request], self.file.name.as_bytes(), &[0]].concat();
                self.phase = Phase::Requested;
            }
            // What the guest sends before it knows the name is no answer.
            Phase::Requested if line.unread > 0 => {}
            Phase::Closing if line.unread == 0 => self.phase = Phase::Done,
            _ => line.sent.iter().try_for_each(|&byte| self.hear(byte, &mut reply))?,
        }
        Ok(reply)
    }

    fn hear(&mut self, byte: u8, reply: &mut Vec<u8>) -> Result<(), TransferError> {
        let length = self.file.contents.len();
        self.phase = match (self.phase, byte) {
            (Phase::Requested, ACCEPT) if self.request == TO_GUEST => self.send_block(0, reply),
            (Phase::Requested, ACCEPT) => Phase::AwaitingLength,
            (Phase::Requested, REFUSE) if self.request == TO_GUEST => {
                return Err(TransferError::Refused);
            }
            (Phase::Requested, REFUSE) => return Err(TransferError::NoSuchFile),
            (Phase::BlockSent(start), ACCEPT) if length - start < FULL_BLOCK => Phase::Registering,
            (Phase::BlockSent(start), ACCEPT) => self.send_block(start + FULL_BLOCK, reply),
            (Phase::Registering, ACCEPT) => Phase::Done,
            (Phase::BlockSent(_) | Phase::Registering, _) => {
                return Err(TransferError::Garbled(byte));
            }
            (Phase::AwaitingLength, _) if length + usize::from(byte) > MAX_FILE_BYTES => {
                return Err(TransferError::TooLong);
            }
            (Phase::AwaitingLength, _) => {
                await_data(byte.into(), usize::from(byte) < FULL_BLOCK, reply)
            }
            (Phase::InBlock { missing, last }, _) => {
                self.file.contents.push(byte);
                await_data(missing - 1, last, reply)
            }
            (unchanged, _) => unchanged,
        };
        Ok(())
    }

    fn send_block(&self, start: usize, reply: &mut Vec<u8>) -> Phase {
        let rest = &self.file.contents[start..];
        let data = &rest[..rest.len().min(FULL_BLOCK)];
        reply.push(data.len() as u8);
        reply.extend(data);
        Phase::BlockSent(start)
    }
}

/// Goes on with a block of the guest, and acknowledges it if nothing is missing.
fn await_data(missing: usize, last: bool, reply: &mut Vec<u8>) -> Phase {
    if missing > 0 {
        return Phase::InBlock { missing, last };
    }
    reply.push(ACCEPT);
    if last { Phase::Closing } else { Phase::AwaitingLength }
}
