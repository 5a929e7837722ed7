//! What must be shown besides equal bytes.

use std::borrow::Borrow;

use risc5_compiler::object::ObjectFile;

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
