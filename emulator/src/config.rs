//! Which machine to build: the standard board, or a larger one that only emulators have.

use serde::{Deserialize, Serialize};

const MIB: u32 = 1 << 20;
/// The most memory that a machine can have.
pub const MAX_MIB: u32 = 32;
const MAX_SCREEN_SIDE: u32 = 4096;

/// A request for a machine that cannot be built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ConfigError {
    /// The memory size is out of range.
    #[error("{0} MiB of memory is not possible; the machine takes 1 to {MAX_MIB}")]
    Memory(u32),
    /// The screen size is out of range.
    #[error(
        "a screen of {0} x {1} is not possible; each side takes 32 to {MAX_SCREEN_SIDE} pixels, \
         and the width is a multiple of 32"
    )]
    Screen(u32, u32),
}

/// The frame buffer: a bit for each pixel, bottom row first, bit 0 leftmost, 1 for white.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Screen {
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// The address of the bottom row.
    pub base: u32,
}

impl Screen {
    /// The screen of the standard board.
    pub const STANDARD: Screen = Screen { width: 1024, height: 768, base: 0xE_7F00 };

    /// The size of the frame buffer.
    pub fn bytes(&self) -> u32 {
        self.width / 8 * self.height
    }
}

/// Where things lie in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    screen: Screen,
}

impl Layout {
    /// The real board: 1 MiB with the frame buffer inside, mirrored over 24-bit addresses.
    pub const STANDARD: Layout = Layout { screen: Screen::STANDARD };

    /// The word at the standard frame buffer's address that tells a system about a larger layout.
    /// Width, height and the new address follow it.
    pub const MARK: u32 = 0x5369_7A67;

    /// `mib` MiB of memory with the frame buffer above. Addresses have 32 bits and no mirrors:
    /// outside the memory, loads give 0 and stores are dropped.
    pub fn extended(mib: u32, width: u32, height: u32) -> Result<Layout, ConfigError> {
        let sides = 32..=MAX_SCREEN_SIDE;
        if !(1..=MAX_MIB).contains(&mib) {
            Err(ConfigError::Memory(mib))
        } else if !sides.contains(&width) || !sides.contains(&height) || !width.is_multiple_of(32) {
            Err(ConfigError::Screen(width, height))
        } else {
            Ok(Layout { screen: Screen { width, height, base: mib * MIB } })
        }
    }

    /// Whether this is the real board.
    pub fn is_standard(&self) -> bool {
        self.screen.base == Screen::STANDARD.base
    }

    /// The frame buffer.
    pub fn screen(&self) -> Screen {
        self.screen
    }

    /// The size of the memory, frame buffer included.
    pub fn ram_bytes(&self) -> u32 {
        if self.is_standard() { MIB } else { self.screen.base + self.screen.bytes() }
    }

    /// The end of the heap, which the ROM stores at address 12.
    pub fn memory_limit(&self) -> u32 {
        self.screen.base - 16
    }

    /// The top of the stack and start of the heap, which the ROM stores at address 24.
    pub fn stack_top(&self) -> u32 {
        self.screen.base.next_multiple_of(MIB) / 2
    }
}

/// Everything that is fixed when a machine is built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Config {
    /// The memory and the screen.
    pub layout: Layout,
    /// Whether the video controller stalls the processor.
    pub video: bool,
}

impl Default for Config {
    fn default() -> Config {
        Config { layout: Layout::STANDARD, video: true }
    }
}
