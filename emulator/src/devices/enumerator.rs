//! Michael Schierl's hardware enumerator, which tells a guest what the extended machine has.
//!
//! | Address | Load | Store |
//! |---|---|---|
//! | −4 | the next word of the descriptor, and zeros after its end | chooses the descriptor of that id |
//!
//! `docs/reference/machine.md` says what the words of each descriptor mean.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::display::fixed_modes;
use super::{Date, Port};
use crate::config::{Layout, Screen, WIDTH_STEP};
use crate::rom::RESET_ADDRESS;

const VERSION: u32 = 1;
/// In place of the length of a row: it is as long as its pixels need.
const TIGHT_ROWS: u32 = u32::MAX;
const FOLLOWS_WINDOW: u32 = 1;
/// No more unanswered ids than these are remembered.
const MAX_MISSING: usize = 32;

/// The name of a kind of device: four ASCII characters, the first in the top byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeviceId(pub u32);

impl DeviceId {
    /// Its descriptor lists the other ids.
    pub const LIST: DeviceId = DeviceId(0);

    /// The id of this name.
    pub const fn named(name: &[u8; 4]) -> DeviceId {
        DeviceId(u32::from_be_bytes(*name))
    }
}

impl fmt::Display for DeviceId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let name = self.0.to_be_bytes();
        if name.iter().all(u8::is_ascii_graphic) {
            write!(formatter, "{}", String::from_utf8_lossy(&name))
        } else {
            write!(formatter, "{:X}H", self.0)
        }
    }
}

/// What a guest has looked for in vain. It has no effect on the guest, and the board keeps it too.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Missing {
    /// The ids that got no answer from the enumerator, in the order of their first request.
    /// Most systems do without the device then.
    pub asked: Vec<DeviceId>,
    /// Whether the guest has taken the port of the pins' direction for the direct disk of other
    /// emulators, and told it to read a sector.
    pub direct_disk: bool,
}

impl Missing {
    /// Hears of a store to the pins' direction. The direct disk reads a sector if the top bits are 10.
    pub(crate) fn note_direction(&mut self, word: u32) {
        self.direct_disk |= word >> 30 == 0b10;
    }

    pub(crate) fn note_request(&mut self, id: DeviceId) {
        if self.asked.len() < MAX_MISSING && !self.asked.contains(&id) {
            self.asked.push(id);
        }
    }
}

/// The descriptor of `id`, if the machine has that device.
pub(crate) fn descriptor(id: DeviceId, layout: Layout, clock: Date) -> Option<Vec<u32>> {
    if layout.is_standard() {
        return None;
    }
    let all = descriptors(layout, clock).map(|(name, words)| (DeviceId::named(name), words));
    if id == DeviceId::LIST {
        Some([VERSION].into_iter().chain(all.map(|(id, _)| id.0)).collect())
    } else {
        all.into_iter().find(|(known, _)| *known == id).map(|(_, words)| words)
    }
}

fn descriptors(layout: Layout, clock: Date) -> [(&'static [u8; 4], Vec<u32>); 14] {
    let at = Port::address;
    let (mode, palette) = (at(Port::DISPLAY_MODE), layout.palette());
    let [monochrome, colour] = fixed_modes(layout);
    let (count, first_in_colour) = (colour.len() as u32, monochrome.len() as u32);
    let fixed = |head: &[u32], screens: [Screen; 2]| {
        let words = screens.map(|it| [it.width, it.height, it.row_bytes(), it.base]);
        [head, words.as_flattened()].concat()
    };
    let Screen { width, height, base, .. } = layout.largest_screen();
    let free = |head: &[u32]| {
        [head, &[width, height, WIDTH_STEP, 1, TIGHT_ROWS, base, FOLLOWS_WINDOW]].concat()
    };
    [
        (b"mVid", fixed(&[count, mode], monochrome)),
        (b"mDyn", free(&[mode])),
        (b"16cV", fixed(&[count, first_in_colour, mode, palette], colour)),
        (b"16cD", free(&[mode, palette])),
        (b"Timr", vec![at(Port::TIMER)]),
        (b"vRTC", vec![0, clock.0]),
        (b"Swtc", vec![12, at(Port::LEDS)]),
        (b"LEDs", vec![8, at(Port::LEDS)]),
        (b"SPrt", vec![1, at(Port::SERIAL_STATUS), at(Port::SERIAL_DATA)]),
        (b"SPIf", vec![at(Port::SPI_STATUS), at(Port::SPI_DATA), DeviceId::named(b"SDCr").0]),
        (b"MsKb", vec![at(Port::MOUSE), at(Port::KEYBOARD)]),
        (b"vClp", vec![at(Port::CLIPBOARD_CONTROL), at(Port::CLIPBOARD_DATA)]),
        (b"DbgC", vec![at(Port::DEBUG_CONSOLE)]),
        (b"Rset", vec![RESET_ADDRESS]),
    ]
}
