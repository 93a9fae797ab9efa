//! Talks to cargo from a build script.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use spirv_backend::Error;

use crate::engine::Report;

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

/// Names what front ends and validators depend on outside the shader `folder`, which is canonical.
pub(crate) fn rerun_for_inputs(report: &Report, folder: &Path, output: &Path) -> Result<(), Error> {
    for variable in &report.variables {
        println!("cargo:rerun-if-env-changed={variable}");
    }
    let output = output.canonicalize().unwrap_or_else(|_| output.to_owned());
    // A path that does not exist would rerun the script at every build, as would a folder that holds its output. Cargo
    // learns of a new header through the folder that was searched for it.
    let is_watchable =
        |path: &PathBuf| path.canonicalize().is_ok_and(|real| !real.starts_with(folder) && !output.starts_with(real));
    let paths: BTreeSet<_> = report.inputs.iter().map(|input| folder.join(input)).filter(is_watchable).collect();
    paths.iter().try_for_each(|path| rerun_if_changed(path))
}

pub(crate) fn warn(text: &str) {
    for line in text.lines() {
        println!("cargo:warning={line}");
    }
}
