//! Tells from declarations alone which expressions may have a type that clang's operators get wrong.
//!
//! Scopes are ignored, so a name has the kinds of all its declarations.

use std::collections::HashMap;
use std::ops::Range;

use super::expressions::{DEEPEST, Expressions, Precedence};
use super::tokens::{Tokens, is_number_type};

/// A set of those below.
pub(super) type Kinds = u8;

/// With any number of lanes.
pub(super) const BOOLEAN: Kinds = 1;
/// These two count `bool` among the integers.
pub(super) const INTEGER_VECTOR: Kinds = 2;
pub(super) const INTEGER_MATRIX: Kinds = 4;
/// Such as `float1`.
pub(super) const ONE_LANE: Kinds = 8;
/// Those that a type may have which only clang can tell.
pub(super) const ANY: Kinds = BOOLEAN | INTEGER_VECTOR | INTEGER_MATRIX | ONE_LANE;
/// Only what is declared as one.
pub(super) const MATRIX: Kinds = 16;

/// How the names of the intrinsics that yield booleans start.
const PREDICATES: [&str; 11] =
    ["all", "and", "any", "or", "isfinite", "isinf", "isnan", "CheckAccess", "WaveActiveA", "WaveIs", "QuadA"];

pub(super) struct Declarations<'t, 'a> {
    tokens: &'t Tokens<'a>,
    expressions: &'t Expressions,
    /// Of variables, members, the results of functions, and aliases.
    names: HashMap<&'a str, Kinds>,
}

/// Of a name such as `uint3`.
fn of_number_type(name: &str) -> Kinds {
    let (is_vector, is_matrix, has_one_lane) = match name.as_bytes() {
        [.., rows, b'x', columns] => (false, true, [*rows, *columns] == *b"11"),
        [.., lanes @ b'1'..=b'4'] => (true, false, *lanes == b'1'),
        _ => (false, false, false),
    };
    let is_integer = !["float", "half", "double"].iter().any(|lane| name.contains(lane));
    let kinds = [
        (BOOLEAN, name.starts_with("bool")),
        (INTEGER_VECTOR, is_integer && is_vector),
        (INTEGER_MATRIX, is_integer && is_matrix),
        (ONE_LANE, has_one_lane),
        (MATRIX, is_matrix),
    ];
    kinds.iter().filter(|(_, holds)| *holds).map(|(kind, _)| kind).sum()
}

impl<'t, 'a> Declarations<'t, 'a> {
    pub fn of(tokens: &'t Tokens<'a>, expressions: &'t Expressions) -> Self {
        let mut declarations = Self { tokens, expressions, names: HashMap::new() };
        for at in tokens.positions().filter(|&at| tokens.is_name(at) && tokens.text(at) != "template") {
            let end =
                expressions.closing(at + 1).filter(|_| tokens.text(at + 1) == "<" || tokens.text(at) == "decltype");
            let end = end.unwrap_or(at) + 1;
            let kinds = (at..end).fold(0, |kinds, part| kinds | declarations.of_name(part));
            if kinds != 0 {
                for name in declarations.declared_with(at..end) {
                    *declarations.names.entry(tokens.text(name)).or_default() |= kinds;
                }
            }
        }
        declarations
    }

    /// The positions of the names that get the type at these positions, if it is a type.
    fn declared_with(&self, ty: Range<usize>) -> Vec<usize> {
        let tokens = self.tokens;
        if tokens.text(ty.end) == ";" && tokens.text_before(ty.start) == "=" {
            return tokens.alias_declared(ty.start).into_iter().collect();
        }
        let first = ty.end + usize::from(tokens.text(ty.end) == "const");
        if !tokens.is_name(first) {
            return Vec::new();
        }
        let is_body = |at: usize| tokens.text(at) == "{" && !matches!(tokens.text_before(at), "=" | "," | "{");
        let rest = self.expressions.outermost(first..tokens.len());
        let rest = rest.take_while(|&at| !matches!(tokens.text(at), ";" | ")") && !is_body(at));
        let is_declared = |&at: &usize| tokens.text_before(at) == "," && tokens.is_name(at) && !tokens.is_name(at + 1);
        [first].into_iter().chain(rest.filter(is_declared)).collect()
    }

    fn of_name(&self, at: usize) -> Kinds {
        let tokens = self.tokens;
        match tokens.text(at) {
            "true" | "false" | "!" => BOOLEAN,
            "auto" | "decltype" | "typename" => ANY,
            "class" if matches!(tokens.text_before(at), "<" | ",") => ANY,
            "vector" if tokens.text(at + 1) == "<" => self.of_arguments(at + 2),
            "matrix" if tokens.text(at + 1) == "<" => self.of_arguments(at + 2) | MATRIX,
            "matrix" => MATRIX,
            name if is_number_type(name) => of_number_type(name),
            name => self.names.get(name).copied().unwrap_or(0),
        }
    }

    /// Those of `vector` or `matrix`.
    fn of_arguments(&self, first: usize) -> Kinds {
        let is_plain = self.tokens.text(first) == "float" && matches!(self.tokens.text(first + 2), "2" | "3" | "4");
        if is_plain { 0 } else { ANY }
    }

    pub fn of_expression(&self, range: Range<usize>) -> Kinds {
        self.within(range, 0)
    }

    fn within(&self, range: Range<usize>, depth: usize) -> Kinds {
        if depth == DEEPEST {
            return ANY;
        }
        let tokens = self.tokens;
        let mut kinds = 0;
        // The operand that is being read.
        let mut term = 0;
        for at in self.expressions.outermost(range) {
            let precedence = self.expressions.precedence(at);
            let text = tokens.text(at);
            if precedence != Precedence::Strongest {
                let compares =
                    matches!(precedence, Precedence::Logical | Precedence::Equality | Precedence::Relational);
                kinds |= std::mem::take(&mut term) | if compares { BOOLEAN } else { 0 };
            } else if let Some(close) = self.expressions.closing(at) {
                // The type of a constructor is settled, but that of an intrinsic's result follows its arguments.
                if text != "[" && !is_number_type(tokens.text_before(at)) {
                    term |= self.within(at + 1..close, depth + 1);
                }
            } else if tokens.text_before(at) == "." && text.len() == 1 {
                term = term & BOOLEAN | self.of_name(at);
            } else {
                let is_predicate = tokens.text(at + 1) == "(" && PREDICATES.iter().any(|start| text.starts_with(start));
                term |= self.of_name(at) | if is_predicate { BOOLEAN } else { 0 };
            }
        }
        kinds | term
    }
}
