//! A file to each target.

mod assembly;
mod disk;
mod engines;
mod object;
mod script;
mod source;
mod symbols;
mod text;

use crate::Target;

/// All targets.
pub const TARGETS: [Target; 8] = [
    source::TARGET,
    symbols::TARGET,
    object::TARGET,
    disk::TARGET,
    assembly::TARGET,
    script::TARGET,
    text::TARGET,
    engines::TARGET,
];
