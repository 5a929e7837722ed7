//! Turns the condition of a branch into a test of the values behind the flags.

use super::op::{Kind, Op};
use crate::isa::Condition;

/// What a trace knows of the instruction that last set the flags.
#[derive(Clone, Copy)]
pub(super) enum Comparison {
    /// A SUB of this constant.
    Constant(u32),
    /// A SUB of a register.
    Register,
    /// Anything else.
    Unknown,
}

/// The operation that exits unless `condition` holds, as it must be able to.
pub(super) fn guard(condition: Condition, after: Comparison) -> (Kind, Op) {
    const SIGN: u32 = 1 << 31;
    let negated = condition.0 >= 8;
    // Holds for `count` results from `first` on.
    let range = |first: u32, count: u64| {
        let (x, count) = if negated {
            (first.wrapping_add(count as u32), (1 << 32) - count)
        } else {
            (first, count)
        };
        (Kind::Guard, Op { x, y: (count - 1) as u32, ..Op::BLANK })
    };
    // Holds for differences below `bound`.
    let below = |kind, bound: i32| {
        let (x, y) = if negated { (bound, 0) } else { (-bound, -1) };
        (kind, Op { x: x as u32, y: y as u32, ..Op::BLANK })
    };
    match (condition.0 & 7, after) {
        (0, _) => range(SIGN, 1 << 31),
        (1, _) => range(0, 1),
        (plain @ (2 | 4..=6), Comparison::Constant(constant)) => {
            let least = if plain >= 5 { SIGN } else { 0 };
            let or_equal = u64::from(plain == 4 || plain == 6);
            range(least.wrapping_sub(constant), u64::from(constant.wrapping_sub(least)) + or_equal)
        }
        (2, Comparison::Register) => below(Kind::GuardUnsigned, 0),
        (4, Comparison::Register) => below(Kind::GuardUnsigned, 1),
        (5, Comparison::Register) => below(Kind::GuardSigned, 0),
        (6, Comparison::Register) => below(Kind::GuardSigned, 1),
        _ => (Kind::GuardFlags, Op { x: condition.0.into(), ..Op::BLANK }),
    }
}
