//! The screen as a checksum and as a picture.

use risc5_emulator::Machine;

/// The CRC-32 of the frame buffer's bytes, in address order.
pub fn crc32(machine: &Machine) -> u32 {
    crc32fast::hash(machine.frame_buffer())
}

/// The screen as a PNG file, in black and white.
pub fn png(machine: &Machine) -> Vec<u8> {
    let screen = machine.config().layout.screen();
    let pack = |eight: &[u32]| eight.iter().fold(0, |byte, &pixel| byte << 1 | pixel as u8);
    let mut pixels = Vec::new();
    for row in screen.rows(machine.frame_buffer()) {
        pixels.extend(row.pixels([0, 1]).chunks(8).map(pack));
    }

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

/// Whether nothing has been drawn.
pub fn is_blank(machine: &Machine) -> bool {
    machine.frame_buffer().iter().all(|&pixels| pixels == 0)
}
