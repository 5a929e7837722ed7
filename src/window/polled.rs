//! The mouse and the desktop under Windows and macOS, as far as minifb tells of them.

use std::sync::mpsc::Receiver;
use std::time::Duration;

use minifb::{MouseButton, MouseMode, Scale, Window};
use risc5_harness::input::Button;
use risc5_harness::live::HostEvent;

/// Only the latest state of the buttons is known, so it is asked for often.
pub const POLL_INTERVAL: Duration = Duration::from_millis(3);

const BUTTONS: [MouseButton; 3] = [MouseButton::Left, MouseButton::Middle, MouseButton::Right];

/// What the last poll has found.
#[derive(Default)]
pub struct Desktop {
    buttons: [bool; 3],
    focused: bool,
}

impl Desktop {
    /// These hosts always have a desktop.
    pub fn connect() -> anyhow::Result<Desktop> {
        Ok(Desktop::default())
    }

    /// The size of the desktop is not known.
    pub fn fitting_zoom(&self, _picture: (usize, usize)) -> usize {
        1
    }

    /// The size and scale that make a window as large as the desktop allows.
    pub fn full_screen(&self, picture: (usize, usize)) -> ((usize, usize), Scale) {
        (picture, Scale::FitScreen)
    }

    /// Starts to follow a new window, and tells where the pointer is.
    pub fn attach(&mut self, window: &Window, _full_screen: bool) -> anyhow::Result<HostEvent> {
        Ok(pointer(window))
    }

    /// The events since the last call, followed by minifb's `keys`.
    pub fn events(
        &mut self,
        window: &mut Window,
        keys: &Receiver<HostEvent>,
    ) -> anyhow::Result<Vec<HostEvent>> {
        window.update();
        let mut events = vec![pointer(window)];
        for (index, was_down) in self.buttons.iter_mut().enumerate() {
            let down = window.get_mouse_down(BUTTONS[index]);
            if std::mem::replace(was_down, down) != down {
                events.push(HostEvent::Button(Button::ALL[index], down));
            }
        }
        let turn = window.get_scroll_wheel().filter(|&(_, y)| y != 0.0);
        events.extend(turn.map(|(_, y)| HostEvent::Wheel { up: y > 0.0 }));
        events.extend(keys.try_iter());
        if std::mem::replace(&mut self.focused, window.is_active()) && !self.focused {
            events.push(HostEvent::FocusLost);
        }
        Ok(events)
    }

    /// minifb repaints the window by itself.
    pub fn take_exposure(&mut self) -> bool {
        false
    }
}

fn pointer(window: &Window) -> HostEvent {
    let (x, y) = window.get_unscaled_mouse_pos(MouseMode::Pass).unwrap_or_default();
    HostEvent::Pointer(x as i32, y as i32)
}
