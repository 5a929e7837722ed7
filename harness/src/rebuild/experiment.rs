//! The generations, step by step.

use std::collections::HashSet;

use risc5_disk_image::Image;
use risc5_driver::{Failure, Session, SessionError, Setup};

use super::probe::{self, Probe};
use super::report::Stop;
use super::{
    Check, Compiler, Evidence, Generation, Halt, Options, Progress, RebuildError, Report, Sabotage,
    Verdict, boot_area, evidence, sabotage,
};
use crate::generations::{Builder, Compiled, Sources, boot, not_running, power_cycle};
use crate::system_disk::Manifest;

/// The most generations that are built. A change to the code generator settles in three.
const MAX_GENERATIONS: usize = 6;

pub(super) struct Experiment<'a> {
    /// The image as it was given.
    pub image: &'a Image,
    pub setup: &'a Setup,
    pub sources: Sources,
    pub builder: Builder,
    pub progress: &'a mut dyn FnMut(Progress),
    pub report: Report,
    pub options: Options<'a>,
    /// The modules that the system loads as it boots. All else under the compiler is part of it.
    resident: HashSet<String>,
}

pub(super) fn run(
    image: &Image,
    setup: &Setup,
    options: Options,
    progress: &mut dyn FnMut(Progress),
) -> Result<Report, RebuildError> {
    image.require_known_layout()?;
    let mut working_copy = image.clone();
    let sources = Sources::prepare(&mut working_copy)?;
    let compiler = Compiler::choose(image, &sources, options.command)?;
    image.boot_area()?;
    let report = Report { compiler: compiler.to_string(), ..Report::default() };
    let links = options.whole_system && boot_area::has_linker(image)?;
    if options.sabotage == Some(Sabotage::SkipLink) && !links {
        return Err(RebuildError::NoLinkToSkip);
    }
    let mut experiment = Experiment {
        image,
        setup,
        sources,
        builder: Builder { session: Session::power_up(working_copy, setup), compiler },
        progress,
        report,
        options,
        resident: HashSet::new(),
    };
    let ending = experiment.run();

    let mut report = experiment.report;
    report.counts += experiment.builder.session.counts();
    match ending {
        Ok(result) => report.result = (report.verdict() == Verdict::FixedPoint).then_some(result),
        Err(Stop::Halt(Halt::Guest(error))) => {
            report.halt = Some(Halt::Guest(setup.restate_limit(error)))
        }
        Err(Stop::Halt(halt)) => report.halt = Some(halt),
        Err(Stop::Error(error)) => return Err(error),
    }
    Ok(report)
}

impl Experiment<'_> {
    /// Fills in the report, and gives the image with the new files.
    fn run(&mut self) -> Result<Image, Stop> {
        let screen_before = self.boot()?;
        let top = &self.builder.compiler.module;
        let shipped = Generation::read(self.image, top, &self.resident);
        self.report.generations.push(shipped.map_err(RebuildError::DamagedCompiler)?);

        let modules = self.sources.closure(top, &self.resident).map_err(RebuildError::NoSource)?;
        for number in 1..=MAX_GENERATIONS {
            self.build(number, &modules)?;
            self.take_into_service(number)?;
            // After a repetition nothing new can come, and without evidence nothing counts.
            let lacks_evidence = number > 1 && self.report.verdict() == Verdict::NoEvidence;
            if lacks_evidence || self.report.period().is_some() {
                break;
            }
        }

        let mut result = self.image.clone();
        self.builder.export(modules.iter().map(String::as_str), &mut result)?;
        if self.options.whole_system {
            self.rebuild_system(screen_before, &mut result)?;
        }
        Ok(result)
    }

    /// Gives the checksum of the screen.
    fn boot(&mut self) -> Result<u32, Stop> {
        (self.progress)(Progress::Boot);
        let session = &mut self.builder.session;
        boot(session, self.setup, &mut self.report.counts).map_err(|error| match error {
            SessionError::Limit { .. } => Stop::from(error),
            _ => RebuildError::Session(error).into(),
        })?;
        let screen = session.screen_crc32();
        if !self.builder.unload_compiler()? {
            let module = self.builder.compiler.module.clone();
            return Err(RebuildError::ResidentCompiler(module).into());
        }
        self.resident = self.builder.session.modules().into_iter().map(|it| it.name).collect();
        Ok(screen)
    }

    /// Has the running compiler build the generation `number`.
    fn build(&mut self, number: usize, modules: &[String]) -> Result<(), Stop> {
        let left_out = match self.options.sabotage {
            Some(Sabotage::SkipBuild) => modules.len(),
            Some(Sabotage::StaleFile) => 1,
            _ => 0,
        };
        let mut written = Vec::new();
        for (done, module) in modules.iter().enumerate().skip(left_out) {
            let total = modules.len();
            (self.progress)(Progress::Compile { generation: Some(number), module, done, total });
            let file = self.sources.file(module).expect("the modules were found by their sources");
            match self.builder.compile(module, file)? {
                Compiled::Written => written.push(module.as_str()),
                Compiled::NotWritten { .. } => {}
                Compiled::Failed(cause) => {
                    return Err(match *cause.failure {
                        Failure::Load(_) if number == 1 => {
                            RebuildError::UnloadableCompiler(*cause.failure).into()
                        }
                        _ => Halt::Compile { generation: number, cause }.into(),
                    });
                }
            }
        }

        let mut generation = self.read_generation(number)?;
        if self.commits(Sabotage::FlipBit) && number.is_multiple_of(2) {
            sabotage::flip_bit_on_disk(&mut self.builder.session, &generation)?;
            generation = self.read_generation(number)?;
        }
        // The object files may import other modules than the sources do.
        let unplanned = generation.names().filter(|&name| modules.iter().all(|m| m != name));
        let expected = modules.iter().map(String::as_str).chain(unplanned);
        let old: Vec<&str> = expected.filter(|name| !written.contains(name)).collect();
        self.record(Check::Written, Some(number), evidence::not_written(&old));
        self.report.generations.push(generation);
        Ok(())
    }

    fn read_generation(&self, number: usize) -> Result<Generation, Halt> {
        let Builder { session, compiler } = &self.builder;
        Generation::read(&session.image(), &compiler.module, &self.resident)
            .map_err(|cause| Halt::Unusable { generation: number, cause })
    }

    /// Replaces the compiler in memory with the generation `number`, and makes sure of that.
    fn take_into_service(&mut self, number: usize) -> Result<(), Stop> {
        (self.progress)(Progress::Check(number));
        if self.needs_restart() && !self.commits(Sabotage::SkipUnload) {
            self.restart()?;
        }
        let old: Vec<&str> = self.report.generations[number - 1].names().rev().collect();
        let leaving = if self.commits(Sabotage::SkipUnload) { &[] } else { &old[..] };
        self.builder.unload(&[&[probe::MODULE], leaving].concat())?;
        let not_unloaded = evidence::not_unloaded(&self.builder.loaded_among(&old));

        // Compiling the probe is what loads the new compiler.
        let generation = &self.report.generations[number];
        let probe = Probe::new(number, generation);
        if !(self.commits(Sabotage::ReplayProbe) && number > 1) {
            probe.install(&mut self.builder)?;
        }
        let wrong_answer = probe.run(&mut self.builder)?;

        if self.commits(Sabotage::PatchMemory) {
            sabotage::flip_bit_in_memory(&mut self.builder.session, generation)?;
        }
        let not_running = not_running(&self.builder.session, generation);

        self.record(Check::Unloaded, Some(number), not_unloaded);
        self.record(Check::Running, Some(number), not_running);
        self.record(Check::Probe, Some(number), wrong_answer);
        Ok(())
    }

    /// The stock loader neither splits nor joins the blocks of freed modules, and so has no room to
    /// load a compiler of as many modules as ours a second time.
    fn needs_restart(&self) -> bool {
        let is_ours = self.report.generations[0].module(Compiler::TELLTALE).is_some();
        is_ours && Manifest::read(self.image).is_none()
    }

    /// Goes on with a new machine that has booted the present disk.
    fn restart(&mut self) -> Result<(), SessionError> {
        let session = &mut self.builder.session;
        power_cycle(session, self.setup, &mut self.report.counts);
        boot(session, self.setup, &mut self.report.counts)
    }

    pub fn commits(&self, sabotage: Sabotage) -> bool {
        self.options.sabotage == Some(sabotage)
    }

    pub fn record(&mut self, check: Check, generation: Option<usize>, objection: Option<String>) {
        self.report.evidence.push(Evidence { check, generation, objection });
    }
}
