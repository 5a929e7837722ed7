//! Putting the canvas on an X11 desktop, as a bitmap and through a connection of our own.
//!
//! softbuffer serves the other hosts. Here it would load Xlib at the start of every subcommand.

use std::borrow::Cow;
use std::ops::Range;

use anyhow::ensure;
use winit::event_loop::EventLoop;
use winit::window::Window;
use x11rb::connection::Connection;
use x11rb::image::{BitsPerPixel, Image, ImageOrder, ScanlinePad};
use x11rb::protocol::xproto::{ConnectionExt, CreateGCAux, EventMask, ImageFormat, InputFocus};
use x11rb::rust_connection::RustConnection;

use super::canvas::Canvas;

/// A remote desktop sends a notch of the wheel as a click of one of these, and winit reports a turn
/// for the press and another for the release.
pub const WHEEL_BUTTONS: &[u32] = &[4, 5];

/// So many lines of the widest window fit one request.
const LINES_PER_REQUEST: usize = 512;

/// Connects to the display that the environment names.
pub fn connect() -> anyhow::Result<EventLoop<()>> {
    // winit would tell of these faults less plainly, and of the second by a panic.
    // A server resets when its last client leaves, so this one stays until winit has connected.
    let _first_client = x11rb::connect(None)?;
    let keyboard_library = xkbcommon_dl::x11::xkbcommon_x11_option();
    ensure!(keyboard_library.is_some(), "the library libxkbcommon-x11 is not installed");
    Ok(EventLoop::new()?)
}

/// The inside of a window.
pub struct Surface {
    connection: RustConnection,
    window: u32,
    /// Draws set bits white and the others black.
    pen: u32,
    has_window_manager: bool,
}

impl Surface {
    /// Takes a window that has just been opened.
    pub fn new(window: &Window) -> anyhow::Result<Surface> {
        let (connection, screen) = x11rb::connect(None)?;
        let screen = &connection.setup().roots[screen];
        let (window, pen) = (u64::from(window.id()) as u32, connection.generate_id()?);
        let inks = CreateGCAux::new().foreground(screen.white_pixel).background(screen.black_pixel);
        connection.create_gc(pen, window, &inks)?.check()?;

        let listeners = connection.get_window_attributes(screen.root)?.reply()?.all_event_masks;
        let has_window_manager = listeners.contains(EventMask::SUBSTRUCTURE_REDIRECT);
        if !has_window_manager {
            // winit drops the keys of a window that was never given the focus.
            let afterwards = InputFocus::POINTER_ROOT;
            connection.set_input_focus(afterwards, window, x11rb::CURRENT_TIME)?.check()?;
        }
        Ok(Surface { connection, window, pen, has_window_manager })
    }

    /// Whether there is anybody to grant a wish for the full screen.
    pub fn has_window_manager(&self) -> bool {
        self.has_window_manager
    }

    /// Shows some lines of the canvas, and waits until the server has them.
    pub fn present(&mut self, canvas: &Canvas, lines: Range<usize>) -> anyhow::Result<()> {
        const DEPTH: u8 = 1;
        let Surface { connection, window, pen, .. } = self;
        for top in lines.clone().step_by(LINES_PER_REQUEST) {
            let band = top..lines.end.min(top + LINES_PER_REQUEST);
            let (width, height) = (canvas.size().0 as u16, band.len() as u16);
            let (pad, order) = (ScanlinePad::Pad32, ImageOrder::LsbFirst);
            let bits = Cow::Borrowed(canvas.lines(band));
            let ours = Image::new(width, height, pad, DEPTH, BitsPerPixel::B1, order, bits)?;
            let theirs = ours.native(connection.setup())?;
            let (format, top, bits) = (ImageFormat::XY_BITMAP, top as i16, theirs.data());
            connection
                .put_image(format, *window, *pen, width, height, 0, top, 0, DEPTH, bits)?
                .check()?;
        }
        Ok(())
    }
}
