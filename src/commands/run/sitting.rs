//! The loop of a run: take input, let the guest run, save, show, sleep.

use std::fmt::Display;
use std::fs::File;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use risc5_emulator::timing::CYCLES_PER_MILLISECOND;
use risc5_harness::Location;
use risc5_harness::live::{Action, Console};

use super::disk::Disk;
use crate::output;
use crate::serial::FarEnd;
use crate::status::Status;
use crate::window::{HELP, Window};

/// How long a busy guest runs, and a waiting one rests, between two looks at window and files.
const TURN: Duration = Duration::from_millis(8);
/// Input ends a rest, but not sooner than this after the last input. The guest gets some cycles to
/// notice each, so its clock would race under a fast mouse.
const INPUT_GAP: Duration = Duration::from_millis(3);
/// At the end the guest runs on in steps of this length, until its disk is settled.
const SETTLING_STEP: u64 = 10 * CYCLES_PER_MILLISECOND;
/// A guest that is still rearranging its directory after so many steps will not stop.
const MAX_SETTLING_STEPS: u32 = 100;

/// Set by Ctrl-C and by a request to terminate.
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// A machine with its window and its files, from power-up until the user leaves.
pub struct Sitting {
    console: Console,
    window: Window,
    disk: Disk,
    serial: Box<dyn FarEnd>,
    script: Option<File>,
    /// What is shown over the guest's screen until F1 is pressed.
    notice: String,
    last_error: Option<String>,
    /// Whether the last error is that the image file lacks work.
    is_behind: bool,
    ended: bool,
}

impl Sitting {
    /// Joins the parts.
    pub fn new(console: Console, window: Window, disk: Disk, serial: Box<dyn FarEnd>) -> Sitting {
        let notice = String::new();
        Sitting {
            console,
            window,
            disk,
            serial,
            is_behind: false,
            script: None,
            notice,
            last_error: None,
            ended: false,
        }
    }

    /// Boots to the cycle `system_up`, and writes all input from there on to `script`.
    pub fn record(&mut self, script: File, system_up: u64) {
        self.console.start_recording(system_up);
        self.script = Some(script);
    }

    /// Runs until the user leaves or `max_cycles` have gone by, and then saves what is left.
    pub fn run(mut self, max_cycles: u64) -> anyhow::Result<Status> {
        ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))?;
        let served = self.serve(max_cycles);
        self.settle();
        self.console.record_checkpoint();
        self.write_script();
        if let Err(error) = self.disk.close() {
            eprintln!("error: {error:#}");
            return Ok(Status::Fails);
        }
        Ok(if self.last_error.is_some() { Status::Fails } else { served? })
    }

    fn serve(&mut self, max_cycles: u64) -> anyhow::Result<Status> {
        let started = Instant::now();
        let (mut next_poll, mut next_input) = (Duration::ZERO, Duration::ZERO);
        while !self.ended && !INTERRUPTED.load(Ordering::Relaxed) {
            thread::sleep(next_input.saturating_sub(started.elapsed()));
            for action in self.window.poll(next_poll.saturating_sub(started.elapsed()))? {
                self.act(action);
                next_input = started.elapsed() + INPUT_GAP;
            }
            next_poll = started.elapsed() + TURN;
            self.run_guest(started, next_poll, max_cycles);
            self.write_script();
            self.save();
            for failure in self.console.take_folder_failures() {
                self.complain(failure);
            }
            self.print_leds()?;
            if self.console.machine().cycles() >= max_cycles {
                let location = Location::of(self.console.machine());
                eprintln!("error: {}", risc5_harness::SessionError::Limit { max_cycles, location });
                return Ok(Status::Limit);
            }
            self.window.show(self.console.machine().frame_buffer(), &self.notice)?;
        }
        Ok(Status::Holds)
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Send(event) => self.console.send(event),
            Action::Untypable(error) => eprintln!("note: {error}"),
            Action::Reset => self.console.reset(),
            Action::ToggleHelp if self.notice.is_empty() => self.notice = HELP.to_owned(),
            Action::ToggleHelp => self.notice.clear(),
            Action::ToggleFullScreen => self.window.toggle_full_screen(),
            Action::Quit => self.ended = true,
        }
    }

    /// Runs until the guest waits for the wall clock, or the window needs attention.
    fn run_guest(&mut self, started: Instant, next_poll: Duration, max_cycles: u64) {
        let mut now = started.elapsed();
        while self.console.machine().cycles() < max_cycles && self.console.run_slice(now) {
            self.serial.exchange(&mut self.console);
            now = started.elapsed();
            if now >= next_poll {
                break;
            }
        }
    }

    /// Lets the guest finish a change of its directory.
    fn settle(&mut self) {
        for _ in 0..MAX_SETTLING_STEPS {
            if self.disk.is_settled() {
                break;
            }
            self.console.run_until(self.console.machine().cycles() + SETTLING_STEP);
            self.save();
        }
    }

    fn save(&mut self) {
        if let Err(error) = self.disk.poll(self.console.machine()) {
            self.complain(format_args!("your work is not being saved: {error}"));
            self.is_behind = self.disk.is_failing();
        } else if self.is_behind && !self.disk.is_failing() {
            eprintln!("note: your work is being saved again, and none of it was lost");
            (self.is_behind, self.last_error) = (false, None);
            self.notice.clear();
        }
    }

    fn write_script(&mut self) {
        let lines = self.console.take_recorded();
        if let Some(Err(error)) = self.script.as_mut().map(|file| file.write_all(lines.as_bytes()))
        {
            self.script = None;
            self.complain(format_args!("the recording has ended early: {error}"));
        }
    }

    fn print_leds(&mut self) -> std::io::Result<()> {
        let line = |leds: u8| {
            let lamp = |bit: u8| if leds >> bit & 1 == 1 { char::from(b'0' + bit) } else { '-' };
            format!("LEDs: {}\n", (0..8).rev().map(lamp).collect::<String>())
        };
        output::print(self.console.take_led_writes().into_iter().map(line).collect::<String>())
    }

    /// Tells of a failure that the run goes on after, in the terminal and in the window.
    fn complain(&mut self, message: impl Display) {
        let message = format!("error: {message}");
        if self.last_error.as_ref() != Some(&message) {
            eprintln!("{message}");
            self.notice = format!("{message}\nF1 hides this.");
            (self.is_behind, self.last_error) = (false, Some(message));
        }
    }
}
