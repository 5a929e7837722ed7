//! The Project Oberon file system, its texts and its image files.
//!
//! An [`Image`] is a disk as a value: 512-byte blocks for an emulated SD card, and named files for
//! everybody else. Changing it never changes the host file that it came from, and a clone is a
//! cheap snapshot.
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
mod directory;
mod error;
mod file;
mod host;
mod image;
mod layout;
mod name;
mod space;
mod store;
pub mod text;

pub use check::Survey;
pub use error::{Damage, DiskError, Fault, Place};
pub use file::FileInfo;
pub use host::{Conversion, HostFile};
pub use image::Image;
pub use layout::{BLOCK_BYTES, Block, Kind, MAX_BOOT_BYTES, MAX_FILE_BYTES, SECTOR_BYTES, Sector};
pub use name::validate_name;
