//! The project's own system, from its sources to a disk image. Nothing here touches the host.

mod manifest;
mod upgrade;

use std::collections::BTreeMap;

use risc5_compiler::build::{self, Build, Found};
use risc5_compiler::link::{self, LinkError};
use risc5_compiler::symbols;
use risc5_compiler::syntax::{Source, SourceError};
use risc5_disk_image::{DiskError, Image, Kind, text};

pub use manifest::Manifest;
pub use upgrade::{Age, Upgrade, upgrade};

/// Sources, texts and fonts by name. Texts have the host's line ends.
pub type Files = BTreeMap<String, Vec<u8>>;

/// Why a system cannot be built.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what each variant means")]
pub enum BuildError {
    #[error("the sources have errors:\n{0}")]
    Compile(String),
    #[error(transparent)]
    Source(#[from] SourceError),
    #[error(transparent)]
    Link(#[from] LinkError),
    #[error(transparent)]
    Disk(#[from] DiskError),
}

/// A bootable image with `files`, the object and symbol files of the sources among them, and a
/// [`Manifest`]. Equal files give equal images.
pub fn build(files: &Files) -> Result<Image, BuildError> {
    let mut image = build_with_seed(files)?;
    Manifest::of(&image)?.write(&mut image)?;
    Ok(image)
}

/// The system as the seed compiler makes it.
fn build_with_seed(files: &Files) -> Result<Image, BuildError> {
    let mut image = Image::new(Kind::FileSystem);
    install(&mut image, files)?;
    let area = link::link(link::DEFAULT_TOP_MODULE, |file| image.read(file))?;
    image.write_boot_area(&area.bytes)?;
    Ok(image)
}

/// Adds `files` to a system, and compiles the sources among them against it.
pub fn install(image: &mut Image, files: &Files) -> Result<(), BuildError> {
    let sources = files.iter().filter(|(name, _)| is_source(name));
    let sources = sources.map(|(name, bytes)| Source::new(name.as_str(), bytes.clone()));
    let built = compile_against(image, sources.collect::<Result<_, _>>()?);
    if !built.succeeded() {
        let reports = built.units.iter().flat_map(|unit| {
            let errors = unit.diagnostics.iter().filter(|it| it.is_error());
            errors.map(|error| error.render(&unit.source, false))
        });
        return Err(BuildError::Compile(reports.collect::<Vec<_>>().join("\n\n")));
    }
    for (name, bytes) in files {
        image.write(name, &text::to_guest(name, bytes))?;
    }
    Ok(built.files().try_for_each(|(name, bytes)| image.write(&name, &bytes))?)
}

fn is_source(name: &str) -> bool {
    name.ends_with(".Mod")
}

/// Compiles with the symbol files of `image` for the remaining imports.
fn compile_against(image: &Image, sources: Vec<Source>) -> Build {
    build::build(sources, |module: &str| {
        let name = symbols::file_name(module);
        match image.read(&name) {
            Ok(bytes) => Ok(Some(Found::Symbols { name, bytes })),
            Err(DiskError::NotFound(_)) => Ok(None),
            Err(error) => Err(error.to_string()),
        }
    })
}
