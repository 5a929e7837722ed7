//! The driver: sources in any order in, object files, symbol files and diagnostics out.
//! It touches no host file.

mod library;
mod outcome;

pub use library::{Found, Library};
pub use outcome::{Build, Output, Unit};
