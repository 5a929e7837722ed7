//! Drives a running Oberon system and judges its rebuilds.
//!
//! | Layer | Modules |
//! |---|---|
//! | Jobs | [`rebuild`], [`verify`], [`bootstrap`], [`project`], [`inspect`] |
//! | Building with a guest | `building`, [`optimizer`], [`bundled`] |
//! | Driving a guest | [`Session`], [`script`], [`profile`]; [`live`] for one that a person sits at |
//! | Reading its memory | `guest` |
//! | The far ends of its devices | [`LiveDisk`], [`input`], [`screen`], [`clipboard`], [`serial`], [`host`] |

pub mod bootstrap;
mod building;
pub mod bundled;
pub mod clipboard;
mod disk;
mod guest;
pub mod host;
pub mod input;
pub mod inspect;
pub mod live;
pub mod optimizer;
pub mod profile;
pub mod project;
pub mod rebuild;
pub mod screen;
pub mod script;
pub mod serial;
mod session;
mod setup;
pub mod verify;

pub use disk::LiveDisk;
pub use guest::callers::Frame;
pub use guest::modules::{LoadedModule, Location};
pub use guest::trap::Trap;
pub use session::{
    BootFailure, Ending, Failure, Halt, LoadError, Outcome, PlacedError, Session, SessionError,
    Standby,
};
pub use setup::{EngineMaker, Setup};
