//! The assembler and the disassembler. `docs/reference/commands/bare.md` describes the language.
//!
//! ```
//! use risc5_emulator::asm::{assemble, disassemble};
//!
//! let program = assemble("MOV R0, 3; again: SUB R0, R0, 1; BNE again; HALT")?;
//! assert_eq!(program.symbol("again"), Some(4));
//! assert_eq!(disassemble(program.words()[2], 8), "BNE 0x4");
//! # Ok::<(), risc5_emulator::asm::Error>(())
//! ```

mod assembler;
mod disassembler;
pub mod encode;
mod error;
mod expression;
mod instruction;
mod lexer;
mod names;

pub use assembler::{Program, assemble, assemble_at};
pub use disassembler::disassemble;
pub use error::{Error, Problem};

/// The longest source text that is accepted.
pub const MAX_SOURCE_BYTES: usize = 16 << 20;
/// Programs end at or below this address, since the program counter reaches no further.
pub const ADDRESS_LIMIT: u32 = 1 << 24;
/// How deep parentheses and signs may nest.
pub const MAX_NESTING: u32 = 64;
