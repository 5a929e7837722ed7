//! Turns bitmap fonts of the X Window System into `.Fnt` files under the stock names.

use std::convert::Infallible;
use std::ops::Range;

use embedded_graphics_core::pixelcolor::BinaryColor;
use embedded_graphics_core::prelude::{DrawTarget, OriginDimensions, Pixel, Point, Size};
use u8g2_fonts::types::{FontColor, VerticalPosition};
use u8g2_fonts::{FontRenderer, fonts};

const FONT_MARK: u8 = 0xDB;
const TAB: Range<u8> = 9..10;
const PRINTABLE: Range<u8> = 32..127;
const BLANKS_IN_A_TAB: i32 = 4;
/// A slanted font moves right by one pixel in so many rows.
const SLANT_ROWS: i32 = 4;

/// Each font's file name and contents.
pub fn all() -> [(&'static str, Vec<u8>); 10] {
    let upright = |font| convert(&font, false);
    let slanted = |font| convert(&font, true);
    [
        ("Oberon8.Scn.Fnt", upright(FontRenderer::new::<fonts::u8g2_font_5x8_tr>())),
        ("Oberon8i.Scn.Fnt", slanted(FontRenderer::new::<fonts::u8g2_font_5x8_tr>())),
        ("Oberon10.Scn.Fnt", upright(FontRenderer::new::<fonts::u8g2_font_helvR08_tr>())),
        ("Oberon10b.Scn.Fnt", upright(FontRenderer::new::<fonts::u8g2_font_helvB08_tr>())),
        ("Oberon10i.Scn.Fnt", slanted(FontRenderer::new::<fonts::u8g2_font_helvR08_tr>())),
        ("Oberon12.Scn.Fnt", upright(FontRenderer::new::<fonts::u8g2_font_helvR10_tr>())),
        ("Oberon12b.Scn.Fnt", upright(FontRenderer::new::<fonts::u8g2_font_helvB10_tr>())),
        ("Oberon12i.Scn.Fnt", slanted(FontRenderer::new::<fonts::u8g2_font_helvR10_tr>())),
        ("Oberon16.Scn.Fnt", upright(FontRenderer::new::<fonts::u8g2_font_helvB12_tr>())),
        ("Mono10.Scn.Fnt", upright(FontRenderer::new::<fonts::u8g2_font_6x12_tr>())),
    ]
}

/// A character's dots, with y growing upwards from the base line.
#[derive(Default)]
struct Glyph {
    advance: i32,
    dots: Vec<Point>,
}

impl OriginDimensions for Glyph {
    fn size(&self) -> Size {
        Size::new_equal(u8::MAX.into())
    }
}

impl DrawTarget for Glyph {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        self.dots.extend(pixels.into_iter().map(|Pixel(at, _)| Point::new(at.x, -1 - at.y)));
        Ok(())
    }
}

impl Glyph {
    fn of(font: &FontRenderer, code: u8, slanted: bool) -> Glyph {
        if TAB.contains(&code) {
            return Glyph {
                advance: BLANKS_IN_A_TAB * Glyph::of(font, b' ', false).advance,
                dots: Vec::new(),
            };
        }
        let mut glyph = Glyph::default();
        let (pen, colour) = (Point::zero(), FontColor::Transparent(BinaryColor::On));
        let drawn =
            font.render(char::from(code), pen, VerticalPosition::Baseline, colour, &mut glyph);
        glyph.advance = drawn.expect("the fonts have all of ASCII").advance.x;
        if slanted {
            glyph.dots.iter_mut().for_each(|dot| dot.x += dot.y.max(0) / SLANT_ROWS);
        }
        glyph
    }

    fn raster(&self) -> Vec<u8> {
        let (columns, rows) = bounds(&self.dots);
        let row_bytes = columns.len().div_ceil(8);
        let mut raster = vec![0; row_bytes * rows.len()];
        for dot in &self.dots {
            let (column, row) = ((dot.x - columns.start) as usize, (dot.y - rows.start) as usize);
            raster[row * row_bytes + column / 8] |= 1 << (column % 8);
        }
        raster
    }
}

/// The columns and the rows that `dots` lie in.
fn bounds(dots: &[Point]) -> (Range<i32>, Range<i32>) {
    let low = dots.iter().copied().reduce(Point::component_min).unwrap_or_default();
    let high = dots.iter().copied().reduce(Point::component_max).unwrap_or(Point::new_equal(-1));
    (low.x..high.x + 1, low.y..high.y + 1)
}

fn convert(font: &FontRenderer, slanted: bool) -> Vec<u8> {
    let glyphs: Vec<Glyph> =
        TAB.chain(PRINTABLE).map(|code| Glyph::of(font, code, slanted)).collect();
    let (columns, rows) =
        bounds(&glyphs.iter().flat_map(|glyph| glyph.dots.clone()).collect::<Vec<_>>());
    // One empty row keeps the lines apart.
    let mut numbers =
        vec![rows.len() as i32 + 1, columns.start, columns.end, rows.start, rows.end + 1, 2];
    numbers.extend([TAB.start, TAB.end, PRINTABLE.start, PRINTABLE.end].map(i32::from));
    for glyph in &glyphs {
        let (columns, rows) = bounds(&glyph.dots);
        numbers.extend([
            glyph.advance,
            columns.start,
            rows.start,
            columns.len() as i32,
            rows.len() as i32,
        ]);
    }
    let mut file = vec![FONT_MARK, 0, 0, 0];
    file.extend(numbers.into_iter().flat_map(|number| (number as i16).to_le_bytes()));
    file.extend(glyphs.iter().flat_map(Glyph::raster));
    file
}
