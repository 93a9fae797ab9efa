//! What an edit to a shader crate costs. `SHADER_CRATES` lists the crates' folders, as `PATH` does.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};

use crate::corpus::code_size;
use crate::process::{best_of, cost, with_wasm_toolchain};
use crate::{Setup, crate_file, row};

const ROUNDS: u32 = 3;
const MILLISECONDS_PER_TICK: f64 = 10.0;

/// One run of the script. Times are CPU time in milliseconds.
struct Shares {
    ours: f64,
    /// With cargo's.
    rustc: f64,
    megabytes: f64,
    modules: Vec<PathBuf>,
}

pub fn run(setup: &Setup) -> Result<()> {
    let released = build_script("release", "release")?;
    let overridden = build_script("dev", "debug")?;
    let folders = env::var_os("SHADER_CRATES").unwrap_or_else(|| crate_file("kernels/rust").into());
    for folder in env::split_paths(&folders) {
        let name = folder.file_name().unwrap_or_default().display();
        let out_dir = setup.scratch(&format!("{name}-out"));
        let mut release = edit_and_build(&released, &folder, &out_dir)?;
        let mut debug = edit_and_build(&overridden, &folder, &out_dir)?;
        for _ in 0..ROUNDS {
            release.keep_best(&edit_and_build(&released, &folder, &out_dir)?);
            debug.keep_best(&edit_and_build(&overridden, &folder, &out_dir)?);
        }
        let instructions = release.modules.iter().map(|module| code_size(module)).sum::<Result<usize>>()?;

        println!(
            "{name}: {} modules of {instructions} instructions in all, in {:.0} MB",
            release.modules.len(),
            release.megabytes
        );
        row("  our share of an edit", "ms", release.ours, ("rustc's", release.rustc));
        row("  the same with the profile override", "ms", debug.ours, ("release", release.ours));
        // A crate for rust-gpu may need `cfg(target_arch = "spirv")` to compile at all.
        match best_of(ROUNDS, [&|| with_edit(&folder, || cost(&mut cargo_build(setup, &folder)?))]) {
            Ok([cargo]) => {
                row("  the whole edit", "ms", release.ours + release.rustc, ("cargo build", cargo.milliseconds))
            }
            Err(_) => println!("  cargo alone does not build it for wasm32"),
        }
    }
    Ok(())
}

impl Shares {
    fn keep_best(&mut self, other: &Self) {
        self.ours = self.ours.min(other.ours);
        self.rustc = self.rustc.min(other.rustc);
        self.megabytes = other.megabytes;
    }
}

/// Cargo puts what it makes for `profile` in `folder`.
fn build_script(profile: &str, folder: &str) -> Result<PathBuf> {
    let target = crate_file("../target/script");
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--profile", profile, "--target-dir"]).arg(&target).env("CARGO_INCREMENTAL", "0");
    cost(cargo.current_dir(crate_file("unoptimised/script")))?;
    Ok(target.join(folder).join("script"))
}

/// Builds the crate with one more function. Its symbol is new each time, so we compile every module again.
fn with_edit<T>(folder: &Path, build: impl FnOnce() -> Result<T>) -> Result<T> {
    let source = folder.join("src/lib.rs");
    let text = fs::read_to_string(&source).with_context(|| format!("cannot read `{}`", source.display()))?;
    fs::write(&source, format!("{text}\n#[unsafe(no_mangle)] fn edit_{}() {{}}\n", fastrand::u64(..)))?;
    let built = build();
    fs::write(&source, text)?;
    built
}

fn edit_and_build(script: &Path, folder: &Path, out_dir: &Path) -> Result<Shares> {
    let mut command = Command::new(script);
    with_wasm_toolchain(&mut command)?.arg(folder).env("OUT_DIR", out_dir).stderr(Stdio::inherit());
    let output = with_edit(folder, || Ok(command.output()?))?;
    ensure!(output.status.success(), "cannot build `{}`", folder.display());
    let mut lines = str::from_utf8(&output.stdout)?.lines().filter(|line| !line.starts_with("cargo:"));
    let numbers: Vec<f64> = lines.next().unwrap_or_default().split(' ').map(str::parse).collect::<Result<_, _>>()?;
    let modules: Vec<_> = lines.map(PathBuf::from).collect();
    let [compiled, ours, rustc, kibibytes] = numbers[..] else { bail!("the script printed {numbers:?}") };
    ensure!(compiled == modules.len() as f64, "the edit reached only {compiled} modules");
    let megabytes = kibibytes * 1024.0 / 1e6;
    Ok(Shares { ours: ours * MILLISECONDS_PER_TICK, rustc: rustc * MILLISECONDS_PER_TICK, megabytes, modules })
}

fn cargo_build(setup: &Setup, folder: &Path) -> Result<Command> {
    let mut cargo = Command::new("cargo");
    with_wasm_toolchain(&mut cargo)?.current_dir(folder).env("CARGO_TARGET_DIR", setup.scratch("wasm"));
    // The target has no `dylib`, which rust-gpu's crates ask for.
    cargo.args(["rustc", "--lib", "--crate-type=rlib", "--target=wasm32-unknown-unknown"]);
    Ok(cargo)
}
