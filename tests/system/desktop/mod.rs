//! The display, the viewers, the main loop, the library and the demos.

mod demos;
mod fonts;
mod library;
mod main_loop;
mod math;
mod raster;
mod stock_programs;
mod viewers;

use risc5_disk_image::Image;
use risc5_driver::Session;
use risc5_driver::script::{self, Player};
use risc5_harness::system_disk;

/// The system with a module whose text a test has made.
fn system_with_source(name: &str, source: String) -> Image {
    let mut image = crate::system_with(&[]);
    let files = [(format!("{name}.Mod"), source.into_bytes())].into();
    system_disk::install(&mut image, &files).unwrap_or_else(|error| panic!("{error}"));
    image
}

/// Plays a script in which nothing may fail, and gives what the log has gained.
fn play(session: &mut Session, script: &str) -> String {
    session.take_log();
    let screen = session.computer().config().layout.screen();
    let mut player = Player::new(session);
    for line in script::parse(script.as_bytes(), screen).unwrap() {
        let failures = player.play(&line.step).unwrap().failures;
        assert_eq!(failures, [], "line {}: {}", line.number, player.log());
    }
    player.read_log();
    player.log().to_owned()
}

/// The address of a module's exported variable.
fn variable(session: &Session, module: &str, export: u32) -> u32 {
    session.module(module).unwrap().variable(&session.computer().ram, export)
}

/// The screen, pixel by pixel from its lower left corner.
#[derive(Clone, PartialEq)]
struct Picture {
    width: i64,
    height: i64,
    bytes: Vec<u8>,
}

impl Picture {
    fn of(session: &Session) -> Picture {
        let screen = session.computer().config().layout.screen();
        let bytes = session.computer().frame_buffer().to_vec();
        Picture { width: screen.width.into(), height: screen.height.into(), bytes }
    }

    fn place(&self, x: i64, y: i64) -> Option<(usize, u8)> {
        let inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        inside.then(|| (((y * self.width + x) / 8) as usize, 1 << (x % 8)))
    }

    fn get(&self, x: i64, y: i64) -> Option<bool> {
        self.place(x, y).map(|(index, bit)| self.bytes[index] & bit != 0)
    }

    fn change(&mut self, x: i64, y: i64, change: impl FnOnce(bool) -> bool) {
        if let Some((index, bit)) = self.place(x, y) {
            let byte = &mut self.bytes[index];
            *byte = if change(*byte & bit != 0) { *byte | bit } else { *byte & !bit };
        }
    }

    /// The points of a rectangle that lie on the screen.
    fn points(&self, [x, y, w, h]: [i64; 4]) -> impl Iterator<Item = (i64, i64)> + use<> {
        let columns = x.max(0)..(x + w).min(self.width);
        let rows = y.max(0)..(y + h).min(self.height);
        rows.flat_map(move |y| columns.clone().map(move |x| (x, y)))
    }

    fn white_in(&self, rectangle: [i64; 4]) -> usize {
        self.points(rectangle).filter(|&(x, y)| self.get(x, y) == Some(true)).count()
    }
}
