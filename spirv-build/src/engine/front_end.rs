//! Runs the commands that turn other languages into IR.

use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::SystemTime;
use std::{env, fs};

use spirv_backend::{Diagnostic, Error};

use super::files::{changed_at, sha256};
use super::pass::Pass;
use super::store::Step;
use super::{cache_file, locked};
use crate::{advise, cannot, depfile};

const DEPFILE: &str = "{depfile}";

pub(super) fn step_id(source: &str) -> String {
    format!("lower {source}")
}

/// Where a program from `spirv.toml` is: a bare name is looked up in `PATH`, and any other path starts at `folder`.
pub(super) fn locate(folder: &Path, program: &str) -> PathBuf {
    if program.contains(path::is_separator) {
        return path::absolute(folder.join(program)).unwrap_or_else(|_| program.into());
    }
    let name = format!("{}{}", program.trim_end_matches(".exe"), env::consts::EXE_SUFFIX);
    let found = env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .map(|folder| folder.join(&name))
        .find(|candidate| candidate.is_file());
    found.and_then(|found| path::absolute(found).ok()).unwrap_or_else(|| program.into())
}

/// A program, and text that changes when it is upgraded. Compilers are too large to hash.
#[derive(Clone)]
pub(super) struct Program {
    pub path: PathBuf,
    pub version: String,
}

impl Pass<'_> {
    pub(super) fn program(&self, name: &str) -> Program {
        let mut programs = locked(&self.programs);
        let program = programs.entry(name.to_owned()).or_insert_with(|| {
            let path = locate(&self.store.sources.root, name);
            let version = fs::metadata(&path).map(|metadata| (metadata.len(), metadata.modified().ok())).ok();
            Program { path, version: format!("{version:?}") }
        });
        program.clone()
    }

    fn digest_of(&self, paths: &[String]) -> String {
        sha256(
            paths.iter().map(|path| format!("{:?}", (path, self.store.sources.digest(path).ok()))).collect::<String>(),
        )
    }

    /// Where includes are not known, the result is taken to depend on every file in the folder that is not a shader.
    fn unknown_includes(&self) -> &str {
        self.digest_of_others.get_or_init(|| self.digest_of(&self.listing.others))
    }

    fn front_end_key(&self, source: &str, command: &[String], inputs: &[String], is_complete: bool) -> String {
        let (version, inputs) = (self.program(&command[0]).version, self.digest_of(inputs));
        let unknown = if is_complete { "" } else { self.unknown_includes() };
        sha256(format!("{source:?} {command:?} {version} {inputs} {unknown}"))
    }

    pub(super) fn current_ir(&self, source: &str, command: &[String]) -> Option<Arc<Step>> {
        self.store.current(&step_id(source), |inputs| self.front_end_key(source, command, inputs, has_depfile(command)))
    }

    /// Runs `command` on `source`. The step's one output is the IR.
    pub(super) fn lower(&self, source: &str, command: &[String]) -> Result<Arc<Step>, Error> {
        let id = step_id(source);
        self.failures.check(&id, |inputs| self.front_end_key(source, command, inputs, false))?;

        let folder = &self.store.sources.root;
        let depfile = self.store.temporary();
        let depfile = path::absolute(&depfile).map_err(|error| cannot("find", &depfile, error))?;
        if !has_depfile(command) {
            // Hashed before the run, so that an edit during it is not taken to have been seen.
            self.unknown_includes();
        }
        let started = SystemTime::now();
        let output = Command::new(self.program(&command[0]).path)
            .args(command[1..].iter().map(|word| substitute(word, source, &depfile.to_string_lossy())))
            .current_dir(folder)
            .stdin(Stdio::null())
            .output()
            .map_err(|error| {
                let message = format!("cannot run `{}` on `{}`: {error}", command[0], folder.join(source).display());
                advise(message, "install it, or correct `command` in spirv.toml")
            })?;
        let includes = fs::read(&depfile).map(|text| depfile::parse(&String::from_utf8_lossy(&text)));
        let _ = fs::remove_file(&depfile);

        // Arguments that name files count too: for an interpreter, the front end is one of them.
        let mut inputs: Vec<String> = command[1..].iter().filter(|word| folder.join(word).is_file()).cloned().collect();
        inputs.push(source.to_owned());
        inputs.extend_from_slice(includes.as_deref().unwrap_or_default());
        let messages = String::from_utf8_lossy(&output.stderr).trim_end().to_owned();
        let complaint = match output.status.success() {
            false => Some(format!("failed ({})", output.status)),
            true if output.stdout.is_empty() => Some("printed no IR to its standard output".to_owned()),
            true if includes.is_err() && has_depfile(command) => Some(format!("wrote nothing to `{DEPFILE}`")),
            true => None,
        };
        if complaint.is_some() {
            inputs.extend(self.store.last(&id).iter().flat_map(|last| last.inputs.clone()));
        }
        inputs.sort();
        inputs.dedup();

        // The inputs are hashed after the run, so a key is good only if none has changed since it started.
        let mut key = self.front_end_key(source, command, &inputs, complaint.is_none() && has_depfile(command));
        let is_newer = |path: &String| fs::metadata(folder.join(path)).is_ok_and(|file| changed_at(&file) > started);
        if inputs.iter().any(is_newer) {
            key.push_str(" raced");
        }
        let subject = format!("`{}` on `{}`", command[0], folder.join(source).display());
        if let Some(complaint) = complaint {
            let message = format!("{subject} {complaint}\n{messages}");
            return Err(self.failures.remember(id, key, inputs, Diagnostic::new(message.trim_end()).into()));
        }
        if !messages.is_empty() {
            locked(&self.warnings).push(format!("{subject} says:\n{messages}"));
        }
        self.store.record(&id, key, inputs, &[(cache_file(source, "ll"), output.stdout)])
    }
}

fn has_depfile(command: &[String]) -> bool {
    command.iter().any(|word| word.contains(DEPFILE))
}

/// Fills in the placeholders of one argument. What is filled in is not searched again.
fn substitute(word: &str, source: &str, depfile: &str) -> String {
    // A file called `-x.hlsl` or `@x.hlsl` must not be taken for an option.
    let input = if source.starts_with(char::is_alphanumeric) { source.to_owned() } else { format!("./{source}") };
    word.split("{input}").map(|part| part.replace(DEPFILE, depfile)).collect::<Vec<_>>().join(&input)
}
