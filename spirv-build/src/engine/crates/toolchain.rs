//! The user's own cargo and rustc, and the IR of their standard library.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use spirv_backend::{Diagnostic, Error};

use crate::engine::files::sha256;
use crate::engine::jobs;
use crate::{advise, cannot};

/// Its `usize` has 32 bits, its IR is the same on every host, and crates take their portable paths on it.
pub(super) const TARGET: &str = "wasm32-unknown-unknown";

/// What cargo tells a build script, and what would carry the outer build's profile or tools into ours. A name that ends
/// with `_` stands for all that start with it.
const OUTER_VARIABLES: [&str; 18] = [
    "CARGO_BUILD_DEP_INFO_BASEDIR",
    "CARGO_CFG_",
    "CARGO_FEATURE_",
    "CARGO_MANIFEST_",
    "CARGO_PKG_",
    "CARGO_PRIMARY_PACKAGE",
    "CARGO_PROFILE_",
    "CLIPPY_ARGS",
    "DEBUG",
    "DEP_",
    "HOST",
    "OPT_LEVEL",
    "OUT_DIR",
    "PROFILE",
    "RUSTC_LINKER",
    "RUSTC_WORKSPACE_WRAPPER",
    "RUSTFLAGS",
    "TARGET",
];

/// Whether cargo gets this variable from us.
pub(super) fn is_passed_on(variable: &str) -> bool {
    !OUTER_VARIABLES.iter().any(|&outer| variable == outer || outer.ends_with('_') && variable.starts_with(outer))
}

#[derive(Clone)]
pub(super) struct Toolchain {
    /// Where the programs run, which chooses rustup's toolchain and cargo's configuration.
    folder: PathBuf,
    /// Holds the target's precompiled crates.
    libraries: PathBuf,
}

impl Toolchain {
    pub fn find(folder: &Path) -> Result<Self, Error> {
        let mut toolchain = Self { folder: folder.to_owned(), libraries: PathBuf::new() };
        toolchain.libraries = toolchain.rustc(&["--print=target-libdir", "--target", TARGET])?.trim_end().into();
        Ok(toolchain)
    }

    /// Differs between any two builds of the compiler, whose hash is in the name of each precompiled crate.
    pub fn identity(&self) -> Result<String, Error> {
        let entries = fs::read_dir(&self.libraries).into_iter().flatten().flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
        if !names.iter().any(|name| name.as_encoded_bytes().starts_with(b"libstd-")) {
            let message = format!(
                "shaders in Rust need the target `{TARGET}`, which is not installed in `{}`",
                self.libraries.display()
            );
            return Err(advise(message, &format!("run `rustup target add {TARGET}`")));
        }
        names.sort();
        Ok(sha256(format!("{names:?}"))[..16].to_owned())
    }

    /// The file in `cache` that has the functions of the precompiled crates. It is written at the first call.
    ///
    /// Link-time optimisation merges them all into one module, and at level 0 it leaves them as they are.
    pub fn standard_library(&self, cache: &Path) -> Result<PathBuf, Error> {
        let path = cache.join(format!("std-{}.ll", self.identity()?));
        if path.exists() {
            return Ok(path);
        }
        let scratch = cache.join("std");
        self.rustc(&[
            "-",
            "--target",
            TARGET,
            "--crate-name=empty",
            "--crate-type=cdylib",
            "-Clto=fat",
            "-Copt-level=0",
            "-Ccodegen-units=1",
            "--emit=llvm-ir,link",
            &format!("--out-dir={}", scratch.display()),
        ])?;
        fs::rename(scratch.join("empty.ll"), &path).map_err(|error| cannot("write", &path, error))?;
        let _ = fs::remove_dir_all(scratch);
        Ok(path)
    }

    /// Cargo, cleared of the build that may have started us, except for its budget of jobs.
    pub fn cargo(&self) -> Command {
        let mut command = Command::new(program("CARGO", "cargo"));
        for (variable, _) in env::vars_os().filter(|(variable, _)| !is_passed_on(&variable.to_string_lossy())) {
            command.env_remove(variable);
        }
        command.env("RUSTC", program("RUSTC", "rustc")).current_dir(&self.folder);
        jobs::share_with(&mut command);
        command
    }

    /// Runs rustc, and returns what it prints.
    pub fn rustc(&self, arguments: &[&str]) -> Result<String, Error> {
        let rustc = program("RUSTC", "rustc");
        let mut command = Command::new(&rustc);
        command.args(arguments).current_dir(&self.folder).stdin(Stdio::null());
        let output = command.output().map_err(|error| cannot("run", rustc.as_ref(), error))?;
        if !output.status.success() {
            let messages = String::from_utf8_lossy(&output.stderr);
            return Err(Diagnostic::new(format!("rustc failed ({})\n{}", output.status, messages.trim_end())).into());
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

fn program(variable: &str, default: &str) -> OsString {
    env::var_os(variable).unwrap_or_else(|| default.into())
}
