//! Follows the links within the repository.

use anyhow::{Context, ensure};

use crate::page::Page;

pub fn check(page: &Page) -> anyhow::Result<()> {
    for link in page.links.iter().filter(|link| !link.text.contains("://")) {
        follow(page, &link.text).with_context(|| page.place(link.line))?;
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
