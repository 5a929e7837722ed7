//! A VCD trace of every signal, over a range of cycles.

use std::ffi::CString;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;

use crate::model::{CYCLE_NANOSECONDS, ENGINE_WITH_WAVES, Model};

/// A trace to be written. Cycle `n` begins in it at 40 `n` nanoseconds, with a rising clock.
pub struct Waves {
    path: CString,
    cycles: Range<u64>,
}

impl Waves {
    /// Creates the file, or empties it.
    pub fn create(path: &Path, cycles: Range<u64>) -> io::Result<Waves> {
        File::create(path)?;
        Ok(Waves { path: CString::new(path.as_os_str().as_encoded_bytes())?, cycles })
    }

    pub(super) fn open_model(&self) -> Model {
        let mut model = Model::new(&ENGINE_WITH_WAVES);
        model.open_waves(&self.path);
        model
    }

    /// [`Model::cycle`], and its trace. The file is complete after each cycle.
    pub(super) fn cycle(&self, model: &mut Model, cycle: u64, pins: u64) -> u64 {
        if self.cycles.contains(&cycle) {
            for (half, clock) in [(0, true), (1, false)] {
                model.settle(clock, pins);
                model.dump_waves(cycle * CYCLE_NANOSECONDS + half * CYCLE_NANOSECONDS / 2, !clock);
            }
        }
        model.cycle(pins)
    }
}
