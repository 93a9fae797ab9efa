//! One run of a front end, and what changed on disk while it lasted.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{self, Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use spirv_backend::MAX_SOURCE_BYTES;

use super::calls::{Calls, Printed};
use super::command::{self, DEPFILE, Program};
use super::inputs::Inputs;
use super::survey::Survey;
use crate::config::FrontEnd;
use crate::depfile;
use crate::engine::files::{Files, changed_at, stamp};

/// As much as anyone reads of a front end's messages.
const MESSAGE_BYTES_SHOWN: usize = 64 << 10;

pub(super) struct Run {
    pub front_end: FrontEnd,
    pub started: SystemTime,
    calls: Calls,
    root: PathBuf,
    source: String,
    source_version: String,
    depfile: PathBuf,
    /// The stamp, from before the start, of each file that was expected to be an input.
    stamps: BTreeMap<String, Option<String>>,
}

/// What a run came to.
pub(super) struct Outcome {
    /// The IR, or what went wrong.
    pub ir: Result<Vec<u8>, String>,
    pub messages: String,
    pub inputs: Inputs,
    /// The inputs that the command names.
    pub named: BTreeSet<String>,
}

/// The inputs that are known before a run.
pub(super) fn survey<'a>(root: &'a Path, source: &'a str, command: &[String]) -> Survey<'a> {
    let program = Program::locate(root, &command[0]);
    Survey::of_command(root, source, &program, &command::arguments(command, source, ""))
}

impl Run {
    /// `expected` are further inputs, such as those of the last run.
    pub fn start<'a>(
        files: &Files,
        source: &str,
        front_end: &FrontEnd,
        depfile: &Path,
        expected: impl Iterator<Item = &'a String>,
    ) -> io::Result<Self> {
        let root = &files.root;
        let command = &front_end.command;
        let source_version = files.version(source);
        let depfile = path::absolute(depfile)?;
        let mut inputs = survey(root, source, command).finish();
        inputs.suspected.extend(expected.cloned());
        let stamps = inputs.paths().map(|path| (path.clone(), file_stamp(&root.join(path)))).collect();
        let started = SystemTime::now();
        let arguments = command::arguments(command, source, &depfile.to_string_lossy());
        let program = Program::locate(root, &command[0]).path;
        let calls = Calls::start(program, &arguments, root, front_end.recipe.clone(), depfile.with_extension("in"))?;
        Ok(Self {
            front_end: front_end.clone(),
            started,
            calls,
            root: root.to_owned(),
            source: source.to_owned(),
            source_version,
            depfile,
            stamps,
        })
    }

    /// The expected inputs.
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.stamps.keys()
    }

    /// Whether the source has other contents than at the start.
    pub fn has_new_source(&self, files: &Files) -> bool {
        self.has_changed(&self.source) && files.version(&self.source) != self.source_version
    }

    /// Whether a file is not what it was at the start.
    pub fn has_changed(&self, path: &str) -> bool {
        let full = self.root.join(path);
        match self.stamps.get(path) {
            Some(stamp) => *stamp != file_stamp(&full),
            None => [fs::metadata(&full), fs::symlink_metadata(&full)]
                .into_iter()
                .flatten()
                .any(|metadata| !metadata.is_dir() && changed_at(&metadata) > self.started),
        }
    }

    /// Gives nothing if the front end still runs after `time`.
    pub fn wait(&mut self, time: Duration) -> Option<Outcome> {
        let Printed { output, messages } = self.calls.wait(time)?;
        let includes = self.includes();
        let mut shown = String::from_utf8_lossy(&messages[..messages.len().min(MESSAGE_BYTES_SHOWN)]).into_owned();
        if messages.len() > MESSAGE_BYTES_SHOWN {
            shown += &format!("\n({} more bytes)", messages.len() - MESSAGE_BYTES_SHOWN);
        }
        let ir = match output {
            Ok(ir) if ir.is_empty() => Err("printed no IR to its standard output".to_owned()),
            Ok(_) if includes.is_none() && command::has_depfile(&self.front_end.command) => {
                Err(format!("wrote nothing to `{DEPFILE}`"))
            }
            other => other,
        };

        let mut survey = survey(&self.root, &self.source, &self.front_end.command);
        survey.add_includes(includes.as_deref().unwrap_or_default());
        if ir.is_err() || includes.is_none() {
            survey.add_hints(&shown);
        }
        let named = std::mem::take(&mut survey.named);
        Some(Outcome { ir, messages: shown.trim_end().to_owned(), inputs: survey.finish(), named })
    }

    fn includes(&self) -> Option<Vec<String>> {
        fs::metadata(&self.depfile).ok().filter(|metadata| metadata.len() <= MAX_SOURCE_BYTES as u64)?;
        Some(depfile::parse(&String::from_utf8_lossy(&fs::read(&self.depfile).ok()?)))
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.depfile);
    }
}

fn file_stamp(path: &Path) -> Option<String> {
    fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|metadata| stamp(path, &metadata))
}
