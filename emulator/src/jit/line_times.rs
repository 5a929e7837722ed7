//! How long MUL, DIV, floating point and SPI take under video stalls, found without a division.
//!
//! Within the visible lines, the time depends only on the position in the line. A unit's table
//! covers a few lines, and the counter indexes it from an origin that moves on when it runs out.

use super::frame::{CYCLE_SHIFT, charge};
use crate::devices::Spi;
use crate::timing::{Clock, FRAME_FREE, LINE_FREE, Unit, VISIBLE_LINES};
use crate::unit_times::{CALM_POSITION, UNIT_TIMES};

/// The free cycles that a unit's table covers: as many lines as one `charge` can hold.
pub const SLOTS: usize = 4 * LINE_FREE as usize;

const VISIBLE_FREE: u64 = VISIBLE_LINES * LINE_FREE;

/// A line has no stalls in so many free cycles at its end. There, the last visible line is like a
/// blank one and the last blank line like a visible one, so the next stretch can start early.
pub const OVERLAP: u64 = 112;

/// A shift that always leaves slot 0.
const NO_STALLS: u8 = 63;

type Table = [i32; SLOTS];

/// [`UNIT_TIMES`] in the form that translated code adds to its counter: the charge for the cycles
/// beyond the first. Slot 0 is the [`CALM_POSITION`].
#[repr(C)]
pub struct UnitCharges([[Table; 2]; Unit::ALL.len()]);

impl UnitCharges {
    pub fn fill(&mut self) {
        for unit in Unit::ALL {
            for (table, follows_its_kind) in self.0[unit as usize].iter_mut().zip([false, true]) {
                let times = UNIT_TIMES.line(unit, follows_its_kind).iter().cycle();
                for (entry, &time) in table.iter_mut().zip(times.skip(CALM_POSITION as usize)) {
                    *entry = charge(0, i32::from(time) - 1);
                }
            }
        }
    }

    /// Where a table starts, in bytes.
    pub fn offset(unit: Unit, follows_its_kind: bool) -> i32 {
        ((2 * unit as usize + usize::from(follows_its_kind)) * size_of::<Table>()) as i32
    }
}

/// The free cycles until the SPI master is idle: for slow and fast exchanges, by slot.
#[repr(C)]
pub struct SpiTimes([[i32; LINE_FREE as usize]; 2]);

impl SpiTimes {
    pub fn fill(&mut self) {
        for (table, fast) in self.0.iter_mut().zip([false, true]) {
            for (free, entry) in (CALM_POSITION..).zip(table) {
                let clock = Clock::at(free, None);
                let idle = clock.free_before(clock.access_cycle() + Spi::exchange_cycles(fast));
                *entry = (idle - clock.free) as i32;
            }
        }
    }

    /// For an exchange that starts at `counter`. It is exact if that ends within the stretch, and
    /// otherwise reaches beyond the stretch too.
    #[inline]
    pub fn get(&self, fast: bool, counter: i64, stretch: &Stretch) -> i64 {
        match stretch.shift {
            NO_STALLS => Spi::exchange_cycles(fast) as i64,
            _ => self.0[usize::from(fast)][stretch.slot(counter)].into(),
        }
    }
}

/// A span of time in which all lines are alike, and so the most that translated code runs at once.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Stretch {
    /// In free cycles.
    pub end: u64,
    /// Translated code lowers it by whole tables.
    pub origin: u64,
    /// Takes the slot out of `counter + origin`.
    pub shift: u8,
}

impl Stretch {
    #[inline]
    fn slot(&self, counter: i64) -> usize {
        ((self.origin.wrapping_add_signed(counter) >> self.shift) as u32 % LINE_FREE as u32)
            as usize
    }

    /// The longest one from now that does not pass `limit`.
    pub fn ahead(clock: &Clock, limit: u64) -> Stretch {
        let soon = clock.free + OVERLAP;
        let frame_start = soon - soon % FRAME_FREE;
        let stalls = clock.has_video() && soon < frame_start + VISIBLE_FREE;
        let end = limit.min(frame_start + if stalls { VISIBLE_FREE } else { FRAME_FREE });
        let first_slot = (clock.free + 2 * LINE_FREE - CALM_POSITION - frame_start) % LINE_FREE;
        let origin = (end - clock.free + first_slot) << CYCLE_SHIFT;
        Stretch { end, origin, shift: if stalls { CYCLE_SHIFT } else { NO_STALLS } }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spi_times_agree_with_the_clock_throughout_a_frame() {
        let mut times = SpiTimes([[0; _]; _]);
        times.fill();
        for (free, fast) in (0..FRAME_FREE).flat_map(|free| [(free, false), (free, true)]) {
            let clock = Clock::at(free, None);
            let stretch = Stretch::ahead(&clock, u64::MAX);
            let counter = (free.wrapping_sub(stretch.end) << CYCLE_SHIFT) as i64;
            let predicted = free + times.get(fast, counter, &stretch) as u64;
            let idle = clock.free_before(clock.access_cycle() + Spi::exchange_cycles(fast));
            assert_eq!(predicted.min(stretch.end), idle.min(stretch.end), "at {free}");
        }
    }

    #[test]
    fn the_tables_agree_with_the_clock_throughout_a_frame() {
        let mut times = UnitCharges([[[0; _]; 2]; _]);
        times.fill();
        for (unit, follows) in Unit::ALL.into_iter().flat_map(|unit| [(unit, false), (unit, true)])
        {
            for free in FRAME_FREE..2 * FRAME_FREE {
                let mut clock = Clock::at(free, follows.then_some(unit));
                let stretch = Stretch::ahead(&clock, u64::MAX);
                let end = stretch.end;
                clock.occupy(unit);
                let slot = stretch.slot((free.wrapping_sub(end) << CYCLE_SHIFT) as i64);
                let entry = times.0[unit as usize][usize::from(follows)][slot];
                let predicted = free + 1 + (entry / charge(0, 1)) as u64;
                assert_eq!(predicted.min(end), clock.free.min(end), "{unit:?} at {free}");
            }
        }
    }
}
