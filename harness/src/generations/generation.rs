//! The object files of a compiler at one moment.

use std::collections::{HashMap, HashSet};

use risc5_compiler::import_order;
use risc5_compiler::object::{ObjectError, ObjectFile};
use risc5_disk_image::{DiskError, Image};

/// One object file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Module {
    /// Its contents. Two of these are equal just when the bytes of their files are.
    pub object: ObjectFile,
    /// The CRC-32 of the file, for display.
    pub crc32: u32,
}

/// Why a module's object file is of no use.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what each variant and field means")]
pub enum ModuleError {
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error("{file} is damaged: {cause}")]
    Damaged { file: String, cause: ObjectError },
    #[error("{file} holds the module {found:?}")]
    Misnamed { file: String, found: String },
}

impl Module {
    pub(crate) fn read(image: &Image, name: &str) -> Result<Module, ModuleError> {
        let file = ObjectFile::file_name(name);
        let bytes = image.read(&file)?;
        match ObjectFile::parse(&bytes) {
            Ok(object) if object.name == name => {
                Ok(Module { object, crc32: crc32fast::hash(&bytes) })
            }
            Ok(object) => Err(ModuleError::Misnamed { file, found: object.name }),
            Err(cause) => Err(ModuleError::Damaged { file, cause }),
        }
    }

    /// The name of the module.
    pub fn name(&self) -> &str {
        &self.object.name
    }
}

/// What calling the compiler would load into the booted system.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generation {
    /// The modules, each behind its imports.
    pub modules: Vec<Module>,
}

impl Generation {
    /// Reads `top` and what it imports outside `resident`.
    pub(crate) fn read(
        image: &Image,
        top: &str,
        resident: &HashSet<String>,
    ) -> Result<Generation, ModuleError> {
        let mut found = HashMap::new();
        let order = import_order::<ModuleError>([top.to_owned()], |name| {
            let module = Module::read(image, name)?;
            let imports = module.object.imports.iter().map(|import| import.name.clone());
            let imports = imports.filter(|import| !resident.contains(import)).collect();
            found.insert(name.to_owned(), module);
            Ok(imports)
        })?;
        Ok(Generation { modules: order.iter().filter_map(|name| found.remove(name)).collect() })
    }

    /// The names of the modules, each behind its imports.
    pub fn names(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.modules.iter().map(Module::name)
    }

    /// The module of this name.
    pub fn module(&self, name: &str) -> Option<&Module> {
        self.modules.iter().find(|module| module.name() == name)
    }

    /// The modules that `earlier` lacks or has in another form.
    pub fn changes_since<'a>(
        &'a self,
        earlier: &'a Generation,
    ) -> impl Iterator<Item = &'a Module> {
        self.modules.iter().filter(|&module| earlier.module(module.name()) != Some(module))
    }
}
