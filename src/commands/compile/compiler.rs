//! The choice of compiler, and the machines on which the optimizing one runs.

use std::collections::BTreeMap;

use anyhow::Context;
use risc5_compiler::build::{self, Build, Found};
use risc5_compiler::syntax::Source;
use risc5_emulator::{Config, Interpreter, MAX_MIB, fastest_engine};
use risc5_harness::Setup;
use risc5_harness::bundled::Manifest;
use risc5_harness::optimizer::{self, Workshop};

use super::Search;
use crate::machine_options::{is_hardware, roomy, with_memory};
use crate::output;
use crate::system::standby;

/// The interpreter has compiled this much before the JIT has translated the compiler.
const SHORT_SOURCE_BYTES: usize = 1024;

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
    /// Errors always come from the seed.
    pub fn build(
        self,
        sources: Vec<Source>,
        search: &Search,
        setup: &Setup,
    ) -> anyhow::Result<Build> {
        let (mut build, library) = with_seed(sources, search);
        if self == Compiler::Optimizing && build.succeeded() {
            let own = search.named_system().filter(|image| Manifest::read(image).is_some());
            let start = |machine: &Setup| {
                if is_hardware(setup) && !is_hardware(machine) {
                    output::note("note: the hardware's memory is too small; an emulator goes on");
                }
                match own {
                    Some(image) => Workshop::start(image.clone(), machine).map_err(Into::into),
                    None => standby::for_compiling(machine),
                }
                .context("cannot start the optimizing compiler; `--compiler seed` does without it")
            };
            let source_bytes = build.units.iter().map(|unit| unit.source.text().len()).sum();
            let machines = machines(setup, source_bytes);
            optimizer::optimize(&mut build, library, &machines, start)?;
        }
        Ok(build)
    }
}

/// The seed's build, and the symbol files that it has found, by module.
pub fn with_seed(sources: Vec<Source>, search: &Search) -> (Build, BTreeMap<String, Vec<u8>>) {
    let mut library = BTreeMap::new();
    let build = build::build(sources, |module: &str| {
        let found = search.find(module).map_err(|error| format!("{error:#}"))?;
        if let Found::Symbols { bytes, .. } = &found {
            library.insert(module.to_owned(), bytes.clone());
        }
        Ok(Some(found))
    });
    (build, library)
}

/// A roomy machine, and then the largest. For that one the hardware gives way to an emulator.
fn machines(asked: &Setup, source_bytes: usize) -> [Setup; 2] {
    let is_short = source_bytes <= SHORT_SOURCE_BYTES && !is_hardware(asked);
    let engine =
        if is_short { Setup::new(|| Box::<Interpreter>::default()) } else { asked.clone() };
    let config = Config { video: false, ..asked.config };
    let first = roomy(Setup { config, max_cycles: asked.max_cycles, ..engine });
    let engine = if is_hardware(asked) { Setup::new(fastest_engine) } else { asked.clone() };
    let largest = Setup { config: first.config, max_cycles: asked.max_cycles, ..engine };
    [first, with_memory(MAX_MIB, largest)]
}
