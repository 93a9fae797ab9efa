//! What an update tells its caller, while it runs and afterwards.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use spirv_backend::Error;

use super::discover::Shader;
use super::packs::Pack;
use super::places::Places;
use super::store::{Output, Step};
use crate::ErrorKind;
use crate::pipeline::Pipeline;

/// What an update is doing.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// It has dealt with one more of the outdated shaders.
    Compiled {
        /// How many so far.
        done: usize,
        /// How many there are.
        total: usize,
    },
    /// It is starting cargo on the shader crate with this manifest.
    Building(&'a str),
    /// It is waiting for a front end or for cargo.
    Waiting,
    /// A front end is taking long. The text says which.
    Slow(&'a str),
}

/// Follows an update, and may halt it.
pub type Observer<'a> = &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync);

/// A shader whose module is up to date.
#[derive(Clone)]
pub struct Built {
    /// Which one.
    pub shader: Shader,
    /// How long it took, if this update compiled it.
    pub elapsed: Option<Duration>,
    pub(super) step: Arc<Step>,
}

impl Built {
    /// The SPIR-V file.
    pub fn module(&self) -> &Output {
        &self.step.outputs[0]
    }

    /// The file that describes its interface to `spirv-reload`.
    pub fn interface(&self) -> &Output {
        &self.step.outputs[1]
    }

    /// Its interface in Rust, in a build script.
    pub(crate) fn code(&self) -> &Output {
        &self.step.outputs[2]
    }

    /// Its stored reflection, if it is a stage of a pipeline.
    pub(super) fn reflection(&self) -> &Output {
        &self.step.outputs[self.step.outputs.len() - 1]
    }
}

/// A shader, linked file or crate that could not be compiled. A shader keeps its last good module.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// What failed.
    pub kind: ErrorKind,
    /// The path from the shader folder, or `pipeline "name"`. It is empty if the fault lies with the folder as a whole.
    pub source: String,
    /// What is wrong.
    pub error: Error,
    /// The same as another compiler has rendered it, in colour.
    transcript: Option<String>,
}

impl Failure {
    /// A fault of the folder as a whole.
    pub fn of_folder(error: Error) -> Self {
        Self { kind: ErrorKind::Folder, source: String::new(), error, transcript: None }
    }

    pub(crate) fn of_shader(source: &str, error: Error) -> Self {
        Self { kind: ErrorKind::Shader, source: source.to_owned(), error, transcript: None }
    }

    pub(super) fn of_crate(manifest: &str, error: Error) -> Self {
        Self { kind: ErrorKind::Crate, source: manifest.to_owned(), error, transcript: None }
    }

    pub(super) fn of_pipeline(subject: String, error: Error) -> Self {
        Self { kind: ErrorKind::Pipeline, source: subject, error, transcript: None }
    }

    pub(super) fn shown_as(self, transcript: String) -> Self {
        Self { transcript: Some(transcript), ..self }
    }

    /// The error in rustc's style, with or without terminal colours.
    pub fn render(&self, colour: bool) -> String {
        match &self.transcript {
            Some(transcript) if colour => transcript.clone(),
            Some(transcript) => without_colour(transcript),
            None => self.error.render(colour),
        }
    }
}

/// A path as messages show it: from the current folder, if it lies below that.
pub(super) fn from_here(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}

/// Removes the sequences `ESC [ … m`, which are the only ones that rustc prints.
pub fn without_colour(text: &str) -> String {
    let mut parts = text.split("\x1b[");
    let first = parts.next();
    first.into_iter().chain(parts.map(|part| part.split_once('m').map_or(part, |(_, rest)| rest))).collect()
}

/// The state of the folder after an update.
#[derive(Default)]
#[non_exhaustive]
pub struct Report {
    /// Sorted by path, folder by folder.
    pub built: Vec<Built>,
    /// In a build script, the modules of `built`.
    pub(crate) packs: Vec<Pack>,
    /// Those whose stages are all built, and fit.
    pub(crate) pipelines: Vec<Pipeline>,
    /// Linked files come first.
    pub failures: Vec<Failure>,
    /// The sources that have no result yet, because the update was halted or left a slow front end running.
    pub unfinished: Vec<String>,
    /// The entry points that keep their last good module, because their crate has no result.
    pub kept: Vec<String>,
    /// rustc's warnings as it shows them, in colour. They are in every report until they are mended.
    pub rustc_warnings: Vec<String>,
    /// What front ends printed in runs that succeeded.
    pub warnings: Vec<String>,
    /// Settings and files that have no effect. Unlike warnings, they are in every report until they are mended.
    pub unused_settings: Vec<String>,
    /// What to watch for changes.
    pub places: Places,
    /// The paths that front ends, crates and validators depend on, from the shader folder. They need not exist.
    pub inputs: BTreeSet<PathBuf>,
    /// The environment variables that they are known to read.
    pub variables: BTreeSet<String>,
    /// Whether the folder could be listed. If not, nothing is known of its shaders, and none is pruned.
    pub is_listed: bool,
}

impl Report {
    /// Each crate repeats the warnings of the dependencies that it shares with others.
    pub(super) fn add_rustc_warning(&mut self, warning: &String) {
        if !self.rustc_warnings.contains(warning) {
            self.rustc_warnings.push(warning.clone());
        }
    }
}
