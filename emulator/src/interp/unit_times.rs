//! Remembers how long the multi-cycle units take. Amid the visible lines, that depends only on the
//! position in the line.

use crate::timing::{Clock, FRAME_FREE, LINE_FREE, Unit, VISIBLE_LINES};

/// Free cycles: by unit, by whether the instruction follows its own kind, and by position. 0 stands
/// for a time that has not been asked for yet.
pub(super) struct UnitTimes([[[u16; LINE_FREE as usize]; 2]; Unit::FloatDivider as usize + 1]);

impl Default for UnitTimes {
    fn default() -> UnitTimes {
        UnitTimes([[[0; _]; _]; _])
    }
}

impl UnitTimes {
    /// The free cycles that [`Clock::occupy`] would add to `clock`.
    #[inline(always)]
    pub(super) fn get(&mut self, clock: &Clock, unit: Unit) -> u16 {
        match self.slot(clock, unit) {
            Some(&mut time @ 1..) => time,
            _ => self.work_out(clock, unit),
        }
    }

    #[cold]
    fn work_out(&mut self, clock: &Clock, unit: Unit) -> u16 {
        let mut after = *clock;
        after.occupy(unit);
        let time = (after.free - clock.free) as u16;
        if let Some(slot) = self.slot(clock, unit) {
            *slot = time;
        }
        time
    }

    #[inline(always)]
    fn slot(&mut self, clock: &Clock, unit: Unit) -> Option<&mut u16> {
        let follows_its_kind = clock.last_unit == Some((unit, clock.free));
        let line = &mut self.0[unit as usize][usize::from(follows_its_kind)];
        let in_frame = (clock.free % FRAME_FREE) as u32;
        // An instruction ends in the next line at the latest.
        let lines_alike = u64::from(in_frame) < (VISIBLE_LINES - 1) * LINE_FREE;
        (lines_alike || !clock.has_video())
            .then(|| &mut line[(in_frame % LINE_FREE as u32) as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn remembered_times_agree_with_the_clock_throughout_a_frame() {
        use Unit::*;
        for video in [true, false] {
            let mut times = UnitTimes::default();
            for unit in [Multiplier, Divider, FloatAdder, FloatMultiplier, FloatDivider] {
                for free in 0..FRAME_FREE + LINE_FREE {
                    let mut clock = Clock::new(video);
                    clock.free = free;
                    for _follows_its_kind in [false, true] {
                        let predicted = clock.free + u64::from(times.get(&clock, unit));
                        clock.occupy(unit);
                        assert_eq!(predicted, clock.free, "{unit:?} after {free} free cycles");
                    }
                }
            }
        }
    }
}
