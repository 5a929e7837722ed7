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
use crate::error::{Damage, DiskError, Place};
use crate::image::Image;
use crate::layout::{Block, DIRECTORY_MARK, Sector};
use crate::store::Store;
use crate::{directory, file};

/// Guest time without a write, after which no change of the directory can still be under way.
const QUIET: Duration = Duration::from_millis(200);
/// The least host time from the start of one commit to the next.
const COMMIT_INTERVAL: Duration = Duration::from_millis(100);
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
    /// The last settled state, while `image` is not settled.
    last_settled: Option<Store>,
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
    /// The fallback, if `latest` is not settled.
    last_settled: Option<Store>,
    quiet: bool,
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
    complaint: Option<Damage>,
}

impl Mailbox {
    fn lock(&self) -> MutexGuard<'_, Mail> {
        self.mail.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for the next offer. Unless it is the last, it is not taken before `earliest`.
    fn receive(&self, earliest: Instant) -> Option<Offer> {
        let pause = earliest.saturating_duration_since(Instant::now());
        let (mail, _) =
            self.changed.wait_timeout_while(self.lock(), pause, |mail| !mail.closing).ok()?;
        self.changed
            .wait_while(mail, |mail| mail.offer.is_none() && !mail.closing)
            .ok()?
            .offer
            .take()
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
            last_settled: None,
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
        if data.starts_with(&DIRECTORY_MARK.to_le_bytes()) {
            self.last_settled.get_or_insert_with(|| self.image.store.clone());
        } else {
            self.last_settled = None;
        }
        self.image.write_block(block, &data)
    }

    /// Passes the guest's writes on, without waiting. `guest_time` is how long the guest has run, by
    /// its own clock.
    ///
    /// An error means that work is not being saved. After [`DiskError::Unsaved`], saving resumes if
    /// the guest repairs the damage. After any other it has ended, and [`Image::save`] of
    /// [`image`](Self::image) to another place is the way to keep the work.
    pub fn poll(&mut self, guest_time: Duration) -> Result<(), DiskError> {
        match self.activity {
            Activity::Writing => self.activity = Activity::PausedSince(guest_time),
            Activity::PausedSince(start) if guest_time.saturating_sub(start) >= QUIET => {
                self.release_first_half()?;
                (self.activity, self.last_settled, self.has_news) = (Activity::Quiet, None, true);
            }
            _ => {}
        }
        if std::mem::take(&mut self.has_news) {
            self.offer(false);
        }
        if self.committer.as_ref().is_some_and(JoinHandle::is_finished) {
            return self.finish();
        }
        self.mailbox
            .lock()
            .complaint
            .take()
            .map_or(Ok(()), |damage| Err(DiskError::Unsaved(damage)))
    }

    fn offer(&self, closing: bool) {
        let (latest, last_settled) = (self.image.store.clone(), self.last_settled.clone());
        let mut mail = self.mailbox.lock();
        mail.offer = Some(Offer { latest, last_settled, quiet: self.activity == Activity::Quiet });
        mail.closing = closing;
        self.mailbox.changed.notify_one();
    }

    /// Whether the guest is known not to be in the middle of a change. If it may be, `close` can
    /// leave out its last changes of the directory, so run it on until this holds: a guest that
    /// leaves the disk alone gets there within a quarter of a second of its own time.
    pub fn is_settled(&self) -> bool {
        self.last_settled.is_none() && self.first_half.is_none()
    }

    /// Stores what is left and unlocks the file. An error means that the file lacks some of the work.
    /// Dropping does the same, but cannot tell.
    pub fn close(mut self) -> Result<(), DiskError> {
        self.finish()
    }

    fn finish(&mut self) -> Result<(), DiskError> {
        let committer = self.committer.take().ok_or(DiskError::SavingEnded)?;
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
    /// Stores offers until there are no more or the host fails, and tells how the last one fared.
    fn serve(mut self) -> Result<(), DiskError> {
        let mut outcome = Ok(());
        let (mut unsound_since, mut reported) = (None, false);
        let mut earliest = Instant::now();
        while let Some(offer) = self.mailbox.receive(earliest) {
            let (started, quiet) = (Instant::now(), offer.quiet);
            earliest = started + COMMIT_INTERVAL;
            outcome = self.store(offer);
            match &outcome {
                Ok(()) => (unsound_since, reported) = (None, false),
                Err(DiskError::Unsaved(damage)) => {
                    if !reported
                        && (quiet || unsound_since.get_or_insert(started).elapsed() > PATIENCE)
                    {
                        self.mailbox.lock().complaint = Some(damage.clone());
                        reported = true;
                    }
                }
                Err(_) => break,
            }
        }
        outcome
    }

    fn store(&mut self, offer: Offer) -> Result<(), DiskError> {
        let latest = Snapshot::of(offer.latest);
        let snapshot = match offer.last_settled.map(Snapshot::of) {
            None => latest,
            Some(settled) => {
                let known = settled.as_ref().map_or(&self.file.survey, |settled| &settled.survey);
                match latest {
                    Ok(latest) if latest.has_every_name_of(known) => Ok(latest),
                    _ => settled,
                }
            }
        };
        let Snapshot { version, store, survey } = snapshot.map_err(DiskError::Unsaved)?;
        if version > self.stored_version {
            self.file.commit(store, survey)?;
            self.stored_version = version;
        }
        Ok(())
    }
}

/// A sound state of the file system.
struct Snapshot {
    version: u64,
    store: Store,
    survey: Survey,
}

impl Snapshot {
    fn of(mut store: Store) -> Result<Snapshot, Damage> {
        let version = store.version;
        let mut survey = Survey::of(&store);
        if !survey.damage.is_empty() {
            for damage in &survey.damage {
                if let Place::File(name) = &damage.place
                    && let Some(entry) = directory::find(&store, name)?
                {
                    file::cut_to_written(&mut store, &entry);
                }
            }
            survey = Survey::of(&store);
        }
        Ok(Snapshot { version, store, survey: survey.sound()? })
    }

    fn has_every_name_of(&self, other: &Survey) -> bool {
        let mut names = self.survey.files.iter().map(|file| &file.name);
        other.files.iter().all(|file| names.any(|name| *name == file.name))
    }
}
