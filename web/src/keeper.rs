//! Which states of a running guest's disk the page gets to save, and when.

use std::time::Duration;

use risc5_disk_image::{DiskError, Image, QUIET};
use risc5_driver::LiveDisk;
use risc5_driver::live::Console;
use risc5_emulator::Machine;
use risc5_emulator::timing::CYCLES_PER_MILLISECOND;

use crate::Reply;

const QUIET_CYCLES: u64 = QUIET.as_millis() as u64 * CYCLES_PER_MILLISECOND;
/// The page waits so long by the wall clock for a pause in the guest's writing.
const PATIENCE: Duration = Duration::from_millis(400);

pub struct Keeper {
    disk: LiveDisk,
    /// The last state in which the guest was not in the middle of a change.
    latest: Image,
    /// Whether the page has yet to hear of that.
    is_news: bool,
    /// The cycle by which the guest last wrote to the disk, until it has been quiet since.
    last_write: Option<u64>,
    /// Since when the guest has been writing with no news for the page.
    writing_since: Option<Duration>,
}

impl Keeper {
    pub fn insert(machine: &mut Machine, image: Image) -> Keeper {
        let disk = LiveDisk::insert(machine, image.clone());
        disk.follow_settling();
        Keeper { disk, latest: image, is_news: false, last_write: None, writing_since: None }
    }

    /// Whether the guest may be in the middle of a change.
    pub fn is_writing(&self) -> bool {
        self.last_write.is_some()
    }

    /// Call it whenever the guest has run.
    pub fn watch(&mut self, console: &mut Console) {
        let cycles = console.machine().cycles();
        if !self.disk.take_written().is_empty() {
            self.last_write = Some(cycles);
            console.note_disk_write();
        }
        if self.last_write.take_if(|last| cycles - *last >= QUIET_CYCLES).is_some() {
            self.disk.take_settled();
            self.keep(self.disk.image());
        }
    }

    /// Runs ahead of the wall clock to where the guest's last write counts as the end of a change.
    pub fn skip_pause(&mut self, console: &mut Console) {
        if let Some(last_write) = self.last_write {
            console.run_until(last_write + QUIET_CYCLES);
            self.watch(console);
        }
    }

    /// Makes do with the last settled state of a guest that goes on writing.
    pub fn settle(&mut self) {
        if let Some(image) = self.disk.take_settled().and_then(|image| image.fit_to_keep().ok()) {
            self.keep(image);
        }
    }

    fn keep(&mut self, image: Image) {
        (self.latest, self.is_news, self.writing_since) = (image, true, None);
    }

    /// Whether there is a new [`snapshot`](Self::snapshot) since this was last asked.
    pub fn take_news(&mut self, now: Duration) -> bool {
        if self.is_writing() && now - *self.writing_since.get_or_insert(now) >= PATIENCE {
            self.settle();
        }
        std::mem::take(&mut self.is_news)
    }

    /// The image to keep. A damaged one comes as it is, with the damage as the value.
    pub fn snapshot(&self) -> Result<Reply, DiskError> {
        Ok(match self.latest.fit_to_keep() {
            Ok(image) => image.to_bytes()?.into(),
            Err(error) => Reply { value: error.to_string().into(), bytes: self.latest.to_bytes()? },
        })
    }

    /// Why a block could not be written since this was last asked.
    pub fn take_failure(&self) -> Option<String> {
        self.disk.check().err().map(|error| error.to_string())
    }
}
