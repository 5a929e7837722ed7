//! The sources, texts and fonts of the Oberon system, as they go onto its disk.

/// A file of the system. Texts have the host's line ends.
#[derive(Clone, Copy, Debug)]
pub struct File {
    /// The folder that it comes from, such as `core`.
    pub layer: &'static str,
    /// Its name on the disk.
    pub name: &'static str,
    /// Its contents.
    pub bytes: &'static [u8],
}

/// Every file, by layer and name.
pub const FILES: &[File] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// The folders that hold the system, from the bottom up.
pub const LAYERS: &[&str] = &include!("../build/layers.rs");
