//! Splits a symbol such as `spirv.variable Input Location=2 name=a b` into its words.

use crate::diagnostic::{Fallible, fault};

#[derive(Clone, Copy)]
pub struct Words<'a> {
    /// The word after the prefix: a model or a class.
    pub kind: &'a str,
    middle: &'a str,
    name: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub key: &'a str,
    pub value: &'a str,
}

impl<'a> Words<'a> {
    pub fn of(symbol: &'a str, prefix: &str) -> Option<Self> {
        let rest = symbol.strip_prefix(prefix)?.strip_prefix(' ')?;
        let (rest, name) = rest.split_once(" name=").map_or((rest, None), |(rest, name)| (rest, Some(name)));
        let (kind, middle) = rest.split_once(' ').unwrap_or((rest, ""));
        Some(Self { kind, middle, name })
    }

    fn all(self) -> impl Iterator<Item = Word<'a>> {
        let pairs = self.middle.split_whitespace().map(|word| word.split_once('=').unwrap_or((word, "")));
        pairs.chain(self.name.map(|name| ("name", name))).map(|(key, value)| Word { key, value })
    }

    pub fn get(self, key: &str) -> Option<&'a str> {
        self.all().find(|word| word.key == key).map(|word| word.value)
    }

    pub fn number(self, key: &str) -> Fallible<u32> {
        self.get(key).and_then(|value| value.parse().ok()).ok_or_else(|| fault!("this needs `{key}=` with a number"))
    }

    /// The words that have none of these keys.
    pub fn others(self, keys: &[&str]) -> impl Iterator<Item = Word<'a>> {
        self.all().filter(|word| !keys.contains(&word.key))
    }
}

impl Word<'_> {
    pub fn numbers(self) -> Fallible<Vec<u32>> {
        let number = |text: &str| text.parse().map_err(|_| fault!("`{}` takes numbers, not `{text}`", self.key));
        self.value.split_terminator(',').map(number).collect()
    }
}
