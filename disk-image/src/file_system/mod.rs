//! The structures on the disk: a directory of names, a header for each file, and no list of free
//! sectors. All of them may be damaged.

pub(crate) mod check;
pub(crate) mod directory;
pub(crate) mod extent;
pub(crate) mod file;
pub(crate) mod lost;
pub(crate) mod name;
pub(crate) mod space;
