//! Damaged copies of the sample.

use std::ops::Range;

use risc5_compiler::syntax::parse;

use crate::{SAMPLE, source};

/// The words and signs of the sample, behind its opening comment.
fn pieces() -> Vec<Range<usize>> {
    let mut pieces: Vec<Range<usize>> = Vec::new();
    let bytes = SAMPLE.as_bytes();
    for at in (SAMPLE.find("MODULE").unwrap()..bytes.len()).filter(|&at| bytes[at] > b' ') {
        let pair = &bytes[at - 1..=at];
        let goes_on = pair.iter().all(u8::is_ascii_alphanumeric) || pair == b":=" || pair == b"..";
        match pieces.last_mut() {
            Some(last) if goes_on => last.end += 1,
            _ => pieces.push(at..at + 1),
        }
    }
    pieces
}

#[test]
fn a_single_wrong_symbol_hardly_ever_gives_a_second_error() {
    let (mut mistakes, mut cascades) = (0, Vec::new());
    for piece in pieces() {
        let old = &SAMPLE[piece.clone()];
        let doubled = format!("{old} {old}");
        for new in ["", &doubled, "x", ";", ")", "END", "IF", "VAR", "?"] {
            let text = format!("{} {new} {}", &SAMPLE[..piece.start], &SAMPLE[piece.end..]);
            let source = source(text);
            let errors = parse(&source).diagnostics;
            mistakes += usize::from(!errors.is_empty());
            if errors.len() > 1 {
                let errors: Vec<_> = errors.iter().map(|it| (it.span.line, &it.message)).collect();
                cascades.push(format!("{old:?} to {new:?}: {errors:?}"));
            }
        }
    }
    let count = cascades.len();
    assert!(mistakes > 2500, "{mistakes}");
    assert!(count * 100 < mistakes, "{count} of {mistakes}:\n{}", cascades.join("\n"));
}
