//! What differs between the families of running systems, beyond their descriptors and files.

use risc5_compiler::object::Family;

/// Why a loader refuses. Each family has its own numbers for these.
#[derive(Clone, Copy)]
pub(crate) enum Refusal {
    NotFound,
    Version,
    Key,
    Damaged,
    NoCommand,
    NoRoom,
    TooDeep,
    Misnamed,
}

/// What a value of `Modules.res` means. The bundled system adds those from 8 on to the stock ones.
pub(crate) fn refusal(family: Family, result: u32) -> Option<Refusal> {
    Some(match (family, result) {
        (_, 1) => Refusal::NotFound,
        (_, 2) => Refusal::Version,
        (_, 3) => Refusal::Key,
        (_, 4) => Refusal::Damaged,
        (Family::Stock, 5) | (Family::Extended, 6) => Refusal::NoCommand,
        (Family::Stock, 7) | (Family::Extended, 5) => Refusal::NoRoom,
        (Family::Stock, 8 | 9) => Refusal::TooDeep,
        (Family::Stock, 10) => Refusal::Misnamed,
        _ => return None,
    })
}

/// Where every trap instruction goes. So does NEW, which is number 0.
pub(crate) const fn trap_vector(family: Family) -> u32 {
    match family {
        Family::Stock => 0x20,
        Family::Extended => 4,
    }
}
