//! Compiling the user's modules for the system that has just come onto the disk.

use std::collections::BTreeMap;

use risc5_compiler::build::Build;
use risc5_compiler::link;
use risc5_compiler::object::ObjectFile;
use risc5_compiler::syntax::Source;
use risc5_disk_image::{DiskError, Image, validate_name};
use risc5_driver::Setup;

use super::origin::{Origin, object_of};
use super::start::try_start;
use super::{Manifest, Upgrade, compile_against};
use crate::guest_compiler::{Workshop, optimize};

impl Upgrade {
    /// Compiles the user's forms of system modules, provided that the system still holds together.
    pub(super) fn replace_modules(
        &mut self,
        disk: &mut Image,
        origins: BTreeMap<String, Origin>,
        setup: &Setup,
    ) -> Result<(), DiskError> {
        let mut sources = Vec::new();
        for (module, origin) in &origins {
            match (&origin.proven, origin.presumed(module)) {
                (Some(source), _) => sources.push(source.clone()),
                (None, Some(source)) => sources.push(self.presume(source)),
                (None, None) => self.not_compiled.push((module.clone(), origin.doubt())),
            }
        }
        if sources.is_empty() {
            return Ok(());
        }
        let (mut trial, mut report) = (disk.clone(), self.clone());
        let built = compile(disk, sources, setup);
        report.take_products(&mut trial, &built)?;
        match relink_and_boot(&mut trial, setup) {
            Ok(()) => (*disk, *self) = (trial, report),
            Err(cause) => self.not_compiled.extend(built.units.iter().map(|unit| {
                (unit.source.name().to_owned(), format!("it does not fit the new system: {cause}"))
            })),
        }
        Ok(())
    }

    /// Compiles the user's own modules. One whose source is in doubt keeps its object file as long
    /// as that fits, and so goes on doing what it did.
    pub(super) fn compile_own(
        &mut self,
        disk: &mut Image,
        mut origins: BTreeMap<String, Origin>,
        setup: &Setup,
    ) -> Result<(), DiskError> {
        let mut sources = Vec::new();
        origins.retain(|module, origin| {
            let is_new = disk.file(&ObjectFile::file_name(module)).is_err();
            let source = match &origin.candidates[..] {
                [only] if is_new => Some(only),
                _ => origin.proven.as_ref(),
            };
            sources.extend(source.cloned());
            source.is_none() && !(is_new && origin.candidates.is_empty())
        });

        // A module that is compiled may get another key, so that further ones no longer fit.
        loop {
            let mut trial = disk.clone();
            write_products(&mut trial, &compile_against(disk, sources.clone()))?;
            let known = sources.len();
            origins.retain(|module, origin| {
                let source = origin.presumed(module).filter(|_| misfit(&trial, module).is_some());
                sources.extend(source.map(|source| self.presume(source)));
                source.is_none()
            });
            if sources.len() == known {
                break;
            }
        }
        let built = compile(disk, sources, setup);
        self.take_products(disk, &built)?;

        for (module, origin) in origins {
            let doubt = origin.doubt();
            let why = match misfit(disk, &module) {
                None => format!("{doubt}; its object file still fits and stays"),
                Some(misfit) => format!("{doubt}, and it cannot be loaded: {misfit}"),
            };
            self.not_compiled.push((module, why));
        }
        Ok(())
    }

    fn presume(&mut self, source: &Source) -> Source {
        self.changed_since.push(source.name().to_owned());
        source.clone()
    }

    fn take_products(&mut self, disk: &mut Image, built: &Build) -> Result<(), DiskError> {
        for unit in &built.units {
            let name = unit.source.name().to_owned();
            let error = unit.diagnostics.iter().find(|it| it.is_error());
            let reason = error.map_or("it imports a module that has errors".to_owned(), |error| {
                format!("line {}: {}", error.span.line, error.message)
            });
            match unit.output {
                Some(_) => self.recompiled.push(name),
                None => self.not_compiled.push((name, reason)),
            }
        }
        write_products(disk, built)
    }
}

fn write_products(disk: &mut Image, built: &Build) -> Result<(), DiskError> {
    let mut files = built.files().filter(|(name, _)| validate_name(name).is_ok());
    files.try_for_each(|(name, bytes)| disk.write(&name, &bytes))
}

/// The code is that of the compiler on `disk`, as `verify` expects.
fn compile(disk: &Image, sources: Vec<Source>, setup: &Setup) -> Build {
    let mut built = compile_against(disk, sources);
    let start = |machine: &Setup| Workshop::start(disk.clone(), machine);
    // The user may have broken that compiler. The seed's code then serves, and means the same.
    _ = optimize(&mut built, BTreeMap::new(), &[setup.clone().roomy()], start);
    built
}

/// Why the loader would refuse the object file of `module` beside those of its imports.
fn misfit(disk: &Image, module: &str) -> Option<String> {
    let Some(client) = object_of(disk, module) else {
        return Some(format!("there is no sound {}", ObjectFile::file_name(module)));
    };
    let mut imports = client.imports.iter();
    let stale = imports.find(|it| object_of(disk, &it.name).is_none_or(|got| got.key != it.key))?;
    Some(format!("{module} needs another interface of {}", stale.name))
}

/// Checks that no module of the system has lost an import, and that the disk starts.
fn relink_and_boot(disk: &mut Image, setup: &Setup) -> Result<(), String> {
    let system = Manifest::read(disk).map(|manifest| manifest.checksums).unwrap_or_default();
    let mut modules = system.keys().filter_map(|name| name.strip_suffix(".rsc"));
    modules.find_map(|module| misfit(disk, module)).map_or(Ok(()), Err)?;
    let area = link::link(link::DEFAULT_TOP_MODULE, |file| disk.read(file));
    let area = area.map_err(|error| error.to_string())?;
    disk.write_boot_area(&area.bytes).map_err(|error| error.to_string())?;
    try_start(disk, setup)
}
