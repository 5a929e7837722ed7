//! Sessions and scripts on the stock systems.

mod boot;
mod commands;
mod input;
mod live;
mod scripts;
mod serial;

use risc5_disk_image::{Image, text};
use risc5_driver::{EngineMaker, Outcome, Session, Setup};
use risc5_emulator::{Interpreter, fastest_engine};

const ENGINES: [EngineMaker; 2] = [|| Box::<Interpreter>::default(), fastest_engine];
const PROBE: &str = include_str!("Probe.Mod");

fn setup() -> Setup {
    setup_on(fastest_engine)
}

fn setup_on(engine: EngineMaker) -> Setup {
    Setup { max_cycles: 2_000_000_000, ..Setup::new(engine) }
}

fn wheel() -> Image {
    Image::open(test_support::wheel()).unwrap()
}

fn boot(image: Image) -> Session {
    Session::boot(image, &setup()).unwrap()
}

/// Runs a command that must succeed.
fn run(session: &mut Session, command: &str) -> Outcome {
    let outcome = session.run_command(command).unwrap();
    assert_eq!(outcome.failure, None, "{command}: {}", outcome.log);
    outcome
}

/// Puts the source of a module on the disk and compiles it.
fn compile(session: &mut Session, module: &str, source: &str) -> Outcome {
    let name = format!("{module}.Mod");
    session.put_file(&name, &text::to_guest(&name, source.as_bytes())).unwrap();
    session.run_command(&format!("ORP.Compile {name}/s")).unwrap()
}

/// A system on which `Probe` can be called.
fn with_probe(image: Image, setup: &Setup) -> Session {
    let mut session = Session::boot(image, setup).unwrap();
    let compiled = compile(&mut session, "Probe", PROBE);
    assert!(compiled.ok(), "{}", compiled.log);
    session
}
