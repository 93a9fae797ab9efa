//! Keeps a folder of modules up to date with a folder of shaders. Build scripts and `spirv-watch` both drive this, so
//! they produce the same bytes. A build script needs only [`Build`](crate::Build).
//!
//! Every [`Engine::update`] looks at the whole folder and trusts no report of what changed, so one update after any
//! sequence of edits gives what a clean build would.

mod discover;
mod failures;
mod files;
mod front_end;
mod jobs;
mod linked;
mod pass;
mod store;

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use spirv_backend::Error;

pub use self::discover::{Places, Shader};
pub(crate) use self::files::sha256;
pub use self::store::Output;
use crate::config::Config;
use crate::generate::rust;
pub use crate::record::{Record, watch_dir};
pub use crate::settings::Settings;

/// Identifies the compiler by its version and its sources, and by those of this crate, which describes its modules.
pub fn compiler() -> String {
    format!("{}.{}", spirv_backend::IDENTITY, env!("SOURCE_HASH"))
}

/// The hidden folder, among the outputs, that holds everything but the modules.
pub(crate) const CACHE: &str = ".spirv-cache";

/// Is told how many of the outdated shaders are done, and how many there are. It may halt the update.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) -> ControlFlow<()> + Sync);

/// A shader whose module is up to date.
#[derive(Clone)]
pub struct Built {
    /// Which one.
    pub shader: Shader,
    /// How long it took, if this update compiled it.
    pub elapsed: Option<Duration>,
    step: Arc<store::Step>,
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

    /// Its Rust module, in a build script.
    pub(crate) fn code(&self) -> &Output {
        &self.step.outputs[2]
    }
}

/// A shader or linked file that could not be compiled. A shader keeps its last good module.
#[derive(Clone, Debug)]
pub struct Failure {
    /// The path from the shader folder. It is empty if the fault lies with the folder or its `spirv.toml`.
    pub source: String,
    /// What is wrong.
    pub error: Error,
}

/// The state of the folder after an update.
#[derive(Default)]
pub struct Report {
    /// Sorted by path, folder by folder.
    pub built: Vec<Built>,
    /// Linked files come first.
    pub failures: Vec<Failure>,
    /// What front ends printed in runs that succeeded.
    pub warnings: Vec<String>,
    /// Settings that have no effect. Unlike warnings, they are in every report until they are mended.
    pub unused_settings: Vec<String>,
    /// What to watch for changes.
    pub places: Places,
    /// Whether the folder could be listed. If not, nothing is known of its shaders, and none is pruned.
    pub is_listed: bool,
}

/// Compiles the shaders of one folder to `<name>.spv` in another.
pub struct Engine {
    /// Settings that a build script made in code.
    pub settings: Settings,
    /// The most threads to use.
    pub threads: usize,
    /// Set in a build script, which also needs Rust code for each shader.
    pub(crate) rust: Option<rust::Style>,
    store: store::Store,
    failures: failures::Failures,
    linked: linked::Linked,
    /// The steps that the latest listing calls for.
    live: Option<HashSet<String>>,
}

impl Engine {
    /// Touches no file yet.
    pub fn new(folder: &Path, output: &Path) -> Self {
        Self {
            settings: Settings::default(),
            threads: jobs::default_threads(),
            rust: None,
            store: store::Store::new(folder, output),
            failures: Default::default(),
            linked: Default::default(),
            live: None,
        }
    }

    /// Compiles what is out of date. Other builds are kept out of the output folder until [`commit`](Self::commit).
    pub fn update(&mut self, progress: Progress) -> Report {
        let mut report = Report::default();
        self.live = None;
        if let Err(error) = self.try_update(progress, &mut report) {
            report.failures.push(Failure { source: String::new(), error });
        }
        report.places.files.sort();
        report.places.files.dedup();
        report
    }

    fn try_update(&mut self, progress: Progress, report: &mut Report) -> Result<(), Error> {
        let folder = self.store.sources.root.clone();
        // If spirv.toml is a link, or is wrong, this is where it will be mended.
        report.places.files.extend(folder.join(crate::config::FILE_NAME).canonicalize());
        let config = Config::load(&folder)?;
        let listing = discover::list(&folder, &config, &mut report.places)?;
        report.unused_settings = discover::unused_settings(&folder, &config, &listing);
        self.store.open()?;

        let mut pass = pass::Pass {
            store: &self.store,
            failures: &self.failures,
            config: &config,
            listing: &listing,
            in_code: &self.settings,
            rust: self.rust.as_ref(),
            threads: self.threads,
            linked: Default::default(),
            programs: Mutex::default(),
            digest_of_others: Default::default(),
            contexts: Mutex::default(),
            warnings: Mutex::default(),
        };
        pass.link(std::mem::take(&mut self.linked), report);
        pass.compile_all(progress, report);
        report.places.files.extend(pass.external_inputs());
        report.warnings = std::mem::take(&mut locked(&pass.warnings));
        report.is_listed = true;
        self.linked = pass.linked;

        let compiled = listing.shaders.iter().map(|shader| pass::step_id(&shader.source));
        let lowered = listing.sources().filter(|source| config.front_end(source).is_some());
        self.live = Some(compiled.chain(lowered.map(|source| front_end::step_id(source))).collect());
        if listing.shaders.is_empty() {
            let looked = std::path::absolute(&folder).unwrap_or(folder);
            let help = "a shader is an `.ll` file, or one that spirv.toml gives a `[[front-end]]`; it must not be \
                hidden, excluded or linked";
            return Err(crate::advise(format!("there is no shader in `{}`", looked.display()), help));
        }
        Ok(())
    }

    /// Replaces a file atomically, unless it holds these bytes already. Call it between an update and its commit.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        self.store.write(path, bytes)
    }

    /// Prunes the outputs of sources that the latest update did not find, and saves the cache.
    ///
    /// This is a step of its own because editors remove a file for a moment while they save it.
    pub fn commit(&mut self) -> Result<(), Error> {
        self.store.commit(self.live.take().as_ref())
    }

    /// Whether the last commit found that an output has been changed or deleted. Another update repairs it.
    pub fn needs_repair(&self) -> bool {
        self.store.is_damaged
    }

    /// The contents of an output, if they are still what was written.
    pub fn read(&self, output: &Output) -> Option<Vec<u8>> {
        let (bytes, digest) = self.store.outputs.read(&output.path).ok()?;
        (digest == output.digest).then_some(bytes)
    }
}

/// Where a shader's interface is described, from an engine's output folder or a [`Record`]'s.
pub fn interface_file(shader: &Shader) -> String {
    cache_file(&shader.source, "interface")
}

/// A short, portable path for something derived from `source`. People see it in errors about a front end's IR.
fn cache_file(source: &str, extension: &str) -> String {
    let name = source.rsplit('/').next().unwrap_or(source).chars().take(40);
    let name: String = name.map(|c| if c.is_ascii_alphanumeric() || c == '.' { c } else { '_' }).collect();
    format!("{CACHE}/{}-{name}.{extension}", &sha256(source)[..12])
}

/// No critical section here leaves its data half changed, so a poisoned lock is as good as any.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
