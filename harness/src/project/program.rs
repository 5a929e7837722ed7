//! The object files that a program needs. They reach the guest without touching any disk file.

use std::collections::BTreeMap;

use risc5_compiler::build::{Build, Output};
use risc5_compiler::import_order;
use risc5_compiler::object::ObjectFile;
use risc5_compiler::syntax::source_name;
use risc5_disk_image::text;
use risc5_driver::{Session, SessionError};

use super::{ProjectError, Search};
use crate::image_compiler::recompile;

/// A compiled program.
pub struct Program {
    /// The files of its modules and of all below them that are not loaded yet.
    pub objects: BTreeMap<String, Vec<u8>>,
}

impl Program {
    /// Takes the modules of a build, looks up the others, and has `system` make way
    /// for those of the user's.
    pub fn gather(
        build: &Build,
        search: &Search,
        system: &mut Session,
    ) -> Result<Program, ProjectError> {
        let built: Vec<_> = build.units.iter().flat_map(|unit| &unit.output).collect();
        let mut objects = BTreeMap::new();
        import_order(built.iter().map(|output| output.object.name.clone()), |name| {
            let own = match built.iter().find(|output| output.object.name == name) {
                Some(output) => Some(output.object.to_bytes()),
                None => search.object_in_folder(name)?,
            };
            if own.is_some() && !system.set_aside(name) {
                return Err(ProjectError::NameTaken(name.to_owned()));
            }
            let file = ObjectFile::file_name(name);
            let bytes = match own {
                Some(bytes) => bytes,
                None if system.module(name).is_some() => return Ok(Vec::new()),
                None => search.on_system(&file)?.ok_or(ProjectError::NoObject(file.clone()))?,
            };
            let object = ObjectFile::parse(&bytes)
                .map_err(|cause| ProjectError::Damaged { file: file.clone(), cause })?;
            objects.insert(file, bytes);
            Ok(object.imports.into_iter().map(|import| import.name).collect())
        })?;
        Ok(Program { objects })
    }

    /// For a system that cannot load from the host: puts the files on the guest's copy of its disk,
    /// with the sources of `build`, in which the place of a trap is sought, and its symbol files,
    /// which some loaders read. The log starts anew.
    pub fn install(mut self, build: &Build, system: &mut Session) -> Result<(), SessionError> {
        let mut compiled = BTreeMap::new();
        for unit in &build.units {
            let Some(Output { object, .. }) = &unit.output else { continue };
            let source = text::with_line_ends(unit.source.text(), b'\r');
            self.objects.insert(source_name(&object.name), source.clone());
            compiled.insert(source, object.code.clone());
        }
        // What these sources give is known, and the disk may lack the symbol files that they need.
        system.prove_sources_with(Box::new(move |image, config, module, source| {
            compiled.get(source).cloned().or_else(|| recompile(image, config, module, source))
        }));
        self.objects
            .extend(build.units.iter().flat_map(|unit| &unit.output).flat_map(Output::files));
        for (name, bytes) in self.objects {
            system.put_file(&name, &bytes)?;
        }
        system.take_log();
        Ok(())
    }
}
