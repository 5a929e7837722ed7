//! The thread that stores a guest's states, and the mailbox through which it gets them.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::snapshot::{DirectoryRun, Snapshot};
use crate::error::{Damage, DiskError};
use crate::file_system::check::Survey;
use crate::host::commit::ImageFile;
use crate::store::Store;

/// The least host time from the start of one commit to the next.
const COMMIT_INTERVAL: Duration = Duration::from_millis(100);
/// The host time between two attempts at a commit that the host has refused.
const RETRY_INTERVAL: Duration = Duration::from_millis(500);
/// How long the snapshots of a busy guest may be unsound before that is reported.
const PATIENCE: Duration = Duration::from_secs(1);

/// What the committer may store.
pub struct Offer {
    pub latest: Store,
    /// The fallbacks, if `latest` is not settled.
    pub run: Option<DirectoryRun>,
    pub quiet: bool,
}

impl Offer {
    pub fn snapshot(&self, stored_version: u64, stored: &Survey) -> Result<Snapshot, Damage> {
        match &self.run {
            None => Snapshot::of(&self.latest),
            Some(run) => run.choose(&self.latest, stored_version, stored),
        }
    }
}

/// Between the guest's thread and the committer. A new offer replaces one that still waits.
#[derive(Default)]
pub struct Mailbox {
    mail: Mutex<Mail>,
    pub changed: Condvar,
}

#[derive(Default)]
pub struct Mail {
    pub offer: Option<Offer>,
    /// No offer will follow.
    pub closing: bool,
    /// Why the committer is holding work back, until the guest's thread has heard of it.
    pub complaint: Option<DiskError>,
    pub is_failing: bool,
}

impl Mailbox {
    pub fn lock(&self) -> MutexGuard<'_, Mail> {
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

/// The thread that owns the file.
pub struct Committer {
    pub file: ImageFile,
    pub stored_version: u64,
    pub mailbox: Arc<Mailbox>,
}

impl Committer {
    /// Stores offers until there are no more, and tells how the last one fared.
    pub fn serve(mut self) -> Result<(), DiskError> {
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
