//! All that is particular to one compiler. The session judges from the log whether it has failed.

use risc5_compiler::object::ObjectFile;
use risc5_compiler::syntax::source_name;
use risc5_disk_image::{DiskError, Image};

/// How to ask a compiler for its work. Its other modules follow from the imports of `module`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Compiler {
    /// The module whose command `Compile` takes the names of source files.
    pub module: &'static str,
    /// One of its modules, by whose object file it is recognized.
    telltale: &'static str,
}

/// An image lacks every known compiler.
#[derive(Debug, thiserror::Error)]
#[error(
    "the image has no compiler: there is no {}",
    Compiler::KNOWN.map(|compiler| ObjectFile::file_name(compiler.module)).join(" or ")
)]
pub struct NoCompiler;

impl Compiler {
    /// The project's optimizing compiler. The names of all its modules start with that of this one.
    pub const OURS: Compiler = Compiler { module: "Compiler", telltale: "CompilerPasses" };
    const STOCK: Compiler = Compiler { module: "ORP", telltale: "ORP" };
    /// In order of preference.
    const KNOWN: [Compiler; 2] = [Compiler::OURS, Compiler::STOCK];

    /// The compiler that `image` holds object files of, if it has one.
    pub fn find(image: &Image) -> Result<Option<Compiler>, DiskError> {
        for compiler in Compiler::KNOWN {
            if image.find(&ObjectFile::file_name(compiler.telltale))?.is_some() {
                return Ok(Some(compiler));
            }
        }
        Ok(None)
    }

    /// The command that compiles one module, whose interface may change. Stock systems collect garbage only between commands,
    /// and their heap does not last for several modules.
    pub fn command(&self, module: &str) -> String {
        format!("{}.Compile {}/s ~", self.module, source_name(module))
    }
}
