//! Where imports come from that are not among the given sources.

use crate::syntax::Source;

/// What a [`Library`] has for a module.
#[derive(Clone, Debug)]
pub enum Found {
    /// A source, which joins the build.
    Source(Source),
    /// A symbol file.
    Symbols {
        /// What messages call the file.
        name: String,
        /// Its contents.
        bytes: Vec<u8>,
    },
}

/// Looks up a module by name. It is asked at most once about each. An error says why a file that
/// is there cannot be read, and is reported at the import.
pub trait Library: FnMut(&str) -> Result<Option<Found>, String> {}

impl<F: FnMut(&str) -> Result<Option<Found>, String>> Library for F {}
