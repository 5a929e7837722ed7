//! Scripts: what a user would do at the machine, one step a line. `docs/reference/commands/batch.md` is the manual.

mod parse;
mod player;

use crate::input::Event;
use crate::serial::LineEvent;

pub use parse::{MAX_SCRIPT_BYTES, Problem, ScriptError, parse};
pub use player::{Played, Player, StepFailure};

/// A step with its place in the script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// Counted from 1.
    pub number: usize,
    /// What the line asks for.
    pub step: Step,
}

/// One thing to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// Runs `Module.Procedure arguments`.
    Command(String),
    /// Queues keys and mouse events.
    Input(Vec<Event>),
    /// Queues a text, with LF line ends, for the guest's next look at the clipboard.
    Clipboard(String),
    /// Acts on the serial line.
    Serial(LineEvent),
    /// Lets so many cycles go by.
    Wait(u64),
    /// Runs to this cycle count.
    WaitUntil(u64),
    /// Runs until the guest has dealt with all input.
    WaitIdle,
    /// Presses the reset button.
    Reset,
    /// Takes a picture of the screen, for the host file of this name.
    Screenshot(String),
    /// Checks something.
    Expect(Expectation),
}

/// Something that must hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expectation {
    /// The log so far contains this.
    Log(String),
    /// The log so far does not contain this.
    NotInLog(String),
    /// The frame buffer has this CRC-32.
    Screen(u32),
}
