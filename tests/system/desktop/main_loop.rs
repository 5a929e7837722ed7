//! Keys, tasks, and the loop at rest.

use std::time::Duration;

use risc5_driver::live::{Console, Pace};
use risc5_driver::{LiveDisk, Session};
use risc5_emulator::timing::CYCLES_PER_MILLISECOND;
use risc5_emulator::{Computer, Config, Machine, fastest_engine};

use super::play;
use crate::{boot_with, run, system_with};

fn calls_after(session: &mut Session, milliseconds: u64) -> Vec<u32> {
    session.run_until(session.counts().cycles + milliseconds * CYCLES_PER_MILLISECOND).unwrap();
    let report = run(session, "Chores.Report").log;
    report.lines().last().unwrap().split_whitespace().map(|count| count.parse().unwrap()).collect()
}

#[test]
fn tasks_keep_their_periods_although_they_delay_each_other() {
    let mut session = boot_with(&["desktop/Chores.Mod"]);
    run(&mut session, "Chores.Start");
    let calls = calls_after(&mut session, 3300);
    assert!(calls[0].abs_diff(331) <= 2 && calls[1].abs_diff(101) <= 1, "{calls:?}");
}

#[test]
fn a_task_that_traps_is_removed_and_the_others_go_on() {
    let mut session = boot_with(&["desktop/Chores.Mod"]);
    run(&mut session, "Chores.Start");
    session.run_command("Chores.StartFaulty").unwrap();
    let calls = calls_after(&mut session, 1000);
    assert!(calls[0] > 80 && calls[2] == 1, "{calls:?}");
}

#[test]
fn every_ascii_character_can_be_typed() {
    let mut session = boot_with(&["desktop/Chores.Mod"]);
    let all: String = (' '..='~').collect();
    let log = play(&mut session, &format!("Chores.Listen\ntype {all:?}\nwait idle"));
    let codes =
        log.split_whitespace().map(|code| code.trim_end_matches('s').parse::<u8>().unwrap());
    assert_eq!(codes.map(char::from).collect::<String>(), all);
}

#[test]
fn named_keys_come_with_their_modifiers_and_the_wheel_follows_the_mouse() {
    let script = "Chores.Listen
        key enter tab backspace delete up down shift+left ctrl+right pageup pagedown home end insert
        key ctrl+c ctrl+z f2
        wait idle
        move 100 100
        key wheelup wheeldown
        wait idle
        move 900 100
        key wheelup
        wait idle";
    let log = play(&mut boot_with(&["desktop/Chores.Mod"]), script);
    assert_eq!(log, "13 9 8 127 128 129 130s 131c 132 133 134 135 136 3c 137c 138 139 ");
}

#[test]
fn the_loop_at_rest_is_mostly_skipped() {
    let mut machine = Machine::new(Config::default());
    LiveDisk::insert(&mut machine, system_with(&[]));
    let mut console = Console::new(Computer::new(machine, fastest_engine()), Pace::RealTime);
    let [start, end] = [1, 2].map(|seconds| {
        for now in (seconds * 1000 - 999..=seconds * 1000).map(Duration::from_millis) {
            while console.run_slice(now) {}
        }
        console.machine().counts()
    });
    let rest = end - start;
    assert!(rest.skipped_instructions * 10 > rest.instructions * 8, "{rest:?}");
}

#[test]
fn a_command_with_a_bad_name_is_refused() {
    let source = r#"MODULE Names; IMPORT Oberon, Out;
        PROCEDURE Try(name: ARRAY OF CHAR); VAR res: INTEGER;
        BEGIN Oberon.Call(name, res); Out.Int(res, 2) END Try;
        PROCEDURE Nothing*; END Nothing;
        PROCEDURE Run*;
        BEGIN Try("Names.Nothing"); Try("Names"); Try("Names.Other"); Try("Missing.Run");
          Try("ThisNameHasMoreThanThirtyOneLetters.Run"); Try("Names.ThisNameHasMoreThanThirtyOneLetters")
        END Run;
      END Names."#;
    let mut session = crate::boot(super::system_with_source("Names", source.into()));
    assert_eq!(run(&mut session, "Names.Run").log, " 0 5 5 1 1 5");
}
