//! Choosing which of a guest's states to store. [`crate::write_through`] gives the rules.

use crate::error::{Damage, DiskError, Place};
use crate::file_system::check::Survey;
use crate::file_system::{directory, file};
use crate::image::Image;
use crate::layout::{DIRECTORY_MARK, Sector};
use crate::store::Store;

/// The most pages that entering a name writes: two on each of five levels, and a new root.
const MAX_INSERTION_PAGES: usize = 12;

/// A run of writes to directory pages alone, which may hold many changes and end inside one.
///
/// Saving a file writes its header and then enters its name. So only the first change of a run can
/// be a save, and the states up to its end are kept, however many deletions follow.
#[derive(Clone)]
pub(crate) struct DirectoryRun {
    settled: Store,
    first_states: Vec<Store>,
}

impl DirectoryRun {
    pub fn after(settled: &Store) -> DirectoryRun {
        DirectoryRun { settled: settled.clone(), first_states: Vec::new() }
    }

    /// Notes the state in front of a further page.
    pub fn pass(&mut self, state: &Store) {
        if self.first_states.len() < MAX_INSERTION_PAGES {
            self.first_states.push(state.clone());
        }
    }

    /// Goes on towards `latest` through the states that lose no name, but not back behind
    /// `stored_version`, whose files are those of `stored`.
    pub fn choose(
        &self,
        latest: &Store,
        stored_version: u64,
        stored: &Survey,
    ) -> Result<Snapshot, Damage> {
        let mut chosen = Snapshot::of(&self.settled);
        let states = self.first_states.iter().chain([latest]);
        for state in states.filter(|state| state.version > stored_version) {
            let newer = chosen.as_ref().ok().filter(|chosen| chosen.version > stored_version);
            let known = newer.map_or(stored, |chosen| &chosen.survey);
            if let Ok(snapshot) = Snapshot::of(state)
                && snapshot.has_every_name_of(known)
            {
                chosen = Ok(snapshot);
            }
        }
        chosen
    }
}

impl Image {
    /// Whether a guest that has just written `block` is between two changes of the directory: the
    /// block ends a sector, and that is no directory page.
    pub fn is_settled_by(&self, block: u32) -> bool {
        let first = Sector::containing(block).map(Sector::block).filter(|&first| first != block);
        let start = first.and_then(|first| self.read_block(first).ok());
        start.is_some_and(|start| !start.starts_with(&DIRECTORY_MARK.to_le_bytes()))
    }

    /// The image of a running guest that is [settled](Image::is_settled_by) or has written nothing for
    /// [`QUIET`](crate::QUIET), as it is to be stored: sound, and with each unfinished file as long as
    /// its data goes.
    pub fn fit_to_keep(&self) -> Result<Image, DiskError> {
        let Snapshot { store, .. } = Snapshot::of(&self.store).map_err(DiskError::Unsaved)?;
        Ok(Image { store, space: None, half_written: false })
    }
}

/// A sound state of the file system.
pub(crate) struct Snapshot {
    pub version: u64,
    pub store: Store,
    pub survey: Survey,
}

impl Snapshot {
    pub fn of(state: &Store) -> Result<Snapshot, Damage> {
        let mut store = state.clone();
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
        Ok(Snapshot { version: state.version, store, survey: survey.sound()? })
    }

    fn has_every_name_of(&self, other: &Survey) -> bool {
        let mut names = self.survey.files.iter().map(|file| &file.name);
        other.files.iter().all(|file| names.any(|name| *name == file.name))
    }
}
