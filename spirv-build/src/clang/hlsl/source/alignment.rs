//! Aligns each member of a struct to its lanes, as Direct3D does. clang leaves no gaps.

use super::expressions::Expressions;
use super::tokens::{Tokens, is_number_type};

pub(super) fn align_members(tokens: &mut Tokens, expressions: &Expressions, has_16_bit_types: bool) {
    let is_wide = |name: &str| is_number_type(name) && (name.starts_with("double") || name.contains("64_t"));
    // Among lanes of one size there are no gaps to leave.
    if !has_16_bit_types && !tokens.positions().any(|at| is_wide(tokens.text(at))) {
        return;
    }
    let opens_struct = |&at: &usize| tokens.text(at) == "{" && tokens.follows_keyword(at, &["struct", "class"]);
    let bodies = tokens.positions().filter(opens_struct).filter(|&open| tokens.text_before(open) != ")");
    let members: Vec<_> = bodies.flat_map(|open| first_declarators(tokens, expressions, open)).collect();
    for name in members {
        let ty = tokens.spell(start_of_type(tokens, expressions, name)..name);
        tokens.prepend(name, &format!(" __attribute__((aligned(__alignof({ty})))) "));
    }
}

/// The position of the first name that each declaration of data in a struct's body declares.
fn first_declarators(tokens: &Tokens, expressions: &Expressions, open: usize) -> Vec<usize> {
    let skip = |at: usize| expressions.closing(at).or(tokens.closing(at)).map(|last| last + 1);
    let positions = std::iter::successors(Some(open + 1), |&at| skip(at)).take_while(|&at| at < tokens.len());
    let is_declarator = |&at: &usize| {
        let follows_type = expressions.follows_name(tokens, at);
        let is_bit_field = tokens.text(at + 1) == ":" && !tokens.is_name(at + 2);
        let is_data = !tokens.follows_keyword(at, &["static", "typedef", "using", "struct", "class", "enum"]);
        let ends = matches!(tokens.text(at + 1), ";" | "," | "[" | ":");
        tokens.is_name(at) && follows_type && ends && is_data && !is_bit_field && tokens.text(at) != "operator"
    };
    positions.take_while(|&at| tokens.text(at) != "}").filter(is_declarator).collect()
}

fn start_of_type(tokens: &Tokens, expressions: &Expressions, declarator: usize) -> usize {
    let name_before = |end: usize| expressions.opening(end - 1).unwrap_or(end).saturating_sub(1);
    let mut start = name_before(declarator);
    while start >= 3 && tokens.is_qualified(start) {
        start = name_before(start - 2);
    }
    start
}
