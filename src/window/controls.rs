//! From what happens on the host's keyboard and mouse to what it means for the machine.
//!
//! Characters come from the host's layout, and other keys by their names. Each becomes a whole
//! stroke, so no key can stay down in the guest. Only mouse buttons can, and loss of focus lifts them.

use minifb::Key;
use risc5_harness::input::{Button, Event, KeyError, Stroke};

/// The keys, as F1 and `--help` list them.
pub const HELP: &str = "\
Keys:
  F1                  Show or hide this list; Shift-F1 is the guest's F1
  Left Alt            The middle mouse button
  Ctrl-click          The right mouse button
  F6, F7, F8          The left, middle and right button, for interclicks
  Ctrl-. Ctrl-Pause   Break: reaches the guest ahead of waiting input
  F11                 Full screen on or off
  F12                 Reset
  Alt-F4              Quit, as does closing the window";

const BUTTON_KEYS: [(Key, Button); 4] = [
    (Key::LeftAlt, Button::Middle),
    (Key::F6, Button::Left),
    (Key::F7, Button::Middle),
    (Key::F8, Button::Right),
];

/// The guest's keys that type no visible character, with their names in scripts.
#[rustfmt::skip]
const NAMED_KEYS: [(Key, &str); 21] = [
    (Key::Enter, "enter"), (Key::NumPadEnter, "enter"), (Key::Tab, "tab"),
    (Key::Backspace, "backspace"), (Key::Escape, "escape"), (Key::Insert, "insert"),
    (Key::Delete, "delete"), (Key::Home, "home"), (Key::End, "end"), (Key::PageUp, "pageup"),
    (Key::PageDown, "pagedown"), (Key::Up, "up"), (Key::Down, "down"), (Key::Left, "left"),
    (Key::Right, "right"), (Key::F2, "f2"), (Key::F3, "f3"), (Key::F4, "f4"), (Key::F5, "f5"),
    (Key::F9, "f9"), (Key::F10, "f10"),
];

/// Something that the host reports.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HostEvent {
    /// A key goes down, repeats, or comes up.
    Key(Key, bool),
    /// The layout has made a character of one or more keys.
    Character(char),
    /// The pointer is at this pixel of the window, which may lie outside it.
    Pointer(i32, i32),
    /// A button goes down or comes up.
    Button(Button, bool),
    /// The wheel turns by a notch.
    Wheel { up: bool },
    /// Keys now go elsewhere, and so do their releases.
    FocusLost,
}

/// Something that the user asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// An event for the guest.
    Send(Event),
    /// A character that the guest's keyboard lacks.
    Untypable(KeyError),
    /// Press the reset button.
    Reset,
    /// Show or hide the list of keys.
    ToggleHelp,
    /// Enter or leave the full screen.
    ToggleFullScreen,
    /// End the run.
    Quit,
}

/// What is held down on the host, and what the guest has been told.
#[derive(Default)]
pub struct Controls {
    keys: Vec<Key>,
    /// Each mouse button that is down, and the guest's button that it stands for.
    buttons: Vec<(Button, Button)>,
    guest_buttons: Vec<Button>,
    pointer: Option<(u32, u32)>,
    actions: Vec<Action>,
}

impl Controls {
    /// Takes an event. `locate` finds the guest's pixel for one of the window.
    pub fn handle(&mut self, event: HostEvent, locate: impl Fn(i32, i32) -> (u32, u32)) {
        match event {
            HostEvent::Key(key, true) => self.key_down(key),
            HostEvent::Key(key, false) => self.keys.retain(|&held| held != key),
            HostEvent::Character(character) => self.character(character),
            HostEvent::Pointer(x, y) => self.move_to(locate(x, y)),
            HostEvent::Button(Button::Left, true) if self.control() && self.buttons.is_empty() => {
                self.buttons.push((Button::Left, Button::Right));
            }
            HostEvent::Button(button, true) => self.buttons.push((button, button)),
            HostEvent::Button(button, false) => self.buttons.retain(|&(held, _)| held != button),
            HostEvent::Wheel { up } => self.strike(if up { "wheelup" } else { "wheeldown" }),
            HostEvent::FocusLost => self.drop_keys(),
        }
        self.set_buttons(|controls, button| {
            controls.key_holds(button) || controls.buttons.iter().any(|held| held.1 == button)
        });
    }

    /// What the events so far ask for, in order.
    pub fn take_actions(&mut self) -> Vec<Action> {
        std::mem::take(&mut self.actions)
    }

    /// Takes over from the controls of a window that has gone, and lifts its buttons.
    pub fn succeed(&mut self, old: Controls) {
        self.guest_buttons = old.guest_buttons;
        self.set_buttons(|_, _| false);
    }

    fn holds(&self, key: Key) -> bool {
        self.keys.contains(&key)
    }

    /// Windows reports AltGr as Ctrl with the right Alt.
    fn control(&self) -> bool {
        (self.holds(Key::LeftCtrl) || self.holds(Key::RightCtrl)) && !self.holds(Key::RightAlt)
    }

    fn shift(&self) -> bool {
        self.holds(Key::LeftShift) || self.holds(Key::RightShift)
    }

    fn key_holds(&self, button: Button) -> bool {
        BUTTON_KEYS.iter().any(|&(key, meaning)| meaning == button && self.holds(key))
    }

    fn key_down(&mut self, key: Key) {
        let repeats = self.holds(key);
        if !repeats {
            self.keys.push(key);
        }
        let letter = (key as u8).checked_sub(Key::A as u8).filter(|&index| index < 26);
        let name = NAMED_KEYS.iter().find(|named| named.0 == key).map(|named| named.1);
        match (key, letter, name) {
            (Key::F1 | Key::F11 | Key::F12, ..) if repeats => {}
            (Key::F1, ..) if self.shift() => self.send(Event::Key(stroke("f1"))),
            (Key::F1, ..) => self.actions.push(Action::ToggleHelp),
            (Key::F11, ..) => self.actions.push(Action::ToggleFullScreen),
            (Key::F12, ..) => self.reset(),
            (Key::F4, ..) if self.holds(Key::LeftAlt) => self.actions.push(Action::Quit),
            (Key::Pause | Key::Period, ..) if self.control() => {
                self.send(Event::Key(Stroke::BREAK));
            }
            (Key::Space, ..) if self.control() => self.strike("space"),
            (_, Some(index), _) if self.control() => {
                self.strike(&char::from(b'a' + index).to_string());
            }
            (.., Some(name)) => self.strike(name),
            _ => {}
        }
    }

    fn character(&mut self, character: char) {
        let came_as_key = character.is_control()
            || self.control()
                && (character.is_alphabetic() || character == ' ' || self.holds(Key::Period));
        if came_as_key {
            return;
        }
        match Stroke::typing(character) {
            Ok(_) if character == '.' && self.control() => self.send(Event::Key(Stroke::BREAK)),
            Ok(mut stroke) => {
                stroke.control = self.control();
                self.send(Event::Key(stroke));
            }
            Err(error) => self.actions.push(Action::Untypable(error)),
        }
    }

    fn strike(&mut self, name: &str) {
        let mut stroke = stroke(name);
        (stroke.shift, stroke.control) = (self.shift(), self.control());
        self.send(Event::Key(stroke));
    }

    fn move_to(&mut self, (x, y): (u32, u32)) {
        if self.pointer.replace((x, y)) != Some((x, y)) {
            self.send(Event::Move { x, y });
        }
    }

    /// A reset clears the mouse, so the guest is told anew where it is.
    fn reset(&mut self) {
        self.actions.push(Action::Reset);
        self.guest_buttons.clear();
        if let Some(pointer) = self.pointer.take() {
            self.move_to(pointer);
        }
    }

    /// Alt-Tab must not run the command under the pointer. In Oberon, all three buttons at once
    /// cancel a click.
    fn drop_keys(&mut self) {
        if Button::ALL.into_iter().any(|button| self.key_holds(button)) {
            self.set_buttons(|_, _| true);
        }
        self.keys.clear();
    }

    fn set_buttons(&mut self, is_down: impl Fn(&Controls, Button) -> bool) {
        for button in Button::ALL {
            match (self.guest_buttons.contains(&button), is_down(self, button)) {
                (false, true) => {
                    self.guest_buttons.push(button);
                    self.send(Event::Press(button));
                }
                (true, false) => {
                    self.guest_buttons.retain(|&held| held != button);
                    self.send(Event::Release(button));
                }
                _ => {}
            }
        }
    }

    fn send(&mut self, event: Event) {
        self.actions.push(Action::Send(event));
    }
}

fn stroke(name: &str) -> Stroke {
    name.parse().expect("the names in this file are those of scripts")
}
