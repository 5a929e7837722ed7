//! The sources named on the command line, and the search for their imports.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use risc5_compiler::build::{Build, Found, build};
use risc5_compiler::symbols;
use risc5_compiler::syntax::{MAX_SOURCE_BYTES, Source};
use risc5_disk_image::Image;

/// The endings under which the source of an import is found.
const SOURCE_ENDINGS: [&str; 3] = ["Mod", "mod", "obn"];

/// What to compile.
#[derive(clap::Args)]
pub struct Inputs {
    /// The sources, in any order
    #[arg(required = true, value_name = "FILE.Mod")]
    files: Vec<PathBuf>,
    /// Also look for imports in this folder, as sources or symbol files
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Take the remaining imports from the symbol files of this disk image
    #[arg(long, value_name = "IMAGE")]
    against: Option<PathBuf>,
}

impl Inputs {
    /// Reads the files, each once.
    pub fn sources(&self) -> anyhow::Result<Vec<Source>> {
        let mut seen = HashSet::new();
        let files = self.files.iter();
        let distinct =
            files.filter(|&path| seen.insert(path.canonicalize().unwrap_or(path.into())));
        distinct.map(|path| read_source(path)).collect()
    }

    /// Compiles the files, and those of their imports that are found as sources.
    pub fn build(&self) -> anyhow::Result<Build> {
        let sources = self.sources()?;
        let search = Search { folders: self.folders()?, system: self.system()? };
        Ok(build(sources, |module: &str| search.find(module).map_err(|error| format!("{error:#}"))))
    }

    fn folders(&self) -> anyhow::Result<Vec<&Path>> {
        for folder in &self.include {
            ensure!(folder.is_dir(), "cannot search {}: there is no such folder", folder.display());
        }
        let beside = self.files.iter().filter_map(|file| file.parent());
        let mut seen = HashSet::new();
        let folders = beside.chain(self.include.iter().map(PathBuf::as_path));
        Ok(folders.filter(|&folder| seen.insert(folder)).collect())
    }

    /// The system whose symbol files serve last, and its name in messages.
    fn system(&self) -> anyhow::Result<Option<(Image, String)>> {
        let Some(path) = &self.against else { return Ok(None) };
        let image = Image::open(path)?;
        Ok(Some((image, path.display().to_string())))
    }
}

/// The places where imports are looked up, in order.
struct Search<'a> {
    folders: Vec<&'a Path>,
    system: Option<(Image, String)>,
}

impl Search<'_> {
    fn find(&self, module: &str) -> anyhow::Result<Option<Found>> {
        for folder in &self.folders {
            if let Some(found) = find_in_folder(folder, module)? {
                return Ok(Some(found));
            }
        }
        let file = symbols::file_name(module);
        if let Some((image, image_name)) = &self.system {
            let name = format!("{file} on {image_name}");
            let read = || image.find(&file)?.map(|entry| image.contents(&entry)).transpose();
            if let Some(bytes) = read().with_context(|| format!("cannot read {name}"))? {
                return Ok(Some(Found::Symbols { name, bytes }));
            }
        }
        let last = match &self.system {
            Some((_, image_name)) => format!(", nor {file} on {image_name}"),
            None => "; for a module of a system, add `--against IMAGE`".to_owned(),
        };
        anyhow::bail!(
            "cannot find the module `{module}`: there is no {module}.Mod or {file} beside the \
             sources or in a `-I` folder{last}"
        )
    }
}

/// The symbol file, unless a source beside it was changed later.
fn find_in_folder(folder: &Path, module: &str) -> anyhow::Result<Option<Found>> {
    let dated = |path: PathBuf| {
        let changed = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?.modified().ok()?;
        Some((path, changed))
    };
    let source =
        SOURCE_ENDINGS.iter().find_map(|end| dated(folder.join(format!("{module}.{end}"))));
    let symbols = dated(folder.join(symbols::file_name(module)));
    let current =
        symbols.filter(|(_, made)| source.as_ref().is_none_or(|source| source.1 <= *made));
    Ok(match (current, source) {
        (Some((path, _)), _) => {
            let bytes = read_up_to(&path, symbols::MAX_BYTES)?;
            Some(Found::Symbols { name: path.display().to_string(), bytes })
        }
        (None, Some((path, _))) => Some(Found::Source(read_source(&path)?)),
        (None, None) => None,
    })
}

fn read_source(path: &Path) -> anyhow::Result<Source> {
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
