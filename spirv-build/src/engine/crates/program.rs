//! The IR of a shader crate and of all that it depends on, read when an entry point first needs it.

use std::collections::HashMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, Weak};

use spirv_backend::{Compiled, Error, Library, Options};

use super::inputs::stamps;
use crate::{advise, cannot};

/// One version of the IR of one crate, or of a part of it.
pub(super) struct IrFile {
    path: PathBuf,
    name: String,
    stamp: String,
    is_standard: bool,
    library: OnceLock<Result<Library, Error>>,
}

impl IrFile {
    pub(super) fn library(&self) -> Result<&Library, Error> {
        self.library.get_or_init(|| self.read()).as_ref().map_err(Error::clone)
    }

    fn read(&self) -> Result<Library, Error> {
        let text = fs::read_to_string(&self.path).map_err(|error| cannot("read", &self.path, error))?;
        let name = &self.name;
        if stamp(&self.path) != self.stamp {
            return Err(advise(format!("`{name}` was replaced while it was in use"), "build again"));
        }
        if self.is_standard { Library::standard(name, text) } else { Library::generated(name, text) }
    }
}

fn stamp(path: &Path) -> String {
    stamps([path].into_iter())
}

/// Lets programs share the files that they have in common, for as long as one of them lives.
#[derive(Default)]
pub(super) struct IrFiles(HashMap<PathBuf, Weak<IrFile>>);

impl IrFiles {
    pub fn open(&mut self, path: &Path, is_standard: bool) -> Arc<IrFile> {
        let stamp = stamp(path);
        if let Some(file) = self.0.get(path).and_then(Weak::upgrade).filter(|file| file.stamp == stamp) {
            return file;
        }
        let name = path.display().to_string();
        let file = Arc::new(IrFile { path: path.to_owned(), name, stamp, is_standard, library: OnceLock::new() });
        self.0.insert(path.to_owned(), Arc::downgrade(&file));
        file
    }
}

pub(super) struct Program {
    /// Changes whenever the IR may have.
    pub digest: String,
    /// The shader crate's come first, and the standard library's last.
    pub files: Vec<Arc<IrFile>>,
}

impl Program {
    /// Changes whenever a symbol comes, goes, or moves to another file.
    pub fn symbols(&self) -> Result<String, Error> {
        let mut hasher = DefaultHasher::new();
        for file in &self.files {
            (&file.path, file.library()?.fingerprint()).hash(&mut hasher);
        }
        Ok(format!("{:016x}", hasher.finish()))
    }

    /// The paths of those in the shader crate itself, sorted.
    pub fn entry_points(&self) -> Result<Vec<String>, Error> {
        let mut paths = Vec::new();
        for file in self.files.iter().take_while(|file| file.path.parent() == self.files[0].path.parent()) {
            paths.extend(spirv_backend::entry_points(file.library()?));
        }
        paths.sort_unstable();
        Ok(paths)
    }
}

/// A function of a shader crate that becomes a module.
pub(in crate::engine) struct EntryPoint {
    /// Such as `sky::post::main_fs`.
    pub(super) path: String,
    /// What [`Program::symbols`] gives.
    pub(super) symbols: String,
    pub(super) program: Arc<Program>,
}

impl EntryPoint {
    pub fn path(&self) -> &str {
        &self.path
    }

    /// While this holds, compiling reads the same files, unless one of those changes.
    pub fn digest(&self) -> &str {
        &self.symbols
    }

    /// Changes whenever one of the files that a compilation has read does. `imports` has their names, sorted.
    pub fn key(&self, imports: &[String]) -> String {
        let was_read = |file: &&Arc<IrFile>| imports.binary_search(&file.name).is_ok();
        self.program.files.iter().filter(was_read).map(|file| file.stamp.as_str()).collect()
    }

    /// Changes whenever any file does.
    pub fn key_of_all(&self) -> &str {
        &self.program.digest
    }

    pub fn compile(&self, options: &Options) -> Result<Compiled, Error> {
        let libraries: Vec<_> = self.program.files.iter().map(|file| file.library()).collect::<Result<_, _>>()?;
        spirv_backend::compile_entry_point(&self.path, &libraries, options)
    }
}
