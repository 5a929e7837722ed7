//! What a session is started with.

use std::rc::Rc;

use risc5_emulator::{Config, Counts, Engine, fastest_engine, fastest_engine_name};

use crate::SessionError;

/// Makes a new engine. A job that boots several machines needs one for each.
pub type EngineMaker = fn() -> Box<dyn Engine>;

/// The machine to build, and how far it may run.
#[derive(Clone)]
pub struct Setup {
    /// The memory, the screen and the video stalls.
    pub config: Config,
    /// Makes the engine.
    pub engine: Rc<dyn Fn() -> Box<dyn Engine>>,
    /// The name of that engine.
    pub engine_name: &'static str,
    /// The cycle count at which a machine is given up.
    pub max_cycles: u64,
    /// Hears of the work done since power-up, about once for each second of guest time.
    pub progress: Option<Rc<dyn Fn(Counts)>>,
}

impl Setup {
    /// More than an hour of guest time.
    pub const DEFAULT_MAX_CYCLES: u64 = 100_000_000_000;

    /// The standard machine on the given engine.
    pub fn new(engine: EngineMaker) -> Setup {
        Setup::named(engine, engine().name())
    }

    /// The standard machine on the fastest engine, which is not made until a machine needs it.
    pub fn fastest() -> Setup {
        Setup::named(fastest_engine, fastest_engine_name())
    }

    fn named(engine: EngineMaker, engine_name: &'static str) -> Setup {
        Setup {
            config: Config::default(),
            engine: Rc::new(engine),
            engine_name,
            max_cycles: Setup::DEFAULT_MAX_CYCLES,
            progress: None,
        }
    }

    /// For a further machine of a job that has already done the work `spent`.
    pub(crate) fn after(&self, spent: Counts) -> Setup {
        Setup { max_cycles: self.max_cycles.saturating_sub(spent.cycles), ..self.clone() }
    }

    /// An error of such a machine, naming the limit of the whole job.
    pub(crate) fn restate_limit(&self, error: SessionError) -> SessionError {
        match error {
            SessionError::Limit { location, .. } => {
                SessionError::Limit { max_cycles: self.max_cycles, location }
            }
            other => other,
        }
    }
}
