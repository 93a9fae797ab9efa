//! Runs the commands that turn other languages into IR.
//!
//! A result is reused only while the command, the environment and every path that the run may have read or looked for
//! are the same. Where those paths cannot all be known, no other process reuses it, and this one only until the source
//! is saved or a file in the folder that is no shader changes.

mod calls;
mod command;
mod inputs;
mod key;
mod newcomers;
mod run;
mod survey;
mod words;

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use spirv_backend::{Diagnostic, Error};

pub(super) use self::command::Program;
use self::inputs::Inputs;
use self::key::Keys;
use self::newcomers::Newcomers;
use self::run::{Outcome, Run};
use super::failures::Failures;
use super::files::{Files, sha256};
use super::report::{Observer, Progress, Report};
use super::store::{Step, Store, cache_file};
use crate::clang::INSTALL_HELP;
use crate::config::FrontEnd;
use crate::variants::file_of;
use crate::{advise, locked};

/// After this long a run is slow.
const PATIENCE: Duration = Duration::from_secs(2);
/// How often a run is checked for a reason to end it.
const CHECK_INTERVAL: Duration = Duration::from_millis(50);
/// How many runs one update makes for inputs that keep changing under them.
const MOST_RUNS: usize = 3;
/// No computed key equals this.
const NEVER_CURRENT: &str = "outdated";

pub(super) fn step_id(source: &str) -> String {
    format!("lower {source}")
}

/// What lasts from one update to the next.
pub(super) struct FrontEnds {
    session: String,
    newcomers: Newcomers,
    /// The slow runs that the last update left going, by source.
    unfinished: Mutex<HashMap<String, Job>>,
}

/// The runs that it takes to lower one source.
struct Job {
    run: Run,
    since: Instant,
    is_called_slow: bool,
    history: History,
}

/// What a job's earlier runs have shown.
struct History {
    /// The inputs of the last run that finished, in this job or before.
    inputs: Inputs,
    finished_runs: usize,
    /// A digest of what that run printed, and the inputs that changed under it.
    printed: String,
    changed: BTreeSet<String>,
    /// How long a run may last although an input other than its source has changed. The front end may have changed
    /// that itself, so this doubles with each cancellation, until a run gets to its end.
    grace: Duration,
}

impl FrontEnds {
    pub fn new() -> Self {
        let session = format!("{} {:?}", std::process::id(), SystemTime::now());
        Self { session, newcomers: Newcomers::default(), unfinished: Mutex::default() }
    }

    /// Begins an update. `others` are the files in the folder that are neither compiled nor linked.
    pub fn begin<'a>(&'a mut self, context: Context<'a>, others: &'a [String]) -> Lowering<'a> {
        let inherited = std::mem::take(&mut *locked(&self.unfinished));
        inherited.values().for_each(|job| self.newcomers.note_run(job.run.started));
        let others = self.newcomers.filter(&context.store.sources, others);
        let keys = Keys::new(&context.store.sources, others, &self.session);
        Lowering { front_ends: self, context, keys, inherited: Mutex::new(inherited), warnings: Mutex::default() }
    }
}

/// What an update lends to its front ends.
pub(super) struct Context<'a> {
    pub store: &'a Store,
    pub failures: &'a Failures,
    pub observer: Observer<'a>,
    /// How many slow runs may be left going. With none, the update waits for each.
    pub background_runs: Option<usize>,
}

/// The front ends' part in one update. Dropping it ends the runs that no source has asked for.
pub(super) struct Lowering<'a> {
    front_ends: &'a FrontEnds,
    context: Context<'a>,
    keys: Keys<'a>,
    inherited: Mutex<HashMap<String, Job>>,
    warnings: Mutex<Vec<String>>,
}

impl Lowering<'_> {
    /// The last run, if another would print the same. Its one output is the IR.
    pub fn current(&self, source: &str, front_end: &FrontEnd) -> Option<Arc<Step>> {
        self.context.store.current(&step_id(source), |fields| self.key(source, front_end, fields))
    }

    fn key(&self, source: &str, front_end: &FrontEnd, fields: &[String]) -> String {
        self.keys.current(source, front_end, &Inputs::from_fields(fields))
    }

    /// Runs `front_end` on `source`. Gives nothing if the update is halted, or is to end without this result.
    pub fn lower(&self, source: &str, front_end: &FrontEnd) -> Result<Option<Arc<Step>>, Error> {
        let inherited = locked(&self.inherited).remove(source);
        let mut job = match inherited.filter(|job| job.run.front_end == *front_end) {
            Some(job) => job,
            None => {
                let inputs = self.last_inputs(source);
                self.context.failures.check(&step_id(source), |fields| self.key(source, front_end, fields))?;
                let running = locked(&self.front_ends.unfinished).len() + locked(&self.inherited).len();
                if self.context.background_runs.is_some_and(|most| running >= most) {
                    return Ok(None);
                }
                let history =
                    History { inputs, finished_runs: 0, printed: String::new(), changed: [].into(), grace: PATIENCE };
                let run = self.start(source, front_end, &history.inputs)?;
                Job { run, since: Instant::now(), is_called_slow: false, history }
            }
        };
        loop {
            if let Some(outcome) = job.run.wait(if self.leaves_behind(&job) { Duration::ZERO } else { CHECK_INTERVAL })
            {
                self.front_ends.newcomers.note_run(job.run.started);
                if let Some(result) = self.conclude(source, &mut job, outcome) {
                    return result.map(Some);
                }
                job.run = self.start(source, front_end, &job.history.inputs)?;
                continue;
            }
            if job.is_superseded(&self.context.store.sources) {
                self.front_ends.newcomers.note_run(job.run.started);
                let history = job.into_history();
                let run = self.start(source, front_end, &history.inputs)?;
                job = Job { run, since: Instant::now(), is_called_slow: false, history };
            }
            if (self.context.observer)(Progress::Waiting).is_break() {
                return Ok(None);
            }
            if !job.is_called_slow && job.since.elapsed() >= PATIENCE {
                job.is_called_slow = true;
                let message = format!("{} has been running for {PATIENCE:?}", self.subject(source, front_end));
                let _ = (self.context.observer)(Progress::Slow(&message));
            }
            if self.leaves_behind(&job) {
                locked(&self.front_ends.unfinished).insert(source.to_owned(), job);
                return Ok(None);
            }
        }
    }

    fn leaves_behind(&self, job: &Job) -> bool {
        job.is_called_slow && self.context.background_runs.is_some()
    }

    fn subject(&self, source: &str, front_end: &FrontEnd) -> String {
        format!("`{}` on `{}`", front_end.command[0], self.context.store.sources.root.join(source).display())
    }

    /// Those of the last success, and of a failure since.
    fn last_inputs(&self, source: &str) -> Inputs {
        let id = step_id(source);
        let mut fields = self.context.failures.inputs(&id);
        fields.extend(self.context.store.last(&id).iter().flat_map(|step| step.inputs.clone()));
        Inputs::from_fields(&fields)
    }

    fn start(&self, source: &str, front_end: &FrontEnd, last: &Inputs) -> Result<Run, Error> {
        let store = self.context.store;
        // Looked at before the run, so that an edit during it is not taken to have been seen.
        self.keys.digest_of_others(&last.written);
        let others =
            self.keys.others.iter().copied().filter(|_| last.is_partial || !command::has_depfile(&front_end.command));
        let expected = last.paths().chain(&last.written).chain(others);
        Run::start(&store.sources, file_of(source), front_end, &store.temporary(), expected).map_err(|error| {
            let message = format!("cannot run {}: {error}", self.subject(source, front_end));
            let is_built_in = front_end.recipe.is_some();
            let help = if is_built_in { INSTALL_HELP } else { "install it, or correct `command` in spirv.toml" };
            let error = advise(message, help);
            let inputs = run::survey(&store.sources.root, file_of(source), &front_end.command).finish();
            self.context.failures.remember(step_id(source), NEVER_CURRENT.into(), inputs.into_fields(), error)
        })
    }

    /// Stores a run's result, or gives nothing if its inputs changed under it and it has to be repeated.
    ///
    /// Files that change under two runs in a row, and yet make no difference, are the front end's own doing.
    fn conclude(&self, source: &str, job: &mut Job, outcome: Outcome) -> Option<Result<Arc<Step>, Error>> {
        let Outcome { ir, messages, mut inputs, named } = outcome;
        let Job { run, history, .. } = job;
        if ir.is_err() {
            inputs.suspected.extend(history.inputs.reported.iter().cloned());
        }
        // In this order, a change is either in the versions and noticed, or in neither.
        let files = &self.context.store.sources;
        let versions: HashMap<_, _> = inputs.paths().map(|path| (path.clone(), files.version(path))).collect();
        let others = self.keys.others.iter().copied().filter(|_| inputs.is_partial);
        let changed: BTreeSet<_> = inputs.paths().chain(others).filter(|path| run.has_changed(path)).cloned().collect();

        let mut is_settled = changed.is_subset(&history.inputs.written);
        if !is_settled {
            let printed = sha256(ir.as_deref().unwrap_or(messages.as_bytes()));
            is_settled = printed == history.printed && changed.is_subset(&history.changed);
            history.printed = printed;
        }
        history.finished_runs += 1;
        if !is_settled && history.finished_runs < MOST_RUNS {
            inputs.written = std::mem::take(&mut history.inputs.written);
            history.inputs = inputs;
            history.changed = changed;
            return None;
        }
        let key = if is_settled {
            inputs.written = changed.difference(&inputs.reported).cloned().collect();
            // Two saves of a response file would look the same, so this is not believed for long.
            inputs.is_partial |= !inputs.written.is_disjoint(&named);
            self.keys.with_versions(source, &run.front_end, &inputs, &|path| versions[path].clone())
        } else {
            NEVER_CURRENT.to_owned()
        };

        let id = step_id(source);
        let subject = self.subject(source, &run.front_end);
        Some(match ir {
            Ok(ir) => {
                locked(&self.warnings).extend((!messages.is_empty()).then(|| format!("{subject} says:\n{messages}")));
                self.context.store.record(&id, key, inputs.into_fields(), &[(cache_file(source, "ll"), ir)])
            }
            Err(complaint) => {
                let error = Diagnostic::new(format!("{subject} {complaint}\n{messages}").trim_end()).into();
                Err(self.context.failures.remember(id, key, inputs.into_fields(), error))
            }
        })
    }

    /// Adds the warnings, and what the front ends of `sources` depend on.
    pub fn finish<'s>(self, sources: impl Iterator<Item = &'s String>, report: &mut Report) {
        report.warnings.append(&mut locked(&self.warnings));
        for inputs in sources.map(|source| self.last_inputs(source)) {
            report.inputs.extend(inputs.paths().map(Into::into));
            report.variables.extend(inputs.variables.into_iter().filter(|name| !key::is_volatile(name)));
        }
    }
}

impl Job {
    fn is_superseded(&mut self, files: &Files) -> bool {
        let History { inputs, grace, .. } = &mut self.history;
        let is_outdated = |path: &String| !inputs.written.contains(path) && self.run.has_changed(path);
        let is_overdue = self.since.elapsed() >= *grace && self.run.paths().any(is_outdated);
        if is_overdue {
            *grace *= 2;
        }
        is_overdue || self.run.has_new_source(files)
    }

    /// Ends the run.
    fn into_history(self) -> History {
        self.history
    }
}
