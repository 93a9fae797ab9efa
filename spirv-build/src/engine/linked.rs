//! The files under `link`, parsed once for all shaders.

use std::collections::HashMap;

use spirv_backend::Library;

/// One state of one linked file.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Version {
    pub source: String,
    /// Of its IR.
    pub digest: String,
}

#[derive(Default)]
pub(super) struct Linked {
    pub libraries: Vec<Library>,
    /// One for each library.
    pub versions: Vec<Version>,
    /// For each symbol, the libraries that define it.
    definers: HashMap<String, Vec<usize>>,
}

impl Linked {
    pub fn push(&mut self, version: Version, library: Library) {
        for symbol in library.definitions() {
            self.definers.entry(symbol.clone()).or_default().push(self.libraries.len());
        }
        self.libraries.push(library);
        self.versions.push(version);
    }

    /// The libraries by their version, for reuse.
    pub fn into_parsed(self) -> HashMap<Version, Library> {
        self.versions.into_iter().zip(self.libraries).collect()
    }

    /// The part of a cache key that changes just when a library that defines one of `imports` comes, goes or changes.
    pub fn key(&self, imports: &[String]) -> String {
        let mut key = String::new();
        for symbol in imports {
            key += symbol;
            key += "\0";
            for &library in self.definers.get(symbol).into_iter().flatten() {
                key += &self.versions[library].digest;
            }
            key += "\0";
        }
        key
    }
}
