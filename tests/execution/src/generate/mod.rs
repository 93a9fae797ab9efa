//! Seeded random programs, each with the output that a model on the host gives.

mod as_kernel;
mod flow;
mod integers;
mod memory;

pub use {flow::flow, integers::integers, memory::memory};

use crate::shader::{compute_ir, dispatch};

/// The first seeds, unless the variable `SEEDS` names a range such as `1000..2000`.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    let chosen = std::env::var("SEEDS").ok().map(|range| {
        let (start, end) = range.split_once("..").expect("SEEDS is a range, such as 0..100");
        start.parse().unwrap()..end.parse().unwrap()
    });
    chosen.unwrap_or(0..count)
}

/// A compute shader, with its input and the rows that it must put.
#[derive(Default)]
pub struct Program {
    globals: String,
    body: String,
    input: Vec<u32>,
    rows: Vec<Vec<u32>>,
}

impl Program {
    /// The whole module.
    pub fn ir(&self) -> String {
        compute_ir(&self.globals, &self.body, [self.rows.len() as u32, 1, 1])
    }

    /// Runs it as a shader, typed and in words, and compares with the model.
    pub fn check(&self, seed: u64) {
        let scratch = crate::vulkan::Resource::storage(&[0_u32; 256]);
        let outcome = dispatch(self.ir(), [1; 3]).input(&self.input).bind(0, &scratch).run();
        assert_eq!(outcome.rows, self.rows, "seed {seed}, with input {:?}:\n{}", self.input, self.ir());
    }

    /// The same as a kernel. No process can do both, since the two drivers' copies of LLVM clash.
    pub fn check_as_kernel(&self, seed: u64) {
        assert_eq!(as_kernel::run(self), self.rows, "seed {seed}, with input {:?}:\n{}", self.input, self.ir());
    }

    /// Appends a line to the body.
    fn line(&mut self, line: impl AsRef<str>) {
        self.body += line.as_ref();
        self.body.push('\n');
    }

    /// Appends an instruction, and returns its name.
    fn value(&mut self, instruction: impl AsRef<str>) -> String {
        let name = format!("%v{}", self.body.len());
        self.line(format!("{name} = {}", instruction.as_ref()));
        name
    }

    /// An `i32` whose value the compiler cannot know.
    fn hidden(&mut self, word: u32) -> String {
        self.input.push(word);
        self.value(format!("call i32 @in(i32 {})", self.input.len() - 1))
    }
}
