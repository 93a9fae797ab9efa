//! What a whole process costs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use spirv_backend::validate::words_from_bytes;
use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Cost {
    /// User and system time, with that of its children.
    pub milliseconds: f64,
    /// The peak resident size.
    pub megabytes: f64,
}

pub fn cost(command: &mut Command) -> Result<Cost> {
    // These two are set for the Vulkan driver, and would slow the start of every process.
    command.env_remove("LD_PRELOAD").env_remove("LD_LIBRARY_PATH");
    let mut child = command.stderr(Stdio::null()).spawn().with_context(|| format!("cannot run {command:?}"))?;
    let ended = child.wait4()?;
    ensure!(ended.status.success(), "{command:?} failed");
    let time = ended.rusage.utime + ended.rusage.stime;
    Ok(Cost { milliseconds: time.as_secs_f64() * 1e3, megabytes: ended.rusage.maxrss as f64 / 1e6 })
}

/// Gives a command the cargo and rustc that have the wasm32 target.
pub fn with_wasm_toolchain(command: &mut Command) -> Result<&mut Command> {
    let toolchain = PathBuf::from(env::var_os("SPIRV_TEST_RUST").context("run this through scripts/bench")?);
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([toolchain].into_iter().chain(env::split_paths(&path)))?;
    Ok(command.env("PATH", path).env_remove("CARGO").env_remove("RUSTC").env_remove("LD_LIBRARY_PATH"))
}

/// A command that takes an input file, and `-o` with an output file.
pub struct Compiler {
    pub name: &'static str,
    command: &'static str,
}

pub const OURS: Compiler = Compiler { name: "ours", command: "spirv-llc -filetype=obj" };
pub const LLC_22: Compiler = Compiler { name: "llc 22", command: "llc-22 -O0 -filetype=obj" };
/// clang 23 is packaged, and llc 23 is not.
pub const LLVM_23: Compiler = Compiler {
    name: "LLVM 23",
    command: "clang -cc1 -triple spirv1.6-unknown-vulkan1.3-compute -w -emit-obj -disable-llvm-passes -O2 -mllvm \
              --spirv-ext=+SPV_KHR_maximal_reconvergence,+SPV_EXT_demote_to_helper_invocation -x ir",
};
pub const GLSLANG: Compiler = Compiler { name: "glslang", command: "glslang --quiet -D -V -S comp -e main" };

impl Compiler {
    pub fn compile(&self, input: &Path, output: &Path) -> Result<Cost> {
        let mut words = self.command.split_whitespace();
        cost(Command::new(words.next().unwrap_or_default()).args(words).arg(input).arg("-o").arg(output))
    }
}

/// The fastest run of each, which is the least disturbed. They take turns, so that a slow spell hits them alike.
pub fn best_of<const N: usize>(rounds: u32, runs: [&dyn Fn() -> Result<Cost>; N]) -> Result<[Cost; N]> {
    let mut best = [Cost { milliseconds: f64::INFINITY, megabytes: 0.0 }; N];
    for (index, run) in (0..rounds).flat_map(|_| runs.iter().enumerate()) {
        best[index] = std::cmp::min_by(best[index], run()?, |a, b| a.milliseconds.total_cmp(&b.milliseconds));
    }
    Ok(best)
}

pub fn read_module(path: &Path) -> Result<Vec<u32>> {
    Ok(words_from_bytes(&fs::read(path)?)?)
}
