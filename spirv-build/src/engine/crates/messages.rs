//! Reads what cargo prints with `--message-format=json`.

use std::fs;
use std::path::{Path, PathBuf};

use jzon::JsonValue;
use spirv_backend::{Diagnostic, Location};

use super::unit::Unit;
use crate::engine::report::{from_here, without_colour};

/// What rustc puts before a file's name.
const FILE_MARKS: [&str; 2] = ["--> ", "::: "];

#[derive(Default)]
pub(super) struct Messages {
    /// The libraries and macros, each after those that it depends on.
    pub units: Vec<Unit>,
    /// The folders of the local packages that have a build script.
    pub scripted: Vec<PathBuf>,
    /// Every error and warning as rustc shows it, in colour.
    pub rendered: Vec<String>,
    pub errors: Vec<Diagnostic>,
    /// The files that they point into.
    pub blamed: Vec<PathBuf>,
    /// Whether cargo had all that it needs to start compiling.
    pub has_compiled: bool,
}

impl Messages {
    pub fn parse(printed: &str) -> Self {
        let mut messages = Self::default();
        // A macro may print anything between cargo's lines.
        for message in printed.lines().filter_map(|line| jzon::parse(line).ok()) {
            let manifest = Path::new(message["manifest_path"].as_str().unwrap_or_default());
            let package = manifest.parent().unwrap_or(manifest);
            match message["reason"].as_str() {
                Some("compiler-artifact") => messages.add_artifact(&message, package),
                Some("compiler-message") => messages.add_diagnostic(&message["message"], package),
                Some("build-finished") => messages.has_compiled = true,
                _ => {}
            }
        }
        messages
    }

    fn add_artifact(&mut self, message: &JsonValue, package: &Path) {
        let target = &message["target"];
        let is_local = message["package_id"].as_str().is_some_and(|id| id.starts_with("path+"));
        if target["kind"].contains("custom-build") {
            self.scripted.extend(is_local.then(|| package.to_owned()));
            return;
        }
        self.units.push(Unit {
            package: package.to_owned(),
            root_source: target["src_path"].as_str().unwrap_or_default().into(),
            files: message["filenames"].members().filter_map(JsonValue::as_str).map(PathBuf::from).collect(),
            is_local,
            is_fresh: message["fresh"] == true,
        });
    }

    fn add_diagnostic(&mut self, diagnostic: &JsonValue, package: &Path) {
        let lines = diagnostic["rendered"].as_str().unwrap_or_default().trim_end().lines();
        self.rendered.push(lines.map(|line| with_usable_path(line, package)).collect::<Vec<_>>().join("\n"));
        if !diagnostic["level"].as_str().is_some_and(|level| level.starts_with("error")) {
            return;
        }
        let mut error = Diagnostic::new(diagnostic["message"].as_str().unwrap_or_default());
        let primary = diagnostic["spans"].members().find(|span| span["is_primary"] == true);
        if let Some(span) = primary
            && let Some(file) = span["file_name"].as_str().and_then(|name| locate(name, package))
            && let Ok(text) = fs::read_to_string(&file)
        {
            let offset = |key: &str| span[key].as_usize().unwrap_or(0);
            error = error.at(Location::new(&from_here(&file), &text, offset("byte_start")..offset("byte_end")));
            self.blamed.push(file);
        }
        self.errors.push(error);
    }
}

/// rustc names a file from the root of its workspace, which need not be where the user is.
fn with_usable_path(line: &str, package: &Path) -> String {
    let rewritten = || {
        let plain = without_colour(line);
        let position = FILE_MARKS.iter().find_map(|mark| plain.trim_start().strip_prefix(mark))?;
        let name = position.rsplitn(3, ':').last()?;
        Some(line.replacen(name, &from_here(&locate(name, package)?), 1))
    };
    rewritten().unwrap_or_else(|| line.to_owned())
}

fn locate(name: &str, package: &Path) -> Option<PathBuf> {
    package.ancestors().map(|root| root.join(name)).find(|path| path.is_file())
}
