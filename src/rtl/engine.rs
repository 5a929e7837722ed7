//! Makes the engines that the options ask for, and reports the Verilog's faults.

use std::cell::Cell;
use std::ops::Range;
use std::path::Path;
use std::process;
use std::rc::Rc;

use risc5_emulator::Engine;
use risc5_harness::Setup;
use risc5_verilog::{Fault, Hardware, Lockstep, Waves};
use serde_json::json;

use super::RtlOptions;
use crate::output;
use crate::status::{COULD_NOT_START, Status};

impl RtlOptions {
    /// The standard machine on the Verilog.
    pub fn setup(&self) -> anyhow::Result<Setup> {
        let (lockstep, path) = (self.lockstep, self.waves.clone());
        let cycles = self.waves_cycles.clone();
        let machines = Cell::new(0);
        let engine = move || -> Box<dyn Engine> {
            machines.set(machines.get() + 1);
            let hardware = match &path {
                Some(path) => {
                    Hardware::with_waves(create_waves(path, machines.get(), &cycles), report)
                }
                None => Hardware::new(report),
            };
            if lockstep { Box::new(Lockstep::new(hardware)) } else { Box::new(hardware) }
        };
        Ok(Setup {
            engine: Rc::new(engine),
            engine_name: "rtl",
            is_hardware: true,
            ..Setup::fastest()
        })
    }
}

fn create_waves(path: &Path, machine: u32, cycles: &Range<u64>) -> Waves {
    let numbered = path.with_extension(format!("{machine}.vcd"));
    let path = if machine == 1 { path } else { &numbered };
    Waves::create(path, cycles.clone()).unwrap_or_else(|error| {
        output::note(format_args!("error: cannot write {}: {error}", path.display()));
        process::exit(COULD_NOT_START.into())
    })
}

/// Ends the program. A fault can strike deep within any subcommand, whose options are out of reach.
fn report(fault: &Fault) -> ! {
    if std::env::args_os().any(|argument| argument == "--json") {
        // The status stands even if nobody reads the output.
        _ = output::print_json(&json!({ "engine": "rtl", "fault": fault.to_string() }));
    }
    output::note(format_args!("error: {fault}"));
    process::exit(Status::Fails as i32)
}
