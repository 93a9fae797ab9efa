//! Drives the engine, publishes its results for apps, and reports what is new.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;
use std::{env, fs, io};

use spirv_backend::{Diagnostic, Error};
use spirv_build::engine::{self, Built, Engine, Failure, Places, Progress, Report};
use spirv_reload::manifest::{self, Entry, Manifest, Publisher};
use spirv_reload::{Problem, interface};

use crate::changes::Stop;
use crate::console::{Console, Event};
use crate::folder::{Folder, Origin};
use crate::package::Build;

/// A shader as apps were last told of it.
struct Published {
    /// The digests of its module and of its interface.
    digests: [String; 2],
    checksum: u64,
    interface: String,
}

pub struct Session {
    pub console: Console,
    folder: Folder,
    engine: Engine,
    /// Absent if `--once` runs beside a watcher, which then speaks to apps.
    publisher: Option<Publisher>,
    build: Option<Build>,
    /// What to watch besides the engine's places.
    places: Places,
    /// By name: the interface that the app was built against, or with no build, the first one seen.
    baselines: HashMap<String, String>,
    published: HashMap<String, Published>,
    manifest: Option<Manifest>,
    /// The sources that were compiled or failed in the last batch.
    sources: HashSet<String>,
    /// Those of the last batch, which need not be said again.
    unused_settings: Vec<String>,
    rustc_warnings: Vec<String>,
    /// The compilations of the batch under way.
    times: BTreeMap<String, Duration>,
    /// Whether anything has changed since the last `Finished`, which waits for slow front ends.
    has_news: bool,
    /// How many shaders were compiled in that time.
    compiled: usize,
}

impl Session {
    pub fn start(folder: Folder, once: bool, console: Console) -> Result<Self, Error> {
        let output = &folder.output;
        let publisher = match Publisher::new(output) {
            Err(error) if once && error.kind() == io::ErrorKind::ResourceBusy => None,
            result => Some(result.map_err(|error| cannot_publish(output, error))?),
        };
        if folder.has_default_output {
            // In a workspace member this `target` is not cargo's, so no rule of the project may ignore it.
            let _ = fs::File::create_new(output.with_file_name(".gitignore")).and_then(|mut it| it.write_all(b"*\n"));
        }
        let mut engine = Engine::new(&folder.path, output);
        engine.leaves_slow_runs = !once;
        console.report(Event::Started { folder: &folder.path, output, once });
        let mut session = Self {
            console,
            folder,
            engine,
            publisher,
            build: None,
            places: Places::default(),
            baselines: HashMap::new(),
            published: HashMap::new(),
            manifest: None,
            sources: HashSet::new(),
            unused_settings: Vec::new(),
            rustc_warnings: Vec::new(),
            times: BTreeMap::new(),
            has_news: false,
            compiled: 0,
        };
        session.follow_build();
        if session.build.is_none()
            && let Origin::Latest { package, .. } = &session.folder.origin
        {
            let name = &package.name;
            let text = format!("found no build of `{name}`: settings that its build.rs makes apply once it is built");
            session.console.report(Event::Warning(&text));
        }
        Ok(session)
    }

    /// Adopts the settings of the latest build. If that is gone, as after `cargo clean`, the app may well live on.
    fn follow_build(&mut self) {
        self.places = Places::default();
        let latest = self.folder.build(&mut self.places);
        let Some(build) = latest.filter(|latest| self.build.as_ref() != Some(latest)) else { return };
        let compiler = &build.record.compiler;
        let ours = engine::compiler();
        if *compiler != ours && self.build.as_ref().is_none_or(|old| old.record.compiler != *compiler) {
            self.console.report(Event::Warning(&format!(
                "build.rs uses compiler {compiler} and this spirv-watch has {ours}, so their modules may differ; take \
                spirv-watch from the same source as spirv-build"
            )));
        }
        self.engine.settings = build.record.settings.clone();
        self.engine.target_folder = engine::target_folder(&build.output);
        self.build = Some(build);
        self.baselines.clear();
        self.published.clear();
    }

    /// Brings the modules up to date, but tells nobody yet.
    pub fn update(&mut self, stop: &Stop) -> Report {
        self.follow_build();
        let bar = self.console.progress_bar();
        let report = self.engine.update(&|progress| {
            match progress {
                Progress::Compiled { done, total } => bar.show(done, total),
                Progress::Building(manifest) => self.console.report(Event::Building { manifest }),
                Progress::Slow(message) => self.console.report(Event::Warning(message)),
                _ => {}
            }
            if stop.is_requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        drop(bar);
        self.times.extend(report.built.iter().filter_map(|it| Some((it.shader.source.clone(), it.elapsed?))));
        report.warnings.iter().for_each(|warning| self.console.report(Event::Warning(warning)));
        report
    }

    pub fn places(&self, report: &Report) -> Places {
        let mut places = report.places.clone();
        places.folders.extend(self.places.folders.iter().cloned());
        places.entries.extend(self.places.entries.iter().cloned());
        // The folder itself may be replaced, as may any folder or link between here and there.
        places.add_route(&env::current_dir().unwrap_or_default(), &self.folder.path);
        // Until spirv.toml is mended there is no listing.
        if !report.is_listed {
            places.folders.extend(self.folder.path.canonicalize());
        }
        places
    }

    fn is_known(&self, problem: &Problem) -> bool {
        self.manifest.as_ref().is_some_and(|manifest| manifest.problems.contains(problem))
    }

    /// Whether a shader has gone or there is a new error.
    pub fn is_setback(&self, report: &Report) -> bool {
        let kept = sources(report).filter(|source| self.sources.contains(*source)).count();
        kept < self.sources.len() || report.failures.iter().any(|failure| !self.is_known(&problem(failure)))
    }

    /// Ends a batch. Returns whether all is well.
    pub fn publish(&mut self, mut report: Report) -> bool {
        let mut changed = Vec::new();
        let mut manifest = Manifest { entries: Vec::new(), problems: report.failures.iter().map(problem).collect() };
        for built in &report.built {
            let Some((checksum, is_new)) = self.checksum(built) else { continue };
            let name = built.shader.name.clone();
            let interface = built.interface().path.clone();
            manifest.entries.push(Entry { name, interface, checksum });
            changed.extend(is_new.then_some(built));
        }
        // Apps come first: they are what the user is looking at.
        let announced = self.announce(&manifest);
        let errors = [announced, self.engine.commit()].into_iter().filter_map(Result::err);
        report.failures.extend(errors.map(Failure::of_folder));
        manifest.problems = report.failures.iter().map(problem).collect();

        let said = std::mem::replace(&mut self.rustc_warnings, std::mem::take(&mut report.rustc_warnings));
        for warning in self.rustc_warnings.iter().filter(|warning| !said.contains(warning)) {
            self.console.report(Event::RustcWarning(warning));
        }
        let times = std::mem::take(&mut self.times);
        for built in &report.built {
            if let Some(&elapsed) = times.get(&built.shader.source) {
                let module = &self.folder.output.join(&built.module().path);
                self.console.report(Event::Compiled { source: &built.shader.source, module, elapsed });
            }
        }
        changed.into_iter().for_each(|built| self.check_fit(built));
        for (failure, problem) in report.failures.iter().zip(&manifest.problems) {
            if !self.is_known(problem) {
                self.console.report(Event::Failed(failure));
            }
        }
        if report.is_listed {
            self.report_removals(&report);
            let said = std::mem::replace(&mut self.unused_settings, report.unused_settings);
            for warning in self.unused_settings.iter().filter(|warning| !said.contains(warning)) {
                self.console.report(Event::Warning(warning));
            }
        }
        self.has_news |= !times.is_empty() || self.manifest.as_ref() != Some(&manifest);
        self.compiled += times.len();
        if report.unfinished.is_empty() && std::mem::take(&mut self.has_news) {
            let shaders = report.built.len();
            let errors = report.failures.len();
            self.console.report(Event::Finished { shaders, compiled: std::mem::take(&mut self.compiled), errors });
        }
        self.manifest = Some(manifest);
        report.failures.is_empty()
    }

    pub fn needs_repair(&self) -> bool {
        self.engine.needs_repair()
    }

    /// The checksum of a shader's files, and whether they are new. A damaged file is left to the next batch.
    fn checksum(&mut self, built: &Built) -> Option<(u64, bool)> {
        let digests = [&built.module().digest, &built.interface().digest];
        if let Some(old) = self.published.get(&built.shader.source).filter(|old| old.digests.each_ref() == digests) {
            return Some((old.checksum, false));
        }
        let module = self.engine.read(built.module())?;
        let interface = String::from_utf8(self.engine.read(built.interface())?).ok()?;
        let checksum = manifest::checksum(&module, &interface);
        let published = Published { digests: digests.map(String::clone), checksum, interface };
        self.published.insert(built.shader.source.clone(), published);
        Some((checksum, true))
    }

    fn announce(&mut self, manifest: &Manifest) -> Result<(), Error> {
        let Some(publisher) = &mut self.publisher else { return Ok(()) };
        let failed = |error| cannot_publish(&self.folder.output, error);
        if !publisher.is_intact() {
            *publisher = Publisher::new(&self.folder.output).map_err(failed)?;
        } else if self.times.is_empty() && self.manifest.as_ref() == Some(manifest) {
            return Ok(());
        }
        publisher.publish(manifest).map_err(failed)
    }

    /// Says here what a running app will say of a new module.
    fn check_fit(&mut self, built: &Built) {
        let Some(Published { interface: new, .. }) = self.published.get(&built.shader.source) else { return };
        let old = self.baselines.entry(built.shader.name.clone()).or_insert_with(|| {
            let path = self.build.as_ref().map(|build| build.output.join(engine::interface_file(&built.shader)));
            path.and_then(|path| fs::read_to_string(path).ok()).unwrap_or_else(|| new.clone())
        });
        if let Err(problem) = interface::check(&built.shader.name, old, new) {
            self.console.report(Event::NeedsRebuild { source: &built.shader.source, message: &problem.message });
        }
    }

    fn report_removals(&mut self, report: &Report) {
        let old = std::mem::replace(&mut self.sources, sources(report).cloned().collect());
        let mut removed: Vec<_> = old.difference(&self.sources).collect();
        removed.sort();
        for source in removed {
            if self.published.remove(source).is_some() {
                self.console.report(Event::Removed { source });
            }
        }
    }
}

fn sources(report: &Report) -> impl Iterator<Item = &String> {
    let failed = report.failures.iter().map(|failure| &failure.source);
    report.built.iter().map(|built| &built.shader.source).chain(failed).chain(&report.unfinished).chain(&report.kept)
}

fn problem(failure: &Failure) -> Problem {
    Problem::compile(failure.source.clone(), failure.render(false).trim_end().to_owned())
}

fn cannot_publish(output: &Path, cause: io::Error) -> Error {
    Diagnostic::new(format!("cannot publish in `{}`: {cause}", output.display())).into()
}
