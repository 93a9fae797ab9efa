//! One look at the shader folder: checks each step, and runs those that are out of date.

use std::collections::{BTreeMap, HashMap};
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use spirv_backend::{Compiled, Error, Library, Options, Source};

use super::crates::EntryPoint;
use super::discover::{self, Listing, Shader};
use super::failures::Failures;
use super::files::{Contents, Files, sha256};
use super::front_end::{Lowering, Program};
use super::linked::{Linked, Version};
use super::report::{Built, Failure, Observer, Progress, Report};
use super::store::{Step, Store, cache_file};
use super::{blame, jobs};
use crate::config::Config;
use crate::generate::rust;
use crate::pipeline::Membership;
use crate::settings::{Resolved, Settings};
use crate::variants::file_of;
use crate::{advise, cannot, interface, locked};

/// Identifies the compiler by its version and its sources, and by those of this crate, which describes its modules.
pub fn compiler() -> String {
    format!("{}.{}", spirv_backend::IDENTITY, env!("SOURCE_HASH"))
}

/// Where a shader's interface is described, from an engine's output folder or a build script's. The path follows the
/// name by which apps know the shader, whatever language it is written in.
pub fn interface_file(shader: &Shader) -> String {
    cache_file(&shader.name, "interface")
}

pub(super) fn step_id(source: &str) -> String {
    format!("compile {source}")
}

pub(super) struct Pass<'a> {
    pub store: &'a Store,
    pub failures: &'a Failures,
    pub lowering: &'a Lowering<'a>,
    pub entry_points: &'a HashMap<String, EntryPoint>,
    pub config: &'a Config,
    pub listing: &'a Listing,
    pub in_code: &'a Settings,
    pub rust: Option<&'a rust::Style>,
    pub threads: usize,
    pub linked: Linked,
    /// Each validator that a setting names.
    pub validators: Mutex<HashMap<String, Arc<Validator>>>,
    /// The digest of each context in which a shader is compiled. Most shaders share one, and hashing it for each
    /// would be a third of an unoptimised script's work when little has changed.
    pub contexts: Mutex<BTreeMap<String, String>>,
}

pub(super) struct Validator {
    program: Program,
    stamp: String,
}

/// Compiles one shader.
type Backend<'a> = &'a dyn Fn(&Options) -> Result<Compiled, Error>;

/// Where a file's IR is: in the file itself, or in what its front end printed.
struct Ir<'a> {
    files: &'a Files,
    path: String,
}

impl Ir<'_> {
    fn unreadable(&self, error: std::io::Error) -> Error {
        // The walk replaces bytes that are not Unicode, after which the file cannot be found.
        let cause =
            if self.path.contains('\u{fffd}') { "its name is not valid Unicode".into() } else { error.to_string() };
        cannot("read", &self.files.root.join(&self.path), cause)
    }

    fn digest(&self) -> Result<String, Error> {
        self.files.digest(&self.path).map_err(|error| self.unreadable(error))
    }

    fn read(&self) -> Result<(Source, String), Error> {
        let Contents { bytes, digest } = self.files.read(&self.path).map_err(|error| self.unreadable(error))?;
        Ok((Source::decode(self.files.root.join(&self.path).display().to_string(), &bytes)?, digest))
    }
}

impl Pass<'_> {
    /// The IR of `source`, if no front end has to run for it.
    fn ready_ir(&self, source: &str) -> Option<Ir<'_>> {
        match self.config.front_end(source) {
            None => Some(Ir { files: &self.store.sources, path: file_of(source).to_owned() }),
            Some(front_end) => self.printed(&*self.lowering.current(source, &front_end)?),
        }
    }

    fn ready_digest(&self, source: &str) -> Option<String> {
        match self.entry_points.get(source) {
            Some(entry_point) => Some(entry_point.digest().to_owned()),
            None => self.ready_ir(source)?.digest().ok(),
        }
    }

    fn printed(&self, step: &Step) -> Option<Ir<'_>> {
        Some(Ir { files: &self.store.outputs, path: step.outputs.first()?.path.clone() })
    }

    /// The IR of `source`, unless its front end is unfinished.
    fn ir(&self, source: &str) -> Result<Option<Ir<'_>>, Error> {
        match (self.ready_ir(source), self.config.front_end(source)) {
            (None, Some(front_end)) => {
                Ok(self.lowering.lower(source, &front_end)?.and_then(|step| self.printed(&step)))
            }
            (ir, _) => Ok(ir),
        }
    }

    fn validator(&self, name: &str) -> Arc<Validator> {
        let mut validators = locked(&self.validators);
        let validator = validators.entry(name.to_owned()).or_insert_with(|| {
            let program = Program::locate(&self.store.sources.root, name);
            let stamp = self.store.sources.stamp(&program.path.to_string_lossy()).unwrap_or_default();
            Arc::new(Validator { program, stamp })
        });
        validator.clone()
    }

    /// Loads the linked files, reusing those in `previous` that have not changed.
    pub fn link(&mut self, previous: Linked, report: &mut Report) {
        let parsed = Mutex::new(previous.into_parsed());
        let load = |source: &String| {
            let Some(ir) = self.ir(source)? else { return Ok(None) };
            let version = Version { source: source.clone(), digest: ir.digest()? };
            if let Some(library) = locked(&parsed).remove(&version) {
                return Ok(Some((version, library)));
            }
            let (text, digest) = ir.read()?;
            Ok(Some((Version { digest, ..version }, Library::new(text)?)))
        };
        let sources = &self.listing.libraries;
        for (source, result) in sources.iter().zip(jobs::map(sources, self.threads, load)) {
            match result {
                Ok(None) => report.unfinished.push(source.clone()),
                Ok(Some((version, library))) => self.linked.push(version, library),
                Err(error) => report.failures.push(Failure::of_shader(source, error)),
            }
        }
    }

    /// Brings every shader up to date, unless `observer` calls a halt.
    pub fn compile_all(&self, observer: Observer, report: &mut Report) {
        let shaders = &self.listing.shaders;
        let common = sha256(format!("{} {:?} {:?}", compiler(), self.rust, self.in_code.describe()));
        let mut clashes = discover::name_clashes(&self.store.sources.root, shaders);
        let mut results = Vec::with_capacity(shaders.len());
        let mut stale = Vec::new();
        for (index, shader) in shaders.iter().enumerate() {
            let current = || {
                let step = self.current(shader, &common, || self.ready_digest(&shader.source))?;
                Some(Ok(Built { shader: shader.clone(), elapsed: None, step }))
            };
            let known = clashes.remove(&index).map(Err).or_else(current);
            stale.extend(known.is_none().then_some(index));
            results.push(known.map_or_else(OnceLock::new, OnceLock::from));
        }

        let lacks_a_library = !report.unfinished.is_empty();
        let finished = AtomicUsize::new(0);
        let is_halted = AtomicBool::new(false);
        jobs::for_each(stale.len(), self.threads, &|job| {
            if is_halted.load(Ordering::Relaxed) {
                return;
            }
            let result = self.refresh(&shaders[stale[job]], &common).transpose();
            // An error may be for want of that library.
            if let Some(result) = result.filter(|result| result.is_ok() || !lacks_a_library) {
                let _ = results[stale[job]].set(result);
            }
            let done = finished.fetch_add(1, Ordering::Relaxed) + 1;
            let wish = observer(Progress::Compiled { done, total: stale.len() });
            is_halted.fetch_or(wish.is_break(), Ordering::Relaxed);
        });

        for (shader, result) in shaders.iter().zip(results) {
            match result.into_inner() {
                Some(Ok(built)) => report.built.push(built),
                Some(Err(error)) => report.failures.push(Failure::of_shader(&shader.source, error)),
                None => report.unfinished.push(shader.source.clone()),
            }
        }
        report.inputs.extend(locked(&self.validators).values().flat_map(|validator| validator.program.tried.clone()));
    }

    /// `digest` stands for the shader's IR, and `linked` for the linked files that it depends on.
    fn key(&self, shader: &Shader, common: &str, settings: &Resolved, digest: &str, linked: &str) -> String {
        let validator = settings.spirv_val.as_ref().map(|name| self.validator(name).stamp.clone());
        let pipelines = Membership::of(shader, &self.config.pipelines).pipelines();
        let context = format!("{common} {:?} {validator:?} {linked} {pipelines:?}", settings.options);
        let mut contexts = locked(&self.contexts);
        let context = contexts.entry(context).or_insert_with_key(|context| sha256(context));
        format!("{context} {digest} {}", shader.source)
    }

    fn imports_key(&self, shader: &Shader, imports: &[String]) -> String {
        match self.entry_points.get(&shader.source) {
            Some(entry_point) => entry_point.key(imports),
            None => self.linked.key(imports),
        }
    }

    /// The last compilation of a shader, if another would give the same. `digest` gives that of its IR.
    fn current(&self, shader: &Shader, common: &str, digest: impl FnOnce() -> Option<String>) -> Option<Arc<Step>> {
        let id = step_id(&shader.source);
        // Without this a first build would hash every file here, on one thread, only to learn nothing.
        self.store.last(&id)?;
        let settings = self.config.resolve(self.in_code, &shader.source).ok()?;
        let digest = digest()?;
        let key = |imports: &[String]| self.key(shader, common, &settings, &digest, &self.imports_key(shader, imports));
        let step = self.store.current(&id, key)?;
        let is_stage = !Membership::of(shader, &self.config.pipelines).is_empty();
        (step.outputs.len() == 2 + usize::from(self.rust.is_some()) + usize::from(is_stage)).then_some(step)
    }

    /// Renews a shader that is not current, unless its front end is unfinished.
    fn refresh(&self, shader: &Shader, common: &str) -> Result<Option<Built>, Error> {
        let started = Instant::now();
        let step = if let Some(entry_point) = self.entry_points.get(&shader.source) {
            let backend = |options: &Options| entry_point.compile(options);
            self.compile(shader, common, entry_point.digest(), entry_point.path(), &backend)?
        } else {
            let Some(ir) = self.ir(&shader.source)? else { return Ok(None) };
            // A front end may have printed the same IR as before.
            let digest = || self.config.front_end(&shader.source).and_then(|_| ir.digest().ok());
            if let Some(step) = self.current(shader, common, digest) {
                return Ok(Some(Built { shader: shader.clone(), elapsed: None, step }));
            }
            let (source, digest) = ir.read()?;
            let backend = |options: &Options| spirv_backend::compile_with(&source, &self.linked.libraries, options);
            self.compile(shader, common, &digest, &source.name, &backend)?
        };
        Ok(Some(Built { shader: shader.clone(), elapsed: Some(started.elapsed()), step }))
    }

    /// Writes the module, its interface, in a build script its Rust code, and for a pipeline its reflection, in that order.
    /// `digest` stands for the IR that `backend` compiles, and errors call it `name`.
    fn compile(
        &self,
        shader: &Shader,
        common: &str,
        digest: &str,
        name: &str,
        backend: Backend,
    ) -> Result<Arc<Step>, Error> {
        let id = step_id(&shader.source);
        let settings = self.config.resolve(self.in_code, &shader.source)?;
        let key = |linked: String| self.key(shader, common, &settings, digest, &linked);

        // A failure does not say which symbols it looked for, so any linked file may mend it.
        let failure_key = || match self.entry_points.get(&shader.source) {
            Some(entry_point) => key(entry_point.key_of_all().to_owned()),
            None => key(format!("{:?}", self.linked.versions)),
        };
        self.failures.check(&id, |_| failure_key())?;
        let compiled = self.translate(name, backend, &settings);
        let compiled =
            compiled.map_err(|error| self.failures.remember(id.clone(), failure_key(), Vec::new(), error))?;

        let membership = Membership::of(shader, &self.config.pipelines);
        let facts = interface::facts(&compiled.reflection, self.in_code, &membership);
        let module = match self.rust {
            Some(_) => rust::module_file(shader),
            None => format!("{}.spv", shader.name),
        };
        let code = self.rust.map(|style| rust::interface_items(shader, &compiled.reflection, &facts, style));
        let mut files = vec![(module, crate::module_bytes(&compiled.words)), (interface_file(shader), facts.into())];
        files.extend(code.map(|code| (cache_file(&shader.source, "rs"), code.into())));
        if !membership.is_empty() {
            files.push((cache_file(&shader.source, "reflection"), compiled.reflection.to_stored().into()));
        }
        self.store.record(&id, key(self.imports_key(shader, &compiled.imports)), compiled.imports, &files)
    }

    fn translate(&self, name: &str, backend: Backend, settings: &Resolved) -> Result<Compiled, Error> {
        // A fault in the compiler costs one shader, not the watcher or the other shaders' errors.
        let compiled = panic::catch_unwind(AssertUnwindSafe(|| backend(&settings.options))).map_err(|_| {
            advise(format!("the compiler crashed on `{name}`"), "this is a bug in spirv-build: please report it")
        })?;
        let compiled = compiled.map_err(|error| blame::place(error, name))?;
        if let Some(validator) = &settings.spirv_val {
            let Compiled { words, environment, reflection, .. } = &compiled;
            crate::spirv_val(
                &self.validator(validator).program.path,
                name,
                words,
                *environment,
                Some(&reflection.requirements),
            )?;
        }
        Ok(compiled)
    }
}
