//! The checker: turns a syntax tree into a [`typed::Module`], or says what is wrong with it.

use crate::diagnostic::Diagnostic;
use crate::syntax::{Source, ast};
use crate::typed;
use crate::types::Interface;
use std::sync::Arc;

/// Finds the interface of a module by its real name, or says in a sentence why there is none.
/// Besides the declared imports, it may be asked for a module whose types they re-export.
pub type Importer<'a> = dyn FnMut(&str) -> Result<Arc<Interface>, String> + 'a;

/// Checks a module that has no syntax errors. The result is fit for the back end only if no
/// diagnostic is an error.
pub fn check(
    _tree: &ast::Module,
    _source: &Source,
    _importer: &mut Importer,
) -> (typed::Module, Vec<Diagnostic>) {
    unimplemented!("the checker's rules")
}
