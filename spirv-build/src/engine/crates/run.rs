//! Runs cargo on one shader crate, until what it has made agrees with the files on disk.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, io};

use spirv_backend::{Diagnostic, Error};

use super::command::Invocation;
use super::inputs::{Inputs, stamps};
use super::messages::Messages;
use super::outcome::{Outcome, Rejection};
use super::toolchain::is_passed_on;
use crate::engine::files::sha256;
use crate::engine::process::{Exit, Process};
use crate::engine::report::{Observer, Progress};
use crate::{advise, cannot, error_of};

/// How often a run is checked for a reason to end it.
const CHECK_INTERVAL: Duration = Duration::from_millis(50);
/// A run that has lasted this long gives way to a newer save, in case a macro or a build script hangs.
const PATIENCE: Duration = Duration::from_secs(2);
/// How many runs are made for inputs that keep changing under them.
const MOST_RUNS: usize = 3;

/// How cargo refuses a package that the workspace around it neither lists nor excludes.
const NOT_A_MEMBER: &str = "believes it's in a workspace";

pub(super) struct Build<'a> {
    pub invocation: Invocation<'a>,
    pub observer: Observer<'a>,
    /// What the build may depend on, as far as that is known beforehand.
    pub expected: Inputs,
}

pub(super) struct Finished {
    /// It has no entry points yet.
    pub outcome: Outcome,
    /// Whether the inputs stayed as they were during the last run.
    pub is_settled: bool,
}

/// How a run of cargo ended.
enum Run {
    Exited(Exit),
    Superseded,
    Halted,
}

impl Build<'_> {
    /// Gives nothing if the observer calls a halt.
    pub fn run(mut self) -> Result<Option<Finished>, Error> {
        let mut runs = 1;
        loop {
            let is_last = runs == MOST_RUNS;
            let started = SystemTime::now();
            let exit = match self.run_once((!is_last).then_some(started))? {
                Run::Exited(exit) => exit,
                Run::Halted => return Ok(None),
                Run::Superseded => {
                    runs += 1;
                    continue;
                }
            };
            let messages = Messages::parse(&String::from_utf8_lossy(&exit.output));
            let complaint = String::from_utf8_lossy(&exit.messages);
            let is_unprepared = !exit.status.success() && !messages.has_compiled;
            if is_unprepared && complaint.contains(NOT_A_MEMBER) && self.invocation.foster_workspace.is_none() {
                self.invocation.foster()?;
                continue;
            }
            // Cargo does not tell a build script of `--offline`, so the network is used only if there is no other way.
            if is_unprepared && self.invocation.is_offline {
                self.invocation.is_offline = false;
                continue;
            }
            let finished =
                self.conclude(messages, (!exit.status.success()).then_some(complaint.trim_end()), started)?;
            if finished.is_settled || is_last {
                return Ok(Some(finished));
            }
            runs += 1;
        }
    }

    /// A slow run is superseded by a change after `unchanged_since`.
    fn run_once(&self, unchanged_since: Option<SystemTime>) -> Result<Run, Error> {
        let mut command = self.invocation.command();
        let program = PathBuf::from(command.get_program());
        let failed = |error| cannot("run", &program, error);
        let mut process = Process::start(&mut command).map_err(failed)?;
        let mut checked = Instant::now();
        loop {
            if let Some(exit) = process.wait(CHECK_INTERVAL).map_err(failed)? {
                return Ok(Run::Exited(exit));
            }
            if (self.observer)(Progress::Waiting).is_break() {
                return Ok(Run::Halted);
            }
            if checked.elapsed() >= PATIENCE {
                checked = Instant::now();
                if unchanged_since.is_some_and(|time| self.expected.survey().has_new_code_since(time)) {
                    return Ok(Run::Superseded);
                }
            }
        }
    }

    /// `complaint` is what cargo itself said, if it failed.
    fn conclude(&self, messages: Messages, complaint: Option<&str>, started: SystemTime) -> Result<Finished, Error> {
        let Messages { units, scripted, mut rendered, errors, blamed, .. } = messages;
        let target_folder = self.invocation.target_folder;
        let local: Vec<_> = units.iter().filter(|unit| unit.is_local).collect();
        let audits: Vec<_> = local.iter().map(|unit| unit.audit(target_folder, started)).collect();

        let mut outcome = Outcome { is_scripted: !scripted.is_empty(), ..Outcome::default() };
        if let Some(complaint) = complaint {
            outcome.inputs = self.expected.clone();
            outcome.inputs.sources.extend(blamed);
            let from_cargo = || Diagnostic::new(complaint.strip_prefix("error: ").unwrap_or(complaint)).into();
            let error = error_of(errors).unwrap_or_else(from_cargo);
            rendered.push(complaint.to_owned());
            outcome.rejection = Some(Rejection { error, transcript: rendered.join("\n\n") });
        } else {
            let package = &self.invocation.package.folder;
            let is_root = |folder: &Path| folder.canonicalize().is_ok_and(|folder| folder == *package);
            let root = units.iter().find(|unit| is_root(&unit.package) && unit.ir_folder(target_folder).is_some());
            let root = root.ok_or_else(|| {
                advise(format!("cargo made nothing of `{}`", package.display()), "give the package a library")
            })?;
            outcome.inputs.sources.extend(root.all_sources()?);
            for folder in units.iter().filter_map(|unit| unit.ir_folder(target_folder)) {
                let list = || fs::read_dir(&folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>();
                outcome.ir_files.extend(list().map_err(|error| cannot("read", &folder, error))?);
            }
            // Cargo reports units in the order in which they finish.
            let own_folder = root.ir_folder(target_folder);
            outcome.ir_files.sort_by_cached_key(|file| (file.parent() != own_folder.as_deref(), file.clone()));
            let mut origins: Vec<_> = audits.iter().collect();
            origins.sort();
            outcome.digest = sha256(format!("{} {origins:?}", stamps(outcome.ir_files.iter().map(PathBuf::as_path))));
            outcome.warnings = rendered;
        }
        let inputs = &mut outcome.inputs;
        inputs.sources.extend(scripted);
        inputs.sources.retain(|source| !source.starts_with(target_folder));
        inputs.packages.extend(local.iter().map(|unit| unit.package.clone()));
        inputs.variables.extend(local.iter().flat_map(|unit| unit.variables()).filter(|name| is_passed_on(name)));
        let is_settled = audits.iter().all(Option::is_some) && !inputs.survey().has_changed_since(started);
        Ok(Finished { outcome, is_settled })
    }
}
