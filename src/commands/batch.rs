//! `risc5 batch`: boot without a window, run commands or a script, print the log.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Context;
use risc5_disk_image::Conversion;
use risc5_emulator::{Counts, Screen};
use risc5_harness::script::{self, MAX_SCRIPT_BYTES, Player, Step};
use risc5_harness::{Outcome, PlacedError, Session, SessionError};
use serde_json::{Value, json};

use crate::machine_options::MachineOptions;
use crate::output;
use crate::profile::ProfileOption;
use crate::status::Status;
use crate::system::Choice;

/// The arguments of `risc5 batch`.
#[derive(clap::Args)]
pub struct Args {
    /// The disk image to boot; it is never changed [default: the bundled system]
    image: Option<PathBuf>,
    /// Add a host file before the boot, as `disk put` would
    #[arg(long, value_name = "FILE")]
    put: Vec<PathBuf>,
    /// Run a command, such as "ORP.Compile Hello.Mod"; several run in order
    #[arg(short, long = "command", value_name = "COMMAND")]
    commands: Vec<String>,
    /// After the commands, play a script: commands, keys, mouse events, waits and expectations
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Go on after a command or an expectation has failed
    #[arg(long)]
    keep_going: bool,
    /// Write the disk, as it is at the end, to another image
    #[arg(long, value_name = "OUT.dsk")]
    save: Option<PathBuf>,
    /// Write the screen, as it is at the end, to a picture
    #[arg(long, value_name = "OUT.png")]
    screenshot: Option<PathBuf>,
    #[command(flatten)]
    profile: ProfileOption,
    /// Print one JSON object in place of the log
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    machine: MachineOptions,
}

/// A step, and its line if it comes from the script.
type Job = (Step, Option<usize>);

impl Args {
    /// Does the job.
    pub fn run(self) -> anyhow::Result<Status> {
        let started = Instant::now();
        let setup = self.machine.setup()?;
        let jobs = self.jobs(setup.config.layout.screen())?;
        let mut image = Choice(self.image.as_deref()).open()?;
        self.check_destinations(&jobs)?;
        image.put(&self.put, Conversion::Texts)?;

        let mut session = Session::power_up(image, &setup);
        self.profile.start(&mut session)?;
        let booted = session.finish_boot();
        let mut report = Report::new(&self, session.counts());
        match booted {
            Ok(()) => report.play(&mut Player::new(&mut session), &jobs)?,
            Err(limit @ SessionError::Limit { .. }) => report.give_up(None, "the boot", &limit),
            Err(error) => {
                return Err(error)
                    .context(format!("cannot boot {}", Choice(self.image.as_deref())));
            }
        }

        if let Some(path) = &self.save {
            session.image().save(path)?;
        }
        if let Some(path) = &self.screenshot {
            save_screen(&session, path)?;
        }
        self.profile.finish(&mut session, self.json)?;
        if self.json {
            output::was_read(output::print_json(&report.to_json(&session, started)))?;
        }
        Ok(report.status)
    }

    fn jobs(&self, screen: Screen) -> anyhow::Result<Vec<Job>> {
        let mut jobs: Vec<Job> =
            self.commands.iter().map(|line| (Step::Command(line.clone()), None)).collect();
        if let Some(path) = &self.script {
            let mut bytes = Vec::new();
            File::open(path)
                .and_then(|file| file.take(MAX_SCRIPT_BYTES as u64 + 1).read_to_end(&mut bytes))
                .with_context(|| format!("cannot read {}", path.display()))?;
            let lines = script::parse(&bytes, screen)
                .with_context(|| format!("cannot use the script {}", path.display()))?;
            jobs.extend(lines.into_iter().map(|line| (line.step, Some(line.number))));
        }
        Ok(jobs)
    }

    /// The files that the run is to write.
    fn destinations<'a>(&'a self, jobs: &'a [Job]) -> impl Iterator<Item = &'a Path> {
        let pictures = jobs.iter().filter_map(|(step, _)| match step {
            Step::Screenshot(name) => Some(Path::new(name)),
            _ => None,
        });
        let options =
            [self.save.as_deref(), self.screenshot.as_deref(), self.profile.destination()];
        pictures.chain(options.into_iter().flatten())
    }

    /// Names a source by its path on the host, if it has come from there.
    fn on_host(&self, error: &PlacedError) -> PlacedError {
        let path = self.put.iter().find(|path| path.ends_with(&error.file));
        let file = path.map_or_else(|| error.file.clone(), |path| path.display().to_string());
        PlacedError { file, ..error.clone() }
    }

    fn check_destinations(&self, jobs: &[Job]) -> anyhow::Result<()> {
        let inputs: Vec<_> = self.image.iter().chain(&self.put).chain(&self.script).collect();
        self.destinations(jobs).try_for_each(|path| output::check_destination(path, &inputs))
    }
}

fn save_screen(session: &Session, path: &Path) -> anyhow::Result<()> {
    fs::write(path, session.screenshot())
        .with_context(|| format!("cannot write {}", path.display()))
}

/// What has happened so far. Log and errors are printed as they come.
struct Report<'a> {
    args: &'a Args,
    status: Status,
    boot_counts: Counts,
    boot_log_length: usize,
    log: String,
    /// Whether standard output is still open.
    log_is_read: bool,
    commands: Vec<Value>,
    errors: Vec<Value>,
}

impl Report<'_> {
    fn new(args: &Args, boot_counts: Counts) -> Report<'_> {
        Report {
            args,
            status: Status::Holds,
            boot_counts,
            boot_log_length: 0,
            log: String::new(),
            log_is_read: true,
            commands: Vec::new(),
            errors: Vec::new(),
        }
    }

    fn play(&mut self, player: &mut Player, jobs: &[Job]) -> anyhow::Result<()> {
        self.boot_log_length = player.log().len();
        self.print_log(player)?;
        let writes_files = self.args.destinations(jobs).next().is_some();
        for (step, line) in jobs {
            if !self.log_is_read && !writes_files {
                return Ok(());
            }
            if !self.play_step(player, Some(step), *line)? {
                player.read_log();
                return self.print_log(player);
            }
        }
        self.play_step(player, None, None).map(drop)
    }

    /// Plays a step, or with none the end of the script, and tells whether the run goes on.
    fn play_step(
        &mut self,
        player: &mut Player,
        step: Option<&Step>,
        line: Option<usize>,
    ) -> anyhow::Result<bool> {
        let (counts_before, log_before) = (player.session().counts(), player.log().len());
        let played = match step {
            Some(step) => player.play(step),
            None => player.catch_up(),
        };
        let played = match played {
            Ok(played) => played,
            Err(error @ SessionError::Disk(_)) => return Err(error.into()),
            Err(error) => {
                player.read_log();
                self.print_log(player)?;
                let mut name = "the script";
                if let Some(Step::Command(command)) = step {
                    let log = player.log()[log_before..].to_owned();
                    let counts = player.session().counts() - counts_before;
                    let unfinished = Outcome { log, counts, ..Outcome::default() };
                    self.note_command(command, &unfinished, Some(error.to_string()));
                    name = command.split_whitespace().next().unwrap_or_default();
                }
                self.give_up(line, name, &error);
                return Ok(false);
            }
        };

        self.print_log(player)?;
        match (step, &played.command) {
            (Some(Step::Command(command)), Some(outcome)) => {
                self.note_command(
                    command,
                    outcome,
                    outcome.failure.as_ref().map(ToString::to_string),
                );
            }
            (Some(Step::Screenshot(name)), _) => save_screen(player.session(), Path::new(name))?,
            _ => {}
        }
        for failure in &played.failures {
            self.fail(Status::Fails, line, failure.to_string());
        }
        for error in played.command.iter().flat_map(|outcome| &outcome.compile_errors) {
            output::note(self.args.on_host(error));
        }
        Ok(played.failures.is_empty() || self.args.keep_going)
    }

    fn print_log(&mut self, player: &Player) -> anyhow::Result<()> {
        let new = &player.log()[self.log.len()..];
        self.log += new;
        if !self.args.json && !new.is_empty() {
            self.log_is_read &= output::was_read(output::print(new))?;
        }
        Ok(())
    }

    fn note_command(&mut self, command: &str, outcome: &Outcome, error: Option<String>) {
        self.commands.push(json!({
            "command": command,
            "log": outcome.log,
            "ok": error.is_none(),
            "instructions": outcome.counts.instructions,
            "cycles": outcome.counts.cycles,
            "trap": outcome.trap().map(output::trap),
            "error": error,
            "compile_errors": outcome.compile_errors.iter().map(|error| {
                let PlacedError { file, line, column, message } = self.args.on_host(error);
                json!({ "file": file, "line": line, "column": column, "message": message })
            }).collect::<Value>(),
        }));
    }

    fn give_up(&mut self, line: Option<usize>, what: &str, error: &SessionError) {
        let is_limit = matches!(error, SessionError::Limit { .. });
        let status = if is_limit { Status::Limit } else { Status::Fails };
        self.fail(status, line, format!("{what} did not finish: {error}"));
    }

    fn fail(&mut self, status: Status, line: Option<usize>, message: String) {
        match self.args.script.as_ref().zip(line) {
            Some((script, line)) => {
                output::note(format_args!("error: {}:{line}: {message}", script.display()))
            }
            None => output::note(format_args!("error: {message}")),
        }
        self.errors.push(json!({ "line": line, "message": message }));
        self.status = status;
    }

    fn to_json(&self, session: &Session, started: Instant) -> Value {
        output::merge([
            json!({ "engine": session.computer().engine_name() }),
            output::cost(session.counts(), started),
            json!({
                "screen_crc32": output::hex(session.screen_crc32()),
                "boot": {
                    "log": self.log[..self.boot_log_length],
                    "instructions": self.boot_counts.instructions,
                    "cycles": self.boot_counts.cycles,
                },
                "commands": self.commands,
                "log": self.log,
                "errors": self.errors,
            }),
        ])
    }
}
