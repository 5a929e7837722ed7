//! Source text in which the generator has marked what the shrinker may change.
//!
//! A piece is written `«label¦text»`, and pieces nest. A label is the simplest text that can stand
//! in the piece's place, so pieces with equal labels can replace each other. A label that starts
//! with `#` is a name instead: all pieces with it go together, as a variable's declaration and its
//! first assignment do.

use std::ops::Range;

/// Marks `text` as replaceable by `simplest`.
pub fn piece(simplest: &str, text: &str) -> String {
    format!("«{simplest}¦{text}»")
}

/// Marks `text` as a part of what is there for `name`.
pub fn part_of(name: &str, text: &str) -> String {
    piece(&format!("#{name}"), text)
}

/// A program with its marks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program(pub(crate) String);

/// Where a piece lies in a program, marks included.
pub(crate) struct Piece<'a> {
    pub label: &'a str,
    pub span: Range<usize>,
}

impl Program {
    /// The text for a compiler.
    pub fn source(&self) -> String {
        let parts = self.0.split('«').map(|part| part.split_once('¦').map_or(part, |it| it.1));
        parts.flat_map(|part| part.split('»')).collect()
    }

    /// The same lines, indented for a reader.
    pub fn listing(&self) -> String {
        let mut depth = 0_usize;
        let source = self.source();
        let lines = source.lines().map(|line| {
            let starts = |words: &[&str]| words.iter().any(|word| line.starts_with(word));
            let continues = starts(&["BEGIN", "ELS", "|"]);
            depth = depth.saturating_sub((continues || starts(&["END", "UNTIL"])).into());
            let indented = format!("{}{line}\n", "  ".repeat(depth));
            let opens = starts(&["MODULE", "PROCEDURE", "IF", "CASE", "WHILE", "FOR", "REPEAT"]);
            depth += usize::from(continues || opens && !line.ends_with("END;"));
            indented
        });
        lines.collect()
    }

    /// All pieces, in the order in which they start.
    pub(crate) fn pieces(&self) -> Vec<Piece<'_>> {
        let (mut pieces, mut open) = (Vec::new(), Vec::new());
        for (at, mark) in self.0.match_indices(['«', '»']) {
            let behind = at + mark.len();
            if mark == "«" {
                let (label, _) = self.0[behind..].split_once('¦').expect("a piece has a label");
                open.push(pieces.len());
                pieces.push(Piece { label, span: at..at });
            } else {
                pieces[open.pop().expect("marks are balanced")].span.end = behind;
            }
        }
        pieces
    }
}
