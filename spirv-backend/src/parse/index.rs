//! Where each entity of a file starts, so that only those that are needed get parsed.

use rustc_hash::FxHashMap;

use super::lexer::{Class, Lexer};

/// How a file offers a symbol. Of two offers, the greater wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Strength {
    Declared,
    Internal,
    Weak,
    Strong,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub offset: usize,
    pub strength: Strength,
    pub is_function: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Index {
    pub symbols: FxHashMap<Box<str>, Entry>,
    types: FxHashMap<Box<str>, usize>,
    /// Each numbered metadata node with its offset, by number.
    nodes: Vec<(u32, u32)>,
    /// The targets and the attribute groups, and then what no code refers to: named metadata and constructors.
    pub preamble: Vec<usize>,
    /// Whether LLVM's own printer wrote the file, with one entity or instruction to a line.
    pub is_generated: bool,
}

impl Index {
    /// Indexes the entities at these offsets.
    pub fn of(text: &str, starts: impl Iterator<Item = usize>) -> Self {
        let mut index = Self::default();
        let mut lists = Vec::new();
        for offset in starts {
            let mut lexer = Lexer::at(text, offset);
            let first = lexer.next();
            match (first.class, first.text) {
                (Class::Metadata, _) => match first.index() {
                    Some(number) => index.nodes.push((number, offset as u32)),
                    None => lists.push(offset),
                },
                (Class::Global, "llvm.global_ctors") => lists.push(offset),
                (Class::Global, _) | (Class::Word, "define" | "declare") => index.add_symbol(text, offset),
                (Class::Local, _) => _ = index.types.insert(first.name().into(), offset),
                (Class::Word, "attributes" | "target") => index.preamble.push(offset),
                _ => {}
            }
        }
        index.preamble.extend(lists);
        index.nodes.sort_unstable();
        index
    }

    /// Indexes a file that LLVM printed, by the first bytes of its lines.
    pub fn of_generated(text: &str) -> Self {
        let mut next = Some(0);
        let starts = std::iter::from_fn(|| {
            let start = next?;
            let rest = &text[start..];
            let end = if rest.starts_with("define ") { rest.find("\n}") } else { rest.find('\n') };
            next = end.map(|end| start + end + 1);
            Some(start)
        });
        let may_start = |&start: &usize| matches!(text.as_bytes().get(start), Some(b'!' | b'@' | b'%' | b'a'..=b'z'));
        Self { is_generated: true, ..Self::of(text, starts.filter(may_start)) }
    }

    /// Reads a header as far as both its name and its linkage.
    fn add_symbol(&mut self, text: &str, offset: usize) {
        let mut lexer = Lexer::at(text, offset);
        let mut token = lexer.next();
        let is_function = token.class == Class::Word;
        let mut name = token;
        let mut strength = Strength::Strong;
        loop {
            match (token.class, token.text) {
                (Class::End, _) => return,
                (Class::Global, _) if is_function => break name = token,
                (Class::Word, "global" | "constant" | "alias" | "ifunc") => break,
                (Class::Word, "declare" | "external" | "extern_weak") => {
                    let is_definition = is_function && text[offset..].starts_with("define");
                    strength = if is_definition { strength } else { Strength::Declared };
                }
                (Class::Word, "private" | "internal" | "appending") => strength = Strength::Internal,
                (
                    Class::Word,
                    "linkonce" | "linkonce_odr" | "weak" | "weak_odr" | "common" | "available_externally",
                ) => {
                    strength = strength.min(Strength::Weak);
                }
                _ => {}
            }
            token = lexer.next();
        }
        self.symbols.insert(name.name().into(), Entry { offset, strength, is_function });
    }

    pub fn strength(&self, name: &str) -> Option<Strength> {
        self.symbols.get(name).map(|entry| entry.strength)
    }

    pub fn type_definition(&self, name: &str) -> Option<usize> {
        self.types.get(name).copied()
    }

    pub fn node(&self, number: u32) -> Option<usize> {
        let place = self.nodes.binary_search_by_key(&number, |&(number, _)| number).ok()?;
        Some(self.nodes[place].1 as usize)
    }

    pub fn nodes(&self) -> impl Iterator<Item = usize> {
        self.nodes.iter().map(|&(_, offset)| offset as usize)
    }
}
