//! Keeps a folder of modules up to date with a folder of shaders. Build scripts and `spirv-watch` both drive this, so
//! they produce the same bytes. It is public only for `spirv-watch`, and may change in any release.
//!
//! Every [`Engine::update`] looks at the whole folder and trusts no report of what changed, so one update after any
//! sequence of edits gives what a clean build would.

mod blame;
mod crates;
mod discover;
mod failures;
mod files;
mod front_end;
mod jobs;
mod linked;
mod overlooked;
mod packs;
mod pass;
mod pipelines;
mod places;
mod process;
mod report;
mod signature;
mod store;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use spirv_backend::Error;

pub use self::crates::target_folder;
pub use self::discover::Shader;
pub(crate) use self::files::sha256;
pub(crate) use self::packs::Pack;
pub use self::pass::{compiler, interface_file};
pub use self::places::Places;
pub use self::report::{Built, Failure, Observer, Progress, Report, without_colour};
pub(crate) use self::store::CACHE;
pub use self::store::Output;
use crate::config::{self, Config};
use crate::generate::rust;
pub use crate::record::{Record, watch_dir};
pub use crate::settings::Settings;

/// Leaves room for other shaders while a few front ends hang, and keeps many slow ones from swamping the machine.
const SPARE_BACKGROUND_RUNS: usize = 4;

/// Compiles the shaders of one folder to `<name>.spv` in another.
pub struct Engine {
    /// Settings that a build script made in code.
    pub settings: Settings,
    /// The most threads to use.
    pub threads: usize,
    /// Whether an update ends without the result of a slow front end, which goes on running. A later one collects it.
    pub leaves_slow_runs: bool,
    /// Where cargo builds the shader crates.
    pub target_folder: PathBuf,
    /// Set in a build script, which also needs Rust code for each shader.
    pub(crate) rust: Option<rust::Style>,
    store: store::Store,
    failures: failures::Failures,
    front_ends: front_end::FrontEnds,
    crates: crates::Crates,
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
            leaves_slow_runs: false,
            target_folder: target_folder(output),
            rust: None,
            store: store::Store::new(folder, output),
            failures: Default::default(),
            front_ends: front_end::FrontEnds::new(),
            crates: crates::Crates::new(),
            linked: Default::default(),
            live: None,
        }
    }

    /// Compiles what is out of date. Other builds are kept out of the output folder until [`commit`](Self::commit).
    pub fn update(&mut self, observer: Observer) -> Report {
        let mut report = Report::default();
        self.live = None;
        if let Err(error) = self.try_update(observer, &mut report) {
            report.failures.push(Failure::of_folder(error));
        }
        report
    }

    fn try_update(&mut self, observer: Observer, report: &mut Report) -> Result<(), Error> {
        let folder = self.store.sources.root.clone();
        let real = discover::open(&folder)?;
        // If spirv.toml is a link, or is wrong, this is where it will be mended.
        report.places.add_route(&real, config::FILE_NAME.as_ref());
        let config = Config::load(&folder)?;
        let mut listing = discover::list(&real, &config, &mut report.places)?;
        self.store.open(listing.sources())?;
        let lowered: Vec<_> = listing.sources().filter(|source| config.front_end(source).is_some()).cloned().collect();

        let context = crates::Context {
            store: &self.store,
            config: &config,
            in_code: &self.settings,
            observer,
            threads: self.threads,
            folder: &real,
            target_folder: &self.target_folder,
        };
        let entry_points = self.crates.update(&context, &listing.manifests, report);
        listing.add_entry_points(&config, entry_points.by_source.keys());
        report.unused_settings.extend(discover::unused_settings(&folder, &config, &listing));

        let context = front_end::Context {
            store: &self.store,
            failures: &self.failures,
            observer,
            background_runs: self.leaves_slow_runs.then_some(self.threads + SPARE_BACKGROUND_RUNS),
        };
        let lowering = self.front_ends.begin(context, &listing.others);
        let mut pass = pass::Pass {
            store: &self.store,
            failures: &self.failures,
            lowering: &lowering,
            entry_points: &entry_points.by_source,
            config: &config,
            listing: &listing,
            in_code: &self.settings,
            rust: self.rust.as_ref(),
            threads: self.threads,
            linked: Default::default(),
            validators: Default::default(),
            contexts: Default::default(),
        };
        pass.link(std::mem::take(&mut self.linked), report);
        pass.compile_all(observer, report);
        self.linked = pass.linked;
        lowering.finish(lowered.iter(), report);
        pipelines::link(&self.store, &config.pipelines, &listing.shaders, report);
        report.inputs.iter().for_each(|input| report.places.add_route(&real, input));
        report.unused_settings.extend(overlooked::warnings(&folder, &config, &listing, &report.inputs));
        report.is_listed = true;
        if self.rust.is_some() {
            report.packs = packs::gather(&self.store, &report.built)?;
        }

        let mut live: HashSet<_> = listing.shaders.iter().map(|shader| pass::step_id(&shader.source)).collect();
        live.extend(report.kept.iter().map(|source| pass::step_id(source)));
        live.extend(lowered.iter().map(|source| front_end::step_id(source)));
        live.extend(listing.manifests.iter().map(|manifest| crates::step_id(manifest)));
        live.extend(report.packs.iter().map(packs::step_id));
        self.live = Some(live);
        if listing.shaders.is_empty() && report.failures.is_empty() && report.unfinished.is_empty() {
            let looked = std::path::absolute(&folder).unwrap_or(folder);
            let help = "a shader is an `.ll` file, one that spirv.toml gives a front end with `languages` or \
                `[[front-end]]`, or an entry point in a library that depends on `spirv-shader`; it must not \
                be hidden, excluded or linked";
            return Err(crate::advise(format!("there is no shader in `{}`", looked.display()), help));
        }
        Ok(())
    }

    /// Declares that no file below `folder` is a user's, so that whatever is there may be replaced.
    pub(crate) fn reserve(&mut self, folder: PathBuf) {
        self.store.reserved = folder;
    }

    /// Replaces a file of ours atomically, unless it holds these bytes already. Call it between an update and its commit.
    pub(crate) fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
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
        self.store.read(output)
    }
}
