//! Putting the canvas on the desktop of Windows or macOS.

use std::num::NonZeroU32;
use std::ops::Range;
use std::rc::Rc;

use anyhow::anyhow;
use softbuffer::{Context, SoftBufferError};
use winit::event_loop::EventLoop;
use winit::window::Window;

use super::canvas::{Canvas, is_white};

/// No button stands for the wheel here.
pub const WHEEL_BUTTONS: &[u32] = &[];

const BLACK: u32 = 0;
const WHITE: u32 = 0xFF_FFFF;

/// Connects to the desktop.
pub fn connect() -> anyhow::Result<EventLoop<()>> {
    Ok(EventLoop::new()?)
}

/// The inside of a window.
pub struct Surface(softbuffer::Surface<Rc<Window>, Rc<Window>>);

impl Surface {
    /// Takes a window that has just been opened.
    pub fn new(window: &Rc<Window>) -> anyhow::Result<Surface> {
        let context = Context::new(window.clone()).map_err(describe)?;
        softbuffer::Surface::new(&context, window.clone()).map(Surface).map_err(describe)
    }

    /// Whether there is anybody to grant a wish for the full screen.
    pub fn has_window_manager(&self) -> bool {
        true
    }

    /// Shows the canvas, of which only `lines` have changed.
    pub fn present(&mut self, canvas: &Canvas, lines: Range<usize>) -> anyhow::Result<()> {
        let (width, height) = canvas.size();
        let side = |length: usize| NonZeroU32::new(length as u32).expect("a canvas has pixels");
        self.0.resize(side(width), side(height)).map_err(describe)?;
        let mut buffer = self.0.buffer_mut().map_err(describe)?;
        let holds_last_picture = buffer.age() == 1;
        for y in if holds_last_picture { lines } else { 0..height } {
            let bits = canvas.lines(y..y + 1);
            for (x, pixel) in buffer[y * width..][..width].iter_mut().enumerate() {
                *pixel = if is_white(bits, x) { WHITE } else { BLACK };
            }
        }
        buffer.present().map_err(describe)
    }
}

/// These errors cannot go to another thread, as anyhow's must.
fn describe(error: SoftBufferError) -> anyhow::Error {
    anyhow!("{error}")
}
