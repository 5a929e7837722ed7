//! `risc5 verify`: diverse double-compiling.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Context;
use console::style;
use risc5_disk_image::Image;
use risc5_harness::verify::{self, Cause, Mismatch, Report};

use super::rebuild::text::{self, Lines, heading};
use crate::machine_options::MachineOptions;
use crate::output;
use crate::status::Status;
use crate::system::Choice;

/// The arguments of `risc5 verify`.
#[derive(clap::Args)]
pub struct Args {
    /// The disk image to judge; it is never changed [default: the bundled system]
    image: Option<PathBuf>,
    /// Print one JSON object in place of the report
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    machine: MachineOptions,
}

impl Args {
    /// Does the job.
    pub fn run(self) -> anyhow::Result<Status> {
        let started = Instant::now();
        let report = self.judge(&Choice(self.image.as_deref()).open()?)?;
        output::was_read(if self.json {
            let cost = output::cost(report.counts, started);
            output::print_json(&output::merge([report.to_json(), cost]))
        } else {
            output::print(render(&report, started.elapsed()))
        })?;
        if let Some(limit) = &report.limit {
            output::note(format_args!("error: {limit}"));
            return Ok(Status::Limit);
        }
        Ok(if report.is_verified() { Status::Holds } else { Status::Fails })
    }

    fn judge(&self, image: &Image) -> anyhow::Result<Report> {
        let line = output::progress_line();
        verify::verify(image, &self.machine.setup()?, &mut |step| line.set_message(step))
            .with_context(|| format!("cannot verify {}", Choice(self.image.as_deref())))
    }
}

fn render(report: &Report, elapsed: Duration) -> String {
    let mismatches = report.mismatched.values().filter(|m| m.cause != Some(Cause::Compiler));
    let doubts = report.unverifiable.iter().map(|(module, doubt)| format!("  {module}: {doubt}"));
    let mut sections = vec![
        titled("What their sources give", text::name_list("verified", &report.verified)),
        titled("Not what their sources give", mismatches.clone().map(mismatch).collect()),
        titled(
            "Following from the mismatched compiler, which makes exactly these files",
            text::name_list("affected", &report.follow_from_compiler()),
        ),
        titled("Unverifiable", doubts.collect()),
    ];
    let differences = mismatches.filter_map(|mismatch| mismatch.divergence.as_ref());
    let titles = || ["shipped", "from the source"].map(String::from);
    sections.extend(differences.map(|found| text::side_by_side(found, titles())));
    sections.push(conclusion(report, elapsed));
    text::join(&sections)
}

fn titled(title: &str, mut lines: Lines) -> Lines {
    if !lines.is_empty() {
        lines.insert(0, heading(title));
    }
    lines
}

fn mismatch(Mismatch { file, offset, cause, divergence }: &Mismatch) -> String {
    let cause = match cause {
        Some(Cause::Own) => "; the shipped compiler does not make it either",
        Some(Cause::SelfReproducing) => "; the shipped compiler passes this change on to itself",
        Some(Cause::Compiler) | None => "",
    };
    match divergence {
        Some(found) => format!("  {file} differs in its {}{cause}", found.position.part),
        None => format!("  {file} differs at byte {offset}{cause}"),
    }
}

fn conclusion(report: &Report, elapsed: Duration) -> Lines {
    let name = style(report.verdict()).bold();
    let name = if report.is_verified() { name.green() } else { name.red() };
    let (mismatched, unverifiable) = (report.mismatched.len(), report.unverifiable.len());
    vec![
        format!("{} {name}", heading("Verdict:")),
        format!(
            "  {} verified, {mismatched} mismatched, {unverifiable} unverifiable.",
            report.verified.len()
        ),
        text::cost(report.counts, elapsed),
    ]
}
