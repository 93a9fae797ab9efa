//! One run of rustc within a build, and the check that cargo was right to leave it out.
//!
//! Cargo goes by modification times, so it overlooks a source that was replaced by an older file. Beside each local
//! artifact we therefore note the stamps of the sources that it was made from.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use spirv_backend::Error;

use super::inputs::{has_changed_since, stamps};
use super::toolchain::TARGET;
use crate::{cannot, depfile};

pub(super) struct Unit {
    pub package: PathBuf,
    pub root_source: PathBuf,
    /// What cargo says that it made.
    pub files: Vec<PathBuf>,
    /// Whether it comes from a path, and so may be edited.
    pub is_local: bool,
    /// Whether cargo left it as it was.
    pub is_fresh: bool,
}

impl Unit {
    fn file(&self, extension: &str) -> Option<&PathBuf> {
        self.files.iter().find(|file| file.extension() == Some(OsStr::new(extension)))
    }

    /// A file that is still where rustc wrote it. Cargo lists a copy in place of the shader crate's own `.rlib`.
    fn artifact(&self) -> &Path {
        self.file("rmeta").or(self.file("rlib")).or(self.files.first()).map_or(Path::new(""), |file| file)
    }

    /// Another output of the same run of rustc.
    fn sibling(&self, extension: &str) -> PathBuf {
        let name = self.artifact().file_stem().unwrap_or_default().to_string_lossy();
        self.artifact().with_file_name(format!("{}.{extension}", name.strip_prefix("lib").unwrap_or(&name)))
    }

    /// The folder in which the wrapper keeps its IR, unless it was built for the host.
    pub fn ir_folder(&self, target_folder: &Path) -> Option<PathBuf> {
        self.artifact().starts_with(target_folder.join(TARGET)).then(|| self.sibling("ir"))
    }

    /// For the shader crate: every local file that cargo knows its build to depend on.
    pub fn all_sources(&self) -> Result<Vec<PathBuf>, Error> {
        let path = self.file("rlib").map_or(self.artifact(), |rlib| rlib).with_extension("d");
        let text = fs::read_to_string(&path).map_err(|error| cannot("read", &path, error))?;
        Ok(depfile::parse(&text).into_iter().map(PathBuf::from).collect())
    }

    fn dep_info(&self) -> String {
        fs::read_to_string(self.sibling("d")).unwrap_or_default()
    }

    /// Those that `env!` has read.
    pub fn variables(&self) -> Vec<String> {
        let text = self.dep_info();
        let assignments = text.lines().filter_map(|line| line.strip_prefix("# env-dep:"));
        assignments.filter_map(|assignment| assignment.split('=').next()).map(str::to_owned).collect()
    }

    /// The files that rustc has read. It names them from the root of the workspace.
    fn direct_sources(&self) -> Vec<PathBuf> {
        let names = depfile::parse(self.dep_info().lines().next().unwrap_or_default());
        let leads_to_root = |folder: &&Path| names.iter().any(|name| folder.join(name) == self.root_source);
        let workspace = self.package.ancestors().find(leads_to_root).unwrap_or(&self.package);
        names.iter().map(|name| workspace.join(name)).collect()
    }

    /// Text that stands for what the artifact was made from. If that is no longer on disk, it gives nothing and deletes
    /// the artifact, so that cargo makes it again. The build began at `started`.
    pub fn audit(&self, target_folder: &Path, started: SystemTime) -> Option<String> {
        let sources = self.direct_sources();
        let present = stamps(sources.iter().map(PathBuf::as_path).chain([self.artifact()]));
        let note = self.sibling("sources");
        let is_true = if self.is_fresh {
            fs::read_to_string(&note).is_ok_and(|noted| noted == present)
        } else {
            // What a build script generates is older than the run of rustc that reads it.
            let is_edited = |source: &PathBuf| !source.starts_with(target_folder) && has_changed_since(source, started);
            !sources.iter().any(is_edited) && fs::write(&note, &present).is_ok()
        };
        if !is_true {
            let _ = fs::remove_file(self.artifact());
        }
        is_true.then_some(present)
    }
}
