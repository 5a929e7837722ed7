//! The order in which modules are loaded, and in which they can be compiled.

use std::collections::HashSet;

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
