//! Compiles textual LLVM IR to SPIR-V.

pub mod reflection;
pub mod validate;
