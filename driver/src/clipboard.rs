//! The far side of the guest's clipboard device, in the host's form of text.

use std::sync::mpsc::Receiver;

use risc5_disk_image::text::with_line_ends;
use risc5_emulator::Machine;
use risc5_emulator::devices::HostClipboard;

/// A clipboard that holds Unicode text.
pub trait TextClipboard {
    /// The text, with any line ends; empty if there is none.
    fn get(&mut self) -> String;
    /// Replaces it by a text with LF line ends.
    fn set(&mut self, text: String);
    /// Whether the text last given to `set` has failed to reach the host.
    fn has_refused(&self) -> bool {
        false
    }
}

/// Lets the guest use the clipboard `host`. It sees UTF-8 with CR line ends.
pub fn connect(machine: &mut Machine, host: impl TextClipboard + 'static) {
    machine.connect_clipboard(Converted { host, copied: Vec::new(), returned: Vec::new() });
}

struct Converted<C> {
    host: C,
    /// The guest's latest copy, and what it would become on the way to the host and back.
    copied: Vec<u8>,
    returned: Vec<u8>,
}

impl<C: TextClipboard> HostClipboard for Converted<C> {
    fn get(&mut self) -> Vec<u8> {
        let text = with_line_ends(self.host.get().as_bytes(), b'\r');
        if text == self.returned { self.copied.clone() } else { text }
    }

    fn set(&mut self, bytes: &[u8]) {
        // Bytes that are not UTF-8 are taken as Latin-1, which loses none of them.
        let text = String::from_utf8(with_line_ends(bytes, b'\n'))
            .unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect());
        self.copied = bytes.to_vec();
        self.returned = with_line_ends(text.as_bytes(), b'\r');
        self.host.set(text);
    }
}

/// The clipboard of a script: each text serves one paste, and what the guest copies is dropped.
pub(crate) struct Pastes(pub Receiver<String>);

impl TextClipboard for Pastes {
    fn get(&mut self) -> String {
        self.0.try_recv().unwrap_or_default()
    }

    fn set(&mut self, _: String) {}
}
