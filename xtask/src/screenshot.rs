//! Makes the README's picture. It is an SVG file because the repository holds no binary.

use std::fmt::Write;
use std::fs::{self, File};
use std::io::BufReader;

use test_support::workspace;

use crate::tools::run;

const PNG: &str = "target/screenshot.png";

/// Plays `docs/screenshot.script` and writes the screen to `docs/screenshot.svg`.
pub fn make() -> anyhow::Result<()> {
    run(&format!("cargo run -- batch --script docs/screenshot.script --screenshot {PNG}"))?;
    let mut decoder = png::Decoder::new(BufReader::new(File::open(workspace().join(PNG))?));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info()?;
    let (width, height) = (reader.info().width as usize, reader.info().height as usize);
    let mut shades = vec![0; width * height];
    reader.next_frame(&mut shades)?;

    let rows = shades.chunks(width).map(|row| row.iter().map(|&shade| shade != 0).collect());
    let path = path_of(rows.collect());
    let svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\">\n<rect width=\"100%\" height=\"100%\"/>\n\
         <path fill=\"none\" stroke=\"#fff\" d=\"{path}\"/>\n</svg>\n"
    );
    Ok(fs::write(workspace().join("docs/screenshot.svg"), svg)?)
}

/// Path data that covers the white pixels with strokes one pixel wide. Each goes right or down,
/// whichever covers more, since letters are made of both kinds.
fn path_of(mut white: Vec<Vec<bool>>) -> String {
    // A stroke runs through the middle of its pixels.
    let (mut right, mut down) = (Pen::new("M0 .5"), Pen::new("M.5 0"));
    for y in 0..white.len() {
        for x in 0..white[y].len() {
            let width = white[y][x..].iter().take_while(|&&pixel| pixel).count();
            let height = white[y..].iter().take_while(|row| row[x]).count();
            if height > width {
                white[y..y + height].iter_mut().for_each(|row| row[x] = false);
                down.draw((x, y), 'v', height, (x, y + height));
            } else if width > 0 {
                white[y][x..x + width].fill(false);
                right.draw((x, y), 'h', width, (x + width, y));
            }
        }
    }
    right.data + &down.data
}

type Point = (usize, usize);

/// Writes strokes with relative moves, which are shorter than absolute ones.
struct Pen {
    data: String,
    at: Point,
}

impl Pen {
    fn new(start: &str) -> Pen {
        Pen { data: start.into(), at: (0, 0) }
    }

    fn draw(&mut self, from: Point, direction: char, length: usize, to: Point) {
        let (dx, dy) = (from.0 as isize - self.at.0 as isize, from.1 as isize - self.at.1 as isize);
        let gap = if dy < 0 { "" } else { " " };
        write!(self.data, "m{dx}{gap}{dy}{direction}{length}").expect("a string takes any text");
        self.at = to;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_white_pixel_is_covered_once_by_the_longer_stroke() {
        let picture = ["###.#", "#...#", "#...#"];
        let white = picture.map(|row| row.chars().map(|pixel| pixel == '#').collect());
        assert_eq!(path_of(white.into()), "M0 .5m0 0h3M.5 0m4 0v3m-4-2v2");
    }
}
