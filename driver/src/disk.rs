//! An image in the machine's card slot, which the host can look at between runs.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use risc5_disk_image::{DiskError, Image, Sector};
use risc5_emulator::Machine;
use risc5_emulator::devices::{Block, BlockStore, DiskContents};

/// An image that a guest is working on.
#[derive(Clone)]
pub struct LiveDisk(Rc<RefCell<State>>);

struct State {
    image: Image,
    written: BTreeSet<Sector>,
    follows_settling: bool,
    /// The last state between two changes of the directory, until the host takes it.
    settled: Option<Image>,
    /// The card cannot tell the guest of a failure, so the first one waits here for the host.
    failure: Option<DiskError>,
}

impl LiveDisk {
    /// Puts `image` into the card slot of `machine`.
    pub fn insert(machine: &mut Machine, image: Image) -> LiveDisk {
        let state = State {
            image,
            written: BTreeSet::new(),
            follows_settling: false,
            settled: None,
            failure: None,
        };
        let disk = LiveDisk(Rc::new(RefCell::new(state)));
        machine.insert_card(disk.clone());
        disk
    }

    /// A snapshot of the image as it is now.
    pub fn image(&self) -> Image {
        self.0.borrow().image.clone()
    }

    /// The sectors that the guest has written since this was last asked, changed or not.
    pub fn take_written(&self) -> BTreeSet<Sector> {
        std::mem::take(&mut self.0.borrow_mut().written)
    }

    /// How many sectors [`LiveDisk::take_written`] would give.
    pub(crate) fn written_sectors(&self) -> usize {
        self.0.borrow().written.len()
    }

    /// Keeps what [`take_settled`](Self::take_settled) gives, at the cost of a snapshot a sector.
    pub fn follow_settling(&self) {
        self.0.borrow_mut().follows_settling = true;
    }

    /// The last [settled](Image::is_settled_by) state since this was last asked. It is how the work
    /// of a guest that never stops writing can be saved.
    pub fn take_settled(&self) -> Option<Image> {
        self.0.borrow_mut().settled.take()
    }

    /// Fails if a block could not be read or written since this was last asked.
    pub fn check(&self) -> Result<(), DiskError> {
        self.0.borrow_mut().failure.take().map_or(Ok(()), Err)
    }
}

impl BlockStore for LiveDisk {
    fn read_block(&mut self, number: u32, block: &mut Block) {
        let mut state = self.0.borrow_mut();
        match state.image.read_block(number) {
            Ok(read) => *block = read,
            Err(error) => _ = state.failure.get_or_insert(error),
        }
    }

    fn write_block(&mut self, number: u32, block: &Block) {
        let mut state = self.0.borrow_mut();
        match state.image.write_block(number, block) {
            Ok(()) => {
                let sector = state.image.sector_of(number);
                state.written.extend(sector);
            }
            Err(error) => _ = state.failure.get_or_insert(error),
        }
        if state.follows_settling && state.image.is_settled_by(number) {
            state.settled = Some(state.image.clone());
        }
    }

    fn snapshot(&self) -> Option<DiskContents> {
        Some(Arc::new(self.image()))
    }

    fn restore(&mut self, contents: &DiskContents) {
        self.0.borrow_mut().image.clone_from(contents.downcast_ref().expect("an image"));
    }
}
