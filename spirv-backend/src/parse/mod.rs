//! The parser for the textual IR of LLVM 15 to 23.
//!
//! Afterwards names are indices, phis are block parameters, and every instruction is well typed. What does not bear
//! on the result is skipped. What cannot be compiled becomes [`Op::Fail`](crate::ir::Op::Fail), so that it is an
//! error only where it is reachable.

mod attributes;
mod body;
mod calls;
mod constants;
pub mod debug_info;
mod index;
mod instructions;
mod keywords;
mod lexer;
mod metadata;
mod names;
mod numbers;
mod terminators;
mod top_level;
mod types;

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Fallible, Fault, Position, fault};
use crate::ir::{Attributes, Context, Module, NodeId, SymbolId, Type};
use crate::limits::MAX_NESTING;
use body::Body;
pub use index::{Index, Strength};
use lexer::{Class, Lexer, Token};

/// One file's own names, which stay from one of its entities to the next.
#[derive(Default)]
pub struct Scope<'a> {
    text: &'a str,
    /// Added to every position.
    base: Position,
    /// Present if entities are parsed as they are needed.
    index: Option<&'a Index>,
    symbols: FxHashMap<Cow<'a, str>, Forward<SymbolId>>,
    named_types: FxHashMap<Cow<'a, str>, Forward<Type>>,
    nodes: FxHashMap<u32, Forward<NodeId>>,
    attribute_groups: FxHashMap<u64, Attributes>,
    /// Where each entity starts, once the whole file is parsed.
    pub starts: Vec<usize>,
    /// What an indexed file has mentioned, and is yet to be looked up.
    pub unread: Vec<Mention>,
    /// Whether functions that never return are left without their bodies.
    pub skips_panics: bool,
}

pub enum Mention {
    Symbol(SymbolId),
    Node(u32),
}

impl<'a> Scope<'a> {
    pub fn new(text: &'a str, base: Position, index: Option<&'a Index>) -> Self {
        Self { text, base, index, ..Self::default() }
    }

    fn parser<'m>(&'m mut self, offset: usize, module: &'m mut Module, cx: &'m mut Context) -> Parser<'a, 'm> {
        let mut lexer = Lexer::at(self.text, offset);
        let token = lexer.next();
        Parser { token, lexer, scope: self, module, cx, faults: Vec::new(), nesting: 0, body: Body::default() }
    }

    /// Adds all the file's definitions to the module. Returns all that is wrong with it.
    pub fn parse_file(&mut self, module: &mut Module, cx: &mut Context) -> Vec<Fault> {
        let mut parser = self.parser(0, module, cx);
        parser.file();
        parser.faults
    }

    /// Adds the entity that starts at an offset.
    pub fn parse_entity(&mut self, offset: usize, module: &mut Module, cx: &mut Context) -> Vec<Fault> {
        let mut parser = self.parser(offset, module, cx);
        if let Err(fault) = parser.entity() {
            parser.report(fault);
        }
        parser.faults
    }

    /// The file's symbol of this name, which is made if it has not been mentioned.
    pub fn symbol(&mut self, name: Cow<'a, str>, at: Position, module: &mut Module) -> SymbolId {
        self.entry(name, at, module).id
    }

    fn entry(&mut self, name: Cow<'a, str>, at: Position, module: &mut Module) -> &mut Forward<SymbolId> {
        self.symbols.entry(name).or_insert_with_key(|name| {
            let id = module.declare(name, at);
            self.unread.extend(self.index.map(|_| Mention::Symbol(id)));
            Forward { id, first_use: at, defined: false }
        })
    }
}

/// The length of the token that `text` starts with.
pub fn token_length(text: &str) -> usize {
    let mut lexer = Lexer::new(text);
    lexer.next();
    lexer.position()
}

/// Something that may be used before it is defined.
#[derive(Clone, Copy)]
struct Forward<T> {
    id: T,
    first_use: Position,
    defined: bool,
}

struct Parser<'a, 'm> {
    lexer: Lexer<'a>,
    token: Token<'a>,
    scope: &'m mut Scope<'a>,
    module: &'m mut Module,
    cx: &'m mut Context,
    faults: Vec<Fault>,
    nesting: u32,
    body: Body<'a>,
}

impl<'a> Parser<'a, '_> {
    fn position_of(&self, token: Token) -> Position {
        self.scope.base + token.start as Position
    }

    fn here(&self) -> Position {
        self.position_of(self.token)
    }

    #[inline(always)]
    fn advance(&mut self) -> Token<'a> {
        let current = self.token;
        self.skip();
        current
    }

    /// The one copy of the lexer, which so writes its token in place.
    #[inline(never)]
    fn skip(&mut self) {
        self.token = self.lexer.next();
    }

    #[inline(always)]
    fn sees(&self, punctuation: u8) -> bool {
        self.token.lead == punctuation && matches!(self.token.class, Class::Punctuation)
    }

    /// The current token if it is a word, and otherwise nothing.
    fn word(&self) -> &'a str {
        if matches!(self.token.class, Class::Word) { self.token.text } else { "" }
    }

    fn eat(&mut self, punctuation: u8) -> bool {
        let seen = self.sees(punctuation);
        if seen {
            self.skip();
        }
        seen
    }

    fn eat_word(&mut self, word: &str) -> bool {
        let seen = self.word() == word;
        if seen {
            self.skip();
        }
        seen
    }

    fn expected(&self, what: &str) -> Box<Fault> {
        let found = match self.token.class {
            Class::End => "the end of the file".into(),
            Class::Unterminated => "a string without its closing quote".into(),
            Class::String => "a string".into(),
            Class::Local | Class::Global | Class::Metadata | Class::Hash => {
                format!("`{}{:.60}`", char::from(self.token.lead), self.token.text.escape_debug().to_string())
            }
            _ => format!("`{:.60}`", self.token.text.escape_debug().to_string()),
        };
        let fault = fault!("expected {what}, found {found}").at(self.here());
        match self.token.lead {
            0x1b => fault.help("these are a terminal's colour codes: write the file again with colour turned off"),
            0x80.. => fault.help("outside strings and comments IR is ASCII: retype this, if it was pasted from a page"),
            _ => fault,
        }
    }

    fn expect(&mut self, punctuation: u8) -> Fallible {
        if self.eat(punctuation) { Ok(()) } else { Err(self.expected(&format!("`{}`", char::from(punctuation)))) }
    }

    fn expect_word(&mut self, word: &str) -> Fallible {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    fn take(&mut self, class: Class, what: &str) -> Fallible<Token<'a>> {
        if self.token.class == class { Ok(self.advance()) } else { Err(self.expected(what)) }
    }

    fn string(&mut self) -> Fallible<String> {
        Ok(self.take(Class::String, "a string")?.name().into_owned())
    }

    fn unsigned<T: std::str::FromStr>(&mut self) -> Fallible<T> {
        let number = self.token.text.parse().ok().filter(|_| self.token.class == Class::Number);
        let number = number.ok_or_else(|| self.expected("a number in range"))?;
        self.skip();
        Ok(number)
    }

    /// Parses `item, item, ...` up to and including the closing bracket.
    fn list<T>(&mut self, closing: u8, mut item: impl FnMut(&mut Self) -> Fallible<T>) -> Fallible<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(closing) {
            if !items.is_empty() && !self.eat(b',') {
                return Err(self.expected(&format!("`,` or `{}`", char::from(closing))));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Guards a recursive rule.
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        if self.nesting == MAX_NESTING {
            return Err(fault!("this nests deeper than the limit of {MAX_NESTING}").at(self.here()));
        }
        self.nesting += 1;
        let result = rule(self);
        self.nesting -= 1;
        result
    }

    /// Skips one token, or all of a bracketed group.
    fn skip_tree(&mut self) -> Fallible {
        let mut depth = 0;
        loop {
            match (self.token.class, self.token.lead) {
                (Class::End | Class::Unterminated, _) => return Err(self.expected("a closing bracket")),
                (Class::Punctuation, b'(' | b'[' | b'{') => depth += 1,
                (Class::Punctuation, b')' | b']' | b'}') => depth -= 1,
                _ => {}
            }
            self.skip();
            if depth <= 0 {
                return Ok(());
            }
        }
    }

    /// Skips to the next line without reading this one, which only a compiler's own output allows.
    fn skip_line(&mut self) {
        self.lexer.skip_line();
        self.skip();
    }

    #[expect(clippy::boxed_local, reason = "faults are made in boxes")]
    fn report(&mut self, fault: Box<Fault>) {
        self.faults.push(*fault);
    }

    fn show(&self, ty: Type) -> String {
        self.cx.types.show(ty)
    }
}
