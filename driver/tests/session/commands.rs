//! Commands: their logs, counts and failures.

use std::cell::Cell;
use std::rc::Rc;

use risc5_disk_image::Image;
use risc5_driver::{Failure, LoadError, Session, SessionError, Setup};
use risc5_emulator::{Engine, Fault, Machine, Stop, fastest_engine};
use test_support::{dated_images, test_needing};

use crate::{ENGINES, PROBE, boot, compile, run, setup, setup_on, wheel, with_probe};

fn probe() -> Session {
    with_probe(wheel(), &setup())
}

fn failure(session: &mut Session, command: &str) -> Failure {
    session.run_command(command).unwrap().failure.expect("the command fails")
}

/// The same commands give the same logs and counts on every engine.
fn check_commands(image: &Image) {
    let counts = ENGINES.map(|engine| {
        let mut session = with_probe(image.clone(), &setup_on(engine));
        assert_eq!(run(&mut session, "Probe.Echo a\t\"b\"/c ~").log, " a\t\"b\"/c ~\n");

        let failed = session.run_command("Probe.Fail").unwrap();
        let trap = failed.trap().unwrap();
        assert_eq!((trap.number, trap.module.as_deref()), (7, Some("Probe")));
        let assertion = PROBE.find("ASSERT").unwrap()..PROBE.find("END Fail").unwrap() + 8;
        assert!(assertion.contains(&(trap.position as usize)));
        let words: Vec<&str> = failed.log.split_whitespace().collect();
        assert_eq!(words[..4], ["pos", &trap.position.to_string(), "TRAP", "7"]);

        // Together these need more than the heap, so garbage is collected between them.
        let littered = [(); 3].map(|()| run(&mut session, "Probe.Litter").counts.instructions);
        let lines: String = (1..=1500).map(|number| format!("{number}\n")).collect();
        assert_eq!(run(&mut session, "Probe.Count").log, lines);
        (littered, session.counts().instructions, session.counts().cycles)
    });
    assert_eq!(counts[0], counts[1]);
}

#[test]
fn commands_run_on_the_wheel() {
    check_commands(&wheel());
}

#[test_needing(RISC5_STOCK_IMAGES)]
fn commands_run_on_the_dated_images() {
    dated_images().for_each(|image| check_commands(&Image::open(image.path()).unwrap()));
}

#[test]
fn counts_include_loading_but_not_the_collection_before() {
    let mut session = boot(wheel());
    assert!(compile(&mut session, "Idle", "MODULE Idle; PROCEDURE Run*; END Run; END Idle.").ok());
    assert!(compile(&mut session, "Probe", PROBE).ok());
    run(&mut session, "Probe.Echo");
    let first = run(&mut session, "Idle.Run").counts.instructions;
    let second = run(&mut session, "Idle.Run").counts.instructions;
    run(&mut session, "Probe.Litter");
    assert_eq!(run(&mut session, "Idle.Run").counts.instructions, second);
    assert!(second < 2000 && first > 10 * second, "{first} and {second}");
}

#[test]
fn a_command_that_cannot_be_called_says_why() {
    let mut session = boot(wheel());
    let not_found = |name: &str| Failure::Load(LoadError::NotFound(name.to_owned()));
    assert_eq!(failure(&mut session, "Absent.Run"), not_found("Absent"));
    assert_eq!(failure(&mut session, "System.Absent"), Failure::Load(LoadError::NoCommand));
    let long = format!("{}.Run", "M".repeat(32));
    for name in ["", "System", "System.", ".Date", "A.B.C", "System.Daté", "System.Date_", &long] {
        assert_eq!(failure(&mut session, name), Failure::BadName, "{name}");
    }

    let client =
        "MODULE Client; IMPORT Base; PROCEDURE Run*; BEGIN ASSERT(Base.x = 0) END Run; END Client.";
    assert!(compile(&mut session, "Base", "MODULE Base; VAR x*: INTEGER; END Base.").ok());
    assert!(compile(&mut session, "Client", client).ok());
    assert!(session.delete_file("Base.rsc").unwrap());
    assert_eq!(failure(&mut session, "Client.Run"), not_found("Base"));
    assert!(compile(&mut session, "Base", "MODULE Base; VAR y*: INTEGER; END Base.").ok());
    assert_eq!(
        failure(&mut session, "Client.Run").to_string(),
        "it cannot be called: Client was compiled against another version of Base, so Client.rsc is stale"
    );
}

#[test]
fn a_compilation_with_errors_fails() {
    let mut session = boot(wheel());
    for source in ["MODULE Bad; BEGIN x := 1 END Bad.", "no module at all"] {
        assert_eq!(compile(&mut session, "Bad", source).failure, Some(Failure::Compilation));
    }
    assert_eq!(failure(&mut session, "ORP.Compile Absent.Mod"), Failure::Compilation);
}

#[test]
fn the_system_goes_on_after_an_abort() {
    let mut session = probe();
    assert_eq!(failure(&mut session, "Probe.Abort"), Failure::Aborted);
    assert_eq!(run(&mut session, "Probe.Echo again").log, " again\n");
}

#[test]
fn a_rewritten_log_is_given_from_its_start() {
    let mut session = probe();
    run(&mut session, "Probe.Rewrite");
    let mut session = boot(session.image());
    session.take_log();
    assert!(run(&mut session, "Probe.Rewrite").log.starts_with("a fresh log"));
}

/// The log survives a system that dies of a full heap.
fn check_exhaustion(image: Image) {
    let mut session = with_probe(image, &setup());
    let outcome = session.run_command("Probe.Exhaust").unwrap();
    assert_eq!(outcome.log, "last words\n");
    assert!(outcome.trap().unwrap().heap_full);
    assert!(matches!(session.run_command("System.Date"), Err(SessionError::Crashed(_))));
}

#[test]
fn the_wheel_leaves_its_log_when_its_heap_runs_out() {
    check_exhaustion(wheel());
}

#[test_needing(RISC5_STOCK_IMAGES)]
fn the_dated_images_leave_their_log_when_their_heap_runs_out() {
    dated_images().for_each(|image| check_exhaustion(Image::open(image.path()).unwrap()));
}

#[test]
fn runaway_commands_end_with_the_reason() {
    assert!(matches!(probe().run_command("Probe.Recurse"), Err(SessionError::StackOverflow)));
    let mut session = probe();
    let message = session.run_command("Probe.Hang").unwrap_err().to_string();
    assert!(message.contains("2000000000 cycles was reached with the guest in module Probe"));
    assert_eq!(session.counts().cycles / 2, 1_000_000_000);
}

#[test]
fn loaded_modules_and_written_sectors_are_those_of_the_files() {
    let mut session = probe();
    let written = session.take_written_sectors();
    let was_written =
        |name| session.image().file(name).unwrap().all_sectors().all(|s| written.contains(&s));
    assert!(was_written("Probe.rsc") && !was_written("ORP.rsc"));

    let stated = test_support::wheel_image().file("ORP.rsc").object.unwrap();
    let loaded = session.module("ORP").unwrap();
    assert_eq!(loaded.key, stated.key);
    assert_eq!(loaded.code_words(&session.computer().ram).len(), stated.code_words as usize);

    assert!(session.module("Probe").is_none());
    assert!(session.load_module("Probe").unwrap().ok() && session.module("Probe").is_some());
    run(&mut session, "System.Free Probe ~");
    assert!(session.module("Probe").is_none());
}

#[test]
fn a_file_put_on_a_running_system_arrives_whole() {
    let mut session = boot(wheel());
    let contents: Vec<u8> = (0..70_001_u32).map(|index| (index % 251) as u8).collect();
    session.put_file("Large.bin", &contents).unwrap();
    assert_eq!(session.image().read("Large.bin").unwrap(), contents);
    assert!(session.image().survey().damage.is_empty());
}

#[test]
fn a_command_that_only_waits_for_input_fails_and_the_system_goes_on() {
    let mut session = probe();
    for command in ["Probe.ReadKey", "Probe.PollKey", "Probe.PollMouse"] {
        assert_eq!(failure(&mut session, command), Failure::AwaitsInput, "{command}");
    }
    run(&mut session, "Probe.GiveUp");
}

/// Counts how often the host interrupts an engine.
struct Counting(Box<dyn Engine>, Rc<Cell<u32>>);

impl Engine for Counting {
    fn name(&self) -> &'static str {
        self.0.name()
    }

    fn run(&mut self, machine: &mut Machine, deadline: u64) -> Result<Stop, Fault> {
        self.1.update(|runs| runs + 1);
        self.0.run(machine, deadline)
    }
}

#[test]
fn allocation_does_not_stop_the_engine() {
    let runs = Rc::new(Cell::new(0));
    let counter = runs.clone();
    let engine = move || Box::new(Counting(fastest_engine(), counter.clone())) as Box<dyn Engine>;
    let mut session = with_probe(wheel(), &Setup { engine: Rc::new(engine), ..setup() });
    runs.set(0);
    run(&mut session, "Probe.Litter");
    assert!(runs.get() < 200, "{} stops for 8000 records", runs.get());
}

#[test]
fn a_trap_is_reported_though_the_command_has_just_installed_its_own_handler() {
    let source = "MODULE Own; IMPORT SYSTEM, Kernel, Oberon;
        PROCEDURE Handle; BEGIN Oberon.Reset END Handle;
        PROCEDURE Go*; BEGIN Kernel.Install(SYSTEM.ADR(Handle), 20H); ASSERT(FALSE) END Go;
        END Own.";
    let mut session = boot(wheel());
    assert!(compile(&mut session, "Own", source).ok());
    assert_eq!(session.run_command("Own.Go").unwrap().trap().map(|trap| trap.number), Some(7));
}
