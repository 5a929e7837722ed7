//! What must be shown besides equal bytes.

use std::borrow::Borrow;
use std::ops::Range;

use risc5_compiler::object::{Exporter, ObjectFile, Placement, WORD_BYTES};
use risc5_emulator::Ram;

use super::Generation;
use crate::modules::named;
use crate::{LoadedModule, Session};

/// Where a module's descriptor holds its slot in the module table.
const NUMBER_FIELD: u32 = 40;

/// A claim that the experiment tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    /// The guest wrote every sector of each object file while it compiled that module.
    Written,
    /// No module of the generation before was in the list of modules any more.
    Unloaded,
    /// Memory holds the new files, with the fixups that the host computes for them.
    Running,
    /// The generation compiled a module made up for it, and that computed the right number.
    Probe,
    /// The guest's own linker wrote the whole boot area, with the bytes that the host's gives.
    Linked,
}

impl Check {
    /// Every check, in the order in which they are made.
    pub const ALL: [Check; 5] =
        [Check::Written, Check::Unloaded, Check::Running, Check::Probe, Check::Linked];

    /// Its name in reports for programs.
    pub fn name(self) -> &'static str {
        match self {
            Check::Written => "written",
            Check::Unloaded => "unloaded",
            Check::Running => "running",
            Check::Probe => "probe",
            Check::Linked => "linked",
        }
    }

    /// What it claims.
    pub fn claim(self) -> &'static str {
        match self {
            Check::Written => "each object file was written in this run",
            Check::Unloaded => "the old compiler left memory",
            Check::Running => "the code now running is that of the new files",
            Check::Probe => "it compiled and ran a module it had never seen",
            Check::Linked => "the guest linked and wrote the boot area",
        }
    }
}

/// The outcome of one check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Evidence {
    /// What was checked.
    pub check: Check,
    /// The generation that it is about, or none for the build of the whole system.
    pub generation: Option<usize>,
    /// What speaks against the claim, if anything does.
    pub objection: Option<String>,
}

impl Evidence {
    /// Whether the claim holds.
    pub fn passed(&self) -> bool {
        self.objection.is_none()
    }
}

/// The objection to [`Check::Written`], given the modules whose object files are old.
pub(super) fn not_written(modules: &[&str]) -> Option<String> {
    let files: Vec<String> = modules.iter().copied().map(ObjectFile::file_name).collect();
    (!files.is_empty()).then(|| format!("the compiler did not write {}", listed(&files)))
}

/// The objection to [`Check::Unloaded`], given the modules that have stayed.
pub(super) fn not_unloaded(modules: &[&str]) -> Option<String> {
    (!modules.is_empty()).then(|| format!("{} stayed in memory", listed(modules)))
}

/// The first few `names`, and how many follow.
fn listed(names: &[impl Borrow<str>]) -> String {
    const SHOWN: usize = 4;
    match names.split_at_checked(SHOWN) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

/// The objection to [`Check::Running`].
pub(crate) fn not_running(session: &Session, generation: &Generation) -> Option<String> {
    let (ram, loaded) = (&session.computer().ram, session.modules());
    generation.modules.iter().find_map(|module| compare(ram, &loaded, &module.object).err())
}

/// Holds a loaded module against its file. Only its variables may differ.
fn compare(ram: &Ram, loaded: &[LoadedModule], object: &ObjectFile) -> Result<(), String> {
    let find = |name: &str| named(loaded, name).ok_or_else(|| format!("{name} is not loaded"));
    let (name, module) = (&object.name, find(&object.name)?);
    let own = exporter(ram, module);
    let imports = object.imports.iter().map(|import| Ok(exporter(ram, find(&import.name)?)));
    let imports = imports.collect::<Result<Vec<_>, String>>()?;
    let expected = object
        .relocate(own.placement, &imports.iter().collect::<Vec<_>>())
        .map_err(|cause| format!("{name} cannot be what was loaded: {cause}"))?;

    let data = bytes(ram, &module.data);
    let descriptors: Vec<u8> = expected.descriptors.iter().flat_map(|w| w.to_le_bytes()).collect();
    let parts = [
        ("key", module.key == object.key.0),
        ("code", module.code_words(ram) == expected.code),
        ("type descriptors", data.starts_with(&descriptors)),
        ("strings", data.get(object.data_bytes() as usize..) == Some(&object.strings)),
        ("entries", own.entries == object.entries),
    ];
    match parts.iter().find(|(_, equal)| !equal) {
        Some((part, _)) => Err(format!("{name} in memory differs from {name}.rsc in its {part}")),
        None => Ok(()),
    }
}

fn exporter(ram: &Ram, module: &LoadedModule) -> Exporter {
    let number = ram.word(module.descriptor.wrapping_add(NUMBER_FIELD));
    let (entries, _) =
        bytes(ram, &(module.entries..module.pointers)).as_chunks::<{ WORD_BYTES as usize }>();
    Exporter {
        placement: Placement { number, data: module.data.start, code: module.code.start },
        entries: entries.iter().map(|&entry| u32::from_le_bytes(entry)).collect(),
    }
}

/// The guest made up the addresses, so they may lie outside memory.
fn bytes<'a>(ram: &'a Ram, addresses: &Range<u32>) -> &'a [u8] {
    ram.bytes().get(addresses.start as usize..addresses.end as usize).unwrap_or_default()
}
