//! The RISC5 computer in Verilog, simulated with Verilator.
//!
//! With the feature `engine`, [`Hardware`] is an engine like any other and [`Lockstep`] holds it to
//! the emulator's rules instruction by instruction. With `board`, [`board::Board`] is the whole
//! ULX3S design seen from its pins.

#[cfg(feature = "board")]
pub mod board;
#[cfg(feature = "engine")]
mod engine;
#[cfg(any(feature = "engine", feature = "board"))]
mod model;

#[cfg(feature = "waves")]
pub use engine::Waves;
#[cfg(feature = "engine")]
pub use engine::{Difference, Fault, Hardware, Lockstep};
