//! Builds the program that cargo runs in place of rustc. Stable cargo has no other way to give flags to some crates only.

#[cfg(test)]
#[allow(dead_code, reason = "it is a module only for its tests and for the lints")]
mod program;

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use spirv_backend::Error;

use super::toolchain::Toolchain;
use crate::cannot;
use crate::engine::files::sha256;

const SOURCE: &str = include_str!("program.rs");

pub(super) struct Wrapper {
    pub path: PathBuf,
    /// Differs whenever its flags may.
    pub version: String,
}

impl Wrapper {
    /// The program in `cache`. It is built at the first call.
    pub fn in_cache(cache: &Path, toolchain: &Toolchain) -> Result<Self, Error> {
        let version = sha256(SOURCE)[..16].to_owned();
        let path = cache.join(format!("wrapper-{version}{EXE_SUFFIX}"));
        if !path.exists() {
            let scratch = cache.join("wrapper");
            let source = scratch.join("main.rs");
            let write = fs::create_dir_all(&scratch).and_then(|()| fs::write(&source, SOURCE));
            write.map_err(|error| cannot("write", &source, error))?;
            let out_dir = format!("--out-dir={}", scratch.display());
            toolchain.rustc(&["--edition=2024", "-Cstrip=symbols", &out_dir, &source.to_string_lossy()])?;
            let built = scratch.join(format!("main{EXE_SUFFIX}"));
            fs::rename(built, &path).map_err(|error| cannot("write", &path, error))?;
            let _ = fs::remove_dir_all(scratch);
        }
        Ok(Self { path, version })
    }
}
