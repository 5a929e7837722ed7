//! The compiler of any image at the host's service, one source at a time.
//!
//! It is asked as a user would ask it: the source is put on the guest's copy of the disk, a command
//! compiles it, and the log tells of errors. Nothing is assumed about the language that it accepts.

use std::collections::HashSet;

use risc5_compiler::build::Output;
use risc5_compiler::object::ObjectFile;
use risc5_compiler::symbols;
use risc5_compiler::syntax::source_name;
use risc5_disk_image::{DiskError, Image, text};
use risc5_driver::{Failure, PlacedError, Session, SessionError, Setup, Standby};
use risc5_emulator::{Config, Counts};

use crate::generations::{self, Builder, Compiled, Compiler, NoCompiler, Sources, read_if_present};
use crate::guest_compiler::OUT_OF_MEMORY;

/// A compilation counts as endless after so many cycles, and so many more for each byte of source.
/// Sound compilers take a small part of that, also when the seed has built them.
const PATIENCE: (u64, u64) = (500_000_000, 200_000);

/// Why an image's compiler cannot be asked.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what each variant and field means")]
pub enum ServiceError {
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error(transparent)]
    NoCompiler(#[from] NoCompiler),
    #[error(transparent)]
    Session(#[from] SessionError),
    #[error("{module} does not start: {cause}")]
    Unloadable { module: String, cause: Box<Failure> },
}

/// What a compiler has to say in place of an object file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rejection {
    /// The errors that it has placed in the source.
    pub errors: Vec<PlacedError>,
    /// Its log, or else how it has ended.
    pub account: String,
    /// Whether the guest has trapped, crashed or hung, and so is of no further use.
    pub is_fatal: bool,
    /// Whether a machine with more memory might do better.
    pub lacks_memory: bool,
}

/// What a compiler makes of a source.
pub type Translation = Result<Output, Rejection>;

/// A running system with its compiler loaded.
pub struct ImageCompiler {
    builder: Builder,
    resident: HashSet<String>,
    setup: Setup,
    /// The work since power-up, with all that was rewound.
    counts: Counts,
}

impl ImageCompiler {
    /// The command that compiles on `image`.
    pub fn command_of(image: &Image) -> Result<Compiler, NoCompiler> {
        Compiler::choose(image, &Sources::prepare(&mut image.clone())?, None)
    }

    /// Boots `image` and loads `compiler`. The limit of `setup` is for all the work together.
    pub fn start(image: Image, compiler: Compiler, setup: &Setup) -> Result<Self, ServiceError> {
        let mut builder = Builder { session: boot_system(image, setup)?, compiler };
        builder.unload_compiler()?;
        let resident = builder.session.modules().into_iter().map(|it| it.name).collect();
        let module = builder.compiler.module.clone();
        if let Some(cause) = builder.session.load_module(&module)?.failure {
            return Err(ServiceError::Unloadable { module, cause: Box::new(cause) });
        }
        Ok(ImageCompiler {
            counts: builder.session.counts(),
            builder,
            resident,
            setup: setup.clone(),
        })
    }

    /// The work of its machine.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// The modules that the system had loaded before the compiler.
    pub(crate) fn resident(&self) -> &HashSet<String> {
        &self.resident
    }

    /// Lets sources import `module` with this symbol file.
    pub fn provide_symbols(&mut self, module: &str, bytes: &[u8]) -> Result<(), SessionError> {
        let file = symbols::file_name(module);
        if read_if_present(&self.builder.session.image(), &file)?.as_deref() == Some(bytes) {
            return Ok(());
        }
        self.within(u64::MAX, |builder| builder.session.put_file(&file, bytes))
    }

    /// Compiles the `source` of `module`, with LF line ends, under the name `file`. Later ones can import it.
    pub fn compile(
        &mut self,
        module: &str,
        file: &str,
        source: &[u8],
    ) -> Result<Translation, SessionError> {
        let patience = PATIENCE.0 + PATIENCE.1 * source.len() as u64;
        let fatal = |account| Ok(Err(Rejection { account, is_fatal: true, ..Default::default() }));
        match self.within(patience, |builder| translate(builder, module, file, source)) {
            Err(error) if error.blames_the_host() => Err(error),
            Err(SessionError::Limit { location, .. }) if self.cycles_left() > 0 => {
                fatal(format!("it is still busy {location} after {patience} cycles"))
            }
            Err(error) if !error.is_limit() => fatal(error.to_string()),
            result => result,
        }
    }

    /// The present state, for [`ImageCompiler::rewind`].
    pub fn snapshot(&self) -> Standby {
        Standby::of(&self.builder.session)
    }

    /// Undoes all that was done since the `snapshot`, a fatal failure too.
    pub fn rewind(&mut self, snapshot: &Standby) {
        snapshot.rewind(&mut self.builder.session);
    }

    fn cycles_left(&self) -> u64 {
        self.setup.after(self.counts).max_cycles
    }

    fn within<T>(
        &mut self,
        cycles: u64,
        work: impl FnOnce(&mut Builder) -> Result<T, SessionError>,
    ) -> Result<T, SessionError> {
        let before = self.builder.session.counts();
        self.builder.session.allow(cycles.min(self.cycles_left()));
        let result = work(&mut self.builder);
        self.counts += self.builder.session.counts() - before;
        result.map_err(|error| self.setup.restate_limit(error))
    }
}

/// A [`Recompiler`](risc5_driver::Recompiler). Our compiler is none to ask, since it has made no
/// code whose traps count characters.
pub fn recompile(image: &Image, config: Config, module: &str, source: &[u8]) -> Option<Vec<u32>> {
    const MAX_CYCLES: u64 = 2_000_000_000;
    let command = ImageCompiler::command_of(image).ok().filter(|it| it.module != Compiler::OURS)?;
    let setup = Setup { config, max_cycles: MAX_CYCLES, ..Setup::fastest() };
    let mut compiler = ImageCompiler::start(image.clone(), command, &setup).ok()?;
    // A line end of two characters must go on counting as two.
    let source: Vec<u8> = source.iter().map(|&it| if it == b'\r' { b'\n' } else { it }).collect();
    let translation = compiler.compile(module, &source_name(module), &source).ok()?;
    Some(translation.map(|output| output.object.code).unwrap_or_default())
}

/// Boots the system that the files of `image` belong to, also behind a rescue system.
pub fn boot_system(image: Image, setup: &Setup) -> Result<Session, SessionError> {
    let mut session = Session::power_up(image, setup);
    generations::boot(&mut session, setup, &mut Counts::default())?;
    Ok(session)
}

fn translate(
    builder: &mut Builder,
    module: &str,
    file: &str,
    source: &[u8],
) -> Result<Translation, SessionError> {
    let plain = |account| Ok(Err(Rejection { account, ..Rejection::default() }));
    builder.session.put_file(file, &text::with_line_ends(source, b'\r'))?;
    match builder.compile(module, file)? {
        Compiled::Written => {}
        Compiled::NotWritten { log } => {
            return plain(format!("it has not written {module}.rsc\n{log}"));
        }
        Compiled::Failed(failed) => {
            let is_fatal = !matches!(*failed.failure, Failure::Compilation | Failure::Reported);
            let mut errors = failed.errors;
            errors.extend(failed.log.lines().filter_map(|line| placed(file, source, line)));
            return Ok(Err(Rejection {
                errors,
                is_fatal,
                lacks_memory: failed.failure.lacks_memory() || failed.log.contains(OUT_OF_MEMORY),
                account: if is_fatal { failed.failure.to_string() } else { failed.log },
            }));
        }
    }
    let image = builder.session.image();
    match ObjectFile::parse(&image.read(&ObjectFile::file_name(module))?) {
        Ok(object) => {
            let symbols = read_if_present(&image, &symbols::file_name(module))?;
            Ok(Ok(Output { symbols: symbols.filter(|_| object.version != 0), object }))
        }
        Err(cause) => plain(format!("its object file is damaged: {cause}")),
    }
}

/// An error in our compiler's form, `M.Mod:2:9 sentence`, whose column counts bytes.
fn placed(file: &str, source: &[u8], logged: &str) -> Option<PlacedError> {
    let (place, message) = logged.strip_prefix(file)?.strip_prefix(':')?.split_once(' ')?;
    let (line, column) = place.split_once(':')?;
    let (line, bytes): (usize, usize) = (line.parse().ok()?, column.parse().ok()?);
    let text = source.split(|&byte| byte == b'\n').nth(line.checked_sub(1)?).unwrap_or_default();
    let before = text.get(..bytes.saturating_sub(1)).unwrap_or(text);
    let column = String::from_utf8_lossy(before).chars().count() + 1;
    Some(PlacedError { file: file.into(), line, column, message: message.into() })
}
