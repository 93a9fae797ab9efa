//! The command line of a front end.

use std::env;
use std::path::{self, Path, PathBuf};

const INPUT: &str = "{input}";
pub(super) const DEPFILE: &str = "{depfile}";

pub(super) fn has_depfile(command: &[String]) -> bool {
    command.iter().any(|word| word.contains(DEPFILE))
}

/// The words after the program, with their placeholders filled in. What is filled in is not searched again.
pub(super) fn arguments(command: &[String], source: &str, depfile: &str) -> Vec<String> {
    // A file called `-x.hlsl` or `@x.hlsl` must not be taken for an option.
    let input = if source.starts_with(char::is_alphanumeric) { source.to_owned() } else { format!("./{source}") };
    let fill =
        |word: &String| word.split(INPUT).map(|part| part.replace(DEPFILE, depfile)).collect::<Vec<_>>().join(&input);
    command.iter().skip(1).map(fill).collect()
}

/// The search for a program from `spirv.toml`: a bare name is looked up in `PATH`, and any other path starts at the
/// shader folder.
pub(in crate::engine) struct Program {
    /// The name itself if nothing was found.
    pub path: PathBuf,
    /// Every place that was tried, from the shader folder.
    pub tried: Vec<PathBuf>,
}

impl Program {
    pub fn locate(folder: &Path, name: &str) -> Self {
        if name.contains(path::is_separator) {
            let path = path::absolute(folder.join(name)).unwrap_or_else(|_| name.into());
            return Self { path, tried: vec![name.into()] };
        }
        let file = format!("{}{}", name.trim_end_matches(".exe"), env::consts::EXE_SUFFIX);
        let mut tried = Vec::new();
        for searched in env::split_paths(&env::var_os("PATH").unwrap_or_default()) {
            let Ok(path) = path::absolute(searched.join(&file)) else { continue };
            tried.push(path.clone());
            if path.is_file() {
                return Self { path, tried };
            }
        }
        Self { path: name.into(), tried }
    }
}
