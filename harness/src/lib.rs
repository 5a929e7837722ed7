//! Drives a running Oberon system and judges its rebuilds.

mod setup;

pub use setup::{EngineMaker, Setup};
