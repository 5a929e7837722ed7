//! Clicks and interclicks.

use super::*;

#[test]
fn the_right_button_selects_in_both_directions_and_twice_from_the_start_of_the_line() {
    let mut desk = Desk::editing("one\ntwo three");
    desk.select(MAIN, 6, 1, &[]);
    assert_eq!(desk.state(MAIN).selection, Some((1, 7)));
    desk.click("right", MAIN, "three");
    assert_eq!(desk.state(MAIN).selection, Some((8, 9)));
    desk.click("right", MAIN, "three");
    assert_eq!(desk.state(MAIN).selection, Some((4, 9)));
    desk.play("key escape");
    assert_eq!(desk.state(MAIN).selection, None);
}

#[test]
fn interclicks_of_a_selection_delete_copy_and_cancel() {
    for (taps, expected) in [
        (&["left"][..], "two three"),
        (&["middle"], "one two one three"),
        (&["left", "middle"], "one two three"),
    ] {
        let mut desk = Desk::editing("one two three");
        desk.click("left", MAIN, "three");
        desk.select(MAIN, 0, 3, taps);
        assert_eq!(desk.text(MAIN), expected, "{taps:?}");
    }
}

#[test]
fn interclicks_of_the_caret_fetch_the_selection_and_copy_looks() {
    let mut desk = Desk::editing("one two");
    desk.select(MAIN, 0, 3, &[]);
    let two = desk.at(MAIN, 4);
    desk.play(&format!("move {two}\npress left\nclick middle\nrelease left"));
    assert_eq!(desk.text(MAIN), "one one two");

    let heading = desk.at(TOOL, 1);
    desk.play(&format!("move {heading}\npress left\nclick right\nrelease left"));
    assert_eq!(desk.peek("Font", MAIN, "0"), "Oberon16.Scn.Fnt");
    desk.click("left", MAIN, "two");
    desk.play("key ctrl+z");
    assert_eq!(desk.peek("Font", MAIN, "0"), "Oberon10.Scn.Fnt");
}

#[test]
fn the_middle_button_calls_a_command_or_says_why_not() {
    let mut desk = Desk::editing("(System.Date), System.Nothing No.Thing plain");
    assert!(desk.click("middle", MAIN, "Date").starts_with("System.Clock"));
    assert!(desk.click("middle", MAIN, "Nothing").contains("no such command"));
    assert!(desk.click("middle", MAIN, "Thing").contains("no compiled module No"));
    assert_eq!(desk.click("middle", MAIN, "plain"), "");
    let date = desk.at(MAIN, 3);
    assert_eq!(desk.play(&format!("move {date}\npress middle\nclick right\nrelease middle")), "");
}

#[test]
fn the_middle_button_opens_a_text_that_a_sentence_names() {
    let mut desk = Desk::editing("Read Greeting.Mod.");
    desk.click("middle", MAIN, "Mod");
    assert!(desk.text(MAIN).contains("MODULE Greeting;"));
}

#[test]
fn a_left_interclick_loads_the_module_afresh() {
    let source = "MODULE Count; IMPORT Out; VAR n: INTEGER;
        PROCEDURE Up*; BEGIN INC(n); Out.Int(n, 0); Out.Ln END Up; END Count.";
    let mut desk = Desk::with_files(&[("Count.Mod", source), ("My.Text", "Count.Up")]);
    desk.play("Peek.Clear\nEdit.Open My.Text");
    let word = desk.at(MAIN, 0);
    let clicks = "click middle\nclick middle\npress middle\nclick left\nrelease middle";
    assert_eq!(desk.play(&format!("move {word}\n{clicks}")), "1\n2\n1\n");
}

#[test]
fn the_scroll_bar_goes_forward_back_and_to_any_place() {
    let mut desk = Desk::editing(&numbered_lines(300));
    let point = desk.at(MAIN, 20 * LINE_LENGTH);
    let y = point.split_once(' ').unwrap().1;
    let mut first_line = |script: &str| {
        desk.play(script);
        desk.state(MAIN).org / LINE_LENGTH
    };
    assert_eq!(first_line(&format!("click left 5 {y}\nclick left")), 40);
    assert_eq!(first_line("click right"), 20);
    assert!((145..155).contains(&first_line("click middle 5 391")));
    assert!(first_line("press middle\nclick left\nrelease middle") > 250);
    assert_eq!(first_line("press middle\nclick right\nrelease middle"), 0);
}
