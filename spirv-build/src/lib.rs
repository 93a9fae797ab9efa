//! Compiles a folder of LLVM IR shaders to SPIR-V inside `cargo build`, with nothing installed but Rust.
//!
//! In `build.rs`:
//!
//! ```no_run
//! spirv_build::compile_dir("shaders");
//! ```
//!
//! In the crate:
//!
//! ```ignore
//! mod shaders {
//!     include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
//! }
//!
//! let words: &'static [u32] = shaders::post::blur::SPIRV; // shaders/post/blur.ll
//! ```
//!
//! Each shader's module also describes its entry points, descriptors, constants and data layouts. Settings come from
//! an optional `spirv.toml` in the folder, or from a [`Build`]. Tools that compile one string call [`compile_str`].

mod builder;
mod cargo;
mod clang;
mod config;
#[doc(hidden)]
pub mod depfile;
#[doc(hidden)]
pub mod engine;
mod error;
mod generate;
mod interface;
mod letters;
mod names;
mod pattern;
mod pipeline;
mod record;
mod settings;
mod spirv_val;
mod variants;

use std::fmt::Display;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use builder::{Build, Summary};
pub use error::{Error, ErrorKind};
#[doc(hidden)]
pub use generate::c::standalone_header;
pub use spirv_backend::{Compiled, Diagnostic, Location, Options, Target, reflection};
#[doc(hidden)]
pub use spirv_val::spirv_val;

/// Compiles the shaders in `folder`, at any depth, and writes `<folder name>.rs` in `OUT_DIR`.
///
/// This is `Build::new(folder).compile()`: see [`Build::compile`] for errors and [`Build::rerun_if_changed`] for what
/// cargo is told.
pub fn compile_dir(folder: impl AsRef<Path>) {
    Build::new(folder).compile();
}

/// Compiles one module of LLVM IR, without touching a file. Diagnostics call it `name`.
///
/// ```
/// let ir = r#"define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,8,1" { ret void }"#;
/// let compiled = spirv_build::compile_str("empty.ll", ir, &Default::default())?;
/// assert_eq!(compiled.reflection.entry_points[0].workgroup_size, Some([8, 8, 1]));
/// # Ok::<(), spirv_build::Error>(())
/// ```
pub fn compile_str(name: &str, ir: &str, options: &Options) -> Result<Compiled, Error> {
    let compile = || spirv_backend::compile(&spirv_backend::Source::decode(name, ir.as_bytes())?, options);
    compile().map_err(|error| engine::Failure::of_shader(name, error).into())
}

/// A module as it is stored in a file.
pub fn module_bytes(words: &[u32]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(words.len() * 4);
    for word in words {
        bytes.extend_from_slice(&word.to_le_bytes());
    }
    bytes
}

/// The error for a failed operation on a file, such as "cannot read `a.ll`: permission denied".
fn cannot(verb: &str, path: &Path, cause: impl Display) -> spirv_backend::Error {
    Diagnostic::new(format!("cannot {verb} `{}`: {cause}", path.display())).into()
}

/// An error that has no position, and what to do about it.
fn advise(message: String, help: &str) -> spirv_backend::Error {
    Diagnostic::new(message).help(help).into()
}

/// The error that consists of these diagnostics, if there are any.
fn error_of(diagnostics: Vec<Diagnostic>) -> Option<spirv_backend::Error> {
    let mut error = spirv_backend::Error::from(diagnostics.first()?.clone());
    error.diagnostics = diagnostics;
    Some(error)
}

/// No critical section here leaves its data half changed, so a poisoned lock is as good as any.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
