//! The machines on which the optimizing compiler serves the host.

use risc5_compiler::build::Build;
use risc5_emulator::{Config, Interpreter, MAX_MIB};

use crate::Setup;

/// The interpreter has compiled this much before the JIT has translated the compiler.
const SHORT_SOURCE_BYTES: usize = 3072;

/// For [`optimize`](crate::optimizer::optimize): a machine that is likely to have room for the
/// sources of `build`, and then the largest. For that one the hardware gives way to an emulator.
pub fn compiler_machines(asked: &Setup, build: &Build) -> [Setup; 2] {
    let config = Config { video: false, ..asked.config };
    let on = |engine: Setup| Setup { config, max_cycles: asked.max_cycles, ..engine };
    let source_bytes: usize = build.units.iter().map(|unit| unit.source.text().len()).sum();
    let first = if source_bytes <= SHORT_SOURCE_BYTES && !asked.is_hardware {
        on(Setup::new(|| Box::<Interpreter>::default()))
    } else {
        on(asked.clone()).roomy()
    };
    let largest = on(if asked.is_hardware { Setup::fastest() } else { asked.clone() });
    [first, largest.with_memory(MAX_MIB)]
}
