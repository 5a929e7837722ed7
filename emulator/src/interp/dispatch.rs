//! Runs traces, idiom by idiom. Each idiom's code is made of [`Runner::run`] for its operations.

use super::idioms::form;
use super::op::{Kind, Op};
use super::runner::{Runner, Shortcuts};
use super::table::with_idioms;

/// The instructions after which calls from trace to trace all return. It bounds the host's stack
/// even where the compiler does not turn those calls into jumps.
pub(super) const MAX_NESTING: u64 = 1500;

/// Runs an idiom at the start of `$trace` and gives the rest of that, or returns by way of `leave`.
macro_rules! run_idiom {
    ($runner:ident, $trace:ident, $shortcuts:ident, $($kind:ident $(.$form:ident)?)+) => {{
        let (idiom, rest @ [_, ..]) = $trace.split_at_checked([$(Kind::$kind),+].len())? else {
            return None;
        };
        let mut ops = idiom.iter();
        $(
            let op = ops.next()?;
            if $runner.run::<{ Kind::$kind as u8 }>(form!($($form)?), op, &mut $shortcuts).is_none() {
                return leave::<{ Kind::$kind as u8 }>($runner, op, $shortcuts);
            }
        )+
        rest
    }};
}

/// Goes on to the trace behind `exit` where that is the quickest way, or else gives `exit`.
#[inline(always)]
fn leave<'t, const KIND: u8>(
    runner: &mut Runner<'t>,
    exit: &'t Op,
    shortcuts: Shortcuts,
) -> Option<&'t Op> {
    let kind = const { Kind::ALL[KIND as usize] };
    if const { Kind::ALL[KIND as usize].may_link() && !cfg!(target_family = "wasm") }
        && runner.instructions < runner.nesting_limit
        && let Some(next) = runner.follow(exit, matches!(kind, Kind::Return))
    {
        return run_traces(runner, next, shortcuts);
    }
    runner.result = shortcuts.result;
    Some(exit)
}

/// Runs `trace` and perhaps further ones. Gives the last exit, which is yet to be accounted for, or
/// nothing if the operations run out first.
///
/// Each idiom is a function that ends in a call of the next. The compiler makes these calls jumps,
/// which the host predicts one by one.
#[cfg(not(target_family = "wasm"))]
#[inline(always)]
pub(super) fn run_traces<'t>(
    runner: &mut Runner<'t>,
    trace: &'t [Op],
    shortcuts: Shortcuts,
) -> Option<&'t Op> {
    type Function = for<'t> fn(&mut Runner<'t>, &'t [Op], Shortcuts) -> Option<&'t Op>;
    macro_rules! functions {
        ($($($kind:ident $(.$form:ident)?)+,)*) => {
            &[$(|runner, trace, mut shortcuts| {
                let rest = run_idiom!(runner, trace, shortcuts, $($kind $(.$form)?)+);
                run_traces(runner, rest, shortcuts)
            }),*]
        };
    }
    const FUNCTIONS: &[Function] = with_idioms!(functions);
    FUNCTIONS.get(usize::from(trace.first()?.idiom))?(runner, trace, shortcuts)
}

/// The same for WebAssembly, where a call by pointer is slow. Its comparisons become one table of jumps.
#[cfg(target_family = "wasm")]
#[inline(always)]
pub(super) fn run_traces<'t>(
    runner: &mut Runner<'t>,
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
