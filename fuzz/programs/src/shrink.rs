//! Makes a program smaller for as long as it shows a fault.

use crate::marked::Program;

/// A program from which no single piece can be taken without `shows_fault` turning false.
pub fn shrink(mut program: Program, mut shows_fault: impl FnMut(&Program) -> bool) -> Program {
    loop {
        let length = program.0.len();
        // Whole statements go first, since each takes many other pieces along.
        for coarse in [true, false] {
            let mut number = 0;
            while let Some(candidates) = simplifications(&program, number, coarse) {
                match candidates.into_iter().find(&mut shows_fault) {
                    Some(smaller) => program = smaller,
                    None => number += 1,
                }
            }
        }
        if program.0.len() == length {
            return program;
        }
    }
}

/// The programs that come of simplifying the piece with this number, if there is one.
fn simplifications(program: &Program, number: usize, coarse: bool) -> Option<Vec<Program>> {
    let pieces = program.pieces();
    let piece = pieces.get(number)?;
    let mut alike = pieces.iter().filter(|other| other.label == piece.label);
    if piece.label.starts_with('#') {
        let mut text = program.0.clone();
        let mut outermost = vec![alike.next()?.span.clone()];
        for other in alike {
            if other.span.start >= outermost.last()?.end {
                outermost.push(other.span.clone());
            }
        }
        outermost.into_iter().rev().for_each(|span| text.replace_range(span, ""));
        return Some(vec![Program(text)]);
    }
    if coarse && !piece.label.is_empty() {
        return Some(Vec::new());
    }
    let inner = alike
        .filter(|other| other.span != piece.span && piece.span.contains(&other.span.start))
        .filter(|_| !coarse)
        .map(|other| &program.0[other.span.clone()]);
    let (before, behind) = (&program.0[..piece.span.start], &program.0[piece.span.end..]);
    let replacements = std::iter::once(piece.label).chain(inner);
    Some(replacements.map(|text| Program([before, text, behind].concat())).collect())
}
