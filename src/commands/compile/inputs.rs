//! The sources named on the command line.

use std::collections::HashSet;
use std::path::PathBuf;

use risc5_compiler::build::Build;
use risc5_compiler::syntax::Source;
use risc5_harness::Setup;

use super::{Compiler, Search, compiler, read_source};
use crate::system::Choice;

/// What to compile.
#[derive(clap::Args)]
pub struct Inputs {
    /// The sources, in any order
    #[arg(required = true, value_name = "FILE.Mod")]
    files: Vec<PathBuf>,
    /// Also look for imports in this folder, as sources or symbol files
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Take the remaining imports from the symbol files of this disk image. If it is a build of
    /// the bundled system, use its compiler too [default: the bundled system]
    #[arg(long, value_name = "IMAGE")]
    against: Option<PathBuf>,
}

impl Inputs {
    /// Reads the files, each once.
    pub fn sources(&self) -> anyhow::Result<Vec<Source>> {
        let mut seen = HashSet::new();
        let files = self.files.iter();
        let distinct =
            files.filter(|&path| seen.insert(path.canonicalize().unwrap_or(path.into())));
        distinct.map(|path| read_source(path)).collect()
    }

    /// Compiles the files, and those of their imports that are found as sources.
    pub fn build(&self, compiler: Compiler, setup: &Setup) -> anyhow::Result<Build> {
        compiler.build(self.sources()?, &self.search()?, setup)
    }

    /// The same with the seed, which finds all errors.
    pub fn check(&self) -> anyhow::Result<Build> {
        Ok(compiler::with_seed(self.sources()?, &self.search()?).0)
    }

    fn search(&self) -> anyhow::Result<Search<'_>> {
        let system = Choice(self.against.as_deref());
        // A named image that cannot be used is an error even if no import reaches it.
        let named = system.0.map(|_| system.open()).transpose()?;
        Search::new(&self.files, &self.include, named, system)
    }
}
