//! The cargo command that turns a shader crate and its dependencies into IR.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use spirv_backend::Error;

use super::manifest::{self, Package};
use super::toolchain::{TARGET, Toolchain};
use super::wrapper::Wrapper;
use crate::cannot;
use crate::engine::files::sha256;
use crate::settings::{CrateSettings, quote};

/// Holds the folder of the shader crate, for every process that its build starts.
pub(super) const NESTING_VARIABLE: &str = "SPIRV_BUILD_CRATE";

/// They come after the flags of the user's profile, and so prevail.
const RUSTC_FLAGS: [&str; 8] = [
    "--cfg=spirv_shader",
    "--check-cfg=cfg(spirv_shader)",
    "--check-cfg=cfg(target_arch, values(\"spirv\"))",
    "--emit=llvm-ir",
    // On this target LLVM knows of neither convergence nor other invocations, so its optimiser would break shaders.
    "-Copt-level=0",
    // One file for each crate, unless the wrapper asks for more.
    "-Ccodegen-units=1",
    // The names and signs of fields, and the lines for errors.
    "-Cdebuginfo=2",
    // Objects become bitcode, which spares the making of machine code that nobody reads.
    "-Clinker-plugin-lto",
];

/// Macros and build scripts run once, so they are built in the least time.
const ZEROED_VARIABLES: [&str; 4] = [
    "CARGO_INCREMENTAL",
    "CARGO_PROFILE_DEV_DEBUG",
    "CARGO_PROFILE_DEV_OPT_LEVEL",
    "CARGO_PROFILE_DEV_BUILD_OVERRIDE_OPT_LEVEL",
];

pub(super) struct Invocation<'a> {
    pub toolchain: &'a Toolchain,
    pub wrapper: &'a Wrapper,
    pub target_folder: &'a Path,
    pub package: &'a Package,
    pub settings: &'a CrateSettings,
    /// The manifest of a workspace of ours, for a package that the workspace around it does not list.
    pub foster_workspace: Option<PathBuf>,
    pub is_offline: bool,
}

impl Invocation<'_> {
    pub fn command(&self) -> Command {
        let Self { package, settings, .. } = self;
        let mut command = self.toolchain.cargo();
        // rust-gpu's crates ask for a `dylib`, which the target lacks.
        command.args(["rustc", "--lib", "--crate-type=rlib", "--target", TARGET]);
        command.args(["--quiet", "--color=never", "--message-format=json-diagnostic-rendered-ansi"]);
        command.args(self.is_offline.then_some("--offline"));
        command.arg("--manifest-path");
        match &self.foster_workspace {
            Some(manifest) => command.arg(manifest).args(["--package", &package.name]),
            None => command
                .arg(package.folder.join(manifest::FILE_NAME))
                .args(settings.features.iter().map(|feature| format!("--features={feature}")))
                .args((!settings.default_features).then_some("--no-default-features")),
        };
        // Without this, two packages of one name in different workspaces would share their files.
        command.args(["--", &format!("--check-cfg=cfg(spirv_crate_{})", self.package_hash())]);

        let varying = [
            format!("-Coverflow-checks={}", settings.overflow_checks),
            format!("-Cdebug-assertions={}", settings.debug_assertions),
            // Cargo would not notice that the wrapper is another.
            format!("--check-cfg=cfg(spirv_wrapper_{})", self.wrapper.version),
        ];
        let flags: Vec<_> = RUSTC_FLAGS.into_iter().chain(varying.iter().map(String::as_str)).collect();
        command.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
        command.envs(ZEROED_VARIABLES.map(|variable| (variable, "0")));
        command.env("RUSTC_WRAPPER", &self.wrapper.path);
        // The outer cargo holds the lock of its own folders.
        command.env("CARGO_TARGET_DIR", self.target_folder).env("CARGO_BUILD_BUILD_DIR", self.target_folder);
        command.env(NESTING_VARIABLE, &package.folder);
        command
    }

    fn package_hash(&self) -> String {
        sha256(self.package.folder.as_os_str().as_encoded_bytes())[..16].to_owned()
    }

    /// Makes the package a dependency in a workspace of ours, which starts from the versions that its app has locked.
    pub fn foster(&mut self) -> Result<(), Error> {
        let Self { package, settings, .. } = self;
        let features: Vec<_> = settings.features.iter().map(|feature| quote(feature)).collect();
        let text = format!(
            "[workspace]\n[package]\nname = 'spirv-build-foster'\nedition = '2024'\n[lib]\npath = 'absent.rs'\n\
            [dependencies.{}]\npath = {}\ndefault-features = {}\nfeatures = [{}]\n",
            quote(&package.name),
            quote(&package.folder.to_string_lossy()),
            settings.default_features,
            features.join(", "),
        );
        let lock = package.folder.ancestors().find_map(|folder| fs::read(folder.join("Cargo.lock")).ok());
        let folder = self.target_folder.join("workspaces").join(self.package_hash());
        let manifest = folder.join(manifest::FILE_NAME);
        let write = || {
            fs::create_dir_all(&folder)?;
            fs::write(&manifest, text)?;
            lock.map_or(Ok(()), |lock| fs::write(folder.join("Cargo.lock"), lock))
        };
        write().map_err(|error| cannot("write", &manifest, error))?;
        self.foster_workspace = Some(manifest);
        Ok(())
    }
}
