//! Writes Rust and C. Whatever comes from a file name or from IR is escaped, or made an identifier.

pub(crate) mod c;
#[cfg(feature = "cc")]
pub(crate) mod c_library;
pub(crate) mod helpers;
mod pipelines;
pub(crate) mod rust;
mod structs;
mod values;
mod variants;

mod words;

/// Appends a formatted line to a [`Code`].
macro_rules! emit {
    ($code:expr, $($format:tt)*) => { $code.line(format_args!($($format)*)) };
}
use emit;

/// Source text under construction.
#[derive(Default)]
struct Code {
    text: String,
    depth: usize,
}

impl Code {
    fn line(&mut self, line: std::fmt::Arguments) {
        use std::fmt::Write;
        let _ = writeln!(self.text, "{}{line}", "    ".repeat(self.depth));
    }

    /// Writes `head {`, and indents what follows.
    fn open(&mut self, head: &str) {
        emit!(self, "{head} {{");
        self.depth += 1;
    }

    fn close(&mut self) {
        self.depth -= 1;
        emit!(self, "}}");
    }

    /// Writes the items of an array literal, indented.
    fn words(&mut self, words: &[u32], spell: fn(u32) -> String) {
        for row in words.chunks(8) {
            emit!(self, "    {},", row.iter().map(|&word| spell(word)).collect::<Vec<_>>().join(", "));
        }
    }
}
