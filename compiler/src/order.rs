//! The order in which modules are loaded, and in which they can be compiled.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::diagnostic::Diagnostic;
use crate::syntax::ast::Ident;

/// Lists `roots` and all that they import, each module once and behind its imports, as the loader
/// meets them. `imports` is asked once about each module. A cycle is cut where it closes, so that
/// one module in it then precedes an import.
pub fn import_order<E>(
    roots: impl IntoIterator<Item = String>,
    mut imports: impl FnMut(&str) -> Result<Vec<String>, E>,
) -> Result<Vec<String>, E> {
    enum Step {
        Enter(String),
        List(String),
    }
    let mut steps: Vec<Step> = roots.into_iter().map(Step::Enter).collect();
    steps.reverse();
    let (mut entered, mut order) = (HashSet::new(), Vec::new());
    while let Some(step) = steps.pop() {
        match step {
            Step::Enter(module) if entered.insert(module.clone()) => {
                let below = imports(&module)?;
                steps.push(Step::List(module));
                steps.extend(below.into_iter().rev().map(Step::Enter));
            }
            Step::Enter(_) => {}
            Step::List(module) => order.push(module),
        }
    }
    Ok(order)
}

/// The error for an `import` that leads back to `importer`, with a shortest way round, if it does.
pub fn import_cycle<'a>(
    importer: &'a str,
    import: Ident<'a>,
    imports: impl Fn(&str) -> &'a [String],
) -> Option<Diagnostic> {
    let mut imported_by = HashMap::from([(import.name, importer)]);
    let mut queue = VecDeque::from([import.name]);
    while !imported_by.contains_key(importer) {
        let module = queue.pop_front()?;
        for next in imports(module) {
            imported_by.entry(next).or_insert_with(|| {
                queue.push_back(next);
                module
            });
        }
    }
    let back = std::iter::successors(imported_by.get(importer), |&&module| {
        imported_by.get(module).filter(|_| module != importer)
    });
    let mut cycle: Vec<&str> = std::iter::once(importer).chain(back.copied()).collect();
    cycle.reverse();
    let error = Diagnostic::error(import.span, format!("import cycle: {}", cycle.join(" -> ")));
    Some(error.with_help("no module can import itself, even through others"))
}
