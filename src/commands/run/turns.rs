//! The loop of a run: take input, let the guest run, show, sleep. At its end comes the last save.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;
use std::thread;
use std::time::{Duration, Instant};

use risc5_driver::live::Action;

use super::endings;
use super::sitting::{Outcome, Sitting};
use crate::output;
use crate::status::Status;
use crate::window::Window;

/// How long a busy guest runs, and a waiting one rests, between two looks at window and files.
const TURN: Duration = Duration::from_millis(8);
/// Input ends a rest, but not sooner than this after the last input. The guest gets some cycles to
/// notice each, so its clock would race under a fast mouse.
const INPUT_GAP: Duration = Duration::from_millis(3);

/// Runs until the user leaves or `max_cycles` have gone by, and then saves what is left.
pub fn run(sitting: Sitting, window: &mut Window, max_cycles: u64) -> anyhow::Result<Outcome> {
    // Any call on the window may end the process. So the sitting is never borrowed during one.
    let sitting = Rc::new(RefCell::new(Some(sitting)));
    let finish = {
        let sitting = sitting.clone();
        move || Some(sitting.try_borrow_mut().ok()?.take()?.finish())
    };
    endings::set_last_save(finish.clone());
    let served = serve(&sitting, window, max_cycles);
    if finish() == Some(Status::Holds) { served } else { Ok(Outcome::Over(Status::Fails)) }
}

fn serve(
    sitting: &RefCell<Option<Sitting>>,
    window: &mut Window,
    max_cycles: u64,
) -> anyhow::Result<Outcome> {
    let borrow = || RefMut::map(sitting.borrow_mut(), |it| it.as_mut().expect("it is running"));
    let lost = |error: anyhow::Error| {
        output::note(format_args!("error: {error:#}"));
        Ok(Outcome::Over(Status::Fails))
    };
    let started = Instant::now();
    let (mut next_poll, mut next_input) = (Duration::ZERO, Duration::ZERO);
    while !endings::is_interrupted() {
        thread::sleep(next_input.saturating_sub(started.elapsed()));
        let actions = match window.poll(next_poll.saturating_sub(started.elapsed())) {
            Ok(actions) => actions,
            Err(error) => return lost(error),
        };
        for action in actions {
            match action {
                Action::ToggleFullScreen => window.toggle_full_screen(),
                action => borrow().act(action),
            }
            next_input = started.elapsed() + INPUT_GAP;
        }
        next_poll = started.elapsed() + TURN;
        if let Some(outcome) = borrow().take_turn(started, next_poll, max_cycles)? {
            return Ok(outcome);
        }
        if window.is_gone() {
            break;
        }
        let (picture, notice) = borrow().picture();
        if let Err(error) = window.show(picture, notice) {
            return lost(error);
        }
    }
    Ok(Outcome::Over(Status::Holds))
}
