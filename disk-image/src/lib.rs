//! The Project Oberon file system, its texts and its image files.
//!
//! An [`Image`] is a disk as a value: 512-byte blocks for an emulated SD card, and named files for
//! everybody else. Changing it never changes the host file that it came from, and a clone is a
//! cheap snapshot. Two things do write to an image file, both safely: [`Image::update`] for a change
//! made by the host, and [`WriteThrough`] for a running guest.
//!
//! ```
//! use risc5_disk_image::{Image, Kind, text};
//!
//! let mut image = Image::new(Kind::FileSystem);
//! image.write("Hello.Text", &text::to_guest("Hello.Text", b"Hello\r\n"))?;
//! assert_eq!(image.read("Hello.Text")?, b"Hello\r");
//! # Ok::<(), risc5_disk_image::DiskError>(())
//! ```

mod check;
mod commit;
mod compare;
mod copy;
mod directory;
mod error;
mod file;
mod host;
mod image;
mod journal;
mod layout;
mod lost;
mod name;
mod snapshot;
mod space;
mod store;
pub mod text;
mod transfer;
mod write_through;

pub use check::Survey;
pub use compare::{Change, Comparison, Difference};
pub use error::{Damage, DiskError, Fault, Place};
pub use file::FileInfo;
pub use image::Image;
pub use layout::{
    BLOCK_BYTES, BOOT_LENGTH_OFFSET, Block, Kind, MAX_BOOT_BYTES, MAX_FILE_BYTES, SECTOR_BYTES,
    Sector,
};
pub use name::validate_name;
pub use transfer::{Conversion, HostFile};
pub use write_through::{QUIET, WriteThrough};
