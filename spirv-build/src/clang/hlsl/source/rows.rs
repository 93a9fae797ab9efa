//! Turns `m[1].y` into `m[1][1]`, since clang makes invalid IR of one lane of a matrix's row.

use std::ops::Range;

use super::expressions::Expressions;
use super::kinds::{Declarations, MATRIX};
use super::tokens::Tokens;

const LANES: [[&str; 2]; 4] = [["x", "r"], ["y", "g"], ["z", "b"], ["w", "a"]];

pub(super) struct NamedLane {
    dot: usize,
    lane: usize,
}

pub(super) fn find(tokens: &Tokens, expressions: &Expressions, declarations: &Declarations) -> Vec<NamedLane> {
    let is_matrix = |indexed| declarations.of_expression(indexed) & MATRIX != 0;
    let lane_after = |dot: usize| {
        let lane = LANES.iter().position(|names| names.contains(&tokens.text(dot + 1)))?;
        is_matrix(indexed_before(tokens, expressions, dot)?).then_some(NamedLane { dot, lane })
    };
    tokens.positions().filter(|&at| tokens.text(at) == ".").filter_map(lane_after).collect()
}

pub(super) fn replace(tokens: &mut Tokens, found: Vec<NamedLane>) {
    for NamedLane { dot, lane } in found {
        let name = LANES[lane][0];
        // clang takes no second index after a parenthesis, but a swizzle of a swizzle.
        let is_enclosed = tokens.text_before(dot) == ")";
        tokens.replace(dot, if is_enclosed { format!(".{name}{name}.x") } else { format!("[{lane}]") });
        tokens.replace(dot + 1, String::new());
    }
}

/// The name, call or bracketed expression whose indices end at `dot`.
fn indexed_before(tokens: &Tokens, expressions: &Expressions, dot: usize) -> Option<Range<usize>> {
    let callee = |close: usize| {
        expressions.opening(close).filter(|&open| expressions.follows_name(tokens, open))?.checked_sub(1)
    };
    let mut last = dot.checked_sub(1)?;
    while tokens.text(last) == ")" && callee(last).is_none() {
        last = last.checked_sub(1)?;
    }
    (tokens.text(last) == "]").then_some(())?;
    while tokens.text(last) == "]" {
        last = expressions.opening(last)?.checked_sub(1)?;
    }
    let first = callee(last).or(expressions.opening(last)).unwrap_or(last);
    Some(first..last + 1)
}
