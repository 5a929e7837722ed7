//! The Oberon-07 seed compiler and the object file formats.

pub mod build;
pub mod check;
pub mod codegen;
pub mod diagnostic;
pub mod inspect;
pub mod link;
pub mod object;
mod order;
mod source;
pub mod symbols;
pub mod syntax;
pub mod typed;
pub mod types;

pub use order::{import_cycle, import_order};
