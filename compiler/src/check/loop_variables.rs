//! Follows the control variables of FOR loops: read-only inside, and suspect afterwards.
//!
//! The report leaves the first value past the limit in the variable; the stock compiler does not.
//! So a read gets a warning if the text leads to it from the loop with no assignment between.

use super::Checker;
use crate::diagnostic::Diagnostic;
use crate::syntax::Span;
use crate::typed::{Place, Root};
use foldhash::HashMap;

#[derive(Default)]
pub(super) struct LoopVariables {
    /// Those of the enclosing loops.
    running: Vec<Root>,
    /// Those whose loop has ended.
    spent: HashMap<Root, Ended>,
    /// The keys of `spent` in the order of their entry, to tell which an alternative has added.
    log: Vec<Root>,
    /// The calls so far that may have assigned to a global variable.
    calls: usize,
}

struct Ended {
    /// The variable in the loop's heading.
    heading: Span,
    /// [`LoopVariables::calls`] at the loop's end.
    calls: usize,
}

impl LoopVariables {
    pub(super) fn is_running(&self, root: &Root) -> bool {
        self.running.contains(root)
    }

    pub(super) fn begin(&mut self, root: Root) {
        self.running.push(root);
    }

    pub(super) fn end(&mut self, heading: Span) {
        let root = self.running.pop().expect("a loop has begun");
        self.spend(root, Ended { heading, calls: self.calls });
    }

    pub(super) fn note_call(&mut self) {
        self.calls += 1;
    }

    fn spend(&mut self, root: Root, ended: Ended) {
        self.log.push(root.clone());
        self.spent.insert(root, ended);
    }
}

impl Checker<'_> {
    pub(super) fn note_write(&mut self, place: &Place) {
        self.loops.spent.remove(&place.root);
    }

    pub(super) fn note_read(&mut self, place: &Place, span: Span) {
        if let Some(ended) = self.loops.spent.remove(&place.root)
            && (matches!(place.root, Root::Local(_)) || ended.calls == self.loops.calls)
        {
            let warning = Diagnostic::warning(span, format!("{} is read after its FOR loop", self.quote(span)))
                .with_related(ended.heading, "the loop")
                .with_help("here it holds the first value past the limit, but the stock compiler leaves another; use WHILE if the value matters");
            self.diagnostics.push(warning);
        }
    }

    /// Checks parts of a statement of which only one runs, so that a loop in one does not precede the next.
    pub(super) fn alternatives<A, T>(
        &mut self,
        alternatives: impl IntoIterator<Item = A>,
        mut check: impl FnMut(&mut Self, A) -> T,
    ) -> Vec<T> {
        let (mut results, mut set_aside) = (Vec::new(), Vec::new());
        for alternative in alternatives {
            let mark = self.loops.log.len();
            results.push(check(self, alternative));
            let LoopVariables { log, spent, .. } = &mut self.loops;
            set_aside.extend(log.drain(mark..).filter_map(|root| spent.remove_entry(&root)));
        }
        for (root, ended) in set_aside {
            self.loops.spend(root, ended);
        }
        results
    }
}
