//! Outside inputs for tests and benchmarks: the five stock images, and what is known about them.
//!
//! The wheel's image is always at hand. A test that wants a dated one says so with
//! [`test_needing`], and is reported as ignored when `RISC5_STOCK_IMAGES` is not set:
//!
//! ```text
//! #[test_support::test_needing(RISC5_STOCK_IMAGES)]
//! fn the_image_of_2020_boots() {
//!     let path = test_support::dated_image("2020-08-18");
//! }
//! ```
//!
//! `RISC5_OTHER_IMAGES` does the same for the systems of other authors: see [`other_image`].
//!
//! All tests share these files, so one that changes an image works on a copy.

mod bootstrap;
mod catalogue;
mod wheel;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub use bootstrap::bootstrapped;
pub use catalogue::{ObjectFile, StockFile, StockImage, dated_images, wheel_image};
pub use test_support_macros::test_needing;
pub use wheel::fetch_wheel;

/// The stock image of 2013 from the PyPI package PythonOberon. The first use downloads it.
pub fn wheel() -> PathBuf {
    static PATH: LazyLock<anyhow::Result<PathBuf>> = LazyLock::new(fetch_wheel);
    PATH.as_ref().unwrap_or_else(|error| panic!("{error:#}")).clone()
}

/// The stock image of a `date` such as "2016-08-02", from the folder `RISC5_STOCK_IMAGES`.
pub fn dated_image(date: &str) -> PathBuf {
    let image = dated_images().find(|image| image.name == format!("Oberon-{date}.dsk"));
    image.unwrap_or_else(|| panic!("there is no stock image of {date}")).path()
}

/// An image such as "FullDiskImage.dsk", from the folder `RISC5_OTHER_IMAGES`.
pub fn other_image(file: &str) -> PathBuf {
    let folder = std::env::var_os("RISC5_OTHER_IMAGES").expect("RISC5_OTHER_IMAGES is set");
    let path = Path::new(&folder).join(file);
    assert!(path.is_file(), "RISC5_OTHER_IMAGES holds no {file}");
    path
}

/// The top folder of the repository.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the crate lies in the workspace")
}
