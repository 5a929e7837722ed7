//! `risc5 disk diff`: what differs between two images.

use std::path::PathBuf;
use std::time::Duration;

use risc5_disk_image::{Change, Difference, text};
use serde_json::{Value, json};
use similar::TextDiff;

use super::report_damage;
use crate::output::Format;
use crate::status::Status;

/// After this long on one text, a correct diff will do in place of the shortest.
const SEARCH_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Diff {
    /// The first image
    image: PathBuf,
    /// The second image
    other: PathBuf,
    #[command(flatten)]
    format: Format,
}

impl Diff {
    pub fn run(self) -> anyhow::Result<Status> {
        let (old, new) = (super::open(&self.image)?, super::open(&self.other)?);
        let comparison = old.compare(&new)?;
        report_damage(&self.image, &comparison.damage[0]);
        report_damage(&self.other, &comparison.damage[1]);

        let names = |change| -> Value {
            let files = comparison.files.iter().filter(|file| file.change == change);
            files.map(|file| file.name.as_str()).collect()
        };
        let object = || {
            json!({
                "equal": comparison.is_equal(),
                "added": names(Change::Added),
                "removed": names(Change::Removed),
                "changed": names(Change::Changed),
                "boot_area_changed": comparison.boot_area_changed,
            })
        };
        let text = || {
            let boot_area = comparison.boot_area_changed.then_some(*b"The boot areas differ\n");
            let files = comparison.files.iter().flat_map(|file| self.describe(file));
            boot_area.into_iter().flatten().chain(files).collect::<Vec<u8>>()
        };
        self.format.print(object, text)?;
        Ok(Status::holds_if(comparison.is_equal()))
    }

    /// A line or a unified diff, in the encoding that the texts have.
    fn describe(&self, file: &Difference) -> Vec<u8> {
        let name = file.name.escape_debug();
        let (first, second) = (self.image.display(), self.other.display());
        let [old, new] = match file.change {
            Change::Removed => return format!("Only in {first}: {name}\n").into(),
            Change::Added => return format!("Only in {second}: {name}\n").into(),
            Change::Changed => &file.contents,
        };
        if !(text::is_text(&file.name, old) && text::is_text(&file.name, new)) {
            let (old, new) = (old.len(), new.len());
            return format!("Binary file {name} differs: {old} and {new} bytes\n").into();
        }
        let (old, new) = (text::to_host(&file.name, old), text::to_host(&file.name, new));
        if old == new {
            return format!("Text {name} differs only in formatting or line ends\n").into();
        }
        let mut lines = Vec::new();
        let diff = TextDiff::configure().timeout(SEARCH_TIME).diff_lines(&*old, &*new);
        diff.unified_diff()
            .header(&format!("{first}/{name}"), &format!("{second}/{name}"))
            .to_writer(&mut lines)
            .expect("memory takes any write");
        lines
    }
}
