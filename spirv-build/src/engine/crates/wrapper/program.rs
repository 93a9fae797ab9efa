//! Runs the rustc command in its arguments, and sets `cfg(target_arch = "spirv")` if that compiles shader code.
//!
//! Other crates must not see it: glam and its like take it as leave to use rust-gpu's nightly features.

use std::ffi::OsString;
use std::process::{Command, ExitCode};
use std::{env, fs};

const SPIRV_ARCHITECTURE: [&str; 2] = ["--cfg=target_arch=\"spirv\"", "--allow=explicit_builtin_cfgs_in_flags"];

/// rust-gpu's crates import `Float` for methods that `std` has here, and many of them deny warnings.
const FOR_RUST_GPU: &str = "--allow=unused_imports";

fn main() -> ExitCode {
    let mut command_line = env::args_os().skip(1);
    let Some(rustc) = command_line.next() else { return ExitCode::FAILURE };
    let arguments: Vec<_> = command_line.collect();
    let words: Vec<_> = arguments.iter().flat_map(expand).collect();
    match Command::new(&rustc).args(added_flags(&words)).args(arguments).status() {
        Ok(status) if status.success() => return ExitCode::SUCCESS,
        Ok(status) if status.code() == Some(1) => {}
        Ok(status) => eprintln!("{} failed ({status})", rustc.display()),
        Err(error) => eprintln!("cannot run {}: {error}", rustc.display()),
    }
    ExitCode::FAILURE
}

/// Cargo moves a command line that is too long into a file.
fn expand(argument: &OsString) -> Vec<String> {
    let argument = argument.to_string_lossy();
    match argument.strip_prefix('@').map(fs::read_to_string) {
        Some(Ok(text)) => text.lines().map(str::to_owned).collect(),
        _ => vec![argument.into_owned()],
    }
}

/// Shader code is what comes from a path, or uses `spirv-shader`. Cargo's query about the target looks like the first,
/// so the `[target]` tables of manifests see the architecture too.
fn added_flags(words: &[String]) -> Vec<&'static str> {
    let values = |option: &'static str| words.windows(2).filter(move |pair| pair[0] == option).map(|pair| &pair[1]);
    let is_for_device = words.iter().any(|word| word == "--cfg=spirv_shader");
    // Cargo caps the lints of every package but those from a path.
    let is_local = values("--cap-lints").next().is_none();
    let library = values("--extern").find(|dependency| dependency.contains("libspirv_shader-"));
    if !is_for_device || !is_local && library.is_none() {
        return Vec::new();
    }
    let is_from_rust_gpu = library.is_some_and(|dependency| dependency.starts_with("spirv_std="));
    SPIRV_ARCHITECTURE.into_iter().chain(is_from_rust_gpu.then_some(FOR_RUST_GPU)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_shader_code_gets_the_architecture() {
        let flags = |line: &str| added_flags(&line.split(' ').map(str::to_owned).collect::<Vec<_>>());
        assert!(flags("-vV").is_empty());
        assert!(flags("--crate-name build_script_build").is_empty());
        assert!(flags("--cap-lints allow --extern libm=d/liblibm-1.rmeta --cfg=spirv_shader").is_empty());
        assert_eq!(flags("--cfg=spirv_shader"), SPIRV_ARCHITECTURE);
        let published = "--cap-lints allow --extern gpu=d/libspirv_shader-1.rmeta --cfg=spirv_shader";
        assert_eq!(flags(published), SPIRV_ARCHITECTURE);
        assert!(flags("--extern spirv_std=d/libspirv_shader-1.rmeta --cfg=spirv_shader").contains(&FOR_RUST_GPU));
    }
}
