//! The report of `risc5 rebuild` for people. Each function gives the lines of one section.

use std::path::Path;
use std::time::Duration;

use console::style;
use indicatif::HumanCount;
use risc5_compiler::object::{Part, WORD_BYTES};
use risc5_emulator::Counts;
use risc5_harness::rebuild::{
    BootAreaChange, Check, CompileFailure, Divergence, Evidence, Halt, Report, Sabotage,
    SystemReport, Verdict,
};

use crate::output::hex;

pub type Lines = Vec<String>;

const NAMES_PER_LINE: usize = 6;
/// A larger compiler is not listed again while it stays the same.
const MAX_REPEATED_ROWS: usize = 8;
/// The first errors of a module are the telling ones.
const MAX_LOG_LINES: usize = 6;

/// The whole report.
pub fn render(report: &Report, sabotage: Option<Sabotage>, elapsed: Duration) -> String {
    let sections = [
        sabotage.map(announcement).unwrap_or_default(),
        generations(report),
        shipped_note(report),
        evidence(report),
        report.divergence().map(|found| divergence(report, &found)).unwrap_or_default(),
        report.system.as_ref().map(system).unwrap_or_default(),
        conclusion(report, elapsed),
    ];
    join(&sections)
}

/// The sections that have any lines, with an empty line between them.
pub fn join(sections: &[Lines]) -> String {
    let lines = sections.iter().filter(|section| !section.is_empty()).map(|section| {
        section.iter().map(|line| format!("{}\n", line.trim_end())).collect::<String>()
    });
    lines.collect::<Vec<_>>().join("\n")
}

pub fn heading(text: impl std::fmt::Display) -> String {
    style(text).bold().to_string()
}

fn announcement(sabotage: Sabotage) -> Lines {
    let title = style(format!("Sabotage {}:", sabotage.name())).yellow().bold();
    vec![format!("{title} {}.", sabotage.description())]
}

fn generations(report: &Report) -> Lines {
    let names = report.generations.iter().flat_map(|generation| generation.names());
    let Some(width) = names.chain(["module"]).map(str::len).max() else { return Lines::new() };
    let mut lines = Lines::new();
    for (number, generation) in report.generations.iter().enumerate() {
        let builder = number.checked_sub(1);
        match builder {
            None => {
                lines.push(heading("Generation 0, as the image holds it"));
                let titles = format!("  {:width$}  words   data key       CRC-32", "module");
                lines.push(style(titles).dim().to_string());
            }
            Some(builder) => {
                lines.push(heading(format!("Generation {number}, built by {builder}")))
            }
        }
        let count = generation.modules.len();
        if count > MAX_REPEATED_ROWS
            && builder.is_some_and(|n| report.generations[n] == *generation)
        {
            lines.push(
                style(format!("  the same {count} modules, byte for byte")).dim().to_string(),
            );
            continue;
        }
        for module in &generation.modules {
            let (name, object) = (module.name(), &module.object);
            let comparison = match builder.map(|number| report.generations[number].module(name)) {
                None => style(""),
                Some(None) => style("new").yellow(),
                Some(Some(earlier)) if earlier == module => style("same").dim(),
                Some(Some(_)) => style("changed").yellow(),
            };
            let (words, data) = (object.code.len(), object.data_bytes());
            let (key, crc) = (object.key, hex(module.crc32));
            lines.push(format!("  {name:width$} {words:6} {data:6} {key}  {crc}  {comparison}"));
        }
    }
    lines
}

fn shipped_note(report: &Report) -> Lines {
    let modules = report.shipped_differences();
    if modules.is_empty() {
        return Lines::new();
    }
    let note = style("Note:").yellow().bold();
    let count = modules.len();
    let list =
        if count > MAX_REPEATED_ROWS { format!("{count} modules") } else { modules.join(", ") };
    vec![format!("{note} the shipped binaries differ from generation 1 in {list}.")]
}

/// A row for each check with a mark for each generation, and under it the objections.
fn evidence(report: &Report) -> Lines {
    let width = Check::ALL.iter().map(|check| check.claim().len()).max().unwrap_or_default();
    let label = |evidence: &Evidence| evidence.generation.map_or("all".into(), |n| n.to_string());
    let of = |check| report.evidence.iter().filter(move |evidence| evidence.check == check);

    let columns: String = of(Check::Written).map(|first| format!("  {:6}", label(first))).collect();
    if columns.is_empty() {
        return Lines::new();
    }
    let title = format!("{:width$}  {}", "Evidence, by generation", columns.trim_end());
    let mut lines = vec![heading(title)];
    for check in Check::ALL.into_iter().filter(|&check| of(check).next().is_some()) {
        let marks = of(Check::Written).map(|column| {
            let mark = match of(check).find(|evidence| evidence.generation == column.generation) {
                Some(evidence) if evidence.passed() => style("ok").green(),
                Some(_) => style("FAILED").red(),
                None => style(""),
            };
            format!("  {mark:6}")
        });
        lines.push(format!("  {:width$}{}", check.claim(), marks.collect::<String>()));
        lines.extend(of(check).filter_map(|evidence| {
            let objection = format!("    {}: {}", label(evidence), evidence.objection.as_ref()?);
            Some(style(objection).red().to_string())
        }));
    }
    lines
}

fn divergence(report: &Report, found: &Divergence) -> Lines {
    let last = report.generations.len() - 1;
    side_by_side(found, [last - 1, last].map(|number| format!("generation {number}")))
}

/// Two forms of a module around their first difference, under a title each.
pub fn side_by_side(found: &Divergence, titles: [String; 2]) -> Lines {
    let Divergence { position, rows, .. } = found;
    let (unit, size) =
        if position.part == Part::Code { ("word", WORD_BYTES as usize) } else { ("byte", 1) };
    let width = rows.iter().map(|row| row.earlier.len()).fold(titles[0].len(), usize::max);
    let place = format!("{unit} {} of its {}", position.offset / size, position.part);

    let mut lines = vec![
        heading(format!("First difference: {}, at {place}", found.subject())),
        style(format!("  {unit:>6}  {:width$}   {}", titles[0], titles[1])).dim().to_string(),
    ];
    lines.extend(rows.iter().map(|row| {
        let line = format!("{:6}  {:width$}   {}", row.offset / size, row.earlier, row.later);
        if row.earlier == row.later {
            format!("  {line}")
        } else {
            style(format!("> {line}")).red().to_string()
        }
    }));
    lines
}

fn system(system: &SystemReport) -> Lines {
    let failed: Vec<String> = system.failed.iter().map(|failed| failed.module.clone()).collect();
    let mut lines = vec![heading("The whole system")];
    let lists = [
        ("identical", &system.identical),
        ("changed", &system.changed),
        ("new", &system.new),
        ("no source", &system.without_source),
        ("failed", &failed),
    ];
    for (label, modules) in lists {
        lines.extend(name_list(label, modules));
    }
    for failure in &system.failed {
        lines.push(format!("    {failure}"));
        lines.extend(log(failure));
    }

    if !system.outdated.is_empty() {
        let (note, modules) = (style("Note:").yellow().bold(), system.outdated.join(", "));
        lines.push(format!("  {note} these have no source and no longer load: {modules}."));
    }

    let boot_area = match &system.boot_area {
        BootAreaChange::Kept => "kept: the image lacks the object files to link it from".into(),
        BootAreaChange::Identical => "linked anew, identical".into(),
        BootAreaChange::Changed => "linked anew, changed".into(),
        BootAreaChange::Failed(error) => error.to_string(),
    };
    let before = hex(system.screen_before);
    let screen = match system.screen_after {
        Some(after) if after == system.screen_before => {
            format!("the same after the boot, {before}")
        }
        Some(after) => format!("{} after the boot, where it was {before}", hex(after)),
        None => "none: the result does not boot".into(),
    };
    lines.push(format!("  {:14} {boot_area}", "boot area"));
    lines.push(format!("  {:14} {screen}", "screen"));
    lines
}

/// How many modules there are of a kind, and their names in rows.
pub fn name_list(label: &str, modules: &[String]) -> Lines {
    let mut label = format!("{} {label}", modules.len());
    let row = |names: &[String]| format!("  {:14} {}", std::mem::take(&mut label), names.join(" "));
    modules.chunks(NAMES_PER_LINE).map(row).collect()
}

fn log(failure: &CompileFailure) -> impl Iterator<Item = String> {
    let lines = failure.log.lines().map(str::trim).filter(|line| !line.is_empty());
    let omitted = lines.clone().count().saturating_sub(MAX_LOG_LINES);
    let rest = (omitted > 0).then(|| format!("... and {omitted} more; --json has the whole log"));
    let shown = lines.take(MAX_LOG_LINES).map(str::to_owned).chain(rest);
    shown.map(|line| style(format!("      {line}")).dim().to_string())
}

fn conclusion(report: &Report, elapsed: Duration) -> Lines {
    let mut lines = vec![verdict(report.verdict())];
    lines.extend(reasons(report).iter().map(|reason| format!("  {reason}")));
    if let Some(Halt::Compile { cause, .. }) = &report.halt {
        lines.extend(log(cause));
    }
    lines.push(cost(report.counts, elapsed));
    lines
}

/// The line with the judgement.
pub fn verdict(verdict: Verdict) -> String {
    let name = style(verdict.name()).bold();
    let name = if verdict == Verdict::FixedPoint { name.green() } else { name.red() };
    format!("{} {name}", heading("Verdict:"))
}

/// Why `--save` has had no effect.
pub fn not_saved(path: &Path) -> String {
    format!("{} was not written, as there is no fixed point", path.display())
}

/// The last line of a report.
pub fn cost(counts: Counts, elapsed: Duration) -> String {
    format!(
        "  {} instructions and {} cycles, in {:.3} s on this host.",
        HumanCount(counts.instructions),
        HumanCount(counts.cycles),
        elapsed.as_secs_f64(),
    )
}

fn reasons(report: &Report) -> Lines {
    if let Some(halt) = &report.halt {
        return vec![format!("The experiment stopped: {halt}.")];
    }
    let last = report.generations.len() - 1;
    let mut reasons = vec![match report.period() {
        Some(1) => format!("Generations {} and {last} are equal, byte for byte.", last - 1),
        Some(period) => format!(
            "Generation {last} repeats generation {}: the compiler alternates between {period} \
             forms and never settles.",
            last - period
        ),
        None => format!("The compiler has not settled in {last} generations."),
    }];
    if !report.evidence.iter().all(Evidence::passed) {
        reasons.push("That proves nothing, because evidence is missing.".into());
    }
    let Some(system) = &report.system else { return reasons };
    if !system.lost.is_empty() {
        let modules = system.lost.join(", ");
        reasons.push(format!("The image holds object files that cannot be rebuilt: {modules}."));
    }
    if matches!(system.boot_area, BootAreaChange::Failed(_)) {
        reasons.push("The boot area cannot be linked.".into());
    }
    reasons.extend(system.boot_failure.iter().map(|cause| format!("The result fails: {cause}.")));
    if system.screen_is_unexplained() {
        let unchanged = if system.other_compiler { "source" } else { "object file" };
        reasons.push(format!("The screen has changed, although no {unchanged} has."));
    }
    reasons
}
