//! Shaders in Rust: has cargo turn each shader crate into IR, and lists its entry points.
//!
//! Cargo runs only for a crate whose inputs have changed, since even a run that does nothing takes longer than most
//! shaders do.

mod command;
mod inputs;
mod manifest;
mod messages;
mod outcome;
mod program;
mod run;
mod shader_crate;
mod toolchain;
mod unit;
mod wrapper;

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;
use std::{env, fs};

use spirv_backend::Error;

use self::command::{Invocation, NESTING_VARIABLE};
use self::inputs::{Inputs, stamps};
pub(super) use self::manifest::FILE_NAME as MANIFEST;
use self::outcome::{Outcome, Rejection};
pub(super) use self::program::EntryPoint;
use self::program::{IrFiles, Program};
use self::run::{Build, Finished};
use self::shader_crate::ShaderCrate;
use self::toolchain::Toolchain;
use self::wrapper::Wrapper;
use super::files::sha256;
use super::jobs;
use super::report::{Failure, Observer, Progress, Report};
use super::store::{self, Store};
use crate::config::Config;
use crate::settings::Settings;
use crate::{advise, cannot, variants};

/// What cargo calls the folder of its outputs, beside a manifest.
pub(super) const TARGET_FOLDER: &str = "target";

/// No computed key equals this.
const NEVER_CURRENT: &str = "outdated";

pub(super) fn step_id(manifest: &str) -> String {
    format!("cargo {manifest}")
}

/// Where cargo builds the shader crates of an output folder. Within cargo's own target folder, all profiles and the
/// watcher share one, so that each dependency is built once.
pub fn target_folder(output: &Path) -> PathBuf {
    let output = std::path::absolute(output).unwrap_or_else(|_| output.to_owned());
    match output.ancestors().find(|folder| folder.join(".rustc_info.json").exists()) {
        Some(cargo_target) => cargo_target.join("spirv-build"),
        None => output.join(store::CACHE).join("cargo"),
    }
}

/// What lasts from one update to the next.
pub(super) struct Crates {
    /// Differs from one engine to the next.
    session: String,
    toolchain: Option<Toolchain>,
    ir_files: IrFiles,
    /// The latest program of each crate, by its manifest. They keep their files in memory.
    programs: HashMap<String, Arc<Program>>,
    /// Each crate that cargo has refused, by its manifest.
    rejected: HashMap<String, Rejected>,
}

struct Rejected {
    key: String,
    outcome: Outcome,
}

/// What an update lends to its crates.
pub(super) struct Context<'a> {
    pub store: &'a Store,
    pub config: &'a Config,
    pub in_code: &'a Settings,
    pub observer: Observer<'a>,
    pub threads: usize,
    /// The shader folder, canonical.
    pub folder: &'a Path,
    pub target_folder: &'a Path,
}

/// The entry points of all crates.
#[derive(Default)]
pub(super) struct EntryPoints {
    /// By the path that stands for each in the shader folder, such as `sky/post/main_fs`.
    pub by_source: HashMap<String, EntryPoint>,
    /// Keeps other builds from replacing IR that is yet to be read.
    _lock: Option<File>,
}

/// What all builds of one update share.
struct Workshop<'a> {
    context: &'a Context<'a>,
    toolchain: Toolchain,
    /// Canonical.
    target_folder: PathBuf,
    standard_library: PathBuf,
    wrapper: Wrapper,
}

impl Crates {
    pub fn new() -> Self {
        Self {
            session: format!("{} {:?}", std::process::id(), SystemTime::now()),
            toolchain: None,
            ir_files: IrFiles::default(),
            programs: HashMap::new(),
            rejected: HashMap::new(),
        }
    }

    /// Builds the shader crates among `manifests` that are out of date.
    pub fn update(&mut self, context: &Context, manifests: &[String], report: &mut Report) -> EntryPoints {
        self.programs.retain(|manifest, _| manifests.contains(manifest));
        let mut entry_points = EntryPoints::default();
        let crates = shader_crate::find(context, manifests, report);
        if !crates.is_empty()
            && let Err(error) = self.update_all(context, &crates, &mut entry_points, report)
        {
            report.failures.push(Failure::of_folder(error));
            crates.iter().for_each(|it| keep_modules(context, it.manifest, report));
        }
        entry_points
    }

    fn update_all(
        &mut self,
        context: &Context,
        crates: &[ShaderCrate],
        entry_points: &mut EntryPoints,
        report: &mut Report,
    ) -> Result<(), Error> {
        shader_crate::check_features(crates)?;
        if let Some(outer) = env::var_os(NESTING_VARIABLE) {
            let message = format!("the shader crate `{}` depends on a package that builds it", outer.display());
            return Err(advise(message, "move what the two share into a crate of its own"));
        }
        let toolchain = self.toolchain.take().map_or_else(|| Toolchain::find(context.folder), Ok)?;
        toolchain.identity()?;
        self.toolchain = Some(toolchain.clone());
        let create = || fs::create_dir_all(context.target_folder).and_then(|()| context.target_folder.canonicalize());
        let target_folder = create().map_err(|error| cannot("create", context.target_folder, error))?;
        entry_points._lock = Some(store::lock(&target_folder.join("lock"))?);
        let standard_library = toolchain.standard_library(&target_folder)?;
        let wrapper = Wrapper::in_cache(&target_folder, &toolchain)?;

        let workshop = Workshop { context, toolchain, target_folder, standard_library, wrapper };
        for shader_crate in crates {
            match self.entry_points(&workshop, shader_crate, report) {
                Ok(Some(found)) => {
                    entry_points.by_source.extend(found);
                    continue;
                }
                Ok(None) => report.unfinished.push(shader_crate.manifest.to_owned()),
                Err(failure) => report.failures.push(failure),
            }
            keep_modules(context, shader_crate.manifest, report);
        }
        Ok(())
    }

    /// Gives nothing if the update is halted.
    fn entry_points(
        &mut self,
        workshop: &Workshop,
        shader_crate: &ShaderCrate,
        report: &mut Report,
    ) -> Result<Option<HashMap<String, EntryPoint>>, Failure> {
        let manifest = shader_crate.manifest;
        let failed = |error| Failure::of_crate(manifest, error);
        let Some(outcome) = self.refresh(workshop, shader_crate).map_err(failed)? else { return Ok(None) };
        outcome.inputs.survey().add_to(report);
        if let Some(Rejection { error, transcript }) = outcome.rejection {
            return Err(failed(error).shown_as(transcript));
        }
        outcome.warnings.iter().for_each(|warning| report.add_rustc_warning(warning));
        let program = self.program(workshop, manifest, &outcome);
        let mut found = HashMap::new();
        for path in outcome.entry_points {
            for source in entry_point_sources(workshop.context.config, manifest, &path).map_err(failed)? {
                shader_crate.check_settings_of(&source, workshop.context).map_err(failed)?;
                found.insert(
                    source,
                    EntryPoint { path: path.clone(), symbols: outcome.symbols.clone(), program: program.clone() },
                );
            }
        }
        Ok(Some(found))
    }

    /// Runs cargo, unless that would change nothing.
    fn refresh(&mut self, workshop: &Workshop, shader_crate: &ShaderCrate) -> Result<Option<Outcome>, Error> {
        let Context { store, observer, threads, .. } = *workshop.context;
        let manifest = shader_crate.manifest;
        let key = |outcome: &Outcome| workshop.key(shader_crate, outcome, &self.session);
        if let Some(rejected) = self.rejected.get(manifest).filter(|old| old.key == key(&old.outcome)) {
            return Ok(Some(rejected.outcome.clone()));
        }
        let id = step_id(manifest);
        let last = store.last(&id).map(|step| Outcome::from_fields(&step.inputs)).unwrap_or_default();
        if store.current(&id, |_| key(&last)).is_some() {
            return Ok(Some(last));
        }

        if observer(Progress::Building(manifest)).is_break() {
            return Ok(None);
        }
        let Some(Finished { mut outcome, is_settled }) = workshop.build(shader_crate, last.inputs)? else {
            return Ok(None);
        };
        let key = if is_settled { key(&outcome) } else { NEVER_CURRENT.to_owned() };
        if outcome.rejection.is_some() {
            self.rejected.insert(manifest.to_owned(), Rejected { key, outcome: outcome.clone() });
            return Ok(Some(outcome));
        }
        self.rejected.remove(manifest);
        if outcome.digest == last.digest {
            outcome.symbols = last.symbols;
            outcome.entry_points = last.entry_points;
        } else {
            // Read now, since the next crate may be from another workspace, and have a dependency of the same name.
            let program = self.program(workshop, manifest, &outcome);
            jobs::for_each(program.files.len(), threads, &|index| drop(program.files[index].library()));
            outcome.symbols = program.symbols()?;
            outcome.entry_points = program.entry_points()?;
        }
        store.record(&id, key, outcome.to_fields(), &[])?;
        Ok(Some(outcome))
    }

    fn program(&mut self, workshop: &Workshop, manifest: &str, outcome: &Outcome) -> Arc<Program> {
        let mut files: Vec<_> = outcome.ir_files.iter().map(|path| self.ir_files.open(path, false)).collect();
        files.push(self.ir_files.open(&workshop.standard_library, true));
        let program = Arc::new(Program { digest: outcome.digest.clone(), files });
        self.programs.insert(manifest.to_owned(), program.clone());
        program
    }
}

impl Workshop<'_> {
    fn key(&self, shader_crate: &ShaderCrate, outcome: &Outcome, session: &str) -> String {
        let ShaderCrate { folders, settings, .. } = shader_crate;
        let setup = format!("{} {:?} {settings:?} {folders:?}", super::compiler(), self.standard_library);
        let session = if outcome.is_scripted { session } else { "" };
        let ir = stamps(outcome.ir_files.iter().map(PathBuf::as_path));
        sha256(format!("{setup} {session} {ir} {}", outcome.inputs.survey().digest()))
    }

    /// `expected` are the inputs of the last build.
    fn build(&self, shader_crate: &ShaderCrate, mut expected: Inputs) -> Result<Option<Finished>, Error> {
        expected.packages.extend(shader_crate.folders.iter().cloned());
        expected.sources.extend(shader_crate.folders.iter().cloned());
        let invocation = Invocation {
            toolchain: &self.toolchain,
            wrapper: &self.wrapper,
            target_folder: &self.target_folder,
            package: &shader_crate.package,
            settings: &shader_crate.applicable_settings(),
            foster_workspace: None,
            is_offline: true,
        };
        Build { invocation, observer: self.context.observer, expected }.run()
    }
}

/// A crate that cannot be built keeps the modules of its last good build.
fn keep_modules(context: &Context, manifest: &str, report: &mut Report) {
    let Context { store, config, .. } = context;
    let last = store.last(&step_id(manifest)).map(|step| Outcome::from_fields(&step.inputs)).unwrap_or_default();
    report.kept.extend(
        last.entry_points.iter().flat_map(|path| entry_point_sources(config, manifest, path).unwrap_or_default()),
    );
}

/// `sky/post/main_fs` for `sky::post::main_fs` in `sky/Cargo.toml`, in the crate's variant or else in its own.
fn entry_point_sources(config: &Config, manifest: &str, path: &str) -> Result<Vec<String>, Error> {
    let names: Vec<_> = path.split("::").skip(1).map(|name| name.trim_start_matches("r#")).collect();
    let is_identifier = |name: &&str| !name.is_empty() && name.chars().all(unicode_ident::is_xid_continue);
    if names.is_empty() || !names.iter().all(is_identifier) {
        let message = format!("`{manifest}` has an entry point whose path is {path:?}");
        return Err(advise(message, "a path has the form `crate::module::function`"));
    }
    let (manifest, variant) = variants::split(manifest);
    let source = format!("{}{}", manifest.strip_suffix(MANIFEST).unwrap_or_default(), names.join("/"));
    Ok(if variant.is_some() { vec![variants::join(&source, variant)] } else { config.variants_of(&source) })
}
