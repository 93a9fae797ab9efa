//! Files of shared code. Each is indexed once, and a shader parses only what it uses.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::Program;
use crate::parse::{Index, Strength};
use crate::{Error, Source, source};

/// A file of shared code, whose definitions resolve the declarations of shaders.
#[derive(Clone, Debug)]
pub struct Library {
    pub(super) source: Source,
    pub(crate) index: Index,
    pub(super) is_standard: bool,
    definitions: Vec<String>,
}

impl Library {
    /// Checks a file and lists what it defines.
    ///
    /// # Errors
    /// If it is not well-formed IR.
    pub fn new(source: Source) -> Result<Self, Error> {
        let index = Program::check_alone(&source)?;
        let offered = index.symbols.iter().filter(|(_, entry)| entry.strength > Strength::Internal);
        let mut definitions: Vec<_> = offered.map(|(name, _)| name.to_string()).collect();
        definitions.sort_unstable();
        Ok(Self { source, index, is_standard: false, definitions })
    }

    /// Indexes the IR that rustc printed for one crate. A function is checked only when it is called.
    ///
    /// # Errors
    /// If the text is too large.
    pub fn generated(name: impl Into<String>, text: String) -> Result<Self, Error> {
        let source = Source::new(name, text);
        source::check_size(&source.name, source.text.len(), crate::limits::MAX_CRATE_BYTES)?;
        let index = Index::of_generated(&source.text);
        Ok(Self { source, index, is_standard: false, definitions: Vec::new() })
    }

    /// Indexes the IR of Rust's standard library. Its internal definitions are offered too, and each of its functions
    /// that never returns is a panic, which ends the invocation.
    ///
    /// # Errors
    /// If the text is too large.
    pub fn standard(name: impl Into<String>, text: String) -> Result<Self, Error> {
        Ok(Self { is_standard: true, ..Self::generated(name, text)? })
    }

    /// The names that other files can use, sorted. A crate's IR lists none.
    pub fn definitions(&self) -> &[String] {
        &self.definitions
    }

    /// A hash of the symbols that other files can use, each with its strength. It holds within one build of the compiler.
    pub fn fingerprint(&self) -> u64 {
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        let offered = self.index.symbols.iter().filter(|(_, entry)| entry.strength >= self.least_offer());
        offered.map(|(name, entry)| hasher.hash_one((name, entry.strength))).fold(0, u64::wrapping_add)
    }

    fn least_offer(&self) -> Strength {
        if self.is_standard { Strength::Internal } else { Strength::Weak }
    }

    pub(crate) fn defined_names(&self) -> impl Iterator<Item = &str> {
        self.index.symbols.iter().filter(|(_, entry)| entry.strength != Strength::Declared).map(|(name, _)| &**name)
    }

    /// How strongly the library offers a symbol to other files, if it does.
    pub(super) fn offer(&self, name: &str) -> Option<Strength> {
        self.index.strength(name).filter(|&strength| strength >= self.least_offer())
    }
}
