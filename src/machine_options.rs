//! The options of every subcommand that runs a machine.

use risc5_emulator::{Config, Interpreter, Layout, Screen, fastest_engine};
use risc5_harness::{EngineMaker, Setup};

/// Which machine to run, on which engine, and for how long.
#[derive(clap::Args)]
#[command(next_help_heading = "Machine options")]
pub struct MachineOptions {
    /// What runs the machine; all give the same results [default: the fastest]
    #[arg(long, value_enum)]
    engine: Option<EngineName>,
    /// Memory in MiB, 1 to 32, with the frame buffer above it [default: the real board's layout]
    #[arg(long, value_name = "MIB")]
    mem: Option<u32>,
    /// Leave out the cycles for which the video controller stalls the processor
    #[arg(long)]
    no_video: bool,
    /// Give up with status 3 at this cycle count [default: 100 billion]
    #[arg(long, value_name = "N")]
    max_cycles: Option<u64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum EngineName {
    /// The portable interpreter
    Interp,
    /// The translator, for x86-64 hosts
    Jit,
}

impl MachineOptions {
    /// What the options ask for, unless no such machine can be built.
    pub fn setup(&self) -> anyhow::Result<Setup> {
        let Screen { width, height, .. } = Screen::STANDARD;
        let layout = match self.mem {
            Some(mib) => Layout::extended(mib, width, height)?,
            None => Layout::STANDARD,
        };
        Ok(Setup {
            config: Config { layout, video: !self.no_video },
            max_cycles: self.max_cycles.unwrap_or(Setup::DEFAULT_MAX_CYCLES),
            ..Setup::new(self.engine()?)
        })
    }

    fn engine(&self) -> anyhow::Result<EngineMaker> {
        Ok(match self.engine {
            Some(EngineName::Interp) => || Box::<Interpreter>::default(),
            Some(EngineName::Jit) if fastest_engine().name() != "jit" => {
                anyhow::bail!("the jit engine needs an x86-64 host that grants executable memory")
            }
            None | Some(EngineName::Jit) => fastest_engine,
        })
    }
}
