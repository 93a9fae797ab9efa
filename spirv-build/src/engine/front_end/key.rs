//! The cache key of a front end's result.

use std::collections::{BTreeSet, HashMap};
use std::env;
use std::fmt::Write;
use std::sync::{LazyLock, Mutex};

use super::inputs::Inputs;
use crate::config::FrontEnd;
use crate::engine::files::{Files, sha256};
use crate::locked;
use crate::variants::file_of;

/// Shells, make and cargo set these afresh for each command, and they say nothing about what to compile.
const VOLATILE_VARIABLES: [&str; 9] =
    ["_", "CARGO_MAKEFLAGS", "MAKEFLAGS", "MAKELEVEL", "MFLAGS", "NUM_JOBS", "OLDPWD", "PWD", "SHLVL"];

pub(super) fn is_volatile(variable: &str) -> bool {
    VOLATILE_VARIABLES.contains(&variable)
}

fn environment_digest() -> String {
    let variables = env::vars_os().filter(|(name, _)| !is_volatile(&name.to_string_lossy()));
    sha256(format!("{:?}", variables.collect::<BTreeSet<_>>()))
}

/// Computes keys during one update. Shaders share most of their inputs, so it looks at each file once.
pub(super) struct Keys<'a> {
    files: &'a Files,
    /// The files in the shader folder that are neither compiled nor linked.
    pub others: Vec<&'a String>,
    /// Differs from one engine to the next.
    session: &'a str,
    environment: LazyLock<String>,
    versions: Mutex<HashMap<String, String>>,
    /// The digest of the `others`, for each set of them that a front end writes.
    digests_of_others: Mutex<HashMap<BTreeSet<String>, String>>,
}

impl<'a> Keys<'a> {
    pub fn new(files: &'a Files, others: Vec<&'a String>, session: &'a str) -> Self {
        let environment = LazyLock::<String>::new(environment_digest);
        Self { files, others, session, environment, versions: Mutex::default(), digests_of_others: Mutex::default() }
    }

    /// What [`Files::version`] first said in this update.
    pub fn version(&self, path: &str) -> String {
        if let Some(version) = locked(&self.versions).get(path) {
            return version.clone();
        }
        let version = self.files.version(path);
        locked(&self.versions).entry(path.to_owned()).or_insert(version).clone()
    }

    /// The key for the files as this update first saw them.
    pub fn current(&self, source: &str, front_end: &FrontEnd, inputs: &Inputs) -> String {
        self.with_versions(source, front_end, inputs, &|path| self.version(path))
    }

    pub fn with_versions(
        &self,
        source: &str,
        front_end: &FrontEnd,
        inputs: &Inputs,
        version: &dyn Fn(&str) -> String,
    ) -> String {
        let mut text = format!("{source:?} {front_end:?} {}", *self.environment);
        for path in inputs.paths() {
            text += "\0";
            text += &version(path);
        }
        if inputs.is_partial {
            // With the stamp, saving the source unchanged runs the front end again.
            let stamp = self.files.stamp(file_of(source)).ok();
            let _ = write!(text, "\0{} {stamp:?} {}", self.session, self.digest_of_others(&inputs.written));
        }
        sha256(text)
    }

    pub fn digest_of_others(&self, written: &BTreeSet<String>) -> String {
        let digest = || {
            let others = self.others.iter().filter(|path| !written.contains(**path));
            sha256(others.map(|path| format!("{path}\0{}\0", self.version(path))).collect::<String>())
        };
        locked(&self.digests_of_others).entry(written.clone()).or_insert_with(digest).clone()
    }
}
