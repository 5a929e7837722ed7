//! Diagnostics as people read them: place, snippet and hint.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Severity};
use crate::source::{Source, Span};

/// A longer line is not shown, only its number.
const MAX_SHOWN_LINE_BYTES: usize = 2000;

/// Places this many bytes apart get a snippet each, and a longer place is cut to its first line.
const MAX_SNIPPET_BYTES: usize = 20_000;

impl Diagnostic {
    /// The column of the place at fault, in characters from 1.
    pub fn column(&self, source: &Source) -> usize {
        let start = self.span.start as usize;
        decode(&source.text()[line_start(source.text(), start)..start]).chars().count() + 1
    }

    /// The whole report without a final line end, with terminal colours if `colour` is set.
    pub fn render(&self, source: &Source, colour: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut group = Group::with_title(level.primary_title(&self.message));
        let primary =
            Mark { kind: AnnotationKind::Primary, span: self.span, label: self.label.as_deref() };
        let related = self.related.iter().map(|(span, label)| Mark {
            kind: AnnotationKind::Context,
            span: *span,
            label: Some(label),
        });
        let (near, far): (Vec<_>, Vec<_>) =
            std::iter::once(primary).chain(related).partition(|mark| {
                (mark.span.start.abs_diff(self.span.start) as usize) < MAX_SNIPPET_BYTES
            });
        group = match snippet(source, &near) {
            Some(snippet) => group.element(snippet),
            None => group.element(
                Origin::path(source.name())
                    .line(self.span.line as usize)
                    .char_column(self.column(source)),
            ),
        };
        let group = group
            .elements(far.chunks(1).filter_map(|mark| snippet(source, mark)))
            .elements(self.help.iter().map(|help| Level::HELP.message(help)));
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

struct Mark<'a> {
    kind: AnnotationKind,
    span: Span,
    label: Option<&'a str>,
}

/// The lines that hold the marks, unless one is too long to show.
fn snippet<'a>(
    source: &'a Source,
    marks: &[Mark<'a>],
) -> Option<Snippet<'a, annotate_snippets::Annotation<'a>>> {
    let text = source.text();
    let end_of = |span: Span| match span.range() {
        range if range.len() > MAX_SNIPPET_BYTES => line_end(text, range.start),
        range => range.end,
    };
    let first = marks.iter().map(|mark| mark.span).min_by_key(|span| span.start)?;
    let last = marks.iter().map(|mark| end_of(mark.span)).max()?;
    let start = line_start(text, first.start as usize);
    let lines = &text[start..line_end(text, last)];
    if lines.split(|&byte| byte == b'\n').any(|line| line.len() > MAX_SHOWN_LINE_BYTES) {
        return None;
    }
    let shown = decode(lines);
    let shown_offset =
        |offset: usize| shown.floor_char_boundary(decode(&text[start..offset]).len());
    let annotations: Vec<_> = marks
        .iter()
        .map(|mark| {
            let range = shown_offset(mark.span.start as usize)..shown_offset(end_of(mark.span));
            mark.kind.span(range).label(mark.label)
        })
        .collect();
    let snippet = Snippet::source(shown).path(source.name()).line_start(first.line as usize);
    Some(snippet.annotations(annotations))
}

/// Bytes that are not UTF-8 show as replacement characters.
fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(bytes)
}

fn line_start(text: &[u8], offset: usize) -> usize {
    text[..offset].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1)
}

fn line_end(text: &[u8], offset: usize) -> usize {
    text[offset..].iter().position(|&byte| byte == b'\n').map_or(text.len(), |end| offset + end)
}
