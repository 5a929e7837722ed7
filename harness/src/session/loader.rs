//! Why the guest's loader has refused a request.

use std::collections::HashSet;

use risc5_compiler::object::ObjectFile;

use super::Session;
use super::error::LoadError;
use crate::guest::modules::name_at;

/// Export numbers of the variables of `Modules`.
const RESULT: u32 = 5;
const IMPORTING: u32 = 6;
const IMPORTED: u32 = 7;

impl Session {
    /// What the loader makes of its last request.
    pub(super) fn last_load_error(&self) -> Option<LoadError> {
        self.load_error(self.computer.ram.word(self.loader_variable(RESULT)?))
    }

    /// Explains a value of `Modules.res`.
    pub(super) fn load_error(&self, result: u32) -> Option<LoadError> {
        let name = |export| {
            let address = self.loader_variable(export);
            address.map(|address| name_at(&self.computer.ram, address)).unwrap_or_default()
        };
        Some(match result {
            0 => return None,
            1 => LoadError::NotFound(self.first_missing(name(IMPORTING))),
            2 if self.is_bare(&name(IMPORTING)) => LoadError::Bare(name(IMPORTING)),
            2 => LoadError::Version(name(IMPORTING)),
            3 => LoadError::Key { importing: name(IMPORTING), imported: name(IMPORTED) },
            4 => LoadError::Damaged(name(IMPORTING)),
            5 => LoadError::NoCommand,
            7 => LoadError::NoRoom(name(IMPORTING)),
            other => LoadError::Other(other),
        })
    }

    fn is_bare(&self, module: &str) -> bool {
        let file = super::files_of(&self.bridge, &self.disk)(&ObjectFile::file_name(module));
        file.is_some_and(|bytes| ObjectFile::parse(&bytes).is_ok_and(|object| object.version == 0))
    }

    fn loader_variable(&self, export: u32) -> Option<u32> {
        Some(self.module("Modules")?.variable(&self.computer.ram, export))
    }

    /// The module without a file that keeps `wanted` from loading. The stock loader names `wanted`
    /// even if it is one of the imports that is missing.
    fn first_missing(&self, wanted: String) -> String {
        let image = self.image();
        let mut seen: HashSet<String> =
            self.modules().into_iter().map(|module| module.name).collect();
        let mut pending = vec![wanted.clone()];
        while let Some(name) = pending.pop() {
            if !seen.insert(name.clone()) {
                continue;
            }
            let Ok(bytes) = image.read(&ObjectFile::file_name(&name)) else { return name };
            let imports =
                ObjectFile::parse(&bytes).map(|object| object.imports).unwrap_or_default();
            pending.extend(imports.into_iter().rev().map(|import| import.name));
        }
        wanted
    }
}
