//! The options of every subcommand that runs a machine.

use risc5_driver::Setup;
use risc5_emulator::{Config, Interpreter, Layout, Screen, fastest_engine_name};

use crate::rtl::RtlOptions;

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
    /// Screen size, with the width rounded down to a multiple of 32 [default: 1024x768]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = screen_size)]
    size: Option<(u32, u32)>,
    /// Leave out the cycles for which the video controller stalls the processor
    #[arg(long)]
    no_video: bool,
    /// Give up with status 3 at this cycle count [default: 100 billion; none in a window, or for exec on a terminal]
    #[arg(long, value_name = "N")]
    max_cycles: Option<u64>,
    #[command(flatten)]
    rtl: RtlOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum EngineName {
    /// The portable interpreter
    Interp,
    /// The translator, for x86-64 hosts
    Jit,
    /// The Verilog under Verilator, in a build with the feature `rtl`
    Rtl,
}

impl MachineOptions {
    /// What the options ask for, unless no such machine can be built.
    pub fn setup(&self) -> anyhow::Result<Setup> {
        let Screen { width, height, .. } = Screen::STANDARD;
        let layout = match (self.mem, self.size) {
            (None, None) => Layout::STANDARD,
            (mib, size) => {
                let (width, height) = size.unwrap_or((width, height));
                Layout::extended(mib.unwrap_or(1), width, height)?
            }
        };
        Ok(Setup {
            config: Config { layout, video: !self.no_video },
            max_cycles: self.max_cycles.unwrap_or(Setup::DEFAULT_MAX_CYCLES),
            ..self.engine()?
        })
    }

    /// The value of `--max-cycles`, if it was given.
    pub fn stated_limit(&self) -> Option<u64> {
        self.max_cycles
    }

    /// The standard machine on the chosen engine.
    fn engine(&self) -> anyhow::Result<Setup> {
        let setup = match self.engine {
            Some(EngineName::Rtl) if self.mem.is_some() => {
                anyhow::bail!("--engine rtl cannot serve --mem: the hardware has 1 MiB and no more")
            }
            Some(EngineName::Rtl) if self.size.is_some() => {
                anyhow::bail!("--engine rtl cannot serve --size: the hardware shows 1024 x 768")
            }
            Some(EngineName::Rtl) => return self.rtl.setup(),
            Some(EngineName::Interp) => Setup::new(|| Box::<Interpreter>::default()),
            Some(EngineName::Jit) if fastest_engine_name() != "jit" => {
                anyhow::bail!("the jit engine needs an x86-64 host that grants executable memory")
            }
            Some(EngineName::Jit) => Setup { engine_is_default: false, ..Setup::fastest() },
            None => Setup::fastest(),
        };
        self.rtl.refuse()?;
        Ok(setup)
    }
}

fn screen_size(text: &str) -> Result<(u32, u32), &'static str> {
    let number = |side: &str| side.parse::<u32>().ok();
    let sides = text.split_once(['x', 'X']).and_then(|(x, y)| number(x).zip(number(y)));
    let (width, height) = sides.ok_or("expected a width and a height, such as 1280x800")?;
    Ok((if width < 32 { width } else { width / 32 * 32 }, height))
}
