//! Which machine to build: the standard board, or the extended one that only emulators have.

use serde::{Deserialize, Serialize};

const MIB: u32 = 1 << 20;
/// The most memory that a machine can have.
pub const MAX_MIB: u32 = 32;
const MAX_SCREEN_SIDE: u32 = 4096;
/// The width of a screen is a multiple of this.
pub(crate) const WIDTH_STEP: u32 = 32;
/// A guest can choose a screen up to this width and height, whatever the machine has started with.
pub(crate) const FREE_SIZE: (u32, u32) = (3840, 2160);
const PALETTE_BYTES: u32 = 64;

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

/// How many bits a pixel has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Depth {
    /// One, which is 1 for white.
    Monochrome = 1,
    /// Four, which choose among the 16 colours of the palette.
    Colour = 4,
}

/// The frame buffer. It has the bottom row first, and the leftmost pixel in the lowest bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Screen {
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// The size of a pixel.
    pub depth: Depth,
    /// The address of the bottom row.
    pub base: u32,
}

impl Screen {
    /// The screen of the standard board.
    pub const STANDARD: Screen =
        Screen { width: 1024, height: 768, depth: Depth::Monochrome, base: 0xE_7F00 };

    /// The size of a row.
    pub fn row_bytes(&self) -> u32 {
        self.width * self.depth as u32 / 8
    }

    /// The size of the frame buffer.
    pub fn bytes(&self) -> u32 {
        self.row_bytes() * self.height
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

    /// The extended machine, which also has the enumerator and its devices: `mib` MiB of memory,
    /// with room for the largest screen and the palette above. Addresses have 32 bits and no
    /// mirrors: outside the memory, loads give 0 and stores are dropped.
    pub fn extended(mib: u32, width: u32, height: u32) -> Result<Layout, ConfigError> {
        let sides = 32..=MAX_SCREEN_SIDE;
        if !(1..=MAX_MIB).contains(&mib) {
            Err(ConfigError::Memory(mib))
        } else if !sides.contains(&width)
            || !sides.contains(&height)
            || !width.is_multiple_of(WIDTH_STEP)
        {
            Err(ConfigError::Screen(width, height))
        } else {
            Ok(Layout { screen: Screen { width, height, base: mib * MIB, ..Screen::STANDARD } })
        }
    }

    /// Whether this is the real board.
    pub fn is_standard(&self) -> bool {
        self.screen.base == Screen::STANDARD.base
    }

    /// The frame buffer at power-up. A guest may change all of it but the base.
    pub fn screen(&self) -> Screen {
        self.screen
    }

    /// The widest, highest and deepest screen that a guest can have.
    pub fn largest_screen(&self) -> Screen {
        if self.is_standard() {
            return self.screen;
        }
        let Screen { width, height, base, .. } = self.screen;
        let (width, height) = (width.max(FREE_SIZE.0), height.max(FREE_SIZE.1));
        Screen { width, height, depth: Depth::Colour, base }
    }

    /// The address of the extended machine's 16 colours.
    pub fn palette(&self) -> u32 {
        self.screen.base + self.largest_screen().bytes()
    }

    /// The size of the memory, frame buffer included.
    pub fn ram_bytes(&self) -> u32 {
        if self.is_standard() { MIB } else { self.palette() + PALETTE_BYTES }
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
