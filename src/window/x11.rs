//! The mouse and the desktop under X11.
//!
//! minifb keeps only the latest state of the buttons, so it loses a click that comes and goes while
//! a large frame is being sent. A second connection therefore lays an invisible window over
//! minifb's, and gets every mouse event in order. Keys pass through that window to minifb, which
//! knows the layout; the second connection hears of them too, and so knows their places in the order.

use std::collections::VecDeque;
use std::iter;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use minifb::{Scale, Window};
use risc5_harness::input::Button;
use risc5_harness::live::HostEvent;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt, CreateWindowAux, EventMask,
    WindowClass,
};
use x11rb::rust_connection::RustConnection;

/// Events queue up, so this bounds only their delay.
pub const POLL_INTERVAL: Duration = Duration::from_millis(8);

/// After any event, minifb is asked for news in each of so many polls.
const ATTENTIVE_POLLS: u64 = 100;
/// Later it is asked once in so many. Its only news can then be that the window was closed.
const POLLS_AT_REST: u64 = 12;

/// The largest side of a window.
const MAX_SIDE: u16 = i16::MAX as u16;

/// The connection to the user's desktop.
pub struct Desktop {
    connection: RustConnection,
    root: u32,
    size: (usize, usize),
    exposed: bool,
    /// What minifb has made of key events that have not been seen here yet.
    keys: VecDeque<HostEvent>,
    quiet_polls: u64,
}

impl Desktop {
    /// Connects to the display that the environment names.
    pub fn connect() -> anyhow::Result<Desktop> {
        let (connection, screen) = x11rb::connect(None)?;
        let screen = &connection.setup().roots[screen];
        let size = (screen.width_in_pixels.into(), screen.height_in_pixels.into());
        Ok(Desktop {
            root: screen.root,
            size,
            connection,
            exposed: false,
            keys: VecDeque::new(),
            quiet_polls: 0,
        })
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
            | EventMask::STRUCTURE_NOTIFY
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

    /// The events since the last call, with minifb's `keys` in their places among them.
    pub fn events(
        &mut self,
        window: &mut Window,
        keys: &Receiver<HostEvent>,
    ) -> anyhow::Result<Vec<HostEvent>> {
        let arrived = iter::from_fn(|| self.connection.poll_for_event().transpose());
        let arrived: Vec<Event> = arrived.collect::<Result<_, _>>()?;
        self.quiet_polls = if arrived.is_empty() { self.quiet_polls + 1 } else { 0 };
        if self.quiet_polls < ATTENTIVE_POLLS || self.quiet_polls.is_multiple_of(POLLS_AT_REST) {
            // This asks the server, so minifb then has every key that has arrived here.
            window.update();
        }
        let overdue = self.keys.len();
        self.keys.extend(keys.try_iter());
        let fresh = self.keys.len() - overdue;

        let mut events = Vec::new();
        arrived.into_iter().for_each(|event| self.translate(event, &mut events));
        // An input method makes characters with no key event of their own.
        events.extend(self.keys.drain(..self.keys.len().saturating_sub(fresh)));
        Ok(events)
    }

    fn translate(&mut self, event: Event, events: &mut Vec<HostEvent>) {
        let at = |x: i16, y: i16| HostEvent::Pointer(x.into(), y.into());
        match event {
            Event::KeyPress(_) => {
                events.extend(self.keys.pop_front_if(|key| matches!(key, HostEvent::Key(_, true))));
                events.extend(self.keys.pop_front_if(|key| matches!(key, HostEvent::Character(_))));
            }
            Event::KeyRelease(_) => {
                events
                    .extend(self.keys.pop_front_if(|key| matches!(key, HostEvent::Key(_, false))));
            }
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
