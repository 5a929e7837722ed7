//! Damaged copies of the sample.

use std::ops::Range;

use risc5_compiler::syntax::{Source, dump_tokens, parse};

use crate::{SAMPLE, build_alone, source};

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

#[test]
fn any_damage_gives_either_output_or_an_error_that_can_be_shown() {
    let pieces = pieces();
    let mut random = fastrand::Rng::with_seed(7);
    let rounds = std::env::var("RISC5_FUZZ_ROUNDS").map_or(3000, |it| it.parse().unwrap());
    let mut compiled = 0;
    for _ in 0..rounds {
        let mut text = SAMPLE.as_bytes().to_vec();
        let mut places: Vec<_> =
            (0..random.usize(1..4)).map(|_| random.usize(..pieces.len())).collect();
        places.sort_by_key(|&place| std::cmp::Reverse(place));
        places.dedup();
        for place in places {
            let [first, last] = [random.usize(..pieces.len()), random.usize(..12)];
            let run = pieces[first].start..pieces[(first + last).min(pieces.len() - 1)].end;
            let new = match random.u8(..6) {
                0 => vec![random.u8(..), random.u8(..)],
                1 => SAMPLE[run].into(),
                2 => SAMPLE[pieces[place].clone()].to_lowercase().into(),
                _ => SAMPLE[pieces[first].clone()].into(),
            };
            text.splice(pieces[place].clone(), new);
        }
        if random.u8(..20) == 0 {
            text.truncate(random.usize(..text.len()));
        }
        let Ok(source) = Source::new("M.Mod", &text) else { continue };
        let shown = String::from_utf8_lossy(&text);
        assert!(dump_tokens(&source).lines().count() <= text.len());
        let unit = build_alone(source);
        assert_eq!(
            unit.output.is_none(),
            unit.diagnostics.iter().any(|it| it.is_error()),
            "{shown}"
        );
        compiled += usize::from(unit.output.is_some());
        for diagnostic in &unit.diagnostics {
            let place =
                format!("M.Mod:{}:{}", diagnostic.span.line, diagnostic.column(&unit.source));
            let report = diagnostic.render(&unit.source, false);
            assert!(report.contains(&place), "{place}\n{report}\n{shown}");
        }
    }
    assert!(compiled > 0);
}
