//! Tells how many cycles a guest would save if its disk answered at once.

use std::cell::Cell;
use std::rc::Rc;

use risc5_emulator::devices::Port;
use risc5_emulator::{Engine, Fault, Machine, Stop, fastest_engine};

/// An engine that adds up the time from the first to the last poll of each exchange with the card.
pub struct WaitMeter {
    engine: Box<dyn Engine>,
    waited: Rc<Cell<u64>>,
    last_poll: Option<u64>,
}

impl WaitMeter {
    pub fn new(waited: Rc<Cell<u64>>) -> WaitMeter {
        WaitMeter { engine: fastest_engine(), waited, last_poll: None }
    }
}

impl Engine for WaitMeter {
    fn name(&self) -> &'static str {
        self.engine.name()
    }

    fn run(&mut self, machine: &mut Machine, deadline: u64) -> Result<Stop, Fault> {
        machine.watch_stores(Port::SPI_DATA, true);
        machine.watch_loads(Port::SPI_STATUS, true);
        loop {
            match self.engine.run(machine, deadline)? {
                Stop::Store(Port::SPI_DATA, _) => self.last_poll = None,
                Stop::Load(Port::SPI_STATUS) => {
                    let now = machine.cycles();
                    let before = self.last_poll.replace(now).unwrap_or(now);
                    self.waited.set(self.waited.get() + now - before);
                }
                stop => return Ok(stop),
            }
        }
    }
}
