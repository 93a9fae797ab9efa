//! A run of instructions, each with the position that it is blamed on.

use spirv::Op as S;

use crate::diagnostic::Position;
use crate::limits::MAX_NAME_BYTES;

#[derive(Default)]
pub struct Stream {
    pub words: Vec<u32>,
    pub positions: Vec<Position>,
}

impl Stream {
    pub fn push(&mut self, opcode: S, operands: &[u32], at: Position) {
        self.words.push((operands.len() as u32 + 1) << 16 | opcode as u32);
        self.words.extend_from_slice(operands);
        self.positions.push(at);
    }

    pub fn append(&mut self, other: &Self) {
        self.words.extend_from_slice(&other.words);
        self.positions.extend_from_slice(&other.positions);
    }
}

/// A literal string, which ends at its first NUL.
pub fn string(text: &str) -> Vec<u32> {
    let text = text.split('\0').next().unwrap_or_default();
    let end = (0..=MAX_NAME_BYTES.min(text.len())).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
    let mut words = vec![0; end / 4 + 1];
    for (index, &byte) in text.as_bytes()[..end].iter().enumerate() {
        words[index / 4] |= u32::from(byte) << (index % 4 * 8);
    }
    words
}
