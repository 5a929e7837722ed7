//! Writing down what reaches the machine, as a script that replays it to the cycle.

use std::cell::RefCell;
use std::fmt::Display;
use std::rc::Rc;

use crate::clipboard::TextClipboard;

/// The part of a script that has not been fetched yet. Clones write to the same script.
#[derive(Clone, Default)]
pub(super) struct Recorder(Rc<RefCell<Option<String>>>);

impl Recorder {
    /// Until this is called, lines are dropped.
    pub fn start(&self) {
        self.0.replace(Some(String::new()));
    }

    /// Notes a step that is to be taken at `cycle`.
    pub fn note_at(&self, cycle: u64, step: impl Display) {
        self.note(format_args!("wait until {cycle}\n{step}"));
    }

    fn note(&self, lines: impl Display) {
        if let Some(script) = self.0.borrow_mut().as_mut() {
            *script += &format!("{lines}\n");
        }
    }

    pub fn take(&self) -> String {
        self.0.borrow_mut().as_mut().map(std::mem::take).unwrap_or_default()
    }
}

/// A clipboard whose texts go into the script as the guest fetches them. A replay queues each of
/// them before the wait in which the guest asks for it.
pub(super) struct Recorded<C>(pub C, pub Recorder);

impl<C: TextClipboard> TextClipboard for Recorded<C> {
    fn get(&mut self) -> String {
        let text = self.0.get();
        self.1.note(format_args!("clipboard {}", serde_json::Value::from(text.as_str())));
        text
    }

    fn set(&mut self, text: String) {
        self.0.set(text);
    }
}
