//! Which source an object file was made from. Names and dates prove nothing: a copy can have any
//! name, and most files have no date. So each source is compiled, and the results are compared.

use std::collections::BTreeMap;

use risc5_compiler::object::ObjectFile;
use risc5_compiler::symbols;
use risc5_compiler::syntax::source_name;
use risc5_compiler::syntax::{self, Source};
use risc5_disk_image::{DiskError, Image, text};
use risc5_driver::Setup;

use super::{compile_against, is_source};
use crate::guest_compiler::Workshop;

/// What is known of the source of one of the user's modules.
#[derive(Default)]
pub(super) struct Origin {
    /// The source that compiles to the very object file on the disk.
    pub proven: Option<Source>,
    /// Without such a proof, every `.Mod` file that holds a module of this name.
    pub candidates: Vec<Source>,
}

impl Origin {
    /// The source that is meant if the module has to be compiled: it has no rival, and the usual name.
    pub fn presumed(&self, module: &str) -> Option<&Source> {
        match &self.candidates[..] {
            [only] if only.name() == source_name(module) => Some(only),
            _ => None,
        }
    }

    /// Why there is no source to compile.
    pub fn doubt(&self) -> String {
        let names: Vec<_> = self.candidates.iter().map(Source::name).collect();
        match names[..] {
            [] => "it has no source".into(),
            [only] => format!("{only} is not the text that it was compiled from"),
            _ => format!("it is unclear which of {} you mean", names.join(", ")),
        }
    }
}

/// The origins of the modules whose sources are among the files `names` of `disk`. The user may have
/// compiled them with the seed or with the compiler of any of the `systems`.
pub(super) fn trace<'a>(
    disk: &Image,
    names: impl Iterator<Item = &'a String>,
    systems: &[&Image],
    setup: &Setup,
) -> Result<BTreeMap<String, Origin>, DiskError> {
    let mut sources: BTreeMap<String, Vec<Source>> = BTreeMap::new();
    for name in names {
        let bytes = disk.read(name)?;
        if text::is_text(name, &bytes)
            && let Ok(source) = Source::new(name.as_str(), text::to_host(name, &bytes))
            && let Some(module) = syntax::heading(&source).map(|it| it.name.name.to_owned())
        {
            sources.entry(module).or_default().push(source);
        }
    }

    let mut compilers: Vec<_> =
        systems.iter().map(|system| Guest { system, setup, workshop: None }).collect();
    let origin = |(module, mut sources): (String, Vec<Source>)| {
        // Of equal texts, the one with the usual name is reported.
        sources.sort_by_key(|source| source.name() != source_name(&module));
        let proven = object_of(disk, &module).and_then(|object| {
            let is_proven = |source: &&Source| {
                let by_seed = compile_against(disk, vec![(*source).clone()]).units.pop();
                let by_guests = compilers.iter_mut().map(|it| it.compile(disk, &object, source));
                let made = [by_seed.and_then(|unit| Some(unit.output?.object))];
                made.into_iter().chain(by_guests).flatten().any(|it| is_same_program(&it, &object))
            };
            sources.iter().find(is_proven).cloned()
        });
        sources.retain(|source| proven.is_none() && is_source(source.name()));
        (module, Origin { proven, candidates: sources })
    };
    Ok(sources.into_iter().map(origin).collect())
}

/// The object file of `module`, if the disk has a sound one.
pub(super) fn object_of(disk: &Image, module: &str) -> Option<ObjectFile> {
    ObjectFile::parse(&disk.read(&ObjectFile::file_name(module)).ok()?).ok()
}

fn is_same_program(one: &ObjectFile, other: &ObjectFile) -> bool {
    let program = |object: &ObjectFile| ObjectFile { trailer: Vec::new(), ..object.clone() };
    program(one) == program(other)
}

/// The compiler of a system, which is started when it is first needed.
struct Guest<'a> {
    system: &'a Image,
    setup: &'a Setup,
    /// `Some(None)` if the system or its compiler does not start.
    workshop: Option<Option<Workshop>>,
}

impl Guest<'_> {
    /// Compiles `source` against the symbol files that `disk` has for the imports of `object`.
    fn compile(
        &mut self,
        disk: &Image,
        object: &ObjectFile,
        source: &Source,
    ) -> Option<ObjectFile> {
        let start = || Workshop::start(self.system.clone(), &self.setup.clone().roomy()).ok();
        let workshop = self.workshop.get_or_insert_with(start).as_mut()?;
        for import in &object.imports {
            let symbols = disk.read(&symbols::file_name(&import.name)).ok()?;
            workshop.provide_symbols(&import.name, symbols);
        }
        let output = workshop.compile(&object.name, source.text());
        if output.is_err() {
            self.workshop = None;
        }
        Some(output.ok()?.object)
    }
}
