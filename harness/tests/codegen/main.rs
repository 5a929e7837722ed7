//! The code of both compilers, on stock systems and on the bare machine.

mod bare;
mod frames;
mod layout;
mod locals;
mod stock;

use std::sync::LazyLock;

use risc5_compiler::build::{Build, Found, Output, build};
use risc5_compiler::object::ObjectFile;
use risc5_compiler::symbols;
use risc5_compiler::syntax::Source;
use risc5_disk_image::Image;
use risc5_driver::{Outcome, Session, Setup};
use risc5_emulator::{Config, Layout, fastest_engine};
use risc5_harness::guest_compiler::Workshop;
use risc5_harness::system_disk;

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

/// The project's system as the seed builds it. Its sources are read at run time.
static SYSTEM: LazyLock<Image> = LazyLock::new(|| {
    let sources = risc5_os_modules::from_folder(&test_support::workspace().join("os-modules"));
    system_disk::build(&sources.unwrap()).unwrap_or_else(|error| panic!("{error}"))
});

#[derive(Clone, Copy, Debug, PartialEq)]
enum Compiler {
    Seed,
    Optimizing,
}

const COMPILERS: [Compiler; 2] = [Compiler::Seed, Compiler::Optimizing];

impl Compiler {
    fn compile(self, sources: &[impl AsRef<[u8]>], image: &Image) -> Vec<Output> {
        let mut workshop = (self == Compiler::Optimizing).then(|| workshop_for(image));
        let output = |unit: risc5_compiler::build::Unit| {
            let report = || unit.diagnostics.iter().map(|it| it.render(&unit.source, false));
            let plain = unit.output.unwrap_or_else(|| panic!("{}", report().collect::<String>()));
            match &mut workshop {
                Some(workshop) => workshop.compile(&plain.object.name, unit.source.text()).unwrap(),
                None => plain,
            }
        };
        try_compile(sources, image).units.into_iter().map(output).collect()
    }

    /// Compiles sources against `image` and puts the results on it.
    fn install(self, sources: &[impl AsRef<[u8]>], image: &mut Image) -> Vec<ObjectFile> {
        let outputs = self.compile(sources, image);
        for Output { object, symbols } in &outputs {
            image.write(&ObjectFile::file_name(&object.name), &object.to_bytes()).unwrap();
            image.write(&symbols::file_name(&object.name), symbols.as_ref().unwrap()).unwrap();
        }
        outputs.into_iter().map(|output| output.object).collect()
    }
}

/// The optimizing compiler, with ample memory and the symbol files of `image`.
fn workshop_for(image: &Image) -> Workshop {
    let config = Config { layout: Layout::extended(16, 1024, 768).unwrap(), video: false };
    let setup = Setup { config, max_cycles: 4_000_000_000, ..Setup::new(fastest_engine) };
    let mut workshop = Workshop::start(SYSTEM.clone(), &setup).unwrap();
    for file in image.files().unwrap() {
        if let Some(module) = file.name.strip_suffix(".smb") {
            workshop.provide_symbols(module, image.read(&file.name).unwrap());
        }
    }
    workshop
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
