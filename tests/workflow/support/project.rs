//! Cargo projects outside the checkout. They share one target folder, so each dependency is built once.

use std::ffi::OsStr;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, iter};

use super::{Sandbox, checkout, run};

pub fn target_dir() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("cargo")
}

/// Without debug info, a crate is the same as a dependency and as a build dependency.
pub fn cargo_environment(command: &mut Command) -> &mut Command {
    command.env("CARGO_TARGET_DIR", target_dir()).env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_INCREMENTAL", "0")
}

pub fn toolchain() -> PathBuf {
    env::var_os("SPIRV_TEST_RUST").expect("run the tests through scripts/test").into()
}

/// Gives a command the toolchain that has the wasm32 target.
pub fn with_toolchain(mut command: Command) -> Command {
    let path = env::var_os("PATH").unwrap();
    command.env("PATH", env::join_paths(iter::once(toolchain()).chain(env::split_paths(&path))).unwrap());
    command.env("CARGO", toolchain().join("cargo")).env_remove("RUSTC");
    command
}

pub struct Project {
    sandbox: Sandbox,
    name: String,
    has_wasm: bool,
}

impl Deref for Project {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

impl Project {
    /// A folder with the checkout's lock file, in which version 0.1 of our crates means the checkout.
    pub fn empty(name: &str) -> Self {
        let sandbox = Sandbox::new(name);
        sandbox.write("Cargo.lock", fs::read(checkout().join("Cargo.lock")).unwrap());
        let patch = |name, folder| format!("{name} = {{ path = {:?} }}\n", checkout().join(folder));
        let patches = [
            patch("spirv-build", "spirv-build"),
            patch("spirv-reload", "spirv-reload"),
            patch("spirv-shader", "spirv-shader"),
            patch("spirv-watch", "cli-watch"),
        ];
        sandbox.write(".cargo/config.toml", format!("[patch.crates-io]\n{}", patches.concat()));
        Self { sandbox, name: name.to_owned(), has_wasm: false }
    }

    /// A program whose build script runs `script`, and which prints the name and words of every shader.
    pub fn new(name: &str, script: &str) -> Self {
        let project = Self::empty(name);
        let package = format!("[package]\nname = {name:?}\nversion = \"0.1.0\"\nedition = \"2024\"\n");
        project.write("Cargo.toml", package + "[build-dependencies]\nspirv-build = \"0.1\"\n[dependencies]\n");
        project.write("build.rs", format!("//! Compiles the shaders.\nfn main() {{\n    {script};\n}}\n"));
        project.write_main("for shader in shaders::ALL { println!(\"{} {:?}\", shader.name, shader.spirv); }");
        project.clean();
        project
    }

    /// Its commands get the toolchain that has the wasm32 target.
    pub fn with_wasm(self) -> Self {
        Self { has_wasm: true, ..self }
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let command = self.sandbox.command(program);
        if self.has_wasm { with_toolchain(command) } else { command }
    }

    pub fn write_main(&self, body: &str) {
        let module = r#"mod shaders { include!(concat!(env!("OUT_DIR"), "/shaders.rs")); }"#;
        self.write("src/main.rs", format!("{module}\nfn main() {{\n{body}\n}}\n"));
    }

    pub fn cargo(&self, arguments: &[&str]) -> Command {
        self.cargo_of(if self.has_wasm { toolchain().join("cargo") } else { env!("CARGO").into() }, arguments)
    }

    pub fn cargo_of(&self, program: PathBuf, arguments: &[&str]) -> Command {
        let mut command = self.command(program);
        cargo_environment(&mut command).args(arguments);
        command
    }

    /// Turns the program into a library that exports its shaders, and returns a command that lints it strictly.
    pub fn lint_as_library(&self) -> Command {
        let module = r#"pub mod shaders { include!(concat!(env!("OUT_DIR"), "/shaders.rs")); }"#;
        self.remove("src/main.rs");
        self.write("src/lib.rs", format!("//! Shaders.\n#![deny(unsafe_code)]\n/// All.\n{module}"));
        // Unlike `cargo clippy`, this reuses the dependencies that are built anyway.
        let mut command = self.cargo(&["rustc", "--lib", "--", "-Dwarnings", "-Dclippy::pedantic", "-Dmissing_docs"]);
        command.env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver");
        command
    }

    /// Forgets every earlier build of this package, but not of its dependencies.
    ///
    /// Cargo goes by the name, so a project that is called like a dependency would have other tests rebuild that.
    pub fn clean(&self) {
        run(&mut self.cargo(&["clean", "--package", &self.name]));
    }

    pub fn executable(&self) -> PathBuf {
        target_dir().join("debug").join(&self.name)
    }

    /// Builds and runs the program, and returns what it printed.
    pub fn run(&self) -> String {
        run(&mut self.cargo(&["run", "--quiet"]))
    }

    /// Builds the program, and returns its `OUT_DIR`.
    pub fn out_dir(&self) -> PathBuf {
        let messages = run(&mut self.cargo(&["build", "--message-format=json"]));
        let messages = messages.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        let is_ours =
            |message: &serde_json::Value| message["package_id"].as_str().is_some_and(|id| id.contains(&self.name));
        messages.filter(is_ours).find_map(|message| Some(message["out_dir"].as_str()?.into())).unwrap()
    }
}
