//! Drives a running Oberon system and judges its rebuilds.

pub mod bootstrap;
pub mod bundled;
mod callers;
pub mod clipboard;
mod disk;
pub mod host;
pub mod input;
pub mod inspect;
pub mod live;
mod modules;
pub mod optimizer;
pub mod profile;
pub mod rebuild;
pub mod screen;
pub mod script;
pub mod serial;
mod session;
mod setup;
mod trap;
pub mod verify;

pub use callers::Frame;
pub use disk::LiveDisk;
pub use modules::{LoadedModule, Location};
pub use session::{
    BootFailure, Ending, Failure, Halt, LoadError, Outcome, PlacedError, Session, SessionError,
};
pub use setup::{EngineMaker, Setup};
pub use trap::Trap;
