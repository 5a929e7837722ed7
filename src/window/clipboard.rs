//! The desktop's clipboard.

use risc5_harness::clipboard::TextClipboard;

/// The clipboard that all of the user's programs share.
pub struct DesktopClipboard(arboard::Clipboard);

impl DesktopClipboard {
    /// Connects to it.
    pub fn open() -> anyhow::Result<DesktopClipboard> {
        Ok(DesktopClipboard(arboard::Clipboard::new()?))
    }
}

impl TextClipboard for DesktopClipboard {
    fn get(&mut self) -> String {
        self.0.get_text().unwrap_or_else(|error| {
            if !matches!(error, arboard::Error::ContentNotAvailable) {
                eprintln!("error: cannot paste: {error}");
            }
            String::new()
        })
    }

    fn set(&mut self, text: String) {
        if let Err(error) = self.0.set_text(text) {
            eprintln!("error: cannot copy: {error}");
        }
    }
}
