//! Why the guest's loader has refused a request.

use std::collections::{HashMap, HashSet};
use std::convert::Infallible;

use risc5_compiler::import_order;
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
            8 | 9 => match self.cycle_below(name(IMPORTING)) {
                Some(cycle) => LoadError::Cycle(cycle),
                None => LoadError::TooDeep(name(IMPORTING)),
            },
            10 => LoadError::Misnamed { file: name(IMPORTING), module: name(IMPORTED) },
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

    /// The modules that loading `wanted` would add, each behind its imports, and the imports of those
    /// that have a file.
    fn unloaded_below(&self, wanted: &str) -> (Vec<String>, HashMap<String, Vec<String>>) {
        let loaded: HashSet<_> = self.modules().into_iter().map(|module| module.name).collect();
        let (files, mut graph) = (super::files_of(&self.bridge, &self.disk), HashMap::new());
        let Ok(order) = import_order([wanted.to_owned()], |module| {
            let Some(bytes) = files(&ObjectFile::file_name(module)) else { return Ok(Vec::new()) };
            let imports = ObjectFile::parse(&bytes).map(|it| it.imports).unwrap_or_default();
            let names = imports.into_iter().map(|import| import.name);
            let names: Vec<_> = names.filter(|name| !loaded.contains(name)).collect();
            graph.insert(module.to_owned(), names.clone());
            Ok::<_, Infallible>(names)
        });
        (order, graph)
    }

    /// The module without a file that keeps `wanted` from loading. The stock loader names `wanted`
    /// even if it is one of the imports that is missing.
    fn first_missing(&self, wanted: String) -> String {
        let (order, graph) = self.unloaded_below(&wanted);
        order.into_iter().find(|module| !graph.contains_key(module)).unwrap_or(wanted)
    }

    /// Modules of which each imports the next, from one to that same one again.
    fn cycle_below(&self, wanted: String) -> Option<Vec<String>> {
        let (order, graph) = self.unloaded_below(&wanted);
        let imports = |module: &String| graph.get(module).into_iter().flatten();
        let mut loadable = HashSet::new();
        for module in &order {
            if imports(module).all(|import| loadable.contains(import)) {
                loadable.insert(module);
            }
        }
        let mut path = vec![wanted];
        loop {
            let next = imports(path.last()?).find(|import| !loadable.contains(import))?;
            let start = path.iter().position(|module| module == next);
            path.push(next.clone());
            if let Some(start) = start {
                return Some(path.split_off(start));
            }
        }
    }
}
