//! The screen as a checksum and as a picture.

use risc5_emulator::Machine;

/// The CRC-32 of the frame buffer's bytes, in address order.
pub fn crc32(machine: &Machine) -> u32 {
    crc32fast::hash(machine.frame_buffer())
}

/// The screen as a PNG file, in black and white.
pub fn png(machine: &Machine) -> Vec<u8> {
    let screen = machine.config().layout.screen();
    // The frame buffer has its bottom row first and its leftmost pixel lowest; PNG has neither.
    let rows = machine.frame_buffer().chunks(screen.width as usize / 8).rev();
    let pixels: Vec<u8> = rows.flatten().map(|byte| byte.reverse_bits()).collect();

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, screen.width, screen.height);
    encoder.set_color(png::ColorType::Grayscale);
    encoder.set_depth(png::BitDepth::One);
    let encoded = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(&pixels)?;
        writer.finish()
    });
    encoded.expect("the pixels fit the header, and memory takes any write");
    file
}
