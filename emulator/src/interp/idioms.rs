//! Sequences of instructions that are frequent in compiled code.
//!
//! Choosing what to do next costs an interpreter more than doing it, so it chooses once for a whole
//! idiom. The table only affects speed: an idiom does just what its instructions do one by one.

use super::decoded::Kind;

/// The most instructions in an idiom.
pub(super) const LONGEST_IDIOM: usize = 5;
/// In place of an idiom's code: the word has not been decoded.
pub(super) const UNKNOWN: u16 = u16::MAX;
/// The code of an instruction that is left to `Machine::step`.
pub(super) const RARE: u16 = code(0, Kind::Rare as u16);
/// The code of an instruction for a multi-cycle unit.
pub(super) const LONG: u16 = code(0, Kind::Long as u16);

/// Hands the table to another macro. A row is a numbered prefix without branches, with each
/// instruction that may follow it.
macro_rules! with_idioms {
    ($user:ident) => {
        $user! {
            0: [] then [
                Mov Lsl Asr Ror And Ann Ior Xor Add Sub MovConstant LslConstant AsrConstant
                RorConstant AndConstant IorConstant XorConstant AddConstant SubConstant MoveH
                LoadWord LoadByte StoreWord StoreByte Jump JumpIf JumpIfEqual JumpIfUnequal
                JumpIfLess JumpIfAtLeast JumpIfAtMost JumpIfGreater Call Return TrapIf
                TrapIfEqual TrapIfCarryClear JumpIfMinus JumpIfPlus
            ];
            1: [LoadWord] then [
                LoadWord LoadByte StoreWord StoreByte MovConstant AddConstant SubConstant Add Sub
                LslConstant AsrConstant AndConstant Call TrapIfEqual
            ];
            2: [LoadWord LoadWord] then [LoadWord LoadByte StoreWord StoreByte AddConstant Add Sub Call];
            3: [StoreWord] then [StoreWord LoadWord MovConstant AddConstant Jump];
            4: [SubConstant] then [
                JumpIfEqual JumpIfUnequal JumpIfLess JumpIfAtLeast JumpIfAtMost JumpIfGreater
                TrapIfCarryClear StoreWord
            ];
            5: [Sub] then [
                JumpIfEqual JumpIfUnequal JumpIfLess JumpIfAtLeast JumpIfAtMost JumpIfGreater
                TrapIfCarryClear
            ];
            6: [LoadWord SubConstant] then [
                JumpIfEqual JumpIfUnequal JumpIfLess JumpIfAtLeast JumpIfAtMost JumpIfGreater
                TrapIfCarryClear StoreWord
            ];
            7: [LoadWord LoadWord SubConstant] then [
                JumpIfEqual JumpIfUnequal JumpIfLess JumpIfAtLeast JumpIfAtMost JumpIfGreater
                TrapIfCarryClear
            ];
            8: [LoadWord LoadWord Sub] then [
                JumpIfEqual JumpIfUnequal JumpIfLess JumpIfAtLeast JumpIfAtMost JumpIfGreater
            ];
            9: [LoadByte SubConstant] then [JumpIfEqual JumpIfUnequal JumpIfLess JumpIfGreater];
            10: [LoadWord LoadByte SubConstant] then [JumpIfEqual JumpIfUnequal JumpIfLess JumpIfGreater];
            11: [LoadWord AddConstant] then [Return StoreWord LoadWord AddConstant Call];
            12: [LoadWord LoadWord AddConstant] then [StoreWord Return];
            13: [SubConstant StoreWord] then [StoreWord];
            14: [SubConstant StoreWord StoreWord] then [StoreWord];
            15: [SubConstant StoreWord StoreWord StoreWord] then [StoreWord];
            16: [MovConstant] then [LoadWord StoreWord StoreByte MovConstant Call Jump];
            17: [AddConstant] then [LoadWord StoreWord AddConstant SubConstant Call Jump Return];
            18: [Add] then [LoadWord LoadByte StoreWord StoreByte Add];
            19: [LslConstant] then [Add LoadWord];
            20: [LslConstant Add] then [LoadWord StoreWord];
            21: [LoadWord Add] then [LoadWord LoadByte StoreWord StoreByte MovConstant];
            22: [LslConstant LoadWord Add] then [LoadWord];
            23: [StoreByte] then [LoadWord AddConstant Jump];
            24: [LoadByte] then [LoadWord StoreByte Call];
            25: [Mov] then [Mov MovConstant LoadWord Call];
            26: [RorConstant] then [JumpIfMinus JumpIfPlus];
            27: [LoadWord LoadWord LoadWord] then [LoadWord Sub Add AddConstant StoreWord Call];
            28: [LoadWord LoadWord LoadWord Sub] then [JumpIfEqual JumpIfUnequal JumpIfAtLeast];
            29: [LoadWord AddConstant StoreWord] then [LoadWord Jump];
            30: [StoreWord LoadWord] then [LoadWord AddConstant];
            31: [StoreWord LoadWord AddConstant] then [Return];
        }
    };
}
pub(super) use with_idioms;

const fn code(prefix: u16, last: u16) -> u16 {
    prefix * (Kind::TrapIfCarryClear as u16 + 1) + last
}

/// Gives an idiom's code a name that a `match` accepts.
pub(super) struct Idiom<const PREFIX: u16, const LAST: u16>;

impl<const PREFIX: u16, const LAST: u16> Idiom<PREFIX, LAST> {
    pub(super) const CODE: u16 = code(PREFIX, LAST);
}

/// The code and the length of the longest idiom that `kinds` begins with.
pub(super) fn longest(kinds: [Kind; LONGEST_IDIOM]) -> (u16, usize) {
    macro_rules! rows {
        ($($number:literal: [$($prefix:ident)*] then [$($last:ident)*];)*) => {
            &[$(($number, &[$(Kind::$prefix),*], &[$(Kind::$last),*])),*]
        };
    }
    const ROWS: &[(u16, &[Kind], &[Kind])] = with_idioms!(rows);
    let fitting = ROWS.iter().filter(|(_, prefix, lasts)| {
        kinds.starts_with(prefix) && lasts.contains(&kinds[prefix.len()])
    });
    let (number, length) = fitting
        .map(|(number, prefix, _)| (*number, prefix.len()))
        .max_by_key(|row| row.1)
        .unwrap_or((0, 0));
    (code(number, kinds[length] as u16), length + 1)
}
