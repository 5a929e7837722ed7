//! The arguments of `Compiler.Compile`, and its use of memory.

use risc5_driver::Session;
use risc5_driver::script::{Player, parse};
use risc5_emulator::Screen;
use risc5_harness::system_disk;

use super::interfaces::with_compiler;
use super::{compile, failed};
use crate::{boot, boot_with, run, system_with};

/// Plays a script, and gives what it has added to the log.
fn play(session: &mut Session, script: &str) -> String {
    session.take_log();
    let mut player = Player::new(session);
    for line in parse(format!("{script}\nwait idle").as_bytes(), Screen::STANDARD).unwrap() {
        player.play(&line.step).unwrap();
    }
    player.log().to_owned()
}

fn editing(text: &str) -> Session {
    let mut session = boot_with(&[]);
    session.put_file("Draft.Mod", text.as_bytes()).unwrap();
    play(&mut session, "Edit.Open Draft.Mod\nclick left 300 600");
    session
}

#[test]
fn the_marked_text_is_compiled_as_it_is_on_the_screen() {
    let mut session = editing("MODULE Draft; END Draft.");
    assert!(
        play(&mut session, "key escape\nclick left 300 600\nkey f1\nCompiler.Compile *")
            .contains("compiling Draft new")
    );
    let log = play(
        &mut session,
        "click left 300 600\nkey ctrl+a home\ntype ?\nkey f1\nCompiler.Compile *",
    );
    assert!(log.starts_with("Draft.Mod:1:1 `?` is no symbol"), "{log}");
}

#[test]
fn the_selection_holds_a_source_or_names_files() {
    let mut session = editing("MODULE Draft; END Draft.");
    assert!(play(&mut session, "Compiler.Compile @").starts_with("nothing is selected"));
    assert!(play(&mut session, "key ctrl+a\nCompiler.Compile @").contains("compiling Draft new"));
    let log = play(&mut session, "key home\ntype ?\nkey ctrl+a\nCompiler.Compile @");
    assert!(log.starts_with("Draft.Mod:1:1 "), "{log}");
    let log = play(&mut editing("Greeting.Mod/o\rStrings.Mod"), "key ctrl+a\nCompiler.Compile ^");
    assert!(log.contains("compiling Greeting ") && log.contains("compiling Strings "), "{log}");
}

#[test]
fn the_first_file_that_fails_ends_the_list() {
    let mut session = boot_with(&[]);
    let mut log_of =
        |arguments| session.run_command(&format!("Compiler.Compile {arguments} ~")).unwrap().log;
    let log = log_of("Greeting.Mod Nowhere.Mod Strings.Mod");
    assert!(log.contains("Nowhere.Mod was not found") && failed(&log), "{log}");
    assert!(log_of("Greeting.Mod/q").starts_with("the options are"));
}

fn long_body(statements: usize) -> String {
    format!("MODULE T; VAR i: INTEGER; BEGIN {} END T.", "i := i * 3 + 1; ".repeat(statements))
}

#[test]
fn a_full_heap_is_an_error_that_a_stock_system_survives() {
    let mut session = boot(with_compiler(test_support::wheel()));
    assert!(compile(&mut session, long_body(3000), "").contains("not enough memory"));
    assert!(!failed(&compile(&mut session, long_body(450), "")));
}

#[test]
fn a_list_that_needs_several_heaps_compiles_on_a_stock_system_and_spares_its_caller() {
    let caller = "MODULE Caller; IMPORT Compiler;
        PROCEDURE Compile*; VAR local: POINTER TO RECORD value: INTEGER END;
        BEGIN NEW(local); local.value := 1234567; Compiler.Compile; ASSERT(local.value = 1234567)
        END Compile; END Caller.";
    let mut session = boot(with_compiler(test_support::wheel()));
    assert!(!failed(&compile(&mut session, caller, "")));
    assert!(!failed(&compile(&mut session, long_body(450), "")));
    let alone = session.image().read("T.rsc").unwrap();
    session.delete_file("T.rsc").unwrap();
    run(&mut session, "Caller.Compile ORS.Mod ORB.Mod ORG.Mod ORP.Mod T.Mod ~");
    assert_eq!(session.image().read("T.rsc").unwrap(), alone);
}

#[test]
fn a_full_heap_is_an_error_at_the_procedure_and_is_given_back() {
    let hog = "MODULE Hog; TYPE List = POINTER TO RECORD next: List; a: ARRAY 1000 OF BYTE END;
        PROCEDURE Take*; VAR list, new: List; i: INTEGER;
        BEGIN list := NIL; FOR i := 1 TO 250 DO NEW(new); new.next := list; list := new END
        END Take; END Hog.";
    let mut image = system_with(&[]);
    system_disk::install(&mut image, &[("Hog.Mod".to_owned(), hog.into())].into()).unwrap();
    let mut session = boot(image);
    // The heap runs out in the back end, in a pass, or in the parser.
    for statements in (700..3000).step_by(100) {
        let body = "i := i * 3 + 1;\n".repeat(statements);
        let source =
            format!("MODULE T;\n  PROCEDURE P*(VAR i: INTEGER); BEGIN {body} END P; END T.");
        let log = compile(&mut session, source, "");
        assert!(log.starts_with("T.Mod:2:13 ") && log.contains("not enough memory"), "{log}");
        run(&mut session, "Hog.Take");
    }
    assert!(!failed(&compile(&mut session, long_body(450), "")));
}

#[test]
fn a_full_heap_is_blamed_on_what_fills_it() {
    let holder = "MODULE T; VAR p: POINTER TO RECORD a: ARRAY 150000 OF CHAR END;
        PROCEDURE Hold*; BEGIN NEW(p) END Hold; END T.";
    let procedures: String =
        (0..1500).map(|n| format!("PROCEDURE P{n}; BEGIN i := i * 3 END P{n};")).collect();
    let mut session = boot_with(&[]);
    let mut assert_blames = |source: String, cause: &str| {
        let log = compile(&mut session, source, "");
        assert!(log.contains(cause), "{log}");
    };
    assert_blames(long_body(3000), "split its largest procedure");
    assert_blames(format!("MODULE T; VAR i: INTEGER; {procedures} END T."), "into several");

    assert!(!failed(&compile(&mut session, long_body(450), "")));
    assert!(!failed(&compile(&mut session, holder, "")));
    run(&mut session, "T.Hold");
    let log = compile(&mut session, long_body(450), "");
    assert!(log.contains("modules and texts hold") && !log.contains("split"), "{log}");
}

#[test]
fn a_missing_sign_is_reported_behind_the_token_before_it() {
    let mut session = boot_with(&[]);
    for (line, place) in [
        ("BEGIN IF x > 0 THEN x := 1 END\nx := 2", "2:31 expected `;`"),
        ("BEGIN x := 100 (* note *)\n\nx := 2", "2:15 expected `;`"),
        ("BEGIN x := 100 x := 2", "2:16 expected `;`"),
        ("BEGIN WHILE x > 100\nx := 2 END", "2:20 expected `DO`"),
        ("BEGIN x := (x + 100\n", "2:20 expected `)`"),
        ("y: INTEGER\nBEGIN", "2:11 expected `;`"),
    ] {
        let log = compile(&mut session, format!("MODULE T; VAR x: INTEGER;\n{line} END T."), "");
        assert!(log.starts_with(&format!("T.Mod:{place}")), "{log}");
    }
}

/// The log takes a new page now and then, and a scattered heap has no room for one.
#[test]
fn a_full_heap_is_reported_even_if_the_log_has_to_grow() {
    let mut session = boot(system_with(&[]));
    for arms in (300..420).step_by(3).cycle().take(160) {
        let arms: String = (0..arms).map(|arm| format!("INC(i) ELSIF i = {arm} DO ")).collect();
        let source =
            format!("MODULE T; VAR i: INTEGER; b: BOOLEAN; BEGIN WHILE b DO {arms} END END T.");
        let log = compile(&mut session, source, "/v");
        assert!(log.starts_with("T.Mod:1:") && log.contains("not enough memory"), "{log}");
    }
}
