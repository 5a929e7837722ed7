//! The screen as a checksum and as a picture.

use risc5_emulator::{Depth, Machine};

/// The CRC-32 of the frame buffer's bytes, in address order. In colour, the red, green and blue of
/// each entry of the palette follow them.
pub fn crc32(machine: &Machine) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(machine.frame_buffer());
    if machine.screen().depth == Depth::Colour {
        hasher.update(&palette_bytes(machine));
    }
    hasher.finalize()
}

/// The screen as a PNG file of the same depth.
pub fn png(machine: &Machine) -> Vec<u8> {
    let (screen, picture) = (machine.screen(), machine.picture());
    let bits = screen.depth as usize;
    let pack = |values: &[u8]| values.iter().fold(0, |byte, value| byte << bits | value);
    let mut pixels = Vec::new();
    for y in 0..screen.height {
        pixels.extend(picture.values(y).chunks(8 / bits).map(pack));
    }

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, screen.width, screen.height);
    match screen.depth {
        Depth::Monochrome => {
            encoder.set_color(png::ColorType::Grayscale);
            encoder.set_depth(png::BitDepth::One);
        }
        Depth::Colour => {
            encoder.set_color(png::ColorType::Indexed);
            encoder.set_depth(png::BitDepth::Four);
            encoder.set_palette(palette_bytes(machine));
        }
    }
    let encoded = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(&pixels)?;
        writer.finish()
    });
    encoded.expect("the pixels fit the header, and memory takes any write");
    file
}

/// Whether nothing has been drawn.
pub fn is_blank(machine: &Machine) -> bool {
    machine.frame_buffer().iter().all(|&pixels| pixels == 0)
}

fn palette_bytes(machine: &Machine) -> Vec<u8> {
    let channels = |[_, red, green, blue]: [u8; 4]| [red, green, blue];
    machine.palette().into_iter().map(u32::to_be_bytes).flat_map(channels).collect()
}
