//! The demos, played through keys and mouse.

use super::{Picture, play};
use crate::boot_with;

#[test]
fn the_snake_eats_grows_and_stops_at_the_wall() {
    const INSIDE_THE_WALL: [i64; 4] = [49, 135, 540, 540];
    const CELL: usize = 16 * 16;
    const FOOD: usize = 8 * 8;
    let mut session = boot_with(&[]);
    let mut white_after = |script: &str| {
        play(&mut session, script);
        Picture::of(&session).white_in(INSIDE_THE_WALL)
    };
    assert_eq!(white_after("Snake.Open\nwait 1 s"), 4 * CELL + FOOD);
    assert_eq!(white_after("key right\nwait 1500 ms\nkey space\nwait 1 s"), 7 * CELL + FOOD);
    assert_eq!(white_after("key up\nwait 5 s\nkey space\nwait 1 s"), 4 * CELL + FOOD);
}

#[test]
fn the_pentomino_of_life_has_its_known_populations() {
    let mut session = boot_with(&[]);
    play(&mut session, "move 900 700\nLife.Open\nwait 5 ms");
    let mut populations = Vec::new();
    for _ in 0..100 {
        play(&mut session, "wait 10 ms\nwait idle");
        populations.push(Picture::of(&session).white_in([1, 0, 639, 640]) / 16);
    }
    populations.dedup();
    assert!(populations.windows(7).any(|run| run == [9, 8, 9, 12, 11, 18, 11]), "{populations:?}");
}

#[test]
fn the_mandelbrot_set_is_drawn_and_a_click_zooms_in() {
    let mut session = boot_with(&[]);
    play(&mut session, "move 900 700\nMandelbrot.Open\nwait 25 s");
    let whole = Picture::of(&session);
    assert_eq!(whole.white_in([400, 340, 70, 70]), 0, "the heart of the set");
    assert!(whole.white_in([1, 0, 639, 750]) > 100_000);
    play(&mut session, "click left 310 360\nmove 900 700\nwait 2 s");
    assert!(Picture::of(&session) != whole);
}

#[test]
fn random_keys_clicks_and_drags_trap_no_demo() {
    let mut random = fastrand::Rng::with_seed(5);
    for demo in ["Snake", "Life", "Mandelbrot"] {
        let mut script = format!("{demo}.Open\n");
        let mut top = 0;
        for _ in 0..100 {
            let (x, y) = (random.u32(200..640), random.u32(0..768));
            script += &match random.u32(0..4) {
                0 => format!(
                    "key {}\n",
                    random.choice(["up", "down", "left", "right", "space"]).unwrap()
                ),
                1 => format!("click {} {x} {y}\n", random.choice(["left", "right"]).unwrap()),
                2 => {
                    let from = std::mem::replace(&mut top, y.min(740));
                    format!(
                        "move {x} {}\npress left\nmove {x} {}\nrelease left\n",
                        from + 5,
                        top + 5
                    )
                }
                _ => "wait 200 ms\n".into(),
            };
        }
        assert_eq!(play(&mut boot_with(&[]), &(script + "wait idle")), "", "{demo}");
    }
}
