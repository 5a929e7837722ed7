//! What the window asks the user. While it does, keys do not reach the guest.

use std::time::{Duration, Instant};

use risc5_driver::input::Stroke;

/// A wish to close that comes sooner than this after the last is a double click or a held key.
const REPEAT_GAP: Duration = Duration::from_millis(700);

const UNSTORED: &str =
    "You have typed since the disk was last written. Text that is not stored will be lost.";
const UNSAVED: &str =
    "You have typed, and this run saves nothing. Even the files that you stored will be lost.";
const UNDRAFTED: &str =
    "The disk is full or damaged, so your latest edits will be lost. Make room and store them.";
const QUIT_KEYS: &str = "Quit anyway?  Y quits.  N or Esc goes back.";
const RESTORE_KEYS: &str = "Do that now, and start again?  Y does it.  N or Esc hides this.";

/// What a yes leads to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// The run ends.
    Quit,
    /// The system's files are put back, and the machine starts again.
    Restore,
}

/// A question that waits for yes or no.
pub struct Question {
    /// What the window shows.
    pub text: String,
    /// What the user is asked about.
    pub ending: Ending,
    asked: Instant,
}

impl Question {
    /// Whether to quit although work would be lost.
    pub fn quit(saves_disk: bool, lacks_drafts: bool) -> Question {
        let facts = match (saves_disk, lacks_drafts) {
            (false, _) => UNSAVED,
            (true, true) => UNDRAFTED,
            (true, false) => UNSTORED,
        };
        Question::new(facts, QUIT_KEYS, Ending::Quit)
    }

    /// Whether to restore a system that does not start, as `advice` says.
    pub fn restore(advice: &str) -> Question {
        Question::new(advice, RESTORE_KEYS, Ending::Restore)
    }

    fn new(facts: &str, keys: &str, ending: Ending) -> Question {
        Question { text: format!("{facts}\n\n{keys}"), ending, asked: Instant::now() }
    }

    /// Whether closing the window now is a considered yes.
    pub fn is_answered_by_closing(&self) -> bool {
        self.ending == Ending::Quit && self.asked.elapsed() >= REPEAT_GAP
    }
}

/// Yes or no, if the key means one of them.
pub fn answer(key: Stroke) -> Option<bool> {
    match &*key.to_string() {
        "y" | "Y" => Some(true),
        "n" | "N" | "escape" => Some(false),
        _ => None,
    }
}
