//! The way of one source through the compiler.

use std::sync::Arc;

use super::graph::{Graph, Job, State};
use super::{Output, Unit};
use crate::diagnostic::{Diagnostic, MAX_DIAGNOSTICS};
use crate::syntax::{self, Source, ast};
use crate::{check, codegen, symbols};

/// Compiles a source whose imports are settled, and settles it in turn.
pub(super) fn compile(Job { source, rival }: Job, graph: &mut Graph) -> Unit {
    let parsed = syntax::parse(&source);
    let is_sound = parsed.is_sound();
    let mut diagnostics = parsed.diagnostics;
    let module = parsed.module.as_ref().map(|tree| tree.name.name.to_owned());
    let mut result = None;
    match (parsed.module, &rival) {
        (Some(tree), Some(rival)) => {
            let message = format!("the module `{}` is also in {rival}", tree.name.name);
            diagnostics.push(Diagnostic::error(tree.name.span, message));
        }
        (Some(tree), None) if is_sound => result = stages(tree, &source, graph, &mut diagnostics),
        _ => {}
    }
    let (output, state) = result.unzip();
    if rival.is_none() {
        graph.settle(&source, module.as_deref(), state.unwrap_or(State::Failed));
    }
    Unit { source, module, diagnostics: abridged(diagnostics), output }
}

/// From the syntax tree on: imports, checker, symbol file, code.
fn stages(
    tree: ast::Module,
    source: &Source,
    graph: &Graph,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<(Output, State)> {
    let name = tree.name;
    let imports = tree.imports.iter().map(|import| graph.admit(name.name, import.module));
    let refusals: Vec<_> = imports.filter_map(Result::err).take(MAX_DIAGNOSTICS + 1).collect();
    if !refusals.is_empty() {
        diagnostics.extend(refusals.into_iter().flatten());
        return None;
    }

    let (mut module, found) = check::check(&tree, source, &mut |name| graph.interface(name));
    drop(tree);
    diagnostics.extend(found);
    if diagnostics.iter().any(Diagnostic::is_error) {
        return None;
    }

    let mut refuse = |reason: String| diagnostics.push(Diagnostic::error(name.span, reason));
    let file = symbols::write(&module.interface).map_err(|error| refuse(error.to_string())).ok()?;
    module.interface.key = file.key;
    let state = if module.is_bare {
        State::Unusable(format!("`{}` is a `MODULE*`, which cannot be imported", name.name))
    } else {
        // Importers get what the file says, so that it makes no difference when they are compiled.
        let interface = symbols::read(&file.bytes)
            .map_err(|error| refuse(format!("no symbol file can hold this interface: {error}")));
        State::Ready(Arc::new(interface.ok()?))
    };

    let object = codegen::generate(&module).map_err(|error| refuse(error.to_string())).ok()?;
    Some((Output { object, symbols: (!module.is_bare).then_some(file.bytes) }, state))
}

/// In the order of the text. Of too many, warnings give way first.
fn abridged(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.sort_by_key(|diagnostic| (!diagnostic.is_error(), diagnostic.span.start));
    diagnostics.truncate(MAX_DIAGNOSTICS + 1);
    if let Some(last) = diagnostics.get_mut(MAX_DIAGNOSTICS) {
        let message = format!("only the first {MAX_DIAGNOSTICS} messages about a source are shown");
        *last = Diagnostic::warning(last.span, message);
    }
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    diagnostics
}
