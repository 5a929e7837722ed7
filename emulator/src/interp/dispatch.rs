//! Runs one trace, idiom by idiom. Each idiom's code is made of [`Runner::run`] for its operations.

use super::idioms::form;
use super::op::{Kind, Op};
use super::runner::{Runner, Shortcuts};
use super::table::with_idioms;

/// Runs an idiom at the start of `$trace`, and gives the rest of that or returns the exit.
macro_rules! run_idiom {
    ($runner:ident, $trace:ident, $shortcuts:ident, $($kind:ident $(.$form:ident)?)+) => {{
        let (idiom, rest @ [_, ..]) = $trace.split_at_checked([$(Kind::$kind),+].len())? else {
            return None;
        };
        let mut ops = idiom.iter();
        $(
            let op = ops.next()?;
            if $runner.run::<{ Kind::$kind as u8 }>(form!($($form)?), op, &mut $shortcuts).is_none() {
                $runner.result = $shortcuts.result;
                return Some(op);
            }
        )+
        rest
    }};
}

/// Runs `trace` up to an exit, and gives that. It gives nothing if the operations run out first.
///
/// Each idiom is a function that ends in a call of the next. The compiler makes these calls jumps,
/// which the host predicts one by one. If it does not, they nest no deeper than a trace is long.
#[cfg(not(target_family = "wasm"))]
#[inline(always)]
pub(super) fn run_trace<'t>(
    runner: &mut Runner,
    trace: &'t [Op],
    shortcuts: Shortcuts,
) -> Option<&'t Op> {
    type Function = for<'t> fn(&mut Runner, &'t [Op], Shortcuts) -> Option<&'t Op>;
    macro_rules! functions {
        ($($($kind:ident $(.$form:ident)?)+,)*) => {
            &[$(|runner, trace, mut shortcuts| {
                let rest = run_idiom!(runner, trace, shortcuts, $($kind $(.$form)?)+);
                run_trace(runner, rest, shortcuts)
            }),*]
        };
    }
    const FUNCTIONS: &[Function] = with_idioms!(functions);
    FUNCTIONS.get(usize::from(trace.first()?.idiom))?(runner, trace, shortcuts)
}

/// Runs `trace` up to an exit, and gives that. It gives nothing if the operations run out first.
///
/// In WebAssembly a call by pointer is slow. These comparisons become one table of jumps.
#[cfg(target_family = "wasm")]
#[inline(always)]
pub(super) fn run_trace<'t>(
    runner: &mut Runner,
    mut trace: &'t [Op],
    mut shortcuts: Shortcuts,
) -> Option<&'t Op> {
    use super::idioms::{LONGEST_IDIOM, letter, number};
    loop {
        // This one check stands for those of all idioms.
        let idiom = trace.first_chunk::<{ LONGEST_IDIOM + 1 }>()?[0].idiom;
        macro_rules! cases {
            ($($($kind:ident $(.$form:ident)?)+,)*) => {
                $(if idiom == const { number(&[$(letter(Kind::$kind, form!($($form)?))),+]) } {
                    trace = run_idiom!(runner, trace, shortcuts, $($kind $(.$form)?)+);
                    continue;
                })*
            };
        }
        with_idioms!(cases);
        return None;
    }
}
