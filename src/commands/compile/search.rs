//! The search for the modules that sources import.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use risc5_compiler::build::Found;
use risc5_compiler::object::ObjectFile;
use risc5_compiler::symbols;
use risc5_compiler::syntax::{MAX_SOURCE_BYTES, Source};
use risc5_disk_image::{Conversion, HostFile, Image};

use crate::system::Choice;

/// The endings under which the source of an import is found.
const SOURCE_ENDINGS: [&str; 3] = ["Mod", "mod", "obn"];

/// The places where imports are looked up, in order.
pub struct Search<'a> {
    folders: Vec<&'a Path>,
    /// Opened when it is first needed, unless it was at hand.
    system: OnceCell<Image>,
    system_name: Choice<'a>,
    prefers_sources: bool,
}

impl<'a> Search<'a> {
    /// Looks beside `files`, then in the folders to `include`, then on `system`.
    pub fn new(
        files: &'a [PathBuf],
        include: &'a [PathBuf],
        system: Option<Image>,
        system_name: Choice<'a>,
    ) -> anyhow::Result<Search<'a>> {
        for folder in include {
            ensure!(folder.is_dir(), "cannot search {}: there is no such folder", folder.display());
        }
        let beside = files.iter().filter_map(|file| file.parent());
        let mut seen = HashSet::new();
        let folders = beside.chain(include.iter().map(PathBuf::as_path));
        let folders = folders.filter(|&folder| seen.insert(folder)).collect();
        let system = system.map_or_else(OnceCell::new, OnceCell::from);
        Ok(Search { folders, system, system_name, prefers_sources: false })
    }

    /// The system on which the search ends, if the user has named one.
    pub fn named_system(&self) -> Option<&Image> {
        self.system_name.0.and(self.system.get())
    }

    /// Takes a source even if the symbol file beside it is newer.
    pub fn preferring_sources(self) -> Search<'a> {
        Search { prefers_sources: true, ..self }
    }

    /// The source or the symbol file of a module.
    pub fn find(&self, module: &str) -> anyhow::Result<Found> {
        for folder in &self.folders {
            if let Some(found) = find_in_folder(folder, module, self.prefers_sources)? {
                return Ok(found);
            }
        }
        let (file, system) = (symbols::file_name(module), self.system_name);
        let bytes = self.on_system(&file)?.with_context(|| {
            format!(
                "cannot find the module `{module}`: there is no {module}.Mod or {file} beside the \
                 sources or in a `-I` folder, nor {file} on {system}"
            )
        })?;
        Ok(Found::Symbols { name: format!("{file} on {system}"), bytes })
    }

    /// The object file of a module whose symbol file is in one of the folders.
    pub fn object_in_folder(&self, module: &str) -> anyhow::Result<Option<Vec<u8>>> {
        let symbols = symbols::file_name(module);
        let folder = self.folders.iter().find(|folder| folder.join(&symbols).is_file());
        let path = folder.map(|folder| folder.join(ObjectFile::file_name(module)));
        let file = path.map(|path| HostFile::read(&path, Conversion::Raw)).transpose()?;
        Ok(file.map(|file| file.contents))
    }

    /// A file of the system.
    pub fn on_system(&self, file: &str) -> anyhow::Result<Option<Vec<u8>>> {
        let system = match self.system.get() {
            Some(system) => system,
            None => {
                let opened = self.system_name.open()?;
                self.system.get_or_init(|| opened)
            }
        };
        let read = || system.find(file)?.map(|it| system.contents(&it)).transpose();
        read().with_context(|| format!("cannot read {file} on {}", self.system_name))
    }
}

/// The symbol file, unless a source beside it was changed later or is preferred.
fn find_in_folder(
    folder: &Path,
    module: &str,
    prefer_source: bool,
) -> anyhow::Result<Option<Found>> {
    let dated = |path: PathBuf| {
        let changed = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?.modified().ok()?;
        Some((path, changed))
    };
    let source =
        SOURCE_ENDINGS.iter().find_map(|end| dated(folder.join(format!("{module}.{end}"))));
    let symbols = dated(folder.join(symbols::file_name(module)));
    let current = symbols.filter(|(_, made)| {
        source.as_ref().is_none_or(|source| !prefer_source && source.1 <= *made)
    });
    Ok(match (current, source) {
        (Some((path, _)), _) => {
            let bytes = read_up_to(&path, symbols::MAX_BYTES)?;
            Some(Found::Symbols { name: path.display().to_string(), bytes })
        }
        (None, Some((path, _))) => Some(Found::Source(read_source(&path)?)),
        (None, None) => None,
    })
}

/// Reads a source, which goes by its path in messages.
pub fn read_source(path: &Path) -> anyhow::Result<Source> {
    Ok(Source::new(path.display().to_string(), read_up_to(path, MAX_SOURCE_BYTES)?)?)
}

/// Reads just enough for a file beyond the `limit` to be refused.
fn read_up_to(path: &Path, limit: usize) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(bytes)
}
