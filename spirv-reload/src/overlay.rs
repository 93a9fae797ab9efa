//! Problems as text that any renderer can draw, with no pipeline, font or texture of its own.
//!
//! The text is made of filled rectangles. In Vulkan, each [`Layer`] is one call of `vkCmdClearAttachments`.

use font8x8::legacy::BASIC_LEGACY;

use crate::Problem;

// In the font's pixels.
const GLYPH_SIZE: u32 = 8;
const LINE_HEIGHT: u32 = 10;
const MARGIN: u32 = 4;

/// The text is enlarged for as long as this many columns fit.
const COLUMNS: u32 = 80;

const PANEL: [f32; 4] = [0.1, 0.0, 0.0, 1.0];
const INK: [f32; 4] = [1.0; 4];

/// Rectangles of one colour.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// Linear red, green, blue and alpha.
    pub colour: [f32; 4],
    /// There is at least one. None is empty, and all lie within the frame.
    pub rectangles: Vec<Rectangle>,
}

/// In pixels, from the top left corner of the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Rectangle {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

/// What to draw, in this order, over a frame of this size. It covers at most the upper half.
pub fn layers(problems: &[Problem], width: u32, height: u32) -> Vec<Layer> {
    let scale = (width / (COLUMNS * GLYPH_SIZE)).max(1);
    let columns = (width / scale).saturating_sub(2 * MARGIN) / GLYPH_SIZE;
    let most_lines = (height / 2 / scale).saturating_sub(2 * MARGIN) / LINE_HEIGHT;
    if problems.is_empty() || columns == 0 || most_lines == 0 {
        return Vec::new();
    }
    let lines = problems.iter().flat_map(|problem| problem.message.lines().chain([""]));
    let lines = lines.flat_map(|line| wrap(line, columns as usize));
    let mut bottom = MARGIN;
    let mut ink = Vec::new();
    for line in lines.take(most_lines as usize) {
        for (column, c) in (0..).zip(line) {
            add_glyph(&mut ink, c, MARGIN + column * GLYPH_SIZE, bottom, scale);
        }
        bottom += LINE_HEIGHT;
    }
    let panel = Rectangle { x: 0, y: 0, width, height: (bottom + MARGIN) * scale };
    let layers = [Layer { colour: PANEL, rectangles: vec![panel] }, Layer { colour: INK, rectangles: ink }];
    layers.into_iter().filter(|layer| !layer.rectangles.is_empty()).collect()
}

fn wrap(line: &str, columns: usize) -> Vec<Vec<char>> {
    let chars: Vec<_> = line.chars().collect();
    if chars.is_empty() { vec![chars] } else { chars.chunks(columns).map(<[char]>::to_vec).collect() }
}

/// Adds a rectangle for each run of pixels in a row, and lets it grow down while the rows below have the same run.
fn add_glyph(ink: &mut Vec<Rectangle>, c: char, left: u32, top: u32, scale: u32) {
    let rows = BASIC_LEGACY.get(c as usize).unwrap_or(&BASIC_LEGACY[usize::from(b'?')]);
    let first = ink.len();
    for (y, &row) in (top..).zip(rows) {
        // The lowest bit is the leftmost pixel.
        let mut rest = u32::from(row);
        while rest != 0 {
            let start = rest.trailing_zeros();
            let length = (rest >> start).trailing_ones();
            rest &= u32::MAX << (start + length);
            let run = Rectangle { x: (left + start) * scale, y: y * scale, width: length * scale, height: scale };
            let is_above = |it: &&mut Rectangle| it.x == run.x && it.width == run.width && it.y + it.height == run.y;
            match ink[first..].iter_mut().find(is_above) {
                Some(above) => above.height += scale,
                None => ink.push(run),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layers_of(message: &str, width: u32, height: u32) -> Vec<Layer> {
        layers(&[Problem::compile(String::new(), message.to_owned())], width, height)
    }

    #[test]
    fn the_rectangles_of_a_letter_are_its_pixels() {
        for letter in b'!'..=b'~' {
            let mut rows = [0u8; 8];
            for it in &layers_of(&char::from(letter).to_string(), 100, 100)[1].rectangles {
                for y in it.y..it.y + it.height {
                    rows[(y - MARGIN) as usize] |= (((1u32 << it.width) - 1) << (it.x - MARGIN)) as u8;
                }
            }
            assert_eq!(rows, BASIC_LEGACY[usize::from(letter)]);
        }
    }

    #[test]
    fn any_text_stays_within_the_upper_half() {
        let text = format!("größe\t\n\n{}", "_W".repeat(5000));
        for width in [0, 1, 15, 16, 333, 1279, 1280, 3840] {
            for height in [0, 1, 35, 36, 90, 2160] {
                for it in layers_of(&text, width, height).iter().flat_map(|layer| &layer.rectangles) {
                    assert!(it.width > 0 && it.x + it.width <= width && it.y + it.height <= height / 2);
                }
            }
        }
        assert!(layers(&[], 640, 480).is_empty());
    }
}
