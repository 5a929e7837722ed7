//! Integer arithmetic, with the machine's results for every operand.

/// The result of ADD or SUB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sum {
    /// The low 32 bits.
    pub value: u32,
    /// The new C flag.
    pub carry: bool,
    /// The new V flag.
    pub overflow: bool,
}

/// The result of MUL or DIV.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wide {
    /// The low word of the product, or the quotient.
    pub value: u32,
    /// The high word of the product, or the remainder.
    pub h: u32,
}

/// `b + n + carry`.
#[inline(always)]
pub fn add(b: u32, n: u32, carry: bool) -> Sum {
    let (value, carry) = b.carrying_add(n, carry);
    Sum { value, carry, overflow: (((b ^ value) & (n ^ value)) as i32) < 0 }
}

/// `b - n - borrow`.
#[inline(always)]
pub fn subtract(b: u32, n: u32, borrow: bool) -> Sum {
    let (value, carry) = b.borrowing_sub(n, borrow);
    Sum { value, carry, overflow: (((b ^ n) & (b ^ value)) as i32) < 0 }
}

/// `b * n`. Only `b` can be unsigned; `n` is always signed.
#[inline]
pub fn multiply(b: u32, n: u32, unsigned: bool) -> Wide {
    let b = if unsigned { i64::from(b) } else { i64::from(b as i32) };
    let product = b * i64::from(n as i32);
    Wide { value: product as u32, h: (product >> 32) as u32 }
}

/// `b / n`, rounded down. Nothing traps: other divisors than 1..=2^31 give what the divider's
/// circuit happens to give.
#[inline]
pub fn divide(b: u32, n: u32, unsigned: bool) -> Wide {
    let negated = !unsigned && (b as i32) < 0;
    let dividend = if negated { b.wrapping_neg() } else { b };
    let (quotient, remainder) = if (1..=1 << 31).contains(&n) {
        (dividend / n, dividend % n)
    } else {
        divide_bit_by_bit(dividend, n)
    };
    match (negated, remainder) {
        (false, _) => Wide { value: quotient, h: remainder },
        (true, 0) => Wide { value: quotient.wrapping_neg(), h: 0 },
        (true, _) => Wide { value: !quotient, h: n.wrapping_sub(remainder) },
    }
}

#[cold]
fn divide_bit_by_bit(dividend: u32, n: u32) -> (u32, u32) {
    (0..32).rev().fold((0, 0), |(quotient, remainder): (u32, u32), bit| {
        let doubled = remainder << 1 | dividend >> bit & 1;
        let reduced = doubled.wrapping_sub(n);
        if reduced as i32 >= 0 { (quotient << 1 | 1, reduced) } else { (quotient << 1, doubled) }
    })
}
