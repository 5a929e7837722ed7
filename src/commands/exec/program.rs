//! The object files that a program needs. They reach the guest without touching any disk.

use std::collections::BTreeMap;

use anyhow::{Context, ensure};
use risc5_compiler::build::Build;
use risc5_compiler::import_order;
use risc5_compiler::object::ObjectFile;
use risc5_harness::Session;

use crate::commands::compile::Search;

/// A compiled program.
pub struct Program {
    /// The module to load.
    pub main: String,
    /// The files of that module and of all below it that are not loaded yet.
    pub objects: BTreeMap<String, Vec<u8>>,
}

impl Program {
    /// Takes the modules of a build of one source, and looks up the others.
    pub fn gather(build: &Build, search: &Search, system: &Session) -> anyhow::Result<Program> {
        let loaded = system.modules();
        let is_loaded = |name: &str| loaded.iter().any(|module| module.name == name);
        let mut built = BTreeMap::new();
        let mut main = String::new();
        for unit in &build.units {
            let object = &unit.output.as_ref().expect("the build has succeeded").object;
            ensure!(
                !is_loaded(&object.name),
                "cannot run {}: the system has a module `{}` of its own; choose another name",
                unit.source.name(),
                object.name
            );
            built.insert(object.name.clone(), object.clone());
            // Each module stands behind its imports.
            main.clone_from(&object.name);
        }

        let mut objects = BTreeMap::new();
        import_order([main.clone()], |name| {
            if is_loaded(name) {
                return Ok(Vec::new());
            }
            let file = ObjectFile::file_name(name);
            let object = match built.remove(name) {
                Some(object) => object,
                None => ObjectFile::parse(&search.object(name)?)
                    .with_context(|| format!("{file} is damaged"))?,
            };
            objects.insert(file, object.to_bytes());
            anyhow::Ok(object.imports.into_iter().map(|import| import.name).collect())
        })?;
        Ok(Program { main, objects })
    }
}
