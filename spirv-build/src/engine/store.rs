//! The output folder, and the journal that says how each file in it was made.
//!
//! The journal is believed only as far as it can be checked: a step is current if its key can be computed again from
//! today's inputs and its outputs have their digests. Damage to the journal or to an output therefore costs a
//! recompilation and nothing else. A step is journalled before its outputs are written, so that even after a kill
//! every file of ours is known, and can be pruned.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use spirv_backend::Error;

use super::files::{Files, identity, sha256, stamp};
use super::signature;
use crate::{advise, cannot, locked};

/// The hidden folder, among the outputs, that holds everything but the modules.
pub(crate) const CACHE: &str = ".spirv-cache";

/// A short, portable path for something derived from `source`. People see it in errors about a front end's IR.
pub(super) fn cache_file(source: &str, extension: &str) -> String {
    let name = source.rsplit('/').next().unwrap_or(source).chars().take(40);
    let name: String = name.map(|c| if c.is_ascii_alphanumeric() || c == '.' { c } else { '_' }).collect();
    format!("{CACHE}/{}-{name}.{extension}", &sha256(source)[..12])
}

/// No computed key equals this.
const UNFINISHED: &str = "unfinished";

/// A file that a step wrote.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    /// From the output folder, separated by `/`.
    pub path: String,
    /// The SHA-256 of its contents.
    pub digest: String,
}

/// One run of a front end or of the compiler.
pub(super) struct Step {
    key: String,
    /// What the run turned out to depend on: included files, or linked symbols.
    pub inputs: Vec<String>,
    pub outputs: Vec<Output>,
}

#[derive(Default)]
struct State {
    steps: HashMap<String, Arc<Step>>,
    /// The outputs of steps that were replaced or dropped.
    retired: Vec<Output>,
    changed: bool,
}

pub(super) struct Store {
    pub sources: Files,
    pub outputs: Files,
    state: Mutex<State>,
    cache: PathBuf,
    /// A folder in which no file is a user's.
    pub reserved: PathBuf,
    /// The identities of the sources that have the extension of a module.
    lookalike_sources: HashSet<String>,
    /// Held from `open` to `commit`. The system releases it if we are killed.
    lock: Option<File>,
    /// The journal as we left it. Any other stamp means that another build has been here.
    journal_stamp: Option<String>,
    /// Set from one commit to the next, unless another build comes between. Outputs are then checked at the commit,
    /// after apps have been served, which takes two thirds of the system calls out of a reload's time.
    trusts_outputs: bool,
    /// Whether the last commit found that trust misplaced.
    pub is_damaged: bool,
    temporaries: AtomicUsize,
}

impl Store {
    pub fn new(folder: &Path, output: &Path) -> Self {
        Self {
            sources: Files::new(folder.to_owned()),
            outputs: Files::new(output.to_owned()),
            state: Mutex::default(),
            cache: output.join(CACHE),
            reserved: output.join(CACHE),
            lookalike_sources: HashSet::new(),
            lock: None,
            journal_stamp: None,
            trusts_outputs: false,
            is_damaged: false,
            temporaries: AtomicUsize::new(0),
        }
    }

    fn journal(&self) -> PathBuf {
        self.cache.join("journal")
    }

    fn current_journal_stamp(&self) -> Option<String> {
        fs::metadata(self.journal()).ok().map(|metadata| stamp(&self.journal(), &metadata))
    }

    /// Waits until no other build uses the folder, and catches up with what they did.
    pub fn open<'a>(&mut self, sources: impl Iterator<Item = &'a String>) -> Result<(), Error> {
        let is_lookalike =
            |source: &&String| Path::new(source).extension().is_some_and(|it| it.eq_ignore_ascii_case("spv"));
        self.lookalike_sources =
            sources.filter(is_lookalike).filter_map(|it| identify(&self.sources.root.join(it))).collect();
        let scratch = self.cache.join("tmp");
        fs::create_dir_all(&scratch).map_err(|error| cannot("create", &scratch, error))?;
        if self.lock.is_some() {
            return Ok(());
        }
        self.lock = Some(lock(&self.cache.join("lock"))?);
        // Later, a front end that an earlier update left running may have its depfile here.
        if self.temporaries.load(Ordering::Relaxed) == 0 {
            for left_by_a_kill in fs::read_dir(&scratch).into_iter().flatten().flatten() {
                let _ = fs::remove_file(left_by_a_kill.path());
            }
        }
        if self.journal_stamp.is_none() || self.journal_stamp != self.current_journal_stamp() {
            self.trusts_outputs = false;
            self.load(&String::from_utf8_lossy(&fs::read(self.journal()).unwrap_or_default()));
        }
        Ok(())
    }

    /// Each field ends with a NUL, which no path holds, and an empty field ends a record.
    fn load(&self, journal: &str) {
        let mut state = State::default();
        let mut record = Vec::new();
        for field in journal.split_terminator('\0') {
            if !field.is_empty() {
                record.push(field);
                continue;
            }
            match record[..] {
                ["source", path, stamp, digest] => self.sources.restore(path, stamp, digest),
                ["output", path, stamp, digest] => self.outputs.restore(path, stamp, digest),
                ["retired", path, digest] => state.retired.push(Output { path: path.into(), digest: digest.into() }),
                ["step", id, key, count, ref rest @ ..] => {
                    if let Some(step) = Step::decode(key, count, rest) {
                        state.insert(id, Arc::new(step));
                    }
                }
                _ => {}
            }
            record.clear();
        }
        state.changed = false;
        *locked(&self.state) = state;
    }

    /// The latest run of a step, current or not.
    pub fn last(&self, id: &str) -> Option<Arc<Step>> {
        locked(&self.state).steps.get(id).cloned()
    }

    /// The latest run of a step, if running it again would change nothing. `key` is given the step's inputs.
    pub fn current(&self, id: &str, key: impl FnOnce(&[String]) -> String) -> Option<Arc<Step>> {
        let step = self.last(id).filter(|step| step.key == key(&step.inputs))?;
        if self.trusts_outputs || self.is_intact(&step) {
            return Some(step);
        }
        // It must stay outdated even if it cannot be repaired now, and outputs come to be trusted again.
        locked(&self.state).steps.insert(id.to_owned(), Arc::new(step.unfinished()));
        None
    }

    fn is_intact(&self, step: &Step) -> bool {
        step.outputs.iter().all(|output| self.holds(output))
    }

    fn holds(&self, output: &Output) -> bool {
        self.outputs.digest(&output.path).is_ok_and(|actual| actual == output.digest)
    }

    /// The contents of an output, if they are still what was written.
    pub fn read(&self, output: &Output) -> Option<Vec<u8>> {
        let contents = self.outputs.read(&output.path).ok()?;
        (contents.digest == output.digest).then_some(contents.bytes)
    }

    /// Stores a run of a step and the files that it made.
    pub fn record(
        &self,
        id: &str,
        key: String,
        inputs: Vec<String>,
        files: &[(String, Vec<u8>)],
    ) -> Result<Arc<Step>, Error> {
        let outputs = files.iter().map(|(path, bytes)| Output { path: path.clone(), digest: sha256(bytes) }).collect();
        let step = Arc::new(Step { key, inputs, outputs });
        files.iter().try_for_each(|(path, bytes)| self.check_ownership(&self.outputs.root.join(path), bytes))?;
        // The leading NULs end whatever record a full disk may have cut short.
        let mut entry = String::from("\0\0");
        step.encode(id, &mut entry);
        {
            let mut state = locked(&self.state);
            let journal = File::options().create(true).append(true).open(self.journal());
            let appended = journal.and_then(|mut journal| journal.write_all(entry.as_bytes()));
            appended.map_err(|error| cannot("write", &self.journal(), error))?;
            // The step is not current until its files are all there.
            state.insert(id, Arc::new(step.unfinished()));
        }
        for (output, (path, bytes)) in step.outputs.iter().zip(files) {
            let full = self.outputs.root.join(path);
            self.replace(&full, bytes)?;
            self.outputs.wrote(path, &output.digest).map_err(|error| cannot("read", &full, error))?;
        }
        locked(&self.state).steps.insert(id.to_owned(), step.clone());
        Ok(step)
    }

    /// A name for a scratch file, on the outputs' file system.
    pub fn temporary(&self) -> PathBuf {
        self.cache.join(format!("tmp/{}-{}", std::process::id(), self.temporaries.fetch_add(1, Ordering::Relaxed)))
    }

    /// Like [`replace`](Self::replace), but fails if the file is not ours.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        self.check_ownership(path, bytes)?;
        self.replace(path, bytes)
    }

    /// Fails if writing `bytes` to `path` would destroy something that we did not write.
    fn check_ownership(&self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        if path.starts_with(&self.cache) || path.starts_with(&self.reserved) {
            return Ok(());
        }
        let Ok(metadata) = fs::symlink_metadata(path) else { return Ok(()) };
        let is_signed = || {
            let mut start = Vec::new();
            let read = File::open(path).and_then(|file| file.take(signature::LENGTH).read_to_end(&mut start));
            read.is_ok() && signature::has_same_maker(&start, bytes)
        };
        let objection = if self.lookalike_sources.contains(&identity(path, &metadata)) {
            "it is a source"
        } else if metadata.is_file() && is_signed() || has_contents(path, bytes) {
            return Ok(());
        } else {
            "spirv-build did not write it"
        };
        let message = format!("will not replace `{}`: {objection}", path.display());
        Err(advise(message, "move or delete it, or choose another output folder"))
    }

    /// Replaces a file atomically, unless it holds these bytes already.
    fn replace(&self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        if has_contents(path, bytes) {
            return Ok(());
        }
        let temporary = self.temporary();
        let replace = || {
            fs::write(&temporary, bytes)?;
            fs::rename(&temporary, path).or_else(|_| {
                fs::create_dir_all(path.parent().unwrap_or(path))?;
                fs::rename(&temporary, path)
            })
        };
        replace().map_err(|error| {
            let _ = fs::remove_file(&temporary);
            cannot("write", path, error)
        })
    }

    /// Prunes the steps that are not `live`, saves the journal and lets other builds in.
    pub fn commit(&mut self, live: Option<&HashSet<String>>) -> Result<(), Error> {
        self.is_damaged = false;
        let Some(_lock) = self.lock.take() else { return Ok(()) };
        self.journal_stamp = None;
        let mut state = locked(&self.state);
        if let Some(live) = live {
            let dropped: Vec<_> = state.steps.extract_if(|id, _| !live.contains(id)).collect();
            state.changed |= !dropped.is_empty();
            state.retired.extend(dropped.iter().flat_map(|(_, step)| step.outputs.clone()));
        }
        self.prune(&mut state);
        self.is_damaged =
            self.trusts_outputs && !state.steps.values().all(|step| step.key == UNFINISHED || self.is_intact(step));
        self.trusts_outputs = !self.is_damaged;
        if self.sources.sweep() | self.outputs.sweep() | std::mem::take(&mut state.changed) {
            self.replace(&self.journal(), self.encode(&state).as_bytes())?;
        }
        self.journal_stamp = self.current_journal_stamp();
        Ok(())
    }

    /// Deletes the retired files that no step claims, provided that they still hold what we wrote.
    fn prune(&self, state: &mut State) {
        state.retired.retain(|old| self.holds(old));
        if state.retired.is_empty() {
            return;
        }
        let outputs = state.steps.values().flat_map(|step| &step.outputs);
        let claims: HashMap<&str, &str> = outputs.map(|output| (&*output.path, &*output.digest)).collect();
        // Where the file system ignores case, an old name may lead to a new output.
        let retired_digests: HashSet<_> = state.retired.iter().map(|old| old.digest.clone()).collect();
        let twins = claims.iter().filter(|(_, digest)| retired_digests.contains(**digest));
        let identify_output = |path: &str| identify(&self.outputs.root.join(path));
        let claimed_files: HashSet<_> = twins.filter_map(|(path, _)| identify_output(path)).collect();
        state.retired.retain(|old| match claims.get(&*old.path) {
            // The write that should have replaced it never happened, so it has to be remembered.
            Some(digest) => *digest != old.digest,
            None if identify_output(&old.path).is_some_and(|file| claimed_files.contains(&file)) => false,
            None => self.delete(Path::new(&old.path)).is_err(),
        });
    }

    fn delete(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(self.outputs.root.join(path))?;
        // Removing a folder fails unless it is empty.
        let mut folders = path.ancestors().skip(1).filter(|folder| folder.file_name().is_some());
        let _ = folders.try_for_each(|folder| fs::remove_dir(self.outputs.root.join(folder)));
        Ok(())
    }

    fn encode(&self, state: &State) -> String {
        let mut journal = String::new();
        for (kind, files) in [("source", &self.sources), ("output", &self.outputs)] {
            files.for_each(|path, stamp, digest| push_record(&mut journal, &[kind, path, stamp, digest]));
        }
        state.retired.iter().for_each(|old| push_record(&mut journal, &["retired", &old.path, &old.digest]));
        state.steps.iter().for_each(|(id, step)| step.encode(id, &mut journal));
        journal
    }
}

impl State {
    fn insert(&mut self, id: &str, step: Arc<Step>) {
        if let Some(old) = self.steps.insert(id.to_owned(), step.clone()) {
            self.retired.extend(old.outputs.iter().filter(|output| !step.outputs.contains(output)).cloned());
        }
        self.changed = true;
    }
}

impl Step {
    fn unfinished(&self) -> Self {
        Self { key: UNFINISHED.into(), inputs: self.inputs.clone(), outputs: self.outputs.clone() }
    }

    fn encode(&self, id: &str, journal: &mut String) {
        let count = self.outputs.len().to_string();
        let mut fields = vec!["step", id, &self.key, &count];
        self.outputs.iter().for_each(|output| fields.extend_from_slice(&[&output.path, &output.digest]));
        fields.extend(self.inputs.iter().map(String::as_str));
        push_record(journal, &fields);
    }

    fn decode(key: &str, count: &str, rest: &[&str]) -> Option<Self> {
        let (outputs, inputs) = rest.split_at_checked(usize::from(count.parse::<u8>().ok()?) * 2)?;
        Some(Self {
            key: key.to_owned(),
            inputs: inputs.iter().map(|&input| input.to_owned()).collect(),
            outputs: outputs.chunks(2).map(|pair| Output { path: pair[0].into(), digest: pair[1].into() }).collect(),
        })
    }
}

/// Waits for the lock on a file, which is held until the result is dropped.
pub(super) fn lock(path: &Path) -> Result<File, Error> {
    let file = File::create(path).map_err(|error| cannot("create", path, error))?;
    match file.lock() {
        // Like cargo, carry on where the file system has no locks.
        Err(error) if error.kind() != io::ErrorKind::Unsupported => Err(cannot("lock", path, error)),
        _ => Ok(file),
    }
}

fn identify(path: &Path) -> Option<String> {
    Some(identity(path, &fs::metadata(path).ok()?))
}

fn has_contents(path: &Path, bytes: &[u8]) -> bool {
    let has_size = fs::metadata(path).is_ok_and(|metadata| metadata.len() == bytes.len() as u64);
    has_size && fs::read(path).is_ok_and(|old| old == bytes)
}

fn push_record(journal: &mut String, fields: &[&str]) {
    for field in fields {
        journal.push_str(field);
        journal.push('\0');
    }
    journal.push('\0');
}
