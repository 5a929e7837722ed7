//! Follows the links within the repository.

use std::fs;

use anyhow::{Context, ensure};
use test_support::workspace;

use crate::files_under;
use crate::page::Page;

pub fn check(page: &Page) -> anyhow::Result<()> {
    for link in page.links.iter().filter(|link| !link.text.contains("://")) {
        follow(page, &link.text).with_context(|| page.place(link.line))?;
    }
    Ok(())
}

/// Checks the paths of pages that the Rust and Oberon sources mention.
pub fn check_comments() -> anyhow::Result<()> {
    for file in [files_under(workspace(), "rs")?, files_under(workspace(), "Mod")?].concat() {
        let source = String::from_utf8_lossy(&fs::read(&file)?).into_owned();
        let words = source.split(|ch: char| !ch.is_alphanumeric() && !"/-.".contains(ch));
        let words = words.map(|word| word.trim_end_matches('.'));
        for page in words.filter(|word| word.starts_with("docs/") && word.ends_with(".md")) {
            ensure!(workspace().join(page).exists(), "{}: there is no {page}", file.display());
        }
    }
    Ok(())
}

fn follow(page: &Page, link: &str) -> anyhow::Result<()> {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let folder = page.path.parent().expect("a page lies in a folder");
    let target = if file.is_empty() { page.path.clone() } else { folder.join(file) };
    ensure!(target.exists(), "there is no file {file}");
    if !anchor.is_empty() {
        let headings = Page::read(&target)?.headings;
        ensure!(headings.iter().any(|it| anchor_of(it) == anchor), "no heading gives {link}");
    }
    Ok(())
}

/// The anchor that GitHub gives a heading.
fn anchor_of(heading: &str) -> String {
    let mut anchor = heading.to_lowercase().replace(' ', "-");
    anchor.retain(|ch| ch.is_alphanumeric() || ch == '-' || ch == '_');
    anchor
}
