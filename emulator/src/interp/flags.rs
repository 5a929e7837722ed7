//! The flags, still hidden in the values that set them. Few are ever looked at.

use crate::alu::{self, Sum};
use crate::cpu::Flags;

/// The second operand of an ADD, or negated that of a SUB. It is unsigned, so the sign tells which.
#[derive(Clone, Copy)]
pub(super) struct Term(i64);

impl Term {
    #[inline(always)]
    pub(super) fn plus(operand: u32) -> Term {
        Term(operand.into())
    }

    #[inline(always)]
    pub(super) fn minus(operand: u32) -> Term {
        Term(-i64::from(operand))
    }

    /// The lower half and the upper one.
    pub(super) fn halves(self) -> (u32, u32) {
        (self.0 as u32, (self.0 >> 32) as u32)
    }

    #[inline(always)]
    pub(super) fn from_halves(lower: u32, upper: u32) -> Term {
        Term(i64::from(upper) << 32 | i64::from(lower))
    }
}

/// C and V, as the operands of the last ADD or SUB.
#[derive(Clone, Copy)]
pub(super) struct Carries {
    left: u32,
    right: Term,
}

/// A last result and last operands that give these flags. None gives both N and Z, which only the
/// host can set.
pub(super) fn hide(Flags { n, z, c, v }: Flags) -> Option<(u32, Carries)> {
    let (left, right) = match (c, v) {
        (false, false) => (0, 0),
        (false, true) => (i32::MAX as u32, 1),
        (true, false) => (u32::MAX, 1),
        (true, true) => (1 << 31, 1 << 31),
    };
    let result = u32::from(n) << 31 | u32::from(!z);
    (!(n && z)).then_some((result, Carries { left, right: Term::plus(right) }))
}

/// The flags, where `result` is the last value written to a register.
#[inline(always)]
pub(super) fn reveal(result: u32, Carries { left, right }: Carries) -> Flags {
    let Sum { carry, overflow, .. } = match u32::try_from(right.0) {
        Ok(operand) => alu::add(left, operand, false),
        Err(_) => alu::subtract(left, -right.0 as u32, false),
    };
    Flags { n: (result as i32) < 0, z: result == 0, c: carry, v: overflow }
}

impl Carries {
    /// The value of an ADD or SUB, which sets C and V.
    #[inline(always)]
    pub(super) fn sum(&mut self, left: u32, right: Term) -> u32 {
        (self.left, self.right) = (left, right);
        left.wrapping_add(right.0 as u32)
    }

    /// After a SUB, the exact difference of its operands, taken as signed.
    #[inline(always)]
    pub(super) fn signed_difference(self) -> i64 {
        i64::from(self.left as i32) - i64::from(-self.right.0 as i32)
    }

    /// After a SUB, the exact difference of its operands, taken as unsigned.
    #[inline(always)]
    pub(super) fn unsigned_difference(self) -> i64 {
        i64::from(self.left) + self.right.0
    }
}
