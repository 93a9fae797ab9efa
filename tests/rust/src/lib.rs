//! What the tests of shaders in Rust need beside `execution-tests`.

pub mod generate;
