//! The debug console of the extended machine.
//!
//! | Address | Store |
//! |---|---|
//! | −12 | adds a character to the message; 0 ends the message, and sends it to the host |

use serde::{Deserialize, Serialize};

/// A longer message goes to the host in pieces of so many bytes.
const MAX_PIECE: usize = 4096;

/// Takes text with LF line ends, and with no control character but that and the tab.
pub(crate) type Host = Option<Box<dyn FnMut(&str)>>;

/// The device's state.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct DebugConsole {
    message: Vec<u8>,
}

impl DebugConsole {
    pub(crate) fn put(&mut self, byte: u8, host: &mut Host) {
        if byte == 0 {
            if !matches!(self.message.last(), Some(b'\r' | b'\n')) {
                self.message.push(b'\n');
            }
            return self.send(host);
        }
        if self.message.len() == MAX_PIECE {
            self.send(host);
        }
        self.message.push(byte);
    }

    fn send(&mut self, host: &mut Host) {
        let message = std::mem::take(&mut self.message);
        if let Some(host) = host {
            let text = String::from_utf8_lossy(&message).replace("\r\n", "\n").replace('\r', "\n");
            let is_unfit = |it: char| it.is_control() && !matches!(it, '\n' | '\t');
            host(&text.replace(is_unfit, "\u{FFFD}"));
        }
    }
}
