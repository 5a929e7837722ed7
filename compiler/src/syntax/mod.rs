//! From the bytes of a source file to a syntax tree.

pub mod ast;
mod source;
mod span;

pub use source::{MAX_SOURCE_BYTES, Source, SourceError};
pub use span::Span;

/// How deep procedures, statements, types and expressions may nest, all counted together.
pub const MAX_NESTING: usize = 200;
