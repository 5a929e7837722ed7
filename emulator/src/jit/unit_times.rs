//! How long MUL, DIV and floating point take under video stalls, found without a division.
//!
//! Within the visible lines, the time depends only on the position in the line. Multiplying the
//! count of free cycles by 2^32 / 416 leaves that position in the top bits of the low word, and
//! these index a table. Translated code never runs across an end of the visible lines.

use super::frame::charge;
use crate::timing::{Clock, FRAME_FREE, LINE_FREE, Unit, VISIBLE_LINES};

/// How many top bits index a table.
pub const SLOT_BITS: u8 = 9;

const UNITS: [Unit; 5] =
    [Unit::Multiplier, Unit::Divider, Unit::FloatAdder, Unit::FloatMultiplier, Unit::FloatDivider];
const VISIBLE_FREE: u64 = VISIBLE_LINES * LINE_FREE;
const LINE_STEP: u32 = (1u64 << 32).div_ceil(LINE_FREE) as u32;
/// A position from which no unit meets a stall.
const CALM_POSITION: u32 = 320;

type Table = [i32; 1 << SLOT_BITS];

/// The charge for the cycles beyond the first: by unit, by whether the instruction follows its own
/// kind, and by slot.
#[repr(C)]
pub struct UnitTimes([[Table; 2]; UNITS.len()]);

impl UnitTimes {
    /// Asks the machine's own clock for every entry.
    pub fn fill(&mut self) {
        for unit in UNITS {
            for (table, follows_its_kind) in self.0[unit as usize].iter_mut().zip([false, true]) {
                for free in 0..LINE_FREE {
                    let mut clock = Clock::new(true);
                    (clock.free, clock.last_unit) =
                        (free, follows_its_kind.then_some((unit, free)));
                    clock.occupy(unit);
                    // The step is rounded up, so a position drifts a little from line to line.
                    for line in [0, VISIBLE_LINES - 1] {
                        let phase = ((line * LINE_FREE + free) as u32).wrapping_mul(LINE_STEP);
                        table[slot(phase)] = charge(0, (clock.free - free - 1) as i32);
                    }
                }
            }
        }
    }

    /// Where a table starts, in bytes.
    pub fn offset(unit: Unit, follows_its_kind: bool) -> i32 {
        ((2 * unit as usize + usize::from(follows_its_kind)) * size_of::<Table>()) as i32
    }
}

fn slot(phase: u32) -> usize {
    (phase >> (32 - SLOT_BITS)) as usize
}

/// A span of time in which all lines are alike. The free cycle `end + i`, with `i` negative, has
/// the slot in the top bits of `i * step + phase`.
pub struct Stretch {
    pub end: u64,
    pub step: u32,
    pub phase: u32,
}

impl Stretch {
    /// The longest one from now that does not pass `limit`.
    pub fn ahead(clock: &Clock, limit: u64) -> Stretch {
        let frame_start = clock.free - clock.free % FRAME_FREE;
        if clock.has_video() && clock.free < frame_start + VISIBLE_FREE {
            let end = limit.min(frame_start + VISIBLE_FREE);
            let phase = ((end - frame_start) as u32).wrapping_mul(LINE_STEP);
            Stretch { end, step: LINE_STEP, phase }
        } else {
            let end = limit.min(frame_start + FRAME_FREE);
            Stretch { end, step: 0, phase: CALM_POSITION * LINE_STEP }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_agree_with_the_clock_throughout_a_frame() {
        let mut times = UnitTimes([[[0; _]; 2]; _]);
        times.fill();
        for (unit, follows) in UNITS.into_iter().flat_map(|unit| [(unit, false), (unit, true)]) {
            for free in FRAME_FREE..2 * FRAME_FREE {
                let mut clock = Clock::new(true);
                (clock.free, clock.last_unit) = (free, follows.then_some((unit, free)));
                let Stretch { end, step, phase } = Stretch::ahead(&clock, u64::MAX);
                let phase = (free.wrapping_sub(end) as u32).wrapping_mul(step).wrapping_add(phase);
                let entry = times.0[unit as usize][usize::from(follows)][slot(phase)];
                let predicted = free + 1 + (entry / charge(0, 1)) as u64;
                clock.occupy(unit);
                assert!(predicted == clock.free || predicted >= end, "{unit:?} at {free}");
            }
        }
    }
}
