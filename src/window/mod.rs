//! A window on the machine: frame buffers go in, and what the user asks for comes out.

mod canvas;
mod clipboard;
#[cfg_attr(all(unix, not(target_os = "macos")), path = "x11.rs")]
#[cfg_attr(not(all(unix, not(target_os = "macos"))), path = "polled.rs")]
mod desktop;
mod keys;

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use minifb::{InputCallback, Key, Scale, ScaleMode, WindowOptions};
use risc5_emulator::Screen;
use risc5_harness::live::{Action, Controls, HostEvent};

use canvas::{Canvas, Fit, zoomed};
pub use clipboard::DesktopClipboard;
use desktop::Desktop;
pub use desktop::POLL_INTERVAL;
pub use keys::HELP;

/// The least time from one picture to the next: just short of a frame at 60 Hz.
const FRAME: Duration = Duration::from_millis(15);
/// The most pixels along a side of the window.
const MAX_SIDE: usize = 16_384;

/// How the window looks.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Window options")]
pub struct Appearance {
    /// Window pixels to a side of the machine's pixel, as 2 or 1.5 [default: the most that fit]
    #[arg(long, value_name = "N", value_parser = parse_zoom)]
    zoom: Option<f64>,
    /// Fill the desktop, at the largest zoom that fits: a whole one, unless --zoom is not
    #[arg(long)]
    fullscreen: bool,
}

impl Appearance {
    fn fit(&self) -> Fit {
        if self.zoom.is_some_and(|zoom| zoom.fract() != 0.0) { Fit::Any } else { Fit::Whole }
    }
}

fn parse_zoom(text: &str) -> Result<f64, &'static str> {
    let zoom = text.parse().ok().filter(|&zoom| zoom > 0.0);
    zoom.ok_or("expected a number above 0, such as 2 or 1.5")
}

/// The window, with the state of keyboard and mouse.
pub struct Window {
    native: minifb::Window,
    desktop: Desktop,
    title: String,
    screen: Screen,
    appearance: Appearance,
    canvas: Canvas,
    controls: Controls,
    keys: Receiver<HostEvent>,
    next_picture: Instant,
}

/// Passes minifb's keys on.
struct KeySender(Sender<HostEvent>);

impl InputCallback for KeySender {
    fn add_char(&mut self, code: u32) {
        if let Some(character) = char::from_u32(code) {
            _ = self.0.send(HostEvent::Character(character));
        }
    }

    fn set_key_state(&mut self, key: Key, down: bool) {
        _ = self.0.send(HostEvent::Key(keys::meaning(key), down));
    }
}

impl Window {
    /// Opens a window for a machine with this screen.
    pub fn open(title: &str, screen: Screen, appearance: Appearance) -> anyhow::Result<Window> {
        let picture = (screen.width as usize, screen.height as usize);
        let wanted = zoomed(screen, appearance.zoom.unwrap_or(1.0));
        ensure!(
            wanted.0.max(wanted.1) <= MAX_SIDE,
            "the zoom is too large: a side of the window has at most {MAX_SIDE} pixels"
        );
        let mut desktop = Desktop::connect()
            .context("there is no display for a window; `risc5 batch` runs without one")?;
        let zoom = appearance.zoom.unwrap_or_else(|| desktop.fitting_zoom(picture) as f64);
        let ((width, height), scale) = match appearance.fullscreen {
            true => desktop.full_screen(picture),
            false => (zoomed(screen, zoom), Scale::X1),
        };
        let options = WindowOptions {
            borderless: appearance.fullscreen,
            resize: true,
            scale,
            scale_mode: ScaleMode::UpperLeft,
            ..WindowOptions::default()
        };
        let mut native =
            minifb::Window::new(title, width, height, options).context("cannot open a window")?;
        let (sender, keys) = mpsc::channel();
        native.set_input_callback(Box::new(KeySender(sender)));
        native.set_cursor_visibility(false);
        native.set_target_fps(0);
        native.update();

        let canvas = Canvas::new(screen, native.get_size(), appearance.fit());
        let mut controls = Controls::default();
        let pointer = desktop.attach(&native, appearance.fullscreen)?;
        controls.handle(pointer, |x, y| canvas.locate(x, y));
        let (title, next_picture) = (title.to_owned(), Instant::now());
        Ok(Window {
            native,
            desktop,
            title,
            screen,
            appearance,
            canvas,
            controls,
            keys,
            next_picture,
        })
    }

    /// Replaces the window by one that fills the desktop, or by a plain one again.
    pub fn toggle_full_screen(&mut self) -> anyhow::Result<()> {
        let appearance = Appearance { fullscreen: !self.appearance.fullscreen, ..self.appearance };
        let old = std::mem::replace(self, Window::open(&self.title, self.screen, appearance)?);
        self.controls.succeed(old.controls);
        Ok(())
    }

    /// What the user has asked for since the last call, which should be [`POLL_INTERVAL`] ago.
    pub fn poll(&mut self) -> anyhow::Result<Vec<Action>> {
        for event in self.desktop.events(&mut self.native, &self.keys)? {
            self.controls.handle(event, |x, y| self.canvas.locate(x, y));
        }
        let mut actions = self.controls.take_actions();
        actions.extend((!self.native.is_open()).then_some(Action::Quit));
        Ok(actions)
    }

    /// Shows a frame buffer with `notice` over it, unless the last picture is too recent.
    pub fn show(&mut self, frame: &[u8], notice: &str) -> anyhow::Result<()> {
        let (now, (width, height)) = (Instant::now(), self.native.get_size());
        if now < self.next_picture || width * height == 0 {
            return Ok(());
        }
        let resized = (width, height) != self.canvas.size();
        if resized {
            self.canvas = Canvas::new(self.screen, (width, height), self.appearance.fit());
        }
        if self.canvas.draw(frame, notice) | self.desktop.take_exposure() | resized {
            self.native.update_with_buffer(self.canvas.pixels(), width, height)?;
            self.next_picture = now + FRAME;
        }
        Ok(())
    }
}
