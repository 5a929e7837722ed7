//! The search for the modules that sources import.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use risc5_compiler::build::{self, Build, Found};
use risc5_compiler::object::ObjectFile;
use risc5_compiler::symbols;
use risc5_compiler::syntax::{MAX_SOURCE_BYTES, Source, heading};
use risc5_disk_image::{Conversion, HostFile, Image};

use super::ProjectError;
use crate::building::read_if_present;
use crate::host::read_up_to;

/// The endings under which the source of an import is found.
pub const SOURCE_ENDINGS: [&str; 4] = ["Mod", "mod", "MOD", "obn"];

type Opened = Result<Image, String>;

/// The places where imports are looked up, in order.
pub struct Search<'a> {
    folders: Vec<&'a Path>,
    system: LazyCell<Opened, Box<dyn FnOnce() -> Opened + 'a>>,
    system_name: String,
    prefers_sources: bool,
}

impl<'a> Search<'a> {
    /// Looks beside `files`, then in the folders to `include`, then on a system. That is opened
    /// only if an import gets so far, and goes by `system_name` in messages.
    pub fn new(
        files: &'a [PathBuf],
        include: &'a [PathBuf],
        system_name: String,
        open_system: impl FnOnce() -> Opened + 'a,
    ) -> Result<Search<'a>, ProjectError> {
        if let Some(missing) = include.iter().find(|folder| !folder.is_dir()) {
            return Err(ProjectError::NoFolder(missing.clone()));
        }
        let beside = files.iter().filter_map(|file| file.parent());
        let mut seen = HashSet::new();
        let folders = beside.chain(include.iter().map(PathBuf::as_path));
        let folders = folders.filter(|&folder| seen.insert(folder)).collect();
        let system = LazyCell::new(Box::new(open_system) as _);
        Ok(Search { folders, system, system_name, prefers_sources: false })
    }

    /// Takes a source even if the symbol file beside it is newer.
    pub fn preferring_sources(self) -> Search<'a> {
        Search { prefers_sources: true, ..self }
    }

    /// Has the seed compile `sources`, and those of their imports that are found as sources.
    /// Also gives the symbol files of the other imports, by module.
    pub fn build(&self, sources: Vec<Source>) -> (Build, BTreeMap<String, Vec<u8>>) {
        let mut library = BTreeMap::new();
        let build = build::build(sources, |module: &str| {
            let found = self.find(module).map_err(|error| error.to_string())?;
            if let Found::Symbols { bytes, .. } = &found {
                library.insert(module.to_owned(), bytes.clone());
            }
            Ok(Some(found))
        });
        (build, library)
    }

    /// The source or the symbol file of a module.
    fn find(&self, module: &str) -> Result<Found, ProjectError> {
        for folder in &self.folders {
            if let Some(found) = find_in_folder(folder, module, self.prefers_sources)? {
                return Ok(found);
            }
        }
        let (file, system) = (symbols::file_name(module), self.system_name.clone());
        let Some(bytes) = self.on_system(&file)? else {
            let module = module.to_owned();
            return Err(match self.folders.iter().find_map(|folder| misnamed(folder, &module)) {
                Some(file) => ProjectError::Misnamed { module, file },
                None => ProjectError::NoModule { module, system },
            });
        };
        Ok(Found::Symbols { name: format!("{file} on {system}"), bytes })
    }

    /// The object file of a module whose symbol file is in one of the folders.
    pub(super) fn object_in_folder(&self, module: &str) -> Result<Option<Vec<u8>>, ProjectError> {
        let symbols = symbols::file_name(module);
        let folder = self.folders.iter().find(|folder| folder.join(&symbols).is_file());
        let path = folder.map(|folder| folder.join(ObjectFile::file_name(module)));
        let file = path.map(|path| HostFile::read(&path, Conversion::Raw)).transpose()?;
        Ok(file.map(|file| file.contents))
    }

    /// A file of the system.
    pub(super) fn on_system(&self, file: &str) -> Result<Option<Vec<u8>>, ProjectError> {
        let system = self.system.as_ref().map_err(|cause| ProjectError::NoSystem(cause.clone()))?;
        read_if_present(system, file).map_err(|cause| ProjectError::OnSystem {
            file: file.to_owned(),
            system: self.system_name.clone(),
            cause: Box::new(cause),
        })
    }
}

/// The symbol file, unless a source beside it was changed later or is preferred.
fn find_in_folder(
    folder: &Path,
    module: &str,
    prefer_source: bool,
) -> Result<Option<Found>, ProjectError> {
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
            let bytes = read(&path, symbols::MAX_BYTES)?;
            Some(Found::Symbols { name: path.display().to_string(), bytes })
        }
        (None, Some((path, _))) => Some(Found::Source(read_source(&path)?)),
        (None, None) => None,
    })
}

/// A file that holds `module` under a name like `m.mod`, `M.Mod.txt` or `M.ob07`.
fn misnamed(folder: &Path, module: &str) -> Option<PathBuf> {
    let names = fs::read_dir(folder.join(".")).ok()?.flatten().map(|entry| entry.file_name());
    let alike = names.filter(|name| {
        Path::new(name).file_prefix().is_some_and(|stem| stem.eq_ignore_ascii_case(module))
    });
    let holds_it = |source: Source| heading(&source).is_some_and(|it| it.name.name == module);
    alike
        .map(|name| folder.join(name))
        .filter(|path| path.is_file() && read_source(path).is_ok_and(holds_it))
        .min()
}

/// Reads a source, which goes by its path in messages.
pub fn read_source(path: &Path) -> Result<Source, ProjectError> {
    Ok(Source::new(path.display().to_string(), read(path, MAX_SOURCE_BYTES)?)?)
}

fn read(path: &Path, limit: usize) -> Result<Vec<u8>, ProjectError> {
    read_up_to(path, limit).map_err(|cause| ProjectError::Read { path: path.to_owned(), cause })
}
