//! A damaged font draws something or stands back, also in a text that is being edited.

use super::damage::{Field, damaged, numbers};
use super::endure;
use super::texts::edit_and_store;
use crate::{run, system_with};

const FONTS: [&str; 3] = ["Oberon10.Scn.Fnt", "Oberon16.Scn.Fnt", "Mono10.Scn.Fnt"];

fn fields(font: &[u8]) -> Vec<Field> {
    let number = |at: usize| usize::from(u16::from_le_bytes([font[at], font[at + 1]]));
    let runs = 16..16 + 4 * number(14);
    let glyphs: usize = runs.clone().step_by(4).map(|run| number(run + 2) - number(run)).sum();
    let measures = (4..16).step_by(2).map(|at| numbers(at..at + 2, 2, 2));
    let boxes = [0, 2, 4, 6, 8].map(|at| numbers(runs.end + at..runs.end + 10 * glyphs, 2, 10));
    let sizes = boxes[3..].concat();
    measures.chain(boxes).chain([numbers(runs, 2, 2)]).chain(vec![sizes; 5]).collect()
}

/// A formatted text whose runs are in the damaged font and the default one by turns.
fn text_in_two_fonts() -> Vec<u8> {
    let line: Vec<u8> = (b' '..=b'~').chain(*b" some\twords\r").collect();
    let font = |index: usize| ["Damaged.Fnt", "Oberon10.Scn.Fnt"][index / 267 % 2];
    let characters: Vec<_> = (0..).map(font).zip(line.repeat(40)).collect();
    risc5_os_modules::formatted_text(&characters)
}

#[test]
fn damaged_fonts_do_no_harm() {
    let mut image = system_with(&["desktop/Glyphs.Mod", "editor/Peek.Mod"]);
    image.write("Fonts.Text", &text_in_two_fonts()).unwrap();
    let fonts = FONTS.map(|name| image.read(name).unwrap());
    endure(&image, |session, random| {
        let font = random.choice(&fonts).unwrap();
        session.put_file("Damaged.Fnt", &damaged(font, &fields(font), random)).unwrap();
        let taken = !run(session, "Glyphs.Damaged").log.ends_with("default\n");
        edit_and_store(session, random, "Fonts.Text");
        taken
    });
}
