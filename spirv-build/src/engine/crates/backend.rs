//! The backend's calls for compiler-written IR, until `spirv_backend` has them. Then `use spirv_backend as backend`.

use spirv_backend::{Compiled, Diagnostic, Error, Options};

pub(super) struct Library(String);

impl Library {
    pub fn generated(_name: String, text: String) -> Result<Self, Error> {
        Ok(Self(text))
    }

    pub fn standard(name: String, text: String) -> Result<Self, Error> {
        Self::generated(name, text)
    }
}

pub(super) fn entry_points(library: &Library) -> Vec<String> {
    let entries = library.0.lines().filter(|line| line.starts_with("define") && line.contains("spirv.entry "));
    entries.filter_map(|line| line.split_once(" path=")?.1.split([' ', '"']).next()).map(str::to_owned).collect()
}

pub(super) fn compile_entry_point(path: &str, _: &[&Library], _: &Options) -> Result<Compiled, Error> {
    Err(Diagnostic::new(format!("cannot compile `{path}`: the backend does not take Rust's IR yet")).into())
}
