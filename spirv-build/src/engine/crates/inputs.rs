//! What the build of a shader crate depends on.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use walkdir::{DirEntry, WalkDir};

use super::manifest;
use crate::engine::files::{self, sha256};
use crate::engine::report::Report;

/// What cargo and rustup look for in a package's folder and in each one above it.
const SETTINGS_FILES: [&str; 6] =
    [manifest::FILE_NAME, "Cargo.lock", ".cargo/config.toml", ".cargo/config", "rust-toolchain.toml", "rust-toolchain"];

/// Paths are absolute.
#[derive(Clone, Default)]
pub(super) struct Inputs {
    /// The folders of the local packages, which stand for their manifests and configuration.
    pub packages: BTreeSet<PathBuf>,
    /// A folder stands for all that is in it.
    pub sources: BTreeSet<PathBuf>,
    pub variables: BTreeSet<String>,
}

/// [`Inputs`] as they are on disk now.
#[derive(Default)]
pub(super) struct Survey {
    /// They need not exist.
    sources: BTreeSet<PathBuf>,
    settings: BTreeSet<PathBuf>,
    folders: BTreeSet<PathBuf>,
    variables: BTreeSet<String>,
}

impl Inputs {
    pub fn survey(&self) -> Survey {
        let mut survey = Survey { variables: self.variables.clone(), ..Survey::default() };
        let above: BTreeSet<_> = self.packages.iter().flat_map(|package| package.ancestors()).collect();
        survey.settings.extend(above.iter().flat_map(|folder| SETTINGS_FILES.map(|name| folder.join(name))));
        survey.sources.extend(self.packages.iter().map(|package| package.join("build.rs")));
        for source in &self.sources {
            match source.is_dir().then(|| source.canonicalize()) {
                Some(Ok(folder)) => survey.add_folder(&folder),
                _ => drop(survey.sources.insert(source.clone())),
            }
        }
        survey
    }
}

impl Survey {
    fn add_folder(&mut self, folder: &Path) {
        let is_source = |entry: &DirEntry| {
            let name = entry.file_name();
            entry.depth() == 0 || !name.as_encoded_bytes().starts_with(b".") && name != super::TARGET_FOLDER
        };
        for entry in WalkDir::new(folder).into_iter().filter_entry(is_source).flatten() {
            let paths = if entry.file_type().is_dir() { &mut self.folders } else { &mut self.sources };
            paths.insert(entry.into_path());
        }
    }

    fn files(&self) -> impl Iterator<Item = &Path> {
        self.sources.iter().chain(&self.settings).map(PathBuf::as_path)
    }

    pub fn digest(&self) -> String {
        let values: Vec<_> = self.variables.iter().map(env::var_os).collect();
        sha256(format!("{} {values:?}", stamps(self.files())))
    }

    pub fn has_changed_since(&self, time: SystemTime) -> bool {
        self.files().any(|file| has_changed_since(file, time))
    }

    /// Unlike a lock file, code is not written by the build itself.
    pub fn has_new_code_since(&self, time: SystemTime) -> bool {
        let is_code = |file: &&Path| file.extension().is_some_and(|extension| extension == "rs");
        self.files().filter(is_code).any(|file| has_changed_since(file, time))
    }

    /// Says what to watch. Settings that do not exist are left out, or every folder up to the root would be watched.
    pub fn add_to(self, report: &mut Report) {
        report.inputs.extend(self.sources);
        report.inputs.extend(self.settings.into_iter().filter(|file| file.exists()));
        report.places.folders.extend(self.folders);
        report.variables.extend(self.variables);
    }
}

/// Text that differs whenever one of `files` comes, goes or changes.
pub(super) fn stamps<'a>(files: impl Iterator<Item = &'a Path>) -> String {
    let mut text = String::new();
    for file in files {
        if let Ok(metadata) = fs::metadata(file) {
            let _ = writeln!(text, "{} {}", file.display(), files::stamp(file, &metadata));
        }
    }
    text
}

/// A time in the future comes from another machine's clock, and says nothing.
pub(super) fn has_changed_since(file: &Path, time: SystemTime) -> bool {
    fs::metadata(file).is_ok_and(|metadata| {
        files::settles_at(&metadata) > time + files::TICK && files::changed_at(&metadata) <= SystemTime::now()
    })
}
