//! Checks a SPIR-V module against the specification and a client API, and disassembles it.
//!
//! The words are decoded afresh, so nothing here relies on what the emitter believed. Each family of rules has a
//! file in `rules`. An instruction that no family knows passes, once its operands fit the grammar.
//!
//! ```
//! use spirv_backend::validate::{Environment, validate};
//!
//! let header_alone = [0x0723_0203, 0x0001_0000, 0, 1, 0];
//! let error = validate(&header_alone, Environment::Vulkan(3)).unwrap_err();
//! assert_eq!(error.to_string(), "a module needs exactly one OpMemoryModel");
//! ```

/// Returns from the enclosing function, blaming an instruction, unless a condition holds.
macro_rules! ensure {
    ($inst:expr, $condition:expr, $($rule:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($inst.breaks(format_args!($($rule)+)));
        }
    };
}

mod decode;
mod dominators;
mod environment;
mod module;
mod operands;
mod pattern;
mod rules;
mod text;

use std::fmt;

pub use environment::{Environment, UnknownEnvironment};

/// Checks a module, and reports the first rule that it breaks.
///
/// Scalar block layout is accepted.
pub fn validate(words: &[u32], environment: Environment) -> Result<(), Invalid> {
    let module = decode::module(words, environment)?;
    rules::check(&module).map_err(|error| error.of_kind(InvalidKind::BrokenRule))
}

/// Prints a module as text that `spirv-as` accepts. The module must fit the grammar, but need not be valid.
pub fn disassemble(words: &[u32]) -> Result<String, Invalid> {
    Ok(text::module(&decode::module(words, Environment::Universal(6))?))
}

/// Reads the contents of a `.spv` file, in either byte order.
pub fn words_from_bytes(bytes: &[u8]) -> Result<Vec<u32>, Invalid> {
    let (words, rest) = bytes.as_chunks();
    let read = match words.first() {
        Some(&magic) if u32::from_le_bytes(magic) == spirv::MAGIC_NUMBER => u32::from_le_bytes,
        Some(&magic) if u32::from_be_bytes(magic) == spirv::MAGIC_NUMBER => u32::from_be_bytes,
        _ => return Err(decode::not_spirv()),
    };
    if !rest.is_empty() {
        return Err(Invalid::new("the module ends in the middle of a word"));
    }
    Ok(words.iter().map(|&word| read(word)).collect())
}

/// A rule that a module breaks. It displays as the rule, then the instruction on a line of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invalid(Box<Breach>);

/// Boxed, so that the verdict of a rule that holds is one word.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Breach {
    kind: InvalidKind,
    rule: String,
    instruction: Option<String>,
    index: Option<usize>,
}

/// How far a module got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InvalidKind {
    /// It lacks the magic number.
    NotSpirv,
    /// Its words do not fit the grammar, so it cannot be disassembled either.
    Malformed,
    /// It decodes, and breaks a rule of SPIR-V or of its environment.
    BrokenRule,
}

type Verdict = Result<(), Invalid>;

impl Invalid {
    fn new(rule: impl Into<String>) -> Self {
        Self(Box::new(Breach { kind: InvalidKind::Malformed, rule: rule.into(), instruction: None, index: None }))
    }

    fn at(mut self, instruction: String) -> Self {
        self.0.instruction = Some(instruction);
        self
    }

    fn numbered(mut self, index: Option<usize>) -> Self {
        self.0.index = index;
        self
    }

    /// How many instructions come before the one that breaks a rule.
    pub fn instruction_index(&self) -> Option<usize> {
        self.0.index
    }

    fn of_kind(mut self, kind: InvalidKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// How far the module got.
    pub fn kind(&self) -> InvalidKind {
        self.0.kind
    }

    /// The rule, in words.
    pub fn rule(&self) -> &str {
        &self.0.rule
    }

    /// The instruction at fault, disassembled, unless the fault is the whole module's.
    pub fn instruction(&self) -> Option<&str> {
        self.0.instruction.as_deref()
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.instruction() {
            Some(instruction) => write!(f, "{}\n  {instruction}", self.rule()),
            None => f.write_str(self.rule()),
        }
    }
}

impl std::error::Error for Invalid {}
