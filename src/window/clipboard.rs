//! The desktop's clipboard.

use risc5_driver::clipboard::TextClipboard;

use crate::output;

/// The clipboard that all of the user's programs share.
pub struct DesktopClipboard {
    host: arboard::Clipboard,
    has_refused: bool,
}

impl DesktopClipboard {
    /// Connects to it.
    pub fn open() -> anyhow::Result<DesktopClipboard> {
        Ok(DesktopClipboard { host: arboard::Clipboard::new()?, has_refused: false })
    }
}

impl TextClipboard for DesktopClipboard {
    fn get(&mut self) -> String {
        self.host.get_text().unwrap_or_else(|error| {
            if !matches!(error, arboard::Error::ContentNotAvailable) {
                output::note(format_args!("error: cannot paste: {error}"));
            }
            String::new()
        })
    }

    fn set(&mut self, text: String) {
        let result = self.host.set_text(text);
        self.has_refused = result.is_err();
        if let Err(error) = result {
            output::note(format_args!("error: cannot copy to other programs: {error}"));
        }
    }

    fn has_refused(&self) -> bool {
        self.has_refused
    }
}
