//! Bringing a newer system onto a disk that somebody has worked on.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use risc5_compiler::build::Build;
use risc5_compiler::link;
use risc5_compiler::object::ObjectFile;
use risc5_compiler::syntax::{self, Source};
use risc5_disk_image::{DiskError, Image, text, validate_name};

use super::{Manifest, compile_against, is_product, is_source};
use crate::optimizer::{Workshop, optimize};
use crate::{Session, Setup};

/// How a disk's system relates to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Age {
    /// The disk has no manifest, so it does not hold the project's system.
    Foreign,
    /// It has an earlier version, or another build of the same.
    Older,
    /// It came with exactly these files.
    Same,
    /// It has a later version.
    Newer,
}

impl Age {
    /// The age of the system on `disk`, seen from `pristine`.
    pub fn of(disk: &Image, pristine: &Image) -> Age {
        let numbers = |manifest: &Manifest| -> Vec<u32> {
            manifest.version.split(['.', '-']).map_while(|part| part.parse().ok()).collect()
        };
        match Manifest::read(disk).zip(Manifest::read(pristine)) {
            None => Age::Foreign,
            Some((old, new)) if old == new => Age::Same,
            Some((old, new)) if numbers(&old) > numbers(&new) => Age::Newer,
            Some(_) => Age::Older,
        }
    }
}

/// What an upgrade has done with the user's files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Upgrade {
    /// Files that the user has made, and that are still there.
    pub made: Vec<String>,
    /// Files of the system that the user has edited, and that stay so. If the system has changed
    /// one too, this has the name under which its new form lies beside it.
    pub edited: Vec<(String, Option<String>)>,
    /// Sources of the user's that were compiled against the new system.
    pub recompiled: Vec<String>,
    /// Those that were not, with the reason.
    pub not_compiled: Vec<(String, String)>,
}

/// A line for each file.
impl fmt::Display for Upgrade {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let made = self.made.iter().map(|name| format!("kept {name}\n"));
        let edited = self.edited.iter().map(|(name, beside)| match beside {
            Some(beside) => format!("kept {name} as you edited it; the system's is {beside}\n"),
            None => format!("kept {name} as you edited it\n"),
        });
        let recompiled = self.recompiled.iter().map(|name| format!("recompiled {name}\n"));
        let failed =
            self.not_compiled.iter().map(|(name, why)| format!("did not compile {name}: {why}\n"));
        made.chain(edited)
            .chain(recompiled)
            .chain(failed)
            .try_for_each(|line| formatter.write_str(&line))
    }
}

/// Replaces the system on `disk` by `pristine`, and keeps what differs from the disk's manifest.
/// The user's modules are compiled, and those of the system tried out, on a machine as in `setup`.
pub fn upgrade(disk: &mut Image, pristine: &Image, setup: &Setup) -> Result<Upgrade, DiskError> {
    let old = Manifest::read(disk).map(|manifest| manifest.checksums).unwrap_or_default();
    let (present, new) = (Manifest::of(disk)?.checksums, Manifest::of(pristine)?.checksums);
    let mut report = Upgrade::default();

    let mut edited = BTreeSet::new();
    for (name, sum) in &present {
        let is_untouched = [&old, &new].iter().any(|sums| sums.get(name) == Some(sum));
        let is_replaced = new.contains_key(name) && (is_product(name) || name == Manifest::FILE);
        if is_untouched || is_replaced {
            disk.remove(name)?;
        } else if new.contains_key(name) {
            edited.insert(name);
        } else {
            report.made.push(name.clone());
        }
    }
    for name in new.keys().filter(|name| !edited.contains(name)) {
        disk.write(name, &pristine.read(name)?)?;
    }
    for &name in &edited {
        let beside = (old.get(name) != new.get(name)).then(|| free_name(disk, name)).transpose()?;
        if let Some(beside) = &beside {
            disk.write(beside, &pristine.read(name)?)?;
        }
        report.edited.push((name.clone(), beside));
    }
    disk.write_boot_area(&pristine.boot_area()?)?;

    let names: Vec<_> = edited.into_iter().chain(&report.made).cloned().collect();
    let (mut replacements, mut own) = (Vec::new(), Vec::new());
    for name in names.into_iter().filter(|name| is_source(name)) {
        match Source::new(name.as_str(), text::to_host(&name, &disk.read(&name)?)) {
            Ok(source) => match object_name(&source).filter(|object| new.contains_key(object)) {
                // An edit that was never compiled is not meant to run yet.
                Some(object) if present.get(&object) == old.get(&object) => {}
                Some(_) => replacements.push(source),
                None => own.push(source),
            },
            Err(error) => report.not_compiled.push((name, error.to_string())),
        }
    }
    report.replace_modules(disk, replacements, setup)?;
    let built = compile(disk, own, setup);
    report.take_products(disk, &built)?;
    Ok(report)
}

impl Upgrade {
    /// Compiles the user's forms of system modules, provided that the system still holds together.
    fn replace_modules(
        &mut self,
        disk: &mut Image,
        sources: Vec<Source>,
        setup: &Setup,
    ) -> Result<(), DiskError> {
        if sources.is_empty() {
            return Ok(());
        }
        let (mut trial, mut report) = (disk.clone(), self.clone());
        let built = compile(disk, sources, setup);
        report.take_products(&mut trial, &built)?;
        match relink_and_boot(&mut trial, disk, setup) {
            Ok(()) => (*disk, *self) = (trial, report),
            Err(cause) => self.not_compiled.extend(built.units.iter().map(|unit| {
                (unit.source.name().to_owned(), format!("it does not fit the new system: {cause}"))
            })),
        }
        Ok(())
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
        let mut files = built.files().filter(|(name, _)| validate_name(name).is_ok());
        files.try_for_each(|(name, bytes)| disk.write(&name, &bytes))
    }
}

/// The code is that of the compiler on `disk`, as `verify` expects.
fn compile(disk: &Image, sources: Vec<Source>, setup: &Setup) -> Build {
    let mut built = compile_against(disk, sources);
    let start = |machine: &Setup| Workshop::start(disk.clone(), machine);
    // The user may have broken that compiler. The seed's code then serves, and means the same.
    _ = optimize(&mut built, BTreeMap::new(), &[setup.clone().roomy()], start);
    built
}

/// Checks that `trial` boots, and that no module of the system on `before` has lost an import.
fn relink_and_boot(trial: &mut Image, before: &Image, setup: &Setup) -> Result<(), String> {
    let system = Manifest::read(before).map(|manifest| manifest.checksums).unwrap_or_default();
    let object = |name: &str| ObjectFile::parse(&trial.read(name).ok()?).ok();
    for client in system.keys().filter(|name| is_product(name)).filter_map(|name| object(name)) {
        for import in &client.imports {
            if object(&ObjectFile::file_name(&import.name)).is_none_or(|it| it.key != import.key) {
                return Err(format!("{} needs another interface of {}", client.name, import.name));
            }
        }
    }
    let area = link::link(link::DEFAULT_TOP_MODULE, |file| trial.read(file));
    let area = area.map_err(|error| error.to_string())?;
    trial.write_boot_area(&area.bytes).map_err(|error| error.to_string())?;
    Session::boot(trial.clone(), setup).map(drop).map_err(|error| error.to_string())
}

fn object_name(source: &Source) -> Option<String> {
    Some(ObjectFile::file_name(syntax::heading(source)?.name.name))
}

/// The first of `NAME.New`, `NAME.New2` and so on that no file has.
fn free_name(disk: &Image, name: &str) -> Result<String, DiskError> {
    let mut candidate = format!("{name:.24}.New");
    let mut number = 1;
    while disk.find(&candidate)?.is_some() {
        number += 1;
        candidate = format!("{name:.24}.New{number}");
    }
    Ok(candidate)
}
