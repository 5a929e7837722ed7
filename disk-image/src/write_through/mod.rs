//! Keeping a running guest's work in its image file.
//!
//! A guest's own writes are not safe to pass on one by one. A sector is two blocks; a file's header
//! may be written ahead of its data; and half-way through splitting a directory page the tree is
//! well-formed but lacks a dozen files. So the guest writes to memory, and a thread commits
//! snapshots that are fit to keep:
//!
//! - A snapshot never holds half a sector.
//! - It is *settled*, which means that no change of the directory is under way. Such a change
//!   writes nothing but directory pages, so it is over once another sector is written or the guest
//!   has left the disk alone for a while. An unsettled snapshot serves if it has lost no name.
//! - A file whose header is ahead of its data is stored as far as its data goes.
//! - The file system is sound.

mod committer;
mod snapshot;

use std::path::Path;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::error::DiskError;
use crate::file_system::check::Survey;
use crate::host::commit::ImageFile;
use crate::image::Image;
use crate::layout::{Block, DIRECTORY_MARK, Sector};
use committer::{Committer, Mailbox, Offer};
use snapshot::DirectoryRun;

/// Guest time without a write, after which no change of the directory can still be under way.
pub const QUIET: Duration = Duration::from_millis(200);

/// A locked image file that follows a guest's writes, and is sound whenever the process dies.
///
/// Serve the guest's SD card from [`read_block`](Self::read_block) and
/// [`write_block`](Self::write_block), call [`poll`](Self::poll) at least ten times a second, and
/// end with [`close`](Self::close).
pub struct WriteThrough {
    image: Image,
    /// The first block of a sector whose second block has not come yet.
    first_half: Option<(u32, Block)>,
    /// What has led to `image`, while that is not settled.
    run: Option<DirectoryRun>,
    activity: Activity,
    /// Whether the committer has yet to hear of the present state.
    has_news: bool,
    mailbox: Arc<Mailbox>,
    committer: Option<JoinHandle<Result<(), DiskError>>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Activity {
    Writing,
    /// There has been no write since the poll at this guest time.
    PausedSince(Duration),
    Quiet,
}

impl WriteThrough {
    /// Opens an image file for a guest. It refuses a damaged file system, a read-only file, and one
    /// that another program has open for writing.
    pub fn open(path: impl AsRef<Path>) -> Result<WriteThrough, DiskError> {
        let (file, image) = ImageFile::open(path.as_ref())?;
        let mailbox = Arc::new(Mailbox::default());
        let committer =
            Committer { file, stored_version: image.store.version, mailbox: mailbox.clone() };
        Ok(WriteThrough {
            image,
            first_half: None,
            run: None,
            activity: Activity::Quiet,
            has_news: false,
            mailbox,
            committer: Some(thread::spawn(|| committer.serve())),
        })
    }

    /// The disk as the guest sees it, but for any half-written sector. Blocks that the guest has not
    /// written yet are read from the file, so a clone does not stay as it was.
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// As [`Image::read_block`].
    pub fn read_block(&self, block: u32) -> Result<Block, DiskError> {
        match self.first_half {
            Some((held, data)) if held == block => Ok(data),
            _ => self.image.read_block(block),
        }
    }

    /// As [`Image::write_block`]. It never waits for the host's disk.
    pub fn write_block(&mut self, block: u32, data: &Block) -> Result<(), DiskError> {
        self.image.store.admit(block)?;
        self.release_first_half()?;
        if Sector::containing(block).is_some_and(|sector| sector.block() == block) {
            self.first_half = Some((block, *data));
        } else {
            self.image.write_block(block, data)?;
        }
        (self.activity, self.has_news) = (Activity::Writing, true);
        Ok(())
    }

    fn release_first_half(&mut self) -> Result<(), DiskError> {
        let Some((block, data)) = self.first_half.take() else { return Ok(()) };
        match &mut self.run {
            _ if !data.starts_with(&DIRECTORY_MARK.to_le_bytes()) => self.run = None,
            Some(run) => run.pass(&self.image.store),
            None => self.run = Some(DirectoryRun::after(&self.image.store)),
        }
        self.image.write_block(block, &data)
    }

    /// Passes the guest's writes on, without waiting. `guest_time` is how long the guest has run, by
    /// its own clock.
    ///
    /// An error, given once, means that work is held in memory only. Saving resumes by itself when
    /// the host takes writes again or, after [`DiskError::Unsaved`], the guest repairs the damage.
    pub fn poll(&mut self, guest_time: Duration) -> Result<(), DiskError> {
        match self.activity {
            Activity::Writing => self.activity = Activity::PausedSince(guest_time),
            Activity::PausedSince(start) if guest_time.saturating_sub(start) >= QUIET => {
                self.release_first_half()?;
                (self.activity, self.run, self.has_news) = (Activity::Quiet, None, true);
            }
            _ => {}
        }
        if std::mem::take(&mut self.has_news) {
            self.offer(false);
        }
        self.mailbox.lock().complaint.take().map_or(Ok(()), Err)
    }

    /// Whether what [`poll`](Self::poll) last reported still keeps work from being saved.
    pub fn is_failing(&self) -> bool {
        self.mailbox.lock().is_failing
    }

    fn present(&self) -> Offer {
        let quiet = self.activity == Activity::Quiet;
        Offer { latest: self.image.store.clone(), run: self.run.clone(), quiet }
    }

    fn offer(&self, closing: bool) {
        let offer = self.present();
        let mut mail = self.mailbox.lock();
        mail.offer = Some(offer);
        mail.closing = closing;
        self.mailbox.changed.notify_one();
    }

    /// Whether the guest is known not to be in the middle of a change. If it may be, `close` can
    /// leave out its last changes of the directory, so run it on until this holds: a guest that
    /// leaves the disk alone gets there within a quarter of a second of its own time.
    pub fn is_settled(&self) -> bool {
        self.run.is_none() && self.first_half.is_none()
    }

    /// Stores what is left and unlocks the file. An error means that the file lacks some of the work.
    /// Dropping does the same, but cannot tell.
    pub fn close(mut self) -> Result<(), DiskError> {
        self.finish()
    }

    /// Like [`close`](Self::close), but work that the file lacks is not lost if one of `folders` takes
    /// a copy of the guest's disk. The error is then [`DiskError::Rescued`].
    pub fn close_or_rescue(mut self, folders: &[impl AsRef<Path>]) -> Result<(), DiskError> {
        let Err(cause) = self.finish() else { return Ok(()) };
        let mut image = self.image.clone();
        if let Ok(snapshot) = self.present().snapshot(0, &Survey::default()) {
            image.store = snapshot.store;
        }
        for folder in folders {
            let mut names =
                (1..).map(|number| folder.as_ref().join(format!("rescued-{number}.dsk")));
            let copy = names.find(|path| !path.exists()).expect("names never run out");
            if image.save_new(&copy).is_ok() {
                return Err(DiskError::Rescued { cause: Box::new(cause), copy });
            }
        }
        Err(cause)
    }

    fn finish(&mut self) -> Result<(), DiskError> {
        let Some(committer) = self.committer.take() else { return Ok(()) };
        self.offer(true);
        committer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Drop for WriteThrough {
    fn drop(&mut self) {
        let _ = self.finish();
    }
}
