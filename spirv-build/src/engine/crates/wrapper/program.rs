//! Runs the rustc command in its arguments, with the flags that only some crates get, and gathers the IR.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus};
use std::{env, fs, io};

/// Only for shader code: glam and its like take it as leave to use rust-gpu's nightly features.
const SPIRV_ARCHITECTURE: [&str; 2] = ["--cfg=target_arch=\"spirv\"", "--allow=explicit_builtin_cfgs_in_flags"];

/// rust-gpu's crates import `Float` for methods that `std` has here, and many of them deny warnings.
const FOR_RUST_GPU: &str = "--allow=unused_imports";

fn main() -> ExitCode {
    let command_line: Vec<_> = env::args_os().skip(1).collect();
    // A workspace wrapper from cargo's configuration comes first. To override it would cost cargo its cache of queries.
    let is_wrapped = command_line.get(1) == env::var_os("RUSTC").as_ref();
    let Some([rustc, arguments @ ..]) = command_line.get(usize::from(is_wrapped)..) else { return ExitCode::FAILURE };
    let call = Call { words: arguments.iter().flat_map(expand).collect() };
    let mut command = Command::new(rustc);
    command.args(call.language_flags()).args(arguments).args(call.codegen_flags());
    match run(&mut command, call.stem().as_deref()) {
        Ok(status) if status.success() => return ExitCode::SUCCESS,
        Ok(status) if status.code() == Some(1) => {}
        Ok(status) => eprintln!("{} failed ({status})", rustc.display()),
        Err(error) => eprintln!("cannot run {}, or keep its IR: {error}", rustc.display()),
    }
    ExitCode::FAILURE
}

fn run(rustc: &mut Command, stem: Option<&Path>) -> io::Result<ExitStatus> {
    let Some(stem) = stem else { return rustc.status() };
    // A run that failed, or was ended, may have left some.
    printed_files(stem)?.iter().try_for_each(fs::remove_file)?;
    let status = rustc.status()?;
    if status.success() {
        gather(stem)?;
    }
    Ok(status)
}

/// Cargo moves a command line that is too long into a file.
fn expand(argument: &OsString) -> Vec<String> {
    let argument = argument.to_string_lossy();
    match argument.strip_prefix('@').map(fs::read_to_string) {
        Some(Ok(text)) => text.lines().map(str::to_owned).collect(),
        _ => vec![argument.into_owned()],
    }
}

struct Call {
    words: Vec<String>,
}

impl Call {
    fn values(&self, option: &'static str) -> impl Iterator<Item = &str> {
        self.words.windows(2).filter(move |pair| pair[0] == option).map(|pair| pair[1].as_str())
    }

    fn is_for_device(&self) -> bool {
        self.words.iter().any(|word| word == "--cfg=spirv_shader")
    }

    /// Cargo caps the lints of every package but those from a path.
    fn is_local(&self) -> bool {
        self.values("--cap-lints").next().is_none()
    }

    /// Shader code is what comes from a path, or uses `spirv-shader`. Cargo's query about the target looks like the
    /// first, so the `[target]` tables of manifests see the architecture too.
    fn language_flags(&self) -> Vec<&'static str> {
        let library = self.values("--extern").find(|dependency| dependency.contains("libspirv_shader-"));
        if !self.is_for_device() || !self.is_local() && library.is_none() {
            return Vec::new();
        }
        let is_from_rust_gpu = library.is_some_and(|dependency| dependency.starts_with("spirv_std="));
        SPIRV_ARCHITECTURE.into_iter().chain(is_from_rust_gpu.then_some(FOR_RUST_GPU)).collect()
    }

    /// How the paths of the outputs start, if cargo is having a crate compiled for the device.
    fn stem(&self) -> Option<PathBuf> {
        let folder = self.values("--out-dir").next().filter(|_| self.is_for_device())?;
        let name = self.values("--crate-name").next()?;
        let suffix = self.values("-C").find_map(|option| option.strip_prefix("extra-filename="))?;
        Some(Path::new(folder).join(format!("{name}{suffix}")))
    }

    /// A crate that may be edited has a file for each module, and rustc prints only those that an edit changes.
    fn codegen_flags(&self) -> Vec<String> {
        match self.stem().filter(|_| self.is_local()) {
            Some(stem) => vec![
                format!("-Cincremental={}", stem.with_extension("incremental").display()),
                "-Ccodegen-units=256".to_owned(),
            ],
            None => Vec::new(),
        }
    }
}

fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
}

/// The name of the codegen unit in `STEM.UNIT.RANDOM.rcgu.ll`. A crate's only one is in `STEM.ll`.
fn unit_of<'a>(file: &'a Path, stem: &Path) -> Option<&'a str> {
    let rest = file.to_str()?.strip_prefix(stem.to_str()?)?.strip_suffix(".ll")?;
    if rest.is_empty() { Some("whole") } else { rest.strip_prefix('.')?.split('.').next() }
}

fn printed_files(stem: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = files_in(stem.parent().unwrap_or(stem))?;
    files.retain(|file| unit_of(file, stem).is_some());
    Ok(files)
}

/// Makes the folder `STEM.ir` hold what rustc has printed. A file that is the same as before keeps its stamp.
fn gather(stem: &Path) -> io::Result<()> {
    let folder = stem.with_extension("ir");
    fs::create_dir_all(&folder)?;
    let mut outdated = files_in(&folder)?;
    for file in printed_files(stem)? {
        let kept = folder.join(unit_of(&file, stem).unwrap_or_default()).with_extension("ll");
        let text = fs::read(&file)?;
        if !fs::read(&kept).is_ok_and(|old| old == text) {
            fs::write(&kept, text)?;
        }
        fs::remove_file(&file)?;
        outdated.retain(|old| *old != kept);
    }
    outdated.iter().try_for_each(fs::remove_file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_shader_code_gets_the_architecture() {
        let flags = |line: &str| Call { words: line.split(' ').map(str::to_owned).collect() }.language_flags();
        assert!(flags("-vV").is_empty());
        assert!(flags("--crate-name build_script_build").is_empty());
        assert!(flags("--cap-lints allow --extern libm=d/liblibm-1.rmeta --cfg=spirv_shader").is_empty());
        assert_eq!(flags("--cfg=spirv_shader"), SPIRV_ARCHITECTURE);
        let published = "--cap-lints allow --extern gpu=d/libspirv_shader-1.rmeta --cfg=spirv_shader";
        assert_eq!(flags(published), SPIRV_ARCHITECTURE);
        assert!(flags("--extern spirv_std=d/libspirv_shader-1.rmeta --cfg=spirv_shader").contains(&FOR_RUST_GPU));
    }
}
