//! Standard input as the program gets it.

use std::io::{self, BufRead, Cursor, Read};

use risc5_disk_image::text;

/// Passes bytes on as they come, but turns UTF-16 into UTF-8.
#[derive(Default)]
pub enum Input {
    /// Nothing is read before the program asks, so that its prompt comes first.
    #[default]
    Unread,
    Plain,
    /// All of it has been read.
    Whole(Cursor<Vec<u8>>),
}

impl Input {
    fn start() -> io::Result<Input> {
        let mut input = io::stdin().lock();
        let is_wide = |start: &[u8]| {
            matches!(
                start,
                [0xFF, 0xFE, ..]
                    | [0xFE, 0xFF, ..]
                    | [b'\t'..=b'~', 0, b'\t'..=b'~', 0, ..]
                    | [0, b'\t'..=b'~', 0, b'\t'..=b'~', ..]
            )
        };
        match input.fill_buf()? {
            [] => return Ok(Input::Whole(Cursor::default())),
            // This may be half of a byte-order mark.
            [0xFE | 0xFF] => {}
            start if !is_wide(start) => return Ok(Input::Plain),
            _ => {}
        }
        let mut bytes = Vec::new();
        input.read_to_end(&mut bytes)?;
        if !is_wide(&bytes) {
            return Ok(Input::Whole(Cursor::new(bytes)));
        }
        match text::decode(&bytes) {
            decoded if is_wide(&decoded) => Err(io::Error::other(
                "the input looks like UTF-16 that is damaged or has no byte-order mark; \
                 save it as UTF-8",
            )),
            decoded => Ok(Input::Whole(Cursor::new(decoded))),
        }
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Input::Unread => {
                *self = Input::start()?;
                self.read(buffer)
            }
            Input::Plain => io::stdin().read(buffer),
            Input::Whole(text) => text.read(buffer),
        }
    }
}
