//! Talks to cargo from a build script.

use std::env;
use std::path::{Path, PathBuf};

use spirv_backend::Error;

/// The folder of the package being built, under cargo.
pub(crate) fn package_folder() -> Option<PathBuf> {
    env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from)
}

pub(crate) fn out_dir() -> Result<PathBuf, Error> {
    let help = "call this from a build script, or name a folder with `Build::out_dir`";
    env::var_os("OUT_DIR").map(PathBuf::from).ok_or_else(|| crate::advise("OUT_DIR is not set".into(), help))
}

pub(crate) fn variable_is(name: &str, value: &str) -> bool {
    env::var_os(name).is_some_and(|actual| actual == value)
}

pub(crate) fn rerun_if_changed(path: &Path) -> Result<(), Error> {
    // A line break would start another directive, and cargo trims what it reads.
    match path.to_str().filter(|text| !text.contains(['\n', '\r']) && text.trim() == *text) {
        Some(text) => println!("cargo:rerun-if-changed={text}"),
        None => return Err(crate::advise(format!("cargo cannot watch the path {path:?}"), "rename it")),
    }
    Ok(())
}

pub(crate) fn warn(text: &str) {
    for line in text.lines() {
        println!("cargo:warning={line}");
    }
}
