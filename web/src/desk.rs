//! The machine on the page: its time, its screen and its disk.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use anyhow::ensure;
use risc5_disk_image::{Image, QUIET, text};
use risc5_emulator::timing::CYCLES_PER_MILLISECOND;
use risc5_emulator::{Computer, Config, Machine, fastest_engine};
use risc5_harness::LiveDisk;
use risc5_harness::bundled::Manifest;
use risc5_harness::clipboard::TextClipboard;
use risc5_harness::input::{Event, KeyError, Stroke};
use risc5_harness::live::{Action, Console, Controls, Pace, in_ascii};
use serde_json::{Value, json};

use crate::input::Input;
use crate::{Host, Reply};

/// How long a busy guest runs before the page gets its screen and a word in.
const TURN: Duration = Duration::from_millis(12);
const QUIET_CYCLES: u64 = QUIET.as_millis() as u64 * CYCLES_PER_MILLISECOND;
/// A snapshot waits for a pause in the guest's writing for so many times [`QUIET`].
const MAX_SETTLING_STEPS: u32 = 300;

pub struct Desk {
    console: Console,
    controls: Controls,
    disk: LiveDisk,
    clipboard: Clipboard,
    /// Whether the system is ours, which reads the clipboard at Ctrl-V.
    knows_clipboard: bool,
    started: Duration,
    /// The cycle by which the guest last wrote to the disk, until it has been quiet since.
    last_write: Option<u64>,
    /// Whether the page has yet to hear of a change to the disk that is complete.
    has_changed: bool,
    /// Whether the user has pressed something since the guest was last idle.
    was_prompted: bool,
    /// The screen that the page has.
    shown: Vec<u8>,
}

impl Desk {
    pub fn new(image: Image, now: Duration) -> Desk {
        let knows_clipboard = Manifest::read(&image).is_some();
        let mut machine = Machine::new(Config::default());
        let disk = LiveDisk::insert(&mut machine, image);
        let mut console = Console::new(Computer::new(machine, fastest_engine()), Pace::Adaptive);
        let clipboard = Clipboard::default();
        console.connect_clipboard(clipboard.clone());
        Desk {
            console,
            controls: Controls::default(),
            disk,
            clipboard,
            knows_clipboard,
            started: now,
            last_write: None,
            has_changed: false,
            was_prompted: false,
            shown: Vec::new(),
        }
    }

    /// Runs for one turn, or until the guest waits. The reply has the screen if that is new.
    pub fn run(&mut self, host: &dyn Host) -> Reply {
        let mut now = host.now();
        let end = now + TURN;
        while now < end && self.console.run_slice(now - self.started) {
            now = host.now();
        }
        self.watch_disk();
        let is_idle = now < end && self.console.has_read_input();
        // What the user has stored must be saved before they can reload. A guest that keeps writing
        // by itself is not hurried, or its clock would race.
        if is_idle && std::mem::take(&mut self.was_prompted) {
            self.skip_pause();
        }
        let is_writing = self.last_write.is_some();
        let value = json!({
            "busy": now >= end,
            "idle": is_idle,
            "writing": is_writing,
            "changed": !is_writing && std::mem::take(&mut self.has_changed),
            "failure": self.disk.check().err().map(|error| error.to_string()),
            "copied": self.clipboard.0.borrow_mut().copied.take(),
        });
        let screen = self.console.machine().frame_buffer();
        if screen == self.shown {
            return value.into();
        }
        self.shown = screen.to_vec();
        Reply { value, bytes: screen.to_vec() }
    }

    fn watch_disk(&mut self) {
        let cycles = self.console.machine().cycles();
        if !self.disk.take_written().is_empty() {
            self.last_write = Some(cycles);
        }
        self.has_changed |=
            self.last_write.take_if(|last| cycles - *last >= QUIET_CYCLES).is_some();
    }

    /// Runs ahead of the wall clock to where the guest's last write counts as the end of a change.
    fn skip_pause(&mut self) {
        if let Some(last_write) = self.last_write {
            self.console.run_until(last_write + QUIET_CYCLES);
            self.watch_disk();
        }
    }

    /// The disk, once the guest has finished the change that it may be making.
    pub fn snapshot(&mut self) -> anyhow::Result<Vec<u8>> {
        for _ in 0..MAX_SETTLING_STEPS {
            self.skip_pause();
        }
        ensure!(self.last_write.is_none(), "the guest is still writing to its disk");
        Ok(self.disk.image().fit_to_keep()?.to_bytes()?)
    }

    /// Passes an input on, and lists what is left for the page to do.
    pub fn take(&mut self, input: Input) -> Value {
        for event in input.events() {
            self.controls.handle(event, |x, y| (x.max(0) as u32, y.max(0) as u32));
        }
        self.was_prompted |= !matches!(input, Input::Pointer { .. });
        let mut wishes = Vec::new();
        match input {
            Input::Reset => self.controls.reset(),
            Input::Paste { text } => {
                wishes.extend(
                    self.paste(text)
                        .err()
                        .map(|error| notice(format!("Nothing was pasted: {error}"))),
                );
            }
            _ => {}
        }
        for action in self.controls.take_actions() {
            match action {
                Action::Send(event) => self.console.send(event),
                Action::Reset => self.console.reset(),
                Action::Untypable(error) => wishes.push(notice(error.to_string())),
                Action::ToggleHelp => wishes.push(json!({ "wish": "help" })),
                Action::ToggleFullScreen => wishes.push(json!({ "wish": "fullScreen" })),
                Action::Quit => {}
            }
        }
        wishes.into()
    }

    /// A system that does not know the clipboard has the text typed, whole or not at all.
    fn paste(&mut self, pasted: String) -> Result<(), KeyError> {
        let strokes = if self.knows_clipboard {
            vec!["ctrl+v".parse()?]
        } else {
            let lines = text::with_line_ends(in_ascii(&pasted).as_bytes(), b'\n');
            String::from_utf8_lossy(&lines).chars().map(Stroke::typing).collect::<Result<_, _>>()?
        };
        self.clipboard.0.borrow_mut().text = pasted;
        strokes.into_iter().for_each(|stroke| self.console.send(Event::Key(stroke)));
        Ok(())
    }
}

fn notice(text: String) -> Value {
    json!({ "wish": "notice", "text": text })
}

/// A page may read the host's clipboard only at a paste, so the guest gets the last text it has seen.
#[derive(Clone, Default)]
struct Clipboard(Rc<RefCell<Clipping>>);

#[derive(Default)]
struct Clipping {
    text: String,
    /// What the guest has copied, until the page has heard of it.
    copied: Option<String>,
}

impl TextClipboard for Clipboard {
    fn get(&mut self) -> String {
        self.0.borrow().text.clone()
    }

    fn set(&mut self, text: String) {
        self.0.replace(Clipping { copied: Some(text.clone()), text });
    }
}
