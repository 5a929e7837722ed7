//! The system outlasts damaged files and random input. `RISC5_SCENARIOS` asks for longer runs.

mod damage;
mod day;
mod fonts;
mod objects;
mod texts;
mod user;

use fastrand::Rng;
use risc5_disk_image::Image;
use risc5_driver::{LoadedModule, Session};

use crate::{boot, run, scenarios};

/// The damaged files that one machine gets.
const FILES_PER_SCENARIO: usize = 60;

/// Boots a machine for each scenario, and lets `attempt` try one damaged file after another on it.
/// Prints how many of them `attempt` says were taken for sound.
fn endure(image: &Image, mut attempt: impl FnMut(&mut Session, &mut Rng) -> bool) {
    let (mut tried, mut taken) = (0, 0);
    for seed in 0..scenarios(2) {
        println!("scenario {seed}");
        let (mut session, mut random) = (boot(image.clone()), Rng::with_seed(seed));
        let code = SystemCode::of(&session);
        for _ in 0..FILES_PER_SCENARIO {
            tried += 1;
            taken += usize::from(attempt(&mut session, &mut random));
            assert_eq!(session.take_stray_trap(), None);
        }
        assert_healthy(&mut session, &code);
    }
    println!("{tried} files, of which {taken} were taken for sound");
    assert!(0 < taken && taken < tried);
}

/// The instructions of the modules that the boot has loaded, which a stray store would change.
struct SystemCode(Vec<(LoadedModule, Vec<u32>)>);

impl SystemCode {
    fn of(session: &Session) -> SystemCode {
        let (modules, ram) = (session.modules().into_iter(), &session.computer().ram);
        SystemCode(modules.map(|module| (module.clone(), module.code_words(ram))).collect())
    }
}

/// The system is intact, it compiles and runs a new module, and its disk is sound.
fn assert_healthy(session: &mut Session, code: &SystemCode) {
    // A user may free `System`, and it may come back elsewhere.
    for (module, words) in code.0.iter().filter(|(module, _)| module.name != "System") {
        let is_intact = module.code_words(&session.computer().ram) == *words;
        assert!(is_intact, "{} was overwritten", module.name);
    }
    let number = session.counts().cycles % 1_000_000;
    let source =
        format!("MODULE Alive; IMPORT Out; BEGIN Out.Int(2 * {number}, 0); Out.Ln END Alive.");
    session.put_file("Alive.Mod", source.as_bytes()).unwrap();
    run(session, "Compiler.Compile Alive.Mod ~");
    let log = session.load_module("Alive").unwrap().log;
    assert!(log.ends_with(&format!("{}\n", 2 * number)), "{log}");
    run(session, "System.Free Alive ~");
    assert_eq!(session.image().survey().damage, []);
}
