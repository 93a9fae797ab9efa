//! Compiles textual LLVM IR to SPIR-V.

mod diagnostic;
mod float;
mod inline;
mod intrinsics;
mod ir;
mod limits;
mod link;
mod options;
mod parse;
pub mod reflection;
mod source;
mod target;
pub mod validate;
mod verify;

pub use diagnostic::{Diagnostic, Error, Location};
pub use limits::MAX_SOURCE_BYTES;
pub use link::Library;
pub use options::{Options, is_capability};
pub use source::{Source, decode_text};
pub use target::Target;
