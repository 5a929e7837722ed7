//! The Oakwood modules on the desktop.

use super::{Picture, play};
use crate::{boot_with, run};

const TEXTBOOK: &[&str] = &["desktop/Textbook.Mod"];

#[test]
fn out_writes_to_the_log() {
    let log = run(&mut boot_with(TEXTBOOK), "Textbook.Print").log;
    assert_eq!(log, "n =  42,-2147483648 0\n  1.500000E+00  -2.25 000000FF\n");
}

#[test]
fn an_overflow_and_a_division_by_zero_are_written_as_no_number() {
    let source = "MODULE Over; IMPORT Out, Math;
        PROCEDURE Show(x: REAL); BEGIN Out.Real(x, 6); Out.Real(x, 0); Out.Fixed(x, 5, 200) END Show;
        PROCEDURE Run*; VAR x, zero: REAL;
        BEGIN x := 3.0E38; zero := 0.0; Show(x * x); Show(-1.0 / zero); Show(Math.exp(100.0)) END Run;
        END Over.";
    let mut session = crate::boot(super::system_with_source("Over", source.to_owned()));
    assert_eq!(run(&mut session, "Over.Run").log, "   NaN NaN  NaN".repeat(3));
}

#[test]
fn in_reads_the_arguments_up_to_the_first_that_does_not_fit() {
    let mut session = boot_with(TEXTBOOK);
    for (command, expected) in [
        ("Sum 1 -2 +30 0FFH ~ 5", "284"),
        ("Sum", "0"),
        ("Sum -2147483648 2147483647 2147483648 9", "-1"),
        ("Sum 3 12AB 4", "3"),
        ("Mixed A1.Mod \"two words\" 3 -2.5E-1;the rest", "A1.Mod|two words    2.75;the rest"),
        ("Mixed Name \"no end", "failed"),
        ("Mixed NameThatIsTooLong \"\" 1 2 x", "failed"),
        ("Mixed Name \"\" 1 two x", "failed"),
    ] {
        assert_eq!(run(&mut session, &format!("Textbook.{command}")).log, expected, "{command}");
    }
}

#[test]
fn strings_are_edited_in_place_and_cut_to_fit() {
    run(&mut boot_with(TEXTBOOK), "Textbook.Edit");
}

#[test]
fn the_dots_of_the_plane_come_back_after_it_was_covered() {
    let mut session = boot_with(TEXTBOOK);
    play(&mut session, "move 900 700\nTextbook.Plot\nwait idle");
    let plotted = Picture::of(&session);
    assert_eq!(plotted.white_in([1, 0, 639, 700]), 199);
    play(&mut session, "Snake.Open\nclick middle 75 7\nmove 900 700\nwait idle");
    assert!(Picture::of(&session) == plotted);
}

#[test]
fn in_reads_the_selection_after_an_arrow() {
    let mut session = boot_with(TEXTBOOK);
    assert_eq!(run(&mut session, "Textbook.Sum ^ 7").log, "0");
    let script = "move 100 200\nkey f1\nEdit.Open New.Text\nclick left 100 300\ntype 5 20 300
        key shift+left shift+left shift+left shift+left shift+left shift+left
        Textbook.Sum ^";
    assert_eq!(play(&mut session, script), "320");
}
