//! The files under `link`, parsed once for all shaders.

use std::collections::HashMap;

use spirv_backend::Library;

#[derive(Default)]
pub(super) struct Linked {
    pub libraries: Vec<Library>,
    /// For each library, its path and the digest of its IR.
    pub versions: Vec<(String, String)>,
    /// For each symbol, the libraries that define it.
    definers: HashMap<String, Vec<usize>>,
}

impl Linked {
    pub fn push(&mut self, path: String, digest: String, library: Library) {
        for symbol in library.definitions() {
            self.definers.entry(symbol.clone()).or_default().push(self.libraries.len());
        }
        self.libraries.push(library);
        self.versions.push((path, digest));
    }

    /// The libraries by their path and digest, for reuse.
    pub fn into_parsed(self) -> HashMap<(String, String), Library> {
        self.versions.into_iter().zip(self.libraries).collect()
    }

    /// The part of a cache key that changes just when a library that defines one of `imports` comes, goes or changes.
    pub fn key(&self, imports: &[String]) -> String {
        let mut key = String::new();
        for symbol in imports {
            key += symbol;
            key += "\0";
            for &library in self.definers.get(symbol).into_iter().flatten() {
                key += &self.versions[library].1;
            }
            key += "\0";
        }
        key
    }
}
