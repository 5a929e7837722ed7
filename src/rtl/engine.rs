//! Makes the engines that the options ask for.

use std::cell::Cell;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use risc5_driver::Setup;
use risc5_emulator::{Engine, Fault, Machine, Stop};
use risc5_verilog::{Hardware, Lockstep, Waves};

use super::RtlOptions;

impl RtlOptions {
    /// The standard machine on the Verilog.
    pub fn setup(&self) -> anyhow::Result<Setup> {
        let (lockstep, path) = (self.lockstep, self.waves.clone());
        let cycles = self.waves_cycles.clone();
        let machines = Cell::new(0);
        let engine = move || -> Box<dyn Engine> {
            machines.set(machines.get() + 1);
            let waves = path.as_ref().map(|path| create_waves(path, machines.get(), &cycles));
            let hardware = match waves.transpose() {
                Ok(waves) => waves.map_or_else(Hardware::default, Hardware::with_waves),
                Err(cause) => return Box::new(Unusable(cause)),
            };
            if lockstep { Box::new(Lockstep::new(hardware)) } else { Box::new(hardware) }
        };
        Ok(Setup {
            engine: Rc::new(engine),
            engine_name: "rtl",
            is_hardware: true,
            engine_is_default: false,
            ..Setup::fastest()
        })
    }
}

fn create_waves(path: &Path, machine: u32, cycles: &Range<u64>) -> Result<Waves, String> {
    let numbered = path.with_extension(format!("{machine}.vcd"));
    let path = if machine == 1 { path } else { &numbered };
    Waves::create(path, cycles.clone())
        .map_err(|error| format!("cannot write {}: {error}", path.display()))
}

/// Stands in for an engine that could not be made, and gives the cause when it is asked to run.
struct Unusable(String);

impl Engine for Unusable {
    fn name(&self) -> &'static str {
        "rtl"
    }

    fn run(&mut self, _: &mut Machine, _: u64) -> Result<Stop, Fault> {
        Err(Fault(Box::new(std::io::Error::other(self.0.clone()))))
    }
}
