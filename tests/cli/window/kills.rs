//! `kill -9` while the guest writes without a pause.

use std::thread;
use std::time::Duration;

use risc5_disk_image::Image;

use super::{Bench, eventually};
use crate::disk_guest::{CHURNING_WHEEL, steps_held};

#[test]
fn readers_and_the_next_writer_find_all_that_was_stored_before_a_kill() {
    let bench = Bench::new(&CHURNING_WHEEL);
    let steps = || steps_held(&Image::open(bench.path("a.dsk")).unwrap(), &CHURNING_WHEEL);
    for round in 0..12 {
        CHURNING_WHEEL.save(bench.path("a.dsk")).unwrap();
        let mut run = bench.start("");
        eventually("a step is stored", || steps() > 0);
        let seen = steps();
        thread::sleep(Duration::from_millis(19 * round));
        run.child.kill().unwrap();
        run.child.wait().unwrap();

        let held = steps();
        assert!(held >= seen);
        for job in ["check", "recover"] {
            let output = bench.risc5(&format!("disk {job} a.dsk")).output().unwrap();
            assert!(output.status.success(), "{output:?}");
        }
        let has_journal = !bench.path("a.dsk").metadata().unwrap().len().is_multiple_of(512);
        assert_eq!((steps(), has_journal), (held, false));
    }
}
