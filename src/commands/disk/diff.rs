//! `risc5 disk diff`: what differs between two images.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::time::Duration;

use risc5_disk_image::{Change, Difference, Image, text};
use serde_json::json;
use similar::TextDiff;

use super::{holds_if, report_damage};
use crate::output::print_json;
use crate::status::Status;

/// After this long on one text, a correct diff will do in place of the shortest.
const SEARCH_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Diff {
    /// The first image
    image: PathBuf,
    /// The second image
    other: PathBuf,
    /// Print one JSON object that names the files
    #[arg(long)]
    json: bool,
}

impl Diff {
    pub fn run(self) -> anyhow::Result<Status> {
        let (old, new) = (Image::open(&self.image)?, Image::open(&self.other)?);
        let comparison = old.compare(&new)?;
        report_damage(&self.image, &comparison.damage[0]);
        report_damage(&self.other, &comparison.damage[1]);

        let mut output = BufWriter::new(io::stdout().lock());
        if self.json {
            let names = |change| -> Vec<_> {
                comparison
                    .files
                    .iter()
                    .filter(|file| file.change == change)
                    .map(|file| &file.name)
                    .collect()
            };
            let report = json!({
                "equal": comparison.is_equal(),
                "added": names(Change::Added),
                "removed": names(Change::Removed),
                "changed": names(Change::Changed),
                "boot_area_changed": comparison.boot_area_changed,
            });
            print_json(&report)?;
        } else {
            if comparison.boot_area_changed {
                writeln!(output, "The boot areas differ")?;
            }
            for file in &comparison.files {
                self.show(&mut output, file)?;
            }
        }
        output.flush()?;
        Ok(holds_if(comparison.is_equal()))
    }

    fn show(&self, output: &mut impl Write, file: &Difference) -> io::Result<()> {
        let name = file.name.escape_debug();
        let (first, second) = (self.image.display(), self.other.display());
        let (old, new) = match file.change {
            Change::Removed => return writeln!(output, "Only in {first}: {name}"),
            Change::Added => return writeln!(output, "Only in {second}: {name}"),
            Change::Changed => (&file.contents[0], &file.contents[1]),
        };
        if !(text::is_text(&file.name, old) && text::is_text(&file.name, new)) {
            return writeln!(
                output,
                "Binary file {name} differs: {} and {} bytes",
                old.len(),
                new.len()
            );
        }
        let (old, new) = (text::to_host(&file.name, old), text::to_host(&file.name, new));
        if old == new {
            return writeln!(output, "Text {name} differs only in formatting or line ends");
        }
        let diff = TextDiff::configure().timeout(SEARCH_TIME).diff_lines(&*old, &*new);
        diff.unified_diff()
            .header(&format!("{first}/{name}"), &format!("{second}/{name}"))
            .to_writer(output)
    }
}
