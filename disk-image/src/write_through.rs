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

use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::check::Survey;
use crate::commit::ImageFile;
use crate::error::{Damage, DiskError};
use crate::image::Image;
use crate::layout::{Block, DIRECTORY_MARK, Sector};
use crate::snapshot::{DirectoryRun, Snapshot};
use crate::store::Store;

/// Guest time without a write, after which no change of the directory can still be under way.
pub const QUIET: Duration = Duration::from_millis(200);
/// The least host time from the start of one commit to the next.
const COMMIT_INTERVAL: Duration = Duration::from_millis(100);
/// The host time between two attempts at a commit that the host has refused.
const RETRY_INTERVAL: Duration = Duration::from_millis(500);
/// How long the snapshots of a busy guest may be unsound before that is reported.
const PATIENCE: Duration = Duration::from_secs(1);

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

/// What the committer may store.
struct Offer {
    latest: Store,
    /// The fallbacks, if `latest` is not settled.
    run: Option<DirectoryRun>,
    quiet: bool,
}

impl Offer {
    fn snapshot(&self, stored_version: u64, stored: &Survey) -> Result<Snapshot, Damage> {
        match &self.run {
            None => Snapshot::of(&self.latest),
            Some(run) => run.choose(&self.latest, stored_version, stored),
        }
    }
}

/// Between the guest's thread and the committer. A new offer replaces one that still waits.
#[derive(Default)]
struct Mailbox {
    mail: Mutex<Mail>,
    changed: Condvar,
}

#[derive(Default)]
struct Mail {
    offer: Option<Offer>,
    /// No offer will follow.
    closing: bool,
    /// Why the committer is holding work back, until the guest's thread has heard of it.
    complaint: Option<DiskError>,
    is_failing: bool,
}

impl Mailbox {
    fn lock(&self) -> MutexGuard<'_, Mail> {
        self.mail.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for the next offer, or falls back on `retry`, and tells whether it is the last.
    /// No other is taken before `earliest`.
    fn receive(&self, earliest: Instant, retry: Option<Offer>) -> (Offer, bool) {
        let pause = earliest.saturating_duration_since(Instant::now());
        let paused = self.changed.wait_timeout_while(self.lock(), pause, |mail| !mail.closing);
        let (mut mail, _) = paused.unwrap_or_else(PoisonError::into_inner);
        mail.offer = mail.offer.take().or(retry);
        loop {
            if let Some(offer) = mail.offer.take() {
                return (offer, mail.closing);
            }
            mail = self.changed.wait(mail).unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// Passes on the first error since a state was last stored.
    fn complain(&self, error: DiskError) {
        let mut mail = self.lock();
        if !std::mem::replace(&mut mail.is_failing, true) {
            mail.complaint = Some(error);
        }
    }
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

/// The thread that owns the file.
struct Committer {
    file: ImageFile,
    stored_version: u64,
    mailbox: Arc<Mailbox>,
}

impl Committer {
    /// Stores offers until there are no more, and tells how the last one fared.
    fn serve(mut self) -> Result<(), DiskError> {
        let (mut unsound_since, mut retry) = (None, None);
        let mut earliest = Instant::now();
        loop {
            let (offer, closing) = self.mailbox.receive(earliest, retry.take());
            let started = Instant::now();
            earliest = started + COMMIT_INTERVAL;
            let outcome = self.store(&offer);
            if closing {
                return outcome;
            }
            match outcome {
                Ok(()) => {
                    unsound_since = None;
                    self.mailbox.lock().is_failing = false;
                }
                Err(damage @ DiskError::Unsaved(_)) => {
                    if offer.quiet || unsound_since.get_or_insert(started).elapsed() > PATIENCE {
                        self.mailbox.complain(damage);
                    }
                }
                Err(error) => {
                    self.mailbox.complain(error);
                    (retry, earliest) = (Some(offer), Instant::now() + RETRY_INTERVAL);
                }
            }
        }
    }

    fn store(&mut self, offer: &Offer) -> Result<(), DiskError> {
        let snapshot = offer.snapshot(self.stored_version, &self.file.survey);
        let Snapshot { version, store, survey } = snapshot.map_err(DiskError::Unsaved)?;
        if version > self.stored_version {
            self.file.commit(store, survey)?;
            self.stored_version = version;
        }
        Ok(())
    }
}
