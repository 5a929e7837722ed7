//! `risc5 bootstrap`: the bundled system from source, stage by stage.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use console::style;
use risc5_harness::Setup;
use risc5_harness::bootstrap::{self, Cache, Report, Stage};
use risc5_harness::bundled::Files;
use serde_json::{Value, json};

use super::rebuild::text::{self, Lines, heading};
use crate::machine_options::{MachineOptions, roomy};
use crate::output;
use crate::status::Status;
use crate::system::Stages;

/// A changed source makes many files differ, and the first ones tell the cause.
const MAX_DIFFERENCES: usize = 12;

/// The arguments of `risc5 bootstrap`.
#[derive(clap::Args)]
pub struct Args {
    /// Take the sources from a working tree, laid out like os-modules [default: the embedded ones]
    #[arg(long, value_name = "DIR")]
    sources: Option<PathBuf>,
    /// With a fixed point, write the last generation as an image
    #[arg(long, value_name = "OUT.dsk")]
    save: Option<PathBuf>,
    /// Write the record of the run, as JSON
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Repeat the run of an earlier record without the cache, and compare all hashes and checks
    #[arg(long, value_name = "FILE")]
    check: Option<PathBuf>,
    /// Build every generation, and leave the cache alone
    #[arg(long)]
    no_cache: bool,
    /// Print the record in place of the report
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    machine: MachineOptions,
}

impl Args {
    /// Does the job.
    pub fn run(self) -> anyhow::Result<Status> {
        let started = Instant::now();
        let setup = roomy(self.machine.setup()?);
        let earlier = self.check.as_deref().map(read_record).transpose()?;
        self.check_destinations()?;
        let files = self.files()?;
        let report = self.bootstrap(&files, &setup)?;

        let mut record = output::merge([
            report.record(&files)?,
            json!({
                "tools": { "risc5": env!("CARGO_PKG_VERSION"), "rustc": env!("RUSTC_VERSION") },
                "host": { "os": OS, "arch": ARCH },
                "engine": setup.engine_name,
            }),
            output::cost(report.counts, started),
        ]);
        let differences = earlier.map(|earlier| bootstrap::differences(&earlier, &record));
        record["differences"] = json!(differences);
        if let Some(path) = &self.record {
            fs::write(path, format!("{record:#}\n"))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        match (&self.save, report.result()) {
            (Some(path), Ok(image)) => image.save(path)?,
            (Some(path), Err(_)) => output::note(text::not_saved(path)),
            (None, _) => {}
        }

        output::was_read(if self.json {
            output::print_json(&record)
        } else {
            output::print(render(&report, differences.as_deref(), started.elapsed()))
        })?;
        Ok(match &report.breach {
            Some(breach) if breach.reached_limit => {
                output::note(format_args!("error: {}", breach.objection));
                Status::Limit
            }
            None if differences.is_none_or(|list| list.is_empty()) => Status::Holds,
            _ => Status::Fails,
        })
    }

    fn check_destinations(&self) -> anyhow::Result<()> {
        ensure!(
            self.save.is_none() || self.save != self.record,
            "--save and --record name the same file"
        );
        let mut destinations = self.save.iter().chain(&self.record);
        destinations.try_for_each(|path| output::check_destination(path, self.check.as_slice()))
    }

    fn files(&self) -> anyhow::Result<Files> {
        let Some(folder) = &self.sources else { return Ok(risc5_os_modules::embedded()) };
        risc5_os_modules::from_folder(folder)
            .with_context(|| format!("cannot build a system from {}", folder.display()))
    }

    fn bootstrap(&self, files: &Files, setup: &Setup) -> anyhow::Result<Report> {
        let stages = (!self.no_cache && self.check.is_none()).then(Stages::lock);
        let cache = stages.as_ref().map(|stages| stages as &dyn Cache);
        let line = output::progress_line();
        let mut progress = |step: bootstrap::Progress| line.set_message(step.to_string());
        Ok(bootstrap::bootstrap(files, setup, cache, &mut progress)?)
    }
}

fn read_record(path: &Path) -> anyhow::Result<Value> {
    let read = || {
        let bytes = fs::read(path)?;
        // An editor or a shell may have saved it with a byte-order mark, or as UTF-16.
        let record = serde_json::from_slice(&risc5_disk_image::text::to_guest("Any.txt", &bytes))?;
        ensure!(bootstrap::is_record(&record), "it is no record of `risc5 bootstrap`");
        Ok(record)
    };
    read().with_context(|| format!("cannot read the record {}", path.display()))
}

fn render(report: &Report, differences: Option<&[String]>, elapsed: Duration) -> String {
    let stages = report.stages.iter().enumerate();
    let mut sections: Vec<Lines> = stages.map(|(number, it)| stage(report, number, it)).collect();
    if let Some(found) = report.breach.as_ref().and_then(|breach| breach.divergence.as_ref()) {
        sections.push(text::side_by_side(found, [1, 2].map(|it| format!("generation {it}"))));
    }
    sections.push(vec![text::verdict(report.verdict()), text::cost(report.counts, elapsed)]);
    // The last word has to match the exit status.
    sections.extend(differences.map(comparison));
    text::join(&sections)
}

fn stage(report: &Report, number: usize, stage: &Stage) -> Lines {
    let builder = number.checked_sub(1).map_or("the seed".into(), |it| format!("generation {it}"));
    let origin = if stage.cached { " (from the cache)" } else { "" };
    let mut lines = vec![heading(format!("Generation {number}, built by {builder}{origin}"))];
    let ok = style("ok    ").green();
    lines.extend(stage.passed.iter().map(|check| format!("  {ok}  {}", check.claim())));
    for breach in report.breach.iter().filter(|breach| breach.generation == number) {
        lines.push(format!("  {}  {}", style("FAILED").red(), breach.check.claim()));
        lines.extend(breach.objection.lines().map(|line| format!("          {line}")));
    }
    lines.extend(
        stage.digest.iter().map(|hash| style(format!("  sha256  {hash}")).dim().to_string()),
    );
    lines
}

fn comparison(differences: &[String]) -> Lines {
    if differences.is_empty() {
        return vec![format!("{} all hashes and checks agree", heading("The record:"))];
    }
    let count = differences.len();
    let title = format!("{} {}", heading("The record:"), style(format!("{count} differ")).red());
    let shown = differences.iter().take(MAX_DIFFERENCES).map(|place| format!("  {place}"));
    let rest = (count > MAX_DIFFERENCES).then(|| "  ...; --json has them all".to_owned());
    std::iter::once(title).chain(shown).chain(rest).collect()
}
