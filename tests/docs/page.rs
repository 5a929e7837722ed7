//! Reads what a Markdown page shows: commands, files, links and headings.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

#[derive(Default)]
pub struct Page {
    pub path: PathBuf,
    pub blocks: Vec<Block>,
    /// The name and contents of each block marked `file=NAME`.
    pub files: Vec<(String, String)>,
    /// What stands between backquotes.
    pub spans: Vec<Snippet>,
    /// The targets of links and pictures.
    pub links: Vec<Snippet>,
    pub headings: Vec<String>,
}

pub struct Snippet {
    pub line: usize,
    pub text: String,
}

/// The commands of a block marked `sh` or `console`.
pub type Block = Vec<Step>;

pub struct Step {
    pub line: usize,
    pub text: String,
    pub status: i32,
    /// The lines of its output, in a block that shows them.
    pub output: Option<Vec<String>>,
}

impl Page {
    pub fn read(path: &Path) -> anyhow::Result<Page> {
        let source = fs::read_to_string(path).with_context(|| path.display().to_string())?;
        let mut page = Page { path: path.into(), ..Page::default() };
        // The text since the start of the latest heading or code block.
        let mut text = String::new();
        let mut marks = String::new();
        for (event, range) in Parser::new_ext(&source, Options::ENABLE_TABLES).into_offset_iter() {
            let line = || source[..range.start].matches('\n').count() + 1;
            match event {
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::End(TagEnd::Heading(_)) => page.headings.push(text.clone()),
                Event::Start(Tag::CodeBlock(kind)) => {
                    text.clear();
                    marks = match kind {
                        CodeBlockKind::Fenced(marks) => marks.into_string(),
                        CodeBlockKind::Indented => String::new(),
                    };
                }
                Event::End(TagEnd::CodeBlock) => {
                    page.add_block(&marks, &text, line() + 1)
                        .with_context(|| page.place(line()))?;
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(Snippet { line: line(), text: dest_url.into_string() });
                }
                Event::Code(code) => {
                    text += &code;
                    page.spans.push(Snippet { line: line(), text: code.into_string() });
                }
                Event::Text(more) => text += &more,
                _ => {}
            }
        }
        Ok(page)
    }

    /// `FILE:LINE`, for a message.
    pub fn place(&self, line: usize) -> String {
        format!("{}:{line}", self.path.display())
    }

    fn add_block(&mut self, marks: &str, text: &str, first_line: usize) -> anyhow::Result<()> {
        if let Some((_, name)) = marks.split_once("file=") {
            self.files.push((name.into(), text.into()));
        } else if marks == "sh" || marks == "console" {
            self.blocks.push(steps(text, first_line, marks == "console")?);
        } else {
            let is_command =
                |line: &str| ["$ ", "risc5 ", "cargo "].iter().any(|it| line.starts_with(it));
            ensure!(!text.lines().any(is_command), "mark a block of commands `sh` or `console`");
        }
        Ok(())
    }
}

fn steps(text: &str, first_line: usize, shows_output: bool) -> anyhow::Result<Block> {
    let prompt = if shows_output { "$ " } else { "" };
    let mut steps = Block::new();
    for (line, text) in (first_line..).zip(text.lines()) {
        if let Some(text) = text.strip_prefix(prompt) {
            let status = text.split_once("# status ").map_or("0", |(_, status)| status);
            let status = status.parse().context("`# status` takes a number")?;
            steps.push(Step {
                line,
                text: text.into(),
                status,
                output: shows_output.then(Vec::new),
            });
        } else if let Some(Step { output: Some(output), .. }) = steps.last_mut() {
            output.push(text.into());
        } else {
            bail!("a `console` block starts with `$ `");
        }
    }
    steps.retain(|step| !step.text.is_empty());
    Ok(steps)
}
