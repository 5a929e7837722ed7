//! Compiled files as people and programs read them.

mod definition;
mod listing;

pub use definition::Definition;
pub use listing::{Listing, meaning};
