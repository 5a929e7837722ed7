//! Gives the texts of the first screen their fonts.
//!
//! A file that starts with `# ` is styled. Such a line is a heading, and what stands between
//! backquotes is bold. It reaches the guest as a formatted text.

const HEADING_MARK: &[u8] = b"# ";
const FORMATTED_TAG: u8 = 0xF1;
/// Colour and vertical offset.
const PLAIN_LOOKS: [u8; 2] = [1, 0];

const PLAIN: &str = "Oberon12.Scn.Fnt";
const BOLD: &str = "Oberon12b.Scn.Fnt";
const HEADING: &str = "Oberon16.Scn.Fnt";

/// The file for the guest: a formatted text if `source` is styled, or else `source` itself.
pub fn convert(source: Vec<u8>) -> Vec<u8> {
    let text = risc5_disk_image::text::decode(&source);
    if !text.starts_with(HEADING_MARK) {
        return source;
    }
    let characters: Vec<(&str, u8)> =
        text.split_inclusive(|&byte| byte == b'\n').flat_map(style_line).collect();
    formatted_text(&characters)
}

/// The file of a formatted text, from its characters and the names of their fonts.
pub fn formatted_text(characters: &[(&str, u8)]) -> Vec<u8> {
    let mut fonts = Vec::new();
    let mut runs = Vec::new();
    for run in characters.chunk_by(|one, next| one.0 == next.0) {
        let font = run[0].0;
        let known = fonts.iter().position(|&known| known == font);
        runs.push(known.unwrap_or(fonts.len()) as u8 + 1);
        if known.is_none() {
            fonts.push(font);
            runs.extend(font.bytes().chain([0]));
        }
        runs.extend(PLAIN_LOOKS);
        runs.extend((run.len() as u32).to_le_bytes());
    }
    runs.push(0);
    runs.extend((characters.len() as u32).to_le_bytes());

    let mut file = vec![FORMATTED_TAG];
    let start = file.len() + size_of::<u32>() + runs.len();
    file.extend((start as u32).to_le_bytes());
    file.extend(runs);
    file.extend(characters.iter().map(|&(_, character)| character));
    file
}

/// Each character of a line with its font, and then the guest's line end.
fn style_line(line: &[u8]) -> Vec<(&'static str, u8)> {
    let line = line.trim_ascii_end();
    let (line, fonts) = match line.strip_prefix(HEADING_MARK) {
        Some(heading) => (heading, [HEADING; 2]),
        None => (line, [PLAIN, BOLD]),
    };
    let parts = line.split(|&byte| byte == b'`').zip(fonts.into_iter().cycle());
    let styled = parts.flat_map(|(part, font)| part.iter().map(move |&byte| (font, byte)));
    styled.chain([(PLAIN, b'\r')]).collect()
}
