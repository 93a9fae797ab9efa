//! The harness of the tests that run what the compiler emits.
//!
//! Every module passes both our validator and Khronos' before a driver sees it, and a shader then runs under the
//! validation layer. The tools and the drivers come from `scripts/test`; a test that lacks one fails. The harness
//! reports faults by panicking, as tests do.

pub mod generate;
pub mod kernel;
pub mod naga;
mod opencl;
pub mod operations;
pub mod shader;
pub mod symbols;
pub mod tools;
pub mod vulkan;
