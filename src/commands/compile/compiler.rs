//! The choice of compiler.

use std::collections::BTreeMap;

use anyhow::Context;
use risc5_compiler::build::Build;
use risc5_compiler::syntax::Source;
use risc5_disk_image::Image;
use risc5_driver::Setup;
use risc5_emulator::Counts;
use risc5_harness::guest_compiler::{self, Workshop};
use risc5_harness::project::{Search, compiler_machines};
use risc5_harness::system_disk::Manifest;

use crate::output;
use crate::system::standby;

/// The compilers that `compile` and `exec` can use.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Compiler {
    /// The optimizing compiler written in Oberon, which runs in the machine
    #[default]
    #[value(name = "self")]
    Optimizing,
    /// The plain compiler written in Rust
    Seed,
}

impl Compiler {
    /// Compiles `sources`, and those of their imports that `search` finds as sources.
    /// Errors always come from the seed. The counts are the optimizing compiler's work.
    pub fn build(
        self,
        sources: Vec<Source>,
        search: &Search,
        against: Option<&Image>,
        setup: &Setup,
    ) -> anyhow::Result<(Build, Counts)> {
        let (mut build, library) = search.build(sources);
        let counts = self.finish(&mut build, library, against, setup)?;
        Ok((build, counts))
    }

    /// Puts this compiler's code into a `build` of the seed. `library` has the symbol files of its
    /// imports. If `against` is a build of the bundled system, the optimizing compiler is its own.
    pub fn finish(
        self,
        build: &mut Build,
        library: BTreeMap<String, Vec<u8>>,
        against: Option<&Image>,
        setup: &Setup,
    ) -> anyhow::Result<Counts> {
        let mut counts = Counts::default();
        if self == Compiler::Optimizing && build.succeeded() {
            let own = against.filter(|image| Manifest::read(image).is_some());
            let start = |machine: &Setup| {
                if setup.is_hardware && !machine.is_hardware {
                    output::note("note: the hardware's memory is too small; an emulator goes on");
                }
                match own {
                    Some(image) => Workshop::start(image.clone(), machine).map_err(Into::into),
                    None => standby::for_compiling(machine),
                }
                .context("cannot start the optimizing compiler; `--compiler seed` does without it")
            };
            let machines = compiler_machines(setup, build);
            counts = guest_compiler::optimize(build, library, &machines, start)?;
        }
        Ok(counts)
    }
}
