//! Compiles textual LLVM IR to SPIR-V, for Vulkan and for OpenCL.
//!
//! Text goes in, and words, reflection and diagnostics come out. The crate reads no files and starts no threads.
//!
//! ```
//! use spirv_backend::{Options, Source, compile};
//!
//! let ir = r#"define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" { ret void }"#;
//! let compiled = compile(&Source::new("empty.ll", ir), &Options::default())?;
//! assert_eq!(compiled.words[0], 0x0723_0203);
//! assert_eq!(compiled.reflection.entry_points[0].workgroup_size, Some([64, 1, 1]));
//! # Ok::<(), spirv_backend::Error>(())
//! ```

mod describe;
mod diagnostic;
mod dialect;
mod emit;
mod expand;
mod float;
mod grammar;
mod inline;
mod intrinsics;
mod ir;
mod limits;
mod link;
mod memory;
mod naga;
mod optimise;
mod options;
mod parse;
mod pipeline;

pub mod reflection;
mod source;
mod split;
mod stages;
mod structure;
mod target;
pub mod validate;
mod well_formed;

pub use diagnostic::{Diagnostic, Error, ErrorKind, Frame, Location};
pub use limits::MAX_SOURCE_BYTES;
pub use link::Library;
pub use options::{Options, is_capability};
pub use pipeline::{
    Compiled, Observer, compile, compile_entry_point, compile_observing, compile_with, entry_points, pass_names,
};
pub use source::{Source, decode_text};
pub use target::Target;

/// Tells builds of the compiler apart, even two checkouts with one version number.
pub const IDENTITY: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("SOURCE_HASH"));
