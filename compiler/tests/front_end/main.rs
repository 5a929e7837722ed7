//! Sources, syntax errors and the driver.

mod driver;
mod errors;
mod limits;
mod literals;
mod mutations;

use risc5_compiler::build::{Unit, build};
use risc5_compiler::syntax::{Source, parse};

/// A module that uses every rule of the grammar.
const SAMPLE: &str = include_str!("Sample.Mod");

fn source(text: impl AsRef<[u8]>) -> Source {
    Source::new("M.Mod", text).unwrap()
}

/// The syntax errors and warnings of a text, as the user sees them.
fn reports(text: impl AsRef<[u8]>) -> Vec<String> {
    let source = source(text);
    parse(&source).diagnostics.iter().map(|it| it.render(&source, false)).collect()
}

/// Compiles a source that has nothing to import from.
fn build_alone(source: Source) -> Unit {
    build(vec![source], |_: &str| Ok(None)).units.remove(0)
}
