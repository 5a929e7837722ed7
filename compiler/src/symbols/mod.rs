//! Symbol files (`.smb`): what a module shows to its clients.
//!
//! [`write`] makes the bytes that the stock compiler of 2020 would. [`read`] also takes those of older
//! compilers and of other systems, and gives an interface whose types are sound whatever the bytes
//! were. The grammar is in `docs/reference/formats.md`.

mod dialect;
mod read;
mod soundness;
mod write;

pub use read::{ReadError, is_foreign, read, read_for_import};
pub use write::{SymbolFile, WriteError, write};

use dialect::STOCK;

/// How many named types one file can hold, since a reference to one is a negative byte.
pub const MAX_NAMED_TYPES: usize = (i8::MAX as u8 - STOCK.first_named() + 1) as usize;

/// How deeply the types of one file can be nested, through pointers too.
pub const MAX_DEPTH: usize = 512;

/// The longest file that an Oberon disk holds.
pub const MAX_BYTES: usize = risc5_disk_image::MAX_FILE_BYTES;

const KEY_BYTES: std::ops::Range<usize> = 4..8;
const VERSION: u8 = 1;
/// Closes a list, and stands for an empty name.
const END: u8 = 0;

/// What is declared.
mod class {
    /// A constant or a procedure.
    pub const CONSTANT: u8 = 1;
    /// A variable, or a parameter that travels by value.
    pub const VARIABLE: u8 = 2;
    /// A parameter that travels by address.
    pub const ADDRESS: u8 = 3;
    pub const FIELD: u8 = 4;
    pub const TYPE: u8 = 5;
}

/// Starts the name of what is not exported, in the files of a compiler that keeps it for a debugger.
pub(crate) const HIDDEN_MARK: char = '-';

const UNNAMED_REF: u8 = 0;
const OPEN_LENGTH: i32 = -1;

/// The name of the file that holds the interface of `module`.
pub fn file_name(module: &str) -> String {
    format!("{module}.smb")
}

/// The key of a file: the sum of its words but the one that holds the key.
fn checksum(bytes: &[u8]) -> u32 {
    let words = bytes.as_chunks().0.iter().enumerate();
    let counted = words.filter(|(index, _)| index * size_of::<u32>() != KEY_BYTES.start);
    counted.fold(0, |sum: u32, (_, &word)| sum.wrapping_add(u32::from_le_bytes(word)))
}
