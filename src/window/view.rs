//! The open window: its place on the desktop, and its picture.

use std::rc::Rc;
use std::time::{Duration, Instant};

use risc5_emulator::Screen;
use winit::dpi::PhysicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window};

use super::appearance::{Appearance, Place};
use super::canvas::{Canvas, Fit};
use super::surface::Surface;

/// The least time from one picture to the next: just short of a frame at 60 Hz.
const FRAME: Duration = Duration::from_millis(15);

/// What the user sees.
pub struct View {
    surface: Surface,
    native: Rc<Window>,
    screen: Screen,
    fit: Fit,
    canvas: Canvas,
    monitor: Place,
    /// Where the window began.
    home: Place,
    next_picture: Instant,
}

impl View {
    /// Opens a window in the middle of the first monitor.
    pub fn open(
        desktop: &ActiveEventLoop,
        title: &str,
        screen: Screen,
        appearance: Appearance,
    ) -> anyhow::Result<View> {
        let monitor = desktop.primary_monitor().map(Place::from).unwrap_or_default();
        let home = appearance.place(screen, monitor);
        let attributes = Window::default_attributes()
            .with_title(title)
            .with_position(home.corner)
            .with_inner_size(home.size);
        let native = Rc::new(desktop.create_window(attributes)?);
        native.set_cursor_visible(false);
        // Only there do dead keys need an input method.
        native.set_ime_allowed(cfg!(target_os = "macos"));

        let fit = appearance.fit();
        let canvas = Canvas::new(screen, sides(native.inner_size()), fit);
        let (surface, next_picture) = (Surface::new(&native)?, Instant::now());
        let view = View { surface, native, screen, fit, canvas, monitor, home, next_picture };
        if appearance.fullscreen {
            view.toggle_full_screen();
        }
        Ok(view)
    }

    /// Fills the monitor, or stops filling it.
    pub fn toggle_full_screen(&self) {
        let fills = self.native.fullscreen().is_none();
        self.native.set_fullscreen(fills.then_some(Fullscreen::Borderless(None)));
        if !self.surface.has_window_manager() {
            let place = if fills { self.monitor } else { self.home };
            self.native.set_outer_position(place.corner);
            _ = self.native.request_inner_size(place.size);
        }
    }

    /// Hears of the window's new size. A minimized one has none, and keeps its canvas.
    pub fn resize(&mut self, size: PhysicalSize<u32>) {
        if size.width > 0 && size.height > 0 {
            self.canvas = Canvas::new(self.screen, sides(size), self.fit);
        }
    }

    /// Hears that the window has lost some of its pixels.
    pub fn expose(&mut self) {
        self.canvas.expose();
    }

    /// The pixel of the screen that is nearest to one of the window.
    pub fn locate(&self, x: i32, y: i32) -> (u32, u32) {
        self.canvas.locate(x, y)
    }

    /// Shows a frame buffer with `notice` over it, unless the last picture is too recent.
    pub fn show(&mut self, frame: &[u8], notice: &str) -> anyhow::Result<()> {
        let now = Instant::now();
        if now >= self.next_picture
            && let Some(lines) = self.canvas.draw(frame, notice)
        {
            self.surface.present(&self.canvas, lines)?;
            self.next_picture = now + FRAME;
        }
        Ok(())
    }
}

fn sides(size: PhysicalSize<u32>) -> (usize, usize) {
    (size.width.max(1) as usize, size.height.max(1) as usize)
}
