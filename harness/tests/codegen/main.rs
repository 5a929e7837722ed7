//! The code of the seed compiler, on stock systems and on the bare machine.

mod bare;
mod layout;
mod stock;

use risc5_compiler::build::{Build, Found, Output, build};
use risc5_compiler::object::ObjectFile;
use risc5_compiler::symbols;
use risc5_compiler::syntax::Source;
use risc5_disk_image::Image;
use risc5_emulator::fastest_engine;
use risc5_harness::{Outcome, Session, Setup};

fn wheel() -> Image {
    Image::open(test_support::wheel()).unwrap()
}

/// Compiles sources against the symbol files of `image`.
fn try_compile(sources: &[impl AsRef<[u8]>], image: &Image) -> Build {
    let sources = sources.iter().map(|text| Source::new("Test.Mod", text).unwrap());
    build(sources.collect(), |module: &str| {
        let name = symbols::file_name(module);
        Ok(image.read(&name).ok().map(|bytes| Found::Symbols { name, bytes }))
    })
}

fn compile(sources: &[impl AsRef<[u8]>], image: &Image) -> Vec<Output> {
    let output = |unit: risc5_compiler::build::Unit| {
        let report = || unit.diagnostics.iter().map(|it| it.render(&unit.source, false));
        unit.output.unwrap_or_else(|| panic!("{}", report().collect::<String>()))
    };
    try_compile(sources, image).units.into_iter().map(output).collect()
}

/// Compiles sources against `image` and puts the results on it.
fn install(sources: &[impl AsRef<[u8]>], image: &mut Image) -> Vec<ObjectFile> {
    let outputs = compile(sources, image);
    for Output { object, symbols } in &outputs {
        image.write(&ObjectFile::file_name(&object.name), &object.to_bytes()).unwrap();
        image.write(&symbols::file_name(&object.name), symbols.as_ref().unwrap()).unwrap();
    }
    outputs.into_iter().map(|output| output.object).collect()
}

fn boot(image: Image) -> Session {
    let setup = Setup { max_cycles: 4_000_000_000, ..Setup::new(fastest_engine) };
    let mut session = Session::boot(image, &setup).unwrap();
    session.take_log();
    session
}

/// Runs a command that must succeed.
fn run(session: &mut Session, command: &str) -> Outcome {
    let outcome = session.run_command(command).unwrap();
    assert_eq!(outcome.failure, None, "{command}: {}", outcome.log);
    outcome
}
