//! An SD card in SPI mode, as far as boot ROMs and kernels use one.
//!
//! It is addressed by block and always ready. It answers 0 to every command at the next byte, and
//! FF when it has nothing to say. Commands 17 and 24 read and write a block; checksums are ignored.

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The size of a block.
pub const BLOCK_BYTES: usize = 512;
/// The contents of a block.
pub type Block = [u8; BLOCK_BYTES];

const READ_BLOCK: u8 = 17;
const WRITE_BLOCK: u8 = 24;
const SILENCE: u8 = 0xFF;
const READY: u8 = 0;
const DATA_TOKEN: u8 = 0xFE;
const DATA_ACCEPTED: u8 = 5;
const CHECKSUM_BYTES: usize = 2;

/// What a card stores its blocks in.
pub trait BlockStore {
    /// Fills `block` with the block of that number.
    fn read_block(&mut self, number: u32, block: &mut Block);
    /// Replaces the block of that number.
    fn write_block(&mut self, number: u32, block: &Block);

    /// The contents, for a snapshot of the machine. A store that gives none is left as it is when
    /// the machine goes back.
    fn snapshot(&self) -> Option<DiskContents> {
        None
    }

    /// Goes back to what [`BlockStore::snapshot`] of a store of this type has given.
    fn restore(&mut self, _: &DiskContents) {}
}

/// The contents of a [`BlockStore`] at one moment, in a form that only its type knows.
pub type DiskContents = Arc<dyn Any + Send + Sync>;

/// The blocks of the card in the slot. An empty slot never answers.
pub type Slot = Option<Box<dyn BlockStore>>;

/// What the card does in the next exchange of a byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum State {
    AwaitCommand,
    /// `received` bytes of the argument have come; the check byte follows the fourth.
    Argument {
        command: u8,
        received: u8,
    },
    Reply {
        command: u8,
    },
    SendToken,
    Send {
        position: usize,
    },
    AwaitToken,
    Receive {
        position: usize,
    },
    Acknowledge,
}

/// Where the card stands in its protocol.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Card {
    state: State,
    argument: u32,
    #[serde(with = "serde_bytes")]
    block: Block,
}

impl Default for Card {
    fn default() -> Card {
        Card { state: State::AwaitCommand, argument: 0, block: [0; BLOCK_BYTES] }
    }
}

impl Card {
    /// Abandons whatever was under way, so that a reset in the middle of a block does no harm.
    pub fn deselect(&mut self) {
        self.state = State::AwaitCommand;
    }

    /// Exchanges four bytes, the lowest first.
    #[inline]
    pub fn exchange_word(&mut self, word: u32, slot: &mut Slot) -> u32 {
        match &mut self.state {
            State::Send { position } if *position + 4 < BLOCK_BYTES => {
                let bytes = std::array::from_fn(|index| self.block[*position + index]);
                *position += 4;
                u32::from_le_bytes(bytes)
            }
            State::Receive { position } if *position + 4 < BLOCK_BYTES => {
                self.block[*position..][..4].copy_from_slice(&word.to_le_bytes());
                *position += 4;
                u32::MAX
            }
            _ => u32::from_le_bytes(word.to_le_bytes().map(|byte| self.exchange(byte, slot))),
        }
    }

    /// The byte that the card sends in the next exchange, whatever it gets.
    pub fn next_reply(&self) -> u8 {
        match self.state {
            State::Reply { .. } => READY,
            State::SendToken => DATA_TOKEN,
            State::Send { position } => self.block[position],
            State::Acknowledge => DATA_ACCEPTED,
            _ => SILENCE,
        }
    }

    /// Takes a byte from the master and gives the one that the card sends meanwhile.
    pub fn exchange(&mut self, byte: u8, slot: &mut Slot) -> u8 {
        let reply = self.next_reply();
        let Some(store) = slot else { return SILENCE };
        self.state = match self.state {
            State::AwaitCommand if byte >> 6 == 1 => {
                State::Argument { command: byte & 0x3F, received: 0 }
            }
            State::AwaitCommand => State::AwaitCommand,
            State::Argument { command, received: 4 } => State::Reply { command },
            State::Argument { command, received } => {
                self.argument = self.argument << 8 | u32::from(byte);
                State::Argument { command, received: received + 1 }
            }
            State::Reply { command: READ_BLOCK } => State::SendToken,
            State::Reply { command: WRITE_BLOCK } => State::AwaitToken,
            State::Reply { .. } => State::AwaitCommand,
            State::SendToken => {
                store.read_block(self.argument, &mut self.block);
                State::Send { position: 0 }
            }
            State::Send { position } if position + 1 == BLOCK_BYTES => State::AwaitCommand,
            State::Send { position } => State::Send { position: position + 1 },
            State::AwaitToken if byte == DATA_TOKEN => State::Receive { position: 0 },
            State::AwaitToken => State::AwaitToken,
            State::Receive { position } if position + 1 == BLOCK_BYTES + CHECKSUM_BYTES => {
                store.write_block(self.argument, &self.block);
                State::Acknowledge
            }
            State::Receive { position } => {
                if let Some(slot) = self.block.get_mut(position) {
                    *slot = byte;
                }
                State::Receive { position: position + 1 }
            }
            State::Acknowledge => State::AwaitCommand,
        };
        reply
    }
}
