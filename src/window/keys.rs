//! The window's keys, and their list for the user.

use minifb::Key as WindowKey;
use risc5_harness::live::Key;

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

/// The guest's keys that type no visible character, with their names in scripts.
#[rustfmt::skip]
const EDITING_KEYS: [(WindowKey, &str); 15] = {
    use WindowKey::*;
    [
        (Enter, "enter"), (NumPadEnter, "enter"), (Tab, "tab"), (Backspace, "backspace"),
        (Escape, "escape"), (Insert, "insert"), (Delete, "delete"), (Home, "home"), (End, "end"),
        (PageUp, "pageup"), (PageDown, "pagedown"), (Up, "up"), (Down, "down"), (Left, "left"),
        (Right, "right"),
    ]
};

/// What a key of the window is to the controls.
pub fn meaning(key: WindowKey) -> Key {
    let place = |first, count| (key as u8).checked_sub(first as u8).filter(|&index| index < count);
    let editing = EDITING_KEYS.iter().find(|named| named.0 == key);
    match (key, place(WindowKey::A, 26), place(WindowKey::F1, 12), editing) {
        (WindowKey::LeftAlt, ..) => Key::LeftAlt,
        (WindowKey::RightAlt, ..) => Key::RightAlt,
        (WindowKey::LeftCtrl, ..) => Key::LeftCtrl,
        (WindowKey::RightCtrl, ..) => Key::RightCtrl,
        (WindowKey::LeftShift, ..) => Key::LeftShift,
        (WindowKey::RightShift, ..) => Key::RightShift,
        (WindowKey::Pause, ..) => Key::Pause,
        (WindowKey::Period, ..) => Key::Period,
        (WindowKey::Space, ..) => Key::Space,
        (_, Some(index), ..) => Key::Letter(char::from(b'a' + index)),
        (_, _, Some(index), _) => Key::Function(index + 1),
        (.., Some((_, name))) => Key::Editing(name.parse().expect("a name of scripts")),
        _ => Key::Other,
    }
}
