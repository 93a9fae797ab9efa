//! Tells which expressions clang may evaluate itself. Scopes are ignored.

use std::collections::HashSet;
use std::ops::Range;

use super::expressions::{DEEPEST, Expressions, Precedence};
use super::tokens::Tokens;

/// Each starts a declaration of constants.
const KEYWORDS: [&str; 4] = ["const", "constexpr", "enum", "template"];

pub(super) struct Constants<'t, 'a> {
    tokens: &'t Tokens<'a>,
    expressions: &'t Expressions,
    /// Each is a constant in some scope.
    names: HashSet<&'a str>,
}

impl<'t, 'a> Constants<'t, 'a> {
    pub fn of(tokens: &'t Tokens<'a>, expressions: &'t Expressions) -> Self {
        let mut constants = Self { tokens, expressions, names: HashSet::from(["true", "false"]) };
        let mut keywords = KEYWORDS.to_vec();
        for at in tokens.positions() {
            if keywords.contains(&tokens.text(at)) {
                let declared = constants.declared_after(at);
                constants.names.extend(declared.into_iter().map(|name| tokens.text(name)));
            }
            if tokens.text(at) == "const" {
                keywords.extend(tokens.alias_declared(at).map(|alias| tokens.text(alias)));
            }
        }
        constants
    }

    /// The positions of the names that the declaration with this keyword gives a value.
    fn declared_after(&self, keyword: usize) -> Vec<usize> {
        let tokens = self.tokens;
        let is_name = |&at: &usize| tokens.is_name(at);
        if tokens.text(keyword) == "template" {
            return (keyword..self.expressions.closing(keyword + 1).unwrap_or(keyword)).filter(is_name).collect();
        }
        let positions = self.expressions.outermost(keyword + 1..tokens.len());
        let declaration = positions.take_while(|&at| !matches!(tokens.text(at), ";" | ")"));
        let has_value = |&at: &usize| tokens.text(keyword) == "enum" || matches!(tokens.text(at + 1), "=" | "[");
        declaration.filter(is_name).filter(has_value).collect()
    }

    /// Whether the expression may be a constant.
    pub fn may_be(&self, range: Range<usize>) -> bool {
        !self.is_variable(range, 0)
    }

    /// A vector needs a name, or a number with a swizzle, such as `1.xx`.
    pub fn may_be_vector(&self, range: Range<usize>) -> bool {
        let may_make_vector = |at| self.tokens.is_name(at) || self.tokens.text(at).ends_with(['x', 'r']);
        range.clone().any(may_make_vector) && self.may_be(range)
    }

    /// Whether the value is sure to depend on a variable.
    fn is_variable(&self, range: Range<usize>, depth: usize) -> bool {
        let tokens = self.tokens;
        let is_call = depth > 0 && self.expressions.follows_name(tokens, range.start - 1);
        let may_skip_operand =
            |at: usize| self.expressions.precedence(at) <= Precedence::Logical && !(is_call && tokens.text(at) == ",");
        let depends = |at: usize| match self.expressions.closing(at) {
            Some(close) => self.holds_values(at, close) && self.is_variable(at + 1..close, depth + 1),
            None => self.names_variable(at),
        };
        let mut positions = self.expressions.outermost(range.clone());
        let is_strict = depth == 0 || !self.expressions.outermost(range).any(may_skip_operand);
        depth < DEEPEST && is_strict && positions.any(depends)
    }

    /// Other brackets may hold a type.
    fn holds_values(&self, open: usize, close: usize) -> bool {
        let tokens = self.tokens;
        let is_call = self.expressions.follows_name(tokens, open);
        let has_operator = self
            .expressions
            .outermost(open + 1..close)
            .any(|at| tokens.text(at) == "." || self.expressions.precedence(at) < Precedence::Strongest);
        let is_unevaluated = matches!(tokens.text_before(open), "sizeof" | "decltype");
        tokens.text(open) != "<" && !is_unevaluated && (is_call || has_operator)
    }

    fn names_variable(&self, at: usize) -> bool {
        let tokens = self.tokens;
        let is_called = tokens.text(at + 1) != "[" && self.expressions.closing(at + 1).is_some();
        let is_scope = tokens.spelling(at + 1, "::").is_some();
        tokens.is_name(at)
            && !tokens.is_qualified(at)
            && !is_called
            && !is_scope
            && !self.names.contains(tokens.text(at))
    }
}
