//! Turns casts to what may be a matrix into calls, because clang spreads a scalar over one without converting it.

use std::ops::Range;

use super::expressions::Expressions;
use super::matrices::MatrixTypes;
use super::tokens::Tokens;

/// `(T)x`, `T(x)` and `static_cast<T>(x)` become `__hlsl::cast<T>(x)`.
pub(super) fn replace(tokens: &mut Tokens, expressions: &Expressions, matrix_types: &MatrixTypes) {
    let mut types = Types { expressions, matrix_types, unknown: Vec::new() };
    for at in tokens.positions() {
        types.advance_to(tokens, at);
        let follows_name = expressions.follows_name(tokens, at);
        if tokens.text(at) == "("
            && !follows_name
            && let Some(close) = types.end(tokens, after_modifiers(tokens, at + 1))
            && let close = after_modifiers(tokens, close)
            && tokens.text(close) == ")"
            && let Some(end) = expressions.unary_end(tokens, close + 1)
        {
            tokens.replace(at, " __hlsl::cast<".to_owned());
            tokens.replace(close, " >(".to_owned());
            tokens.append(end - 1, ")");
        } else if tokens.starts_with(at, &["static_cast", "<"]) && types.end(tokens, at + 2).is_some() {
            tokens.replace(at, "__hlsl::cast".to_owned());
        } else if !follows_name
            && !tokens.is_qualified(at)
            && let Some(end) = types.end(tokens, at)
            && has_one_argument(tokens, expressions, end)
        {
            tokens.prepend(at, "__hlsl::cast<");
            tokens.append(end - 1, " >");
        }
    }
}

struct Types<'t, 'a> {
    expressions: &'t Expressions,
    matrix_types: &'t MatrixTypes<'a>,
    /// The parameters of the templates around the position, and aliases of types that only clang can tell.
    unknown: Vec<Scoped<'a>>,
}

struct Scoped<'a> {
    name: &'a str,
    scope: Range<usize>,
}

impl<'a> Types<'_, 'a> {
    fn advance_to(&mut self, tokens: &Tokens<'a>, at: usize) {
        self.unknown.retain(|ty| ty.scope.contains(&at));
        if tokens.text(at) == "template"
            && let Some(close) = self.expressions.closing(at + 1)
        {
            let last = (close..tokens.len()).find(|&next| matches!(tokens.text(next), "{" | ";"));
            let scope = at..last.and_then(|last| tokens.closing(last)).unwrap_or(tokens.len());
            let parameters = (at..close).filter(|&name| matches!(tokens.text_before(name), "class" | "typename"));
            self.unknown.extend(parameters.map(|name| Scoped { name: tokens.text(name), scope: scope.clone() }));
        } else if self.unknown_end(tokens, at).is_some()
            && let Some(alias) = tokens.alias_declared(at)
        {
            self.unknown.push(Scoped { name: tokens.text(alias), scope: at..tokens.block_end(at) });
        }
    }

    /// The position after the type that starts here, if that may be a matrix.
    fn end(&self, tokens: &Tokens, mut at: usize) -> Option<usize> {
        while tokens.is_name(at) && tokens.spelling(at + 1, "::").is_some() {
            at += 3;
        }
        self.matrix_types.at(tokens, at).map(|ty| ty.end).or_else(|| self.unknown_end(tokens, at))
    }

    fn unknown_end(&self, tokens: &Tokens, at: usize) -> Option<usize> {
        match tokens.text(at) {
            "decltype" => Some(self.expressions.closing(at + 1)? + 1),
            "typename" => {
                let is_in_name = |next| matches!(tokens.text(next), ":" | "<") || tokens.text_before(next) == ":";
                self.expressions.outermost(at + 2..tokens.len()).find(|&next| !is_in_name(next))
            }
            name => self.unknown.iter().any(|ty| ty.name == name).then_some(at + 1),
        }
    }
}

fn after_modifiers(tokens: &Tokens, start: usize) -> usize {
    let is_modifier = |at| matches!(tokens.text(at), "const" | "row_major" | "column_major");
    (start..tokens.len()).find(|&at| !is_modifier(at)).unwrap_or(start)
}

fn has_one_argument(tokens: &Tokens, expressions: &Expressions, open: usize) -> bool {
    let Some(close) = expressions.closing(open).filter(|_| tokens.text(open) == "(") else { return false };
    close > open + 1 && expressions.outermost(open + 1..close).all(|at| tokens.text(at) != ",")
}
