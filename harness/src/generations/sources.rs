//! The module sources on an image, and what each imports.

use std::collections::{BTreeMap, HashSet};
use std::convert::Infallible;

use risc5_compiler::import_order;
use risc5_compiler::object::ObjectFile;
use risc5_compiler::syntax::source_name;
use risc5_disk_image::{DiskError, Image, text};

use super::tokens::Heading;
use crate::system_disk::is_product;

/// What editors add to the name of a file's earlier version.
const BACKUP: &str = ".Bak";

/// The source of each module `M`: a file `M.Mod`, or `M` with another ending, that begins, comments
/// aside, with `MODULE M`.
#[derive(Default)]
pub(crate) struct Sources {
    modules: BTreeMap<String, Source>,
    /// The files that hold a module too, but are not its source.
    variants: BTreeMap<String, Vec<String>>,
}

struct Source {
    file: String,
    imports: Vec<String>,
}

/// Why a module has no source that could be compiled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what each variant and field means")]
pub enum NoSource {
    #[error("no file {0}.Mod begins with `MODULE {0}`, nor does one with another ending")]
    None(String),
    #[error("it cannot be told which of {} is meant; name one {module}.Mod", files.join(", "))]
    Several { module: String, files: Vec<String> },
}

impl Sources {
    /// Finds the sources, and turns CR LF in them into CR. A compiler would count both characters
    /// for the positions in its traps, and it rejects an LF within a hexadecimal string.
    pub fn prepare(image: &mut Image) -> Result<Sources, DiskError> {
        let sources = Sources::choose(candidates(image)?);
        for file in sources.files() {
            let contents = image.read(file)?;
            let characters = text::plain(&contents);
            if characters.contains(&b'\n') {
                image.write(file, &text::with_line_ends(characters, b'\r'))?;
            }
        }
        Ok(sources)
    }

    /// Among several files for `M` it is `M.Mod`, or else the one with the ending that most modules
    /// with a single file have.
    fn choose(candidates: BTreeMap<String, Vec<Source>>) -> Sources {
        let mut single: BTreeMap<String, usize> = BTreeMap::new();
        for (module, files) in candidates.iter().filter(|(_, files)| files.len() == 1) {
            *single.entry(files[0].file[module.len()..].to_owned()).or_default() += 1;
        }
        let usual = single.into_iter().max_by_key(|&(_, count)| count).map(|(ending, _)| ending);

        let mut sources = Sources::default();
        for (module, mut files) in candidates {
            let named = |name: String| files.iter().position(|source| source.file == name);
            let chosen = named(source_name(&module))
                .or_else(|| named(format!("{module}{}", usual.as_ref()?)))
                .or((files.len() == 1).then_some(0));
            if let Some(index) = chosen {
                sources.modules.insert(module.clone(), files.remove(index));
            }
            sources.variants.insert(module, files.into_iter().map(|it| it.file).collect());
        }
        sources
    }

    pub fn contains(&self, module: &str) -> bool {
        self.modules.contains_key(module)
    }

    /// The name of the source of `module`, if there is one.
    pub fn file(&self, module: &str) -> Option<&str> {
        self.modules.get(module).map(|source| source.file.as_str())
    }

    /// The other files that hold `module`, such as `Display.Orig.Mod` beside `Display.Mod`.
    pub fn variants(&self, module: &str) -> &[String] {
        self.variants.get(module).map_or(&[], Vec::as_slice)
    }

    /// The modules that have variants, but no source.
    pub fn undecided(&self) -> impl Iterator<Item = &str> {
        self.variants.keys().map(String::as_str).filter(|module| !self.contains(module))
    }

    /// The names of all sources and variants.
    pub fn files(&self) -> impl Iterator<Item = &String> {
        self.modules.values().map(|source| &source.file).chain(self.variants.values().flatten())
    }

    /// Why `module` has no source.
    pub fn lack(&self, module: &str) -> NoSource {
        match self.variants.get(module).cloned() {
            Some(files) => NoSource::Several { module: module.into(), files },
            None => NoSource::None(module.into()),
        }
    }

    /// What the source of `module` imports, if there is one.
    pub fn imports(&self, module: &str) -> Option<&[String]> {
        self.modules.get(module).map(|source| source.imports.as_slice())
    }

    /// `top` and what it imports outside `resident`, in an order in which they can be compiled.
    pub fn closure(&self, top: &str, resident: &HashSet<String>) -> Result<Vec<String>, NoSource> {
        import_order([top.to_owned()], |module| {
            let imports = self.imports(module).ok_or_else(|| self.lack(module))?;
            Ok(imports.iter().filter(|&import| !resident.contains(import)).cloned().collect())
        })
    }

    /// All modules, in an order in which they can be compiled.
    pub fn all(&self) -> Vec<String> {
        let Ok(order) = import_order::<Infallible>(self.modules.keys().cloned(), |module| {
            let imports = self.modules[module].imports.iter();
            Ok(imports.filter(|import| self.contains(import)).cloned().collect())
        });
        order
    }

    /// The same, each with the name of its source.
    pub fn all_with_files(&self) -> Vec<(&str, &str)> {
        let entries = self.all().into_iter().filter_map(|it| self.modules.get_key_value(&it));
        entries.map(|(module, source)| (module.as_str(), source.file.as_str())).collect()
    }
}

/// The files that could be the source of each module. A `MODULE*` is no part of the system, and
/// counts only if the image holds its object file.
fn candidates(image: &Image) -> Result<BTreeMap<String, Vec<Source>>, DiskError> {
    let mut candidates: BTreeMap<String, Vec<Source>> = BTreeMap::new();
    for file in image.files()? {
        if is_product(&file.name) || file.name.ends_with(BACKUP) {
            continue;
        }
        let module = file.name.split('.').next().unwrap_or_default();
        let contents = image.contents(&file)?;
        let Some(heading) = Heading::read(module, text::plain(&contents)) else { continue };
        if !heading.is_bare || image.find(&ObjectFile::file_name(module))?.is_some() {
            let source = Source { file: file.name.clone(), imports: heading.imports };
            candidates.entry(module.to_owned()).or_default().push(source);
        }
    }
    Ok(candidates)
}
