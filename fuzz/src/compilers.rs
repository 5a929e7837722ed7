//! The two compilers, each as a way from the source of a program to its object file.

use anyhow::{Context, Result, bail, ensure};
use risc5_compiler::build::{Found, build};
use risc5_compiler::object::ObjectFile;
use risc5_compiler::symbols;
use risc5_compiler::syntax::Source;
use risc5_disk_image::Image;
use risc5_emulator::{Config, Layout, fastest_engine};
use risc5_harness::host::{Bridge, Recording, Streams};
use risc5_harness::{Session, Setup};

use crate::generate::MODULE;

/// Far more than any program takes to compile.
const MAX_CYCLES: u64 = 2_000_000_000;

/// Compiles `source` against the symbol files of `system`.
pub fn compile_with_seed(source: &str, system: &Image) -> Result<Vec<u8>> {
    let library = |module: &str| {
        let name = symbols::file_name(module);
        Ok(system.read(&name).ok().map(|bytes| Found::Symbols { name, bytes }))
    };
    let built = build(vec![Source::new(format!("{MODULE}.Mod"), source)?], library);
    let unit = built.units.into_iter().next().context("the seed has compiled nothing")?;
    if let Some(error) = unit.diagnostics.iter().find(|it| it.is_error()) {
        bail!("{}", error.render(&unit.source, false));
    }
    Ok(unit.output.context("the seed has written nothing")?.object.to_bytes())
}

/// The self-hosted compiler, on a machine that is kept from one program to the next.
pub struct Optimizer {
    system: Image,
    command: [String; 1],
    log: Recording,
    session: Option<Session>,
}

impl Optimizer {
    /// The compiler of `system`, with these letters as its options.
    pub fn new(system: &Image, options: &str) -> Optimizer {
        let command = [format!("Compiler.Compile {MODULE}.Mod/s{options} ~")];
        Optimizer { system: system.clone(), command, log: Recording::default(), session: None }
    }

    fn boot(&self) -> Result<Session> {
        let config = Config { layout: Layout::extended(4, 1024, 768)?, video: false };
        let setup = Setup { config, ..Setup::new(fastest_engine) };
        let mut session = Session::stand_by(self.system.clone(), &setup)?;
        let streams = Streams { output: Box::new(self.log.clone()), ..Streams::idle() };
        session.connect_host(Bridge::new(None, Some(streams)));
        Ok(session)
    }

    /// After a failure the next program gets a new machine.
    pub fn compile(&mut self, source: &str) -> Result<Vec<u8>> {
        let mut session = self.session.take().map_or_else(|| self.boot(), Ok)?;
        session.host().provide(format!("{MODULE}.Mod"), source.into());
        let halt = session.run_program("Compiler", &self.command, MAX_CYCLES).halt;
        let log = String::from_utf8_lossy(&self.log.take()).into_owned();
        ensure!(halt.is_none() && !log.contains("FAILED"), "{log}{halt:?}");
        let object = session.image().read(&ObjectFile::file_name(MODULE))?;
        self.session = Some(session);
        Ok(object)
    }
}
