//! Hides constant vectors from the operators that clang gets wrong.
//!
//! Those operators are mended, or refused, in the IR. But clang evaluates them itself if all their operands are constant,
//! and leaves no trace. So such operands pass through the header's `opaque`. Others stay as they are, since clang's
//! messages quote the rewritten line.

use std::collections::HashMap;
use std::ops::Range;

use super::expressions::{Expressions, Operator, Precedence};
use super::tokens::Tokens;

/// Each starts a declaration of constants.
const KEYWORDS: [&str; 4] = ["const", "constexpr", "enum", "template"];

pub(super) fn hide(tokens: &mut Tokens, expressions: &Expressions) {
    let constants = Constants::of(tokens, expressions);
    let operands: Vec<_> = expressions.operators.iter().flat_map(|operator| constants.to_hide(operator)).collect();
    for operand in operands {
        tokens.prepend(operand.start, " __hlsl::opaque(");
        tokens.append(operand.end - 1, ")");
    }
}

struct Constants<'t, 'a> {
    tokens: &'t Tokens<'a>,
    expressions: &'t Expressions,
    /// Each name that is a constant in some scope, and whether it may be a vector of `bool` there.
    names: HashMap<&'a str, bool>,
}

impl<'t, 'a> Constants<'t, 'a> {
    fn of(tokens: &'t Tokens<'a>, expressions: &'t Expressions) -> Self {
        let mut constants = Self { tokens, expressions, names: HashMap::from([("true", false), ("false", false)]) };
        let mut keywords = KEYWORDS.to_vec();
        for at in tokens.positions() {
            if keywords.contains(&tokens.text(at)) {
                let declared = constants.declared_after(at);
                let is_boolean = constants.may_be_boolean(at..declared.first().copied().unwrap_or(at));
                for name in declared {
                    *constants.names.entry(tokens.text(name)).or_default() |= is_boolean;
                }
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

    fn to_hide(&self, operator: &Operator) -> Vec<Range<usize>> {
        let left = || self.expressions.left_operand(self.tokens, operator);
        let mut operands = match operator.precedence {
            Precedence::Separator if operator.text == "?" => vec![left()],
            Precedence::Equality | Precedence::Relational => vec![left(), self.expressions.right_operand(operator)],
            Precedence::Shift | Precedence::Additive => {
                let right = self.expressions.right_operand(operator);
                if self.may_be_boolean(right.clone()) { vec![left(), right] } else { Vec::new() }
            }
            _ => Vec::new(),
        };
        if operands.iter().any(|operand| self.is_variable(operand.clone(), 0)) {
            return Vec::new();
        }
        operands.retain(|operand| operand.clone().any(|at| self.may_be_vector(at)));
        operands
    }

    /// A vector needs a name, or a number with a swizzle, such as `1.xx`.
    fn may_be_vector(&self, at: usize) -> bool {
        self.tokens.is_name(at) || self.tokens.text(at).ends_with(['x', 'r'])
    }

    fn may_be_boolean(&self, range: Range<usize>) -> bool {
        let mut texts = range.map(|at| self.tokens.text(at));
        texts.any(|text| text == "!" || text.starts_with("bool") || self.names.get(text) == Some(&true))
    }

    /// Whether the value is sure to depend on a variable.
    fn is_variable(&self, range: Range<usize>, depth: usize) -> bool {
        const DEEPEST: usize = 16;
        let tokens = self.tokens;
        let is_call = range.start >= 2 && tokens.is_name(range.start - 2) && depth > 0;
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
        let is_call = open > 0 && tokens.is_name(open - 1) && tokens.text(open - 1) != "return";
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
            && !self.names.contains_key(tokens.text(at))
    }
}
