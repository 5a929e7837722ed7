//! What the rebuild, the bootstrap and `verify` share: having a guest compile, and looking at what
//! it has made.
//!
//! | File | Its job |
//! |---|---|
//! | `compiler` | Which command of an image compiles |
//! | `sources`, `generation` | Which modules there are, as source and as object files |
//! | `tokens` | A rough reading of sources in any dialect |
//! | `boot` | Booting the system that an image's files belong to |
//! | `builder` | A running system that compiles, unloads, and tells what it wrote |
//! | `running` | Whether the code in memory is that of the object files |
//! | `divergence` | Where two object files first differ |

mod boot;
mod builder;
mod compiler;
mod divergence;
mod generation;
mod running;
mod sources;
mod tokens;

pub(crate) use boot::{boot, power_cycle};
pub use builder::CompileFailure;
pub(crate) use builder::{Builder, Compiled, read_if_present};
pub use compiler::{Compiler, NoCompiler};
pub use divergence::{Divergence, Row};
pub use generation::{Generation, Module, ModuleError};
pub(crate) use running::not_running;
pub use sources::NoSource;
pub(crate) use sources::Sources;
pub(crate) use tokens::Tokens;
