//! The front end of the self-hosted compiler, held against the seed.

mod command;
mod interfaces;
mod mutants;
mod rejection;
mod text;

use risc5_compiler::build::{Found, build};
use risc5_compiler::syntax::Source;
use risc5_disk_image::Image;
use risc5_driver::{Failure, Session};

/// The symbol file that the seed makes of a source, unless it rejects that.
fn seed_symbols(source: &[u8], system: &Image) -> Option<Vec<u8>> {
    let library = |module: &str| {
        let name = format!("{module}.smb");
        Ok(system.read(&name).ok().map(|bytes| Found::Symbols { name, bytes }))
    };
    let mut built = build(vec![Source::new("T.Mod", source).ok()?], library);
    built.succeeded().then(|| built.units.pop()?.output?.symbols)?
}

/// Compiles a source as the file `T.Mod`, which must not end in a trap. Gives the log.
fn compile(session: &mut Session, source: impl AsRef<[u8]>, options: &str) -> String {
    session.put_file("T.Mod", source.as_ref()).unwrap();
    let outcome = session.run_command(&format!("Compiler.Compile T.Mod{options} ~")).unwrap();
    let source = String::from_utf8_lossy(source.as_ref());
    assert!(!matches!(outcome.failure, Some(Failure::Trap(_))), "{}\n{source}", outcome.log);
    outcome.log
}

fn failed(log: &str) -> bool {
    log.trim_end().ends_with("compilation FAILED")
}

/// Both compilers must accept module T, and make the same symbol file of it.
fn assert_same_interface(session: &mut Session, source: impl AsRef<[u8]>) {
    let expected = seed_symbols(source.as_ref(), &session.image()).expect("the seed accepts it");
    let log = compile(session, source, "/o");
    assert!(!failed(&log), "{log}");
    assert_eq!(session.image().read("T.smb").unwrap(), expected);
}
