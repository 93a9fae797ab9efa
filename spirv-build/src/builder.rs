//! The build script's side: options, the generated files, and what cargo is told.

use std::collections::{BTreeMap, BTreeSet};
use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, process};

use spirv_backend::{Diagnostic, Error};

use crate::engine::{self, Engine, Failure, Progress, Record, Report};
use crate::generate::helpers::Helpers;
use crate::generate::rust;
use crate::settings::{Resolved, Settings, Value};
use crate::{advise, cannot, cargo, locked};

/// Compiles one folder of shaders, with options. A build script may use several.
///
/// A setting made here replaces the one at the top of the folder's `spirv.toml`, and gives way to that file's
/// `[[override]]` tables. `spirv-watch` learns of it from the latest build.
///
/// ```no_run
/// spirv_build::Build::new("shaders")
///     .target("vulkan1.2")
///     .derive("bytemuck::Pod")
///     .derive("bytemuck::Zeroable")
///     .compile();
/// ```
#[derive(Clone, Debug)]
pub struct Build {
    folder: PathBuf,
    name: Option<String>,
    out_dir: Option<PathBuf>,
    settings: Settings,
    derives: Vec<String>,
    helpers: BTreeSet<Helpers>,
    forbid_unsafe: bool,
    rerun_if_changed: bool,
    threads: Option<usize>,
    #[cfg(feature = "cc")]
    c_library: Option<String>,
}

/// What a successful build did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The generated Rust file.
    pub rust_file: PathBuf,
    /// Each shader's name, such as `post/blur`, and its SPIR-V file.
    pub modules: Vec<(String, PathBuf)>,
    /// The names of the shaders that had to be compiled. The others came from the cache.
    pub compiled: Vec<String>,
}

impl Build {
    /// Prepares to compile `folder`. In a build script, a relative path starts at the package's folder.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        Self {
            folder: folder.as_ref().to_owned(),
            name: None,
            out_dir: None,
            settings: Settings::default(),
            derives: Vec::new(),
            helpers: BTreeSet::new(),
            forbid_unsafe: false,
            rerun_if_changed: true,
            threads: None,
            #[cfg(feature = "cc")]
            c_library: None,
        }
    }

    fn set(&mut self, key: &'static str, value: Value) -> &mut Self {
        self.settings.set(key, value);
        self
    }

    /// Compiles for `vulkan1.1` to `vulkan1.4`, or for an LLVM triple, whatever each file's own triple says.
    pub fn target(&mut self, target: &str) -> &mut Self {
        self.set("target", Value::Text(target.to_owned()))
    }

    /// Whether modules keep the names of resources and variables, for debuggers. They do by default.
    pub fn debug_names(&mut self, keep: bool) -> &mut Self {
        self.set("debug-names", Value::Flag(keep))
    }

    /// Whether modules keep the source lines of IR that has debug info. By default they do not.
    pub fn line_info(&mut self, keep: bool) -> &mut Self {
        self.set("line-info", Value::Flag(keep))
    }

    /// Whether every shader asks for maximal reconvergence. By default only those do whose IR says so.
    pub fn maximal_reconvergence(&mut self, require: bool) -> &mut Self {
        self.set("maximal-reconvergence", Value::Flag(require))
    }

    /// Whether every float operation may assume that there is no NaN or infinity, and be reordered. By default only
    /// those may whose IR says so.
    pub fn fast_math(&mut self, enable: bool) -> &mut Self {
        self.set("fast-math", Value::Flag(enable))
    }

    /// Whether a panic in a shader crate prints its message through the validation layer. By default it is silent.
    pub fn print_panics(&mut self, enable: bool) -> &mut Self {
        self.set("print-panics", Value::Flag(enable))
    }

    /// Makes it an error to need an optional SPIR-V capability other than these, such as `Float16`.
    pub fn allowed_capabilities(&mut self, names: &[&str]) -> &mut Self {
        self.set("allowed-capabilities", Value::List(names.iter().map(|&name| name.to_owned()).collect()))
    }

    /// Turns on these cargo features, in each shader crate that has them.
    pub fn features(&mut self, names: &[&str]) -> &mut Self {
        self.set("features", Value::List(names.iter().map(|&name| name.to_owned()).collect()))
    }

    /// Whether shader crates have their default features, as they do by default.
    pub fn default_features(&mut self, enable: bool) -> &mut Self {
        self.set("default-features", Value::Flag(enable))
    }

    /// Whether integer overflow panics in shader crates. By default it wraps, in every profile.
    pub fn overflow_checks(&mut self, enable: bool) -> &mut Self {
        self.set("overflow-checks", Value::Flag(enable))
    }

    /// Whether shader crates have debug assertions. By default they have none, in every profile.
    pub fn debug_assertions(&mut self, enable: bool) -> &mut Self {
        self.set("debug-assertions", Value::Flag(enable))
    }

    /// Checks each module with Khronos' validator as well as with ours.
    ///
    /// `program` is `"spirv-val"` to look in `PATH`, or a path. It is an error if it cannot be run.
    pub fn spirv_val(&mut self, program: impl AsRef<Path>) -> &mut Self {
        let program = program.as_ref();
        let is_path = program.components().count() > 1;
        let absolute = std::path::absolute(program).ok().filter(|_| is_path);
        self.set("spirv-val", Value::Text(absolute.as_deref().unwrap_or(program).to_string_lossy().into_owned()))
    }

    /// Adds a derive, such as `bytemuck::Pod`, to the structs generated for buffers and push constants.
    ///
    /// They always implement `Clone`, `Copy`, `Debug`, `Default` and `PartialEq`.
    pub fn derive(&mut self, path: &str) -> &mut Self {
        self.derives.push(path.to_owned());
        self
    }

    /// Also generates code that creates modules, layouts and a device with `ash` 0.38, on which the crate must depend.
    pub fn ash_helpers(&mut self) -> &mut Self {
        self.helpers.insert(Helpers::Ash);
        self
    }

    /// The same for `wgpu` 31, on which the crate must depend with the feature `spirv`.
    pub fn wgpu_helpers(&mut self) -> &mut Self {
        self.helpers.insert(Helpers::Wgpu);
        self
    }

    /// Embeds modules as array literals, which need no `unsafe` but take rustc about ten times as long.
    pub fn forbid_unsafe(&mut self, forbid: bool) -> &mut Self {
        self.forbid_unsafe = forbid;
        self
    }

    /// Writes `<name>.rs` in place of `<folder name>.rs`, to tell apart two folders of one name.
    pub fn name(&mut self, name: &str) -> &mut Self {
        self.name = Some(name.to_owned());
        self
    }

    /// Writes to this folder in place of `OUT_DIR`.
    pub fn out_dir(&mut self, folder: impl AsRef<Path>) -> &mut Self {
        self.out_dir = Some(folder.as_ref().to_owned());
        self
    }

    /// Uses at most this many threads. By default cargo's `-j` decides. Cargo's jobserver is obeyed either way.
    pub fn threads(&mut self, threads: usize) -> &mut Self {
        self.threads = Some(threads);
        self
    }

    /// Whether to tell cargo which files the shaders depend on, as is done by default.
    ///
    /// Once a build script names any file, cargo stops rerunning it for every change in the package. A script that
    /// reads other files must then name those too, or turn this off.
    pub fn rerun_if_changed(&mut self, print: bool) -> &mut Self {
        self.rerun_if_changed = print;
        self
    }

    /// Also links the modules into the crate as the static library `name`, and declares them in `OUT_DIR/<name>.h`.
    #[cfg(feature = "cc")]
    pub fn c_library(&mut self, name: &str) -> &mut Self {
        self.c_library = Some(name.to_owned());
        self
    }

    /// Like [`try_compile`](Self::try_compile), but prints any errors and exits, which fails the build.
    pub fn compile(&self) -> Summary {
        self.try_compile().unwrap_or_else(|error| {
            let is_terminal = std::io::stderr().is_terminal() && env::var_os("NO_COLOR").is_none();
            eprintln!("{}", error.render(is_terminal || cargo::variable_is("CARGO_TERM_COLOR", "always")));
            process::exit(1)
        })
    }

    /// Compiles the shaders that have changed, and writes the Rust file. The error covers every shader that failed.
    pub fn try_compile(&self) -> Result<Summary, crate::Error> {
        let mut failures = Vec::new();
        match self.run(&mut failures) {
            Ok(summary) if failures.is_empty() => return Ok(summary),
            Ok(_) => {}
            Err(error) => failures.push(Failure::of_folder(error)),
        }
        Err(crate::Error::new(failures))
    }

    /// Adds the shaders that fail to `failures`.
    fn run(&self, failures: &mut Vec<Failure>) -> Result<Summary, Error> {
        Resolved::default().apply(&self.settings).map_err(Diagnostic::new)?;
        let absolute = std::path::absolute(&self.folder).unwrap_or_else(|_| self.folder.clone());
        let real = absolute.canonicalize().map_err(|error| cannot("open the shader folder", &absolute, error))?;
        let out_dir = self.out_dir.clone().map_or_else(cargo::out_dir, Ok)?;
        let name = self.file_stem(&real)?;
        let rust_file = out_dir.join(format!("{name}.rs"));
        claim(&rust_file, &real)?;
        if self.rerun_if_changed {
            if out_dir.ancestors().find_map(|at| at.canonicalize().ok()).is_some_and(|out| out.starts_with(&real)) {
                let message = format!("the shader folder `{}` holds the output folder", real.display());
                return Err(advise(message, "cargo would rebuild for ever: give the shaders a folder of their own"));
            }
            cargo::rerun_if_changed(&self.folder)?;
        }

        let style = self.style(&name);
        let output = out_dir.join(&style.folder);
        let mut engine = Engine::new(&self.folder, &output);
        engine.settings = self.settings.clone();
        engine.threads = self.threads.unwrap_or(engine.threads);
        engine.rust = Some(style);
        if self.out_dir.is_none() {
            engine.reserve(out_dir);
        }

        let report = engine.update(&|progress| {
            if let Progress::Slow(message) = progress {
                // Cargo shows this under `-vv` while the script runs. It would repeat a warning at every build.
                eprintln!("{message}");
            }
            ControlFlow::Continue(())
        });
        failures.clone_from(&report.failures);
        let published = self.publish(&engine, &report, &real, &output, &rust_file);
        published.and(engine.commit())?;
        let compiled = report.built.iter().filter(|built| built.elapsed.is_some());
        Ok(Summary {
            rust_file,
            modules: report.built.iter().map(|it| (it.shader.name.clone(), output.join(&it.module().path))).collect(),
            compiled: compiled.map(|built| built.shader.name.clone()).collect(),
        })
    }

    fn style(&self, stem: &str) -> rust::Style {
        // Modules are stored little-endian, so only literals are right on other targets.
        let literals = self.forbid_unsafe || cargo::variable_is("CARGO_CFG_TARGET_ENDIAN", "big");
        rust::Style::new(format!("{stem}.{}", Record::FOLDER_EXTENSION), &self.derives, literals)
    }

    fn file_stem(&self, real: &Path) -> Result<String, Error> {
        let of_folder = || self.folder.file_name().or(real.file_name())?.to_str().map(str::to_owned);
        let name = self.name.clone().or_else(of_folder).unwrap_or_default();
        if name.is_empty() || name.contains(std::path::is_separator) {
            return Err(advise(format!("{name:?} cannot name the generated file"), "choose a name with `Build::name`"));
        }
        Ok(name)
    }

    /// Writes the files that cover the whole folder.
    fn publish(&self, engine: &Engine, report: &Report, real: &Path, output: &Path, file: &Path) -> Result<(), Error> {
        report.unused_settings.iter().chain(&report.warnings).for_each(|warning| cargo::warn(warning));
        report.rustc_warnings.iter().for_each(|warning| cargo::warn(&engine::without_colour(warning)));
        if self.rerun_if_changed {
            cargo::rerun_for_inputs(report, real, output)?;
        }
        let package = cargo::package_folder().unwrap_or_default();
        if report.is_listed {
            let record = Record {
                folder: self.folder.strip_prefix(&package).unwrap_or(&self.folder).to_owned(),
                release: cargo::variable_is("PROFILE", "release"),
                compiler: engine::compiler(),
                interfaces: engine::sha256(
                    report.built.iter().map(|it| &it.interface().digest[..]).collect::<String>(),
                ),
                settings: self.settings.clone(),
            };
            engine.write(&Record::path(output), record.to_string().as_bytes())?;
        }
        if !report.failures.is_empty() {
            return Ok(());
        }
        let watch_dir = engine::watch_dir(&package.canonicalize().unwrap_or(package), real);
        let style = self.style(&self.file_stem(real)?);
        engine.write(file, rust::tree(report, output, &watch_dir, &style, &self.helpers)?.as_bytes())?;
        #[cfg(feature = "cc")]
        if let Some(name) = &self.c_library {
            crate::generate::c_library::build(engine, name, &report.built, output)?;
        }
        Ok(())
    }
}

/// Fails if this process has written `file` for another folder.
fn claim(file: &Path, folder: &Path) -> Result<(), Error> {
    static FOLDERS_BY_FILE: Mutex<BTreeMap<PathBuf, PathBuf>> = Mutex::new(BTreeMap::new());
    let first = locked(&FOLDERS_BY_FILE).entry(file.to_owned()).or_insert_with(|| folder.to_owned()).clone();
    if first == folder {
        return Ok(());
    }
    let message = format!("`{}` and `{}` would both write `{}`", first.display(), folder.display(), file.display());
    Err(advise(message, "use `Build::name`"))
}
