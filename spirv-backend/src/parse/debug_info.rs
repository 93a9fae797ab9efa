//! Reads debug info straight from the text. It is most of a file, and little of it is ever needed.

use std::borrow::Cow;

use super::Index;
use super::lexer::{Class, Lexer, Token};

/// A node such as `!DILocation(line: 3)`, or a tuple.
#[derive(Clone, Copy)]
pub struct DebugNode<'a> {
    text: &'a str,
    index: &'a Index,
    /// The offset of its opening bracket.
    start: usize,
    /// Such as `DILocation`. A tuple has none.
    pub kind: &'a str,
}

impl<'a> DebugNode<'a> {
    /// The node that is written, referred to or defined at an offset.
    pub fn at(text: &'a str, index: &'a Index, offset: usize) -> Option<Self> {
        let mut lexer = Lexer::at(text, offset);
        let mut token = lexer.next();
        if let Some(number) = token.index().filter(|_| token.class == Class::Metadata) {
            lexer = Lexer::at(text, index.node(number)?);
            lexer.next();
            lexer.next();
            token = lexer.next();
        }
        if token.text == "distinct" {
            token = lexer.next();
        }
        let kind = if token.class == Class::Metadata { token.text } else { "" };
        (token.lead == b'!').then(|| Self { text, index, start: lexer.position(), kind })
    }

    /// The tokens between the node's own brackets that lie in no others.
    fn tokens(self) -> impl Iterator<Item = Token<'a>> {
        let mut lexer = Lexer::at(self.text, self.start);
        let mut depth = 0;
        std::iter::from_fn(move || {
            loop {
                let token = lexer.next();
                match (token.class, token.lead) {
                    (Class::Punctuation, b'(' | b'{') => depth += 1,
                    (Class::Punctuation, b')' | b'}') if depth > 1 => depth -= 1,
                    (Class::Punctuation, b')' | b'}') | (Class::End, _) => return None,
                    _ if depth == 1 => return Some(token),
                    _ => {}
                }
            }
        })
    }

    fn field(self, name: &str) -> Option<Token<'a>> {
        self.tokens().skip_while(|token| token.class != Class::Label || token.text != name).nth(1)
    }

    pub fn node(self, field: &str) -> Option<Self> {
        Self::at(self.text, self.index, self.field(field)?.start)
    }

    pub fn number(self, field: &str) -> Option<u64> {
        self.field(field)?.text.parse().ok()
    }

    /// A string, or a word such as `DW_TAG_member`. A field that is absent is empty.
    pub fn text(self, field: &str) -> Cow<'a, str> {
        self.field(field).map_or("".into(), |token| token.name())
    }

    pub fn has_flag(self, flag: &str) -> bool {
        self.tokens().any(|token| token.class == Class::Word && token.text == flag)
    }

    /// The items of the tuple in a field. Each `null` is `None`.
    pub fn list(self, field: &str) -> impl Iterator<Item = Option<Self>> {
        let tokens = self.node(field).into_iter().flat_map(Self::tokens);
        let items = tokens.filter(|token| token.lead == b'!' || token.text == "null");
        items.map(move |token| Self::at(self.text, self.index, token.start))
    }

    /// The node, and then each scope around it.
    pub fn scopes(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.node("scope")).take(MAX_CHAIN)
    }

    /// A location, and then each call that it was inlined into.
    pub fn inlined_calls(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.node("inlinedAt")).take(MAX_CHAIN)
    }
}

/// How far a chain of nodes is followed, since it may be a cycle.
const MAX_CHAIN: usize = 256;
