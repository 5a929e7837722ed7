//! The mouse and the desktop under X11.
//!
//! minifb keeps only the latest state of the buttons, so it loses a click that comes and goes while
//! a large frame is being sent. A second connection therefore lays an invisible window over
//! minifb's, and gets every mouse event in order. Keys pass through that window to minifb.

use std::time::Duration;

use minifb::{Scale, Window};
use risc5_harness::input::Button;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt, CreateWindowAux, EventMask,
    WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::controls::HostEvent;

/// Events queue up, so this bounds only their delay.
pub const POLL_INTERVAL: Duration = Duration::from_millis(8);

/// The largest side of a window.
const MAX_SIDE: u16 = i16::MAX as u16;

/// The connection to the user's desktop.
pub struct Desktop {
    connection: RustConnection,
    root: u32,
    size: (usize, usize),
    exposed: bool,
}

impl Desktop {
    /// Connects to the display that the environment names.
    pub fn connect() -> anyhow::Result<Desktop> {
        let (connection, screen) = x11rb::connect(None)?;
        let screen = &connection.setup().roots[screen];
        let size = (screen.width_in_pixels.into(), screen.height_in_pixels.into());
        Ok(Desktop { root: screen.root, size, connection, exposed: false })
    }

    /// The largest zoom at which `picture` leaves a tenth of the desktop free.
    pub fn fitting_zoom(&self, picture: (usize, usize)) -> usize {
        ((self.size.0 / picture.0.max(1)).min(self.size.1 * 9 / 10 / picture.1.max(1))).max(1)
    }

    /// The size and scale that make a window fill the desktop.
    pub fn full_screen(&self, _picture: (usize, usize)) -> ((usize, usize), Scale) {
        (self.size, Scale::X1)
    }

    /// Starts to follow a new window, and tells where the pointer is.
    pub fn attach(&mut self, window: &Window, full_screen: bool) -> anyhow::Result<HostEvent> {
        let (connection, parent) = (&self.connection, window.get_window_handle() as usize as u32);
        let mouse = EventMask::BUTTON_PRESS
            | EventMask::BUTTON_RELEASE
            | EventMask::POINTER_MOTION
            | EventMask::ENTER_WINDOW;
        let (cover, class) = (connection.generate_id()?, WindowClass::INPUT_ONLY);
        let wanted = CreateWindowAux::new().event_mask(mouse);
        connection
            .create_window(0, cover, parent, 0, 0, MAX_SIDE, MAX_SIDE, 0, class, 0, &wanted)?
            .check()?;
        connection.map_window(cover)?;
        let others = EventMask::EXPOSURE
            | EventMask::FOCUS_CHANGE
            | EventMask::KEY_PRESS
            | EventMask::KEY_RELEASE;
        let wanted = ChangeWindowAttributesAux::new().event_mask(others);
        connection.change_window_attributes(parent, &wanted)?;
        if full_screen {
            self.ask_for_full_screen(parent)?;
        }
        let pointer = connection.query_pointer(parent)?.reply()?;
        self.exposed = true;
        Ok(HostEvent::Pointer(pointer.win_x.into(), pointer.win_y.into()))
    }

    /// Without this a window manager keeps its panels on top.
    fn ask_for_full_screen(&self, window: u32) -> anyhow::Result<()> {
        const ADD: u32 = 1;
        const FROM_APPLICATION: u32 = 1;
        let atom = |name: &str| {
            anyhow::Ok(self.connection.intern_atom(false, name.as_bytes())?.reply()?.atom)
        };
        let change = [ADD, atom("_NET_WM_STATE_FULLSCREEN")?, 0, FROM_APPLICATION, 0];
        let message = ClientMessageEvent::new(32, window, atom("_NET_WM_STATE")?, change);
        let manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        self.connection.send_event(false, self.root, manager, message)?;
        Ok(())
    }

    /// The events since the last call, with minifb's `keys` in their place among them.
    pub fn events(
        &mut self,
        _window: &mut Window,
        mut keys: Vec<HostEvent>,
    ) -> anyhow::Result<Vec<HostEvent>> {
        if !keys.is_empty() {
            // Whatever came before those keys must have arrived here too.
            self.connection.sync()?;
        }
        let mut events = Vec::new();
        while let Some(event) = self.connection.poll_for_event()? {
            let at = |x: i16, y: i16| HostEvent::Pointer(x.into(), y.into());
            match event {
                Event::KeyPress(_) | Event::KeyRelease(_) => events.append(&mut keys),
                Event::MotionNotify(motion) => {
                    events.pop_if(|last| matches!(last, HostEvent::Pointer(..)));
                    events.push(at(motion.event_x, motion.event_y));
                }
                Event::EnterNotify(entry) => events.push(at(entry.event_x, entry.event_y)),
                Event::ButtonPress(press) => events.extend(button(press.detail, true)),
                Event::ButtonRelease(release) => events.extend(button(release.detail, false)),
                Event::FocusOut(_) => events.push(HostEvent::FocusLost),
                Event::Expose(_) => self.exposed = true,
                _ => {}
            }
        }
        // Keys that are left had their turn before the last call.
        keys.append(&mut events);
        Ok(keys)
    }

    /// Whether the window has lost some of its pixels since this was last asked.
    pub fn take_exposure(&mut self) -> bool {
        std::mem::take(&mut self.exposed)
    }
}

fn button(number: u8, down: bool) -> Option<HostEvent> {
    match number {
        1..=3 => Some(HostEvent::Button(Button::ALL[usize::from(number) - 1], down)),
        4 | 5 if down => Some(HostEvent::Wheel { up: number == 4 }),
        _ => None,
    }
}
