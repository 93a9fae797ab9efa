//! Why a build failed.

use std::fmt;

use spirv_backend::Diagnostic;

use crate::engine::Failure;

/// Why a build failed. It covers every shader that did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// At least one.
    pub diagnostics: Vec<Diagnostic>,
    failures: Vec<Failure>,
}

/// The part of a build that failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The folder as a whole: its files and outputs, its settings, or a tool that all of it needs.
    Folder,
    /// A shader crate, which cargo could not build.
    Crate,
    /// A shader or a linked file.
    Shader,
    /// A `[[pipeline]]`, whose stages are missing or do not fit each other.
    Pipeline,
}

impl Error {
    /// `failures` must not be empty.
    pub(crate) fn new(mut failures: Vec<Failure>) -> Self {
        // A missing validator, or a fault in shared code, is the same for every shader.
        failures.dedup_by(|next, last| next.error == last.error);
        let diagnostics = failures.iter().flat_map(|failure| failure.error.diagnostics.clone()).collect();
        Self { diagnostics, failures }
    }

    /// The part that failed first.
    pub fn kind(&self) -> ErrorKind {
        self.failures[0].kind
    }

    /// The diagnostics in rustc's style, with or without terminal colours.
    pub fn render(&self, colour: bool) -> String {
        self.failures.iter().map(|failure| failure.render(colour)).collect::<Vec<_>>().join("\n\n")
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::new(vec![failure])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.render(false))
    }
}

impl std::error::Error for Error {}
