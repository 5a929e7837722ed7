//! The tiling, and moving viewers with the mouse.

use super::{Picture, play};
use crate::{boot_with, run};

#[test]
fn viewers_always_tile_the_screen_and_their_frames_follow() {
    run(&mut boot_with(&["desktop/Tiling.Mod"]), "Tiling.Shuffle");
}

#[test]
fn a_new_viewer_pushes_out_no_other_until_the_track_is_full() {
    let count: u32 =
        run(&mut boot_with(&["desktop/Tiling.Mod"]), "Tiling.Crowd").log.parse().unwrap();
    assert!(count >= 768 / 32, "{count}");
}

#[test]
fn dragging_a_menu_moves_the_top_and_all_buttons_cancel() {
    let mut session = boot_with(&[]);
    let drag = |from: u32, to: u32, interclicks: &str| {
        format!(
            "move 600 {from}\npress left\nmove 600 {to}\n{interclicks}release left\nmove 5 760\nwait idle"
        )
    };
    play(&mut session, "move 5 760\nwait idle");
    let start = Picture::of(&session);
    play(&mut session, &drag(5, 205, "press middle\npress right\nrelease middle\nrelease right\n"));
    assert!(Picture::of(&session) == start);

    play(&mut session, &drag(5, 205, ""));
    let lowered = Picture::of(&session);
    assert_eq!(lowered.white_in([0, 568, 640, 200]), 0);
    assert_eq!(lowered.white_in([0, 468, 640, 100]), start.white_in([0, 668, 640, 100]));

    play(&mut session, &drag(205, 5, ""));
    assert!(Picture::of(&session) == start);
}

#[test]
fn a_viewer_that_traps_when_it_is_uncovered_leaves_no_other_hidden() {
    let mut session = crate::boot_with(&["desktop/Brittle.Mod"]);
    assert!(session.run_command("Brittle.Uncover").unwrap().trap().is_some());
    crate::run(&mut session, "Brittle.Check");
}
