//! Turns an operator into a call of the header's function for it, wherever clang may get it wrong.
//!
//! The call is right for any types. Other operators stay as they are, since clang's messages quote the rewritten line.

use std::ops::Range;

use super::constants::Constants;
use super::expressions::{Expressions, Operator, Precedence};
use super::kinds::{ANY, BOOLEAN, Declarations, INTEGER_MATRIX, INTEGER_VECTOR, ONE_LANE};
use super::tokens::Tokens;

const BINARY: [(&str, &str); 16] = [
    ("+", "add"),
    ("-", "subtract"),
    ("*", "multiply"),
    ("/", "divide"),
    ("%", "remainder"),
    ("<<", "shift_left"),
    (">>", "shift_right"),
    ("&", "bit_and"),
    ("|", "bit_or"),
    ("^", "bit_xor"),
    ("<", "less"),
    (">", "greater"),
    ("<=", "less_equal"),
    (">=", "greater_equal"),
    ("==", "equal"),
    ("!=", "not_equal"),
];
const UNARY: [(&str, &str); 2] = [("-", "negate"), ("~", "complement")];

pub(super) struct Call {
    function: String,
    /// What the function stands for, if anything.
    operator: Range<usize>,
    /// That with the arguments.
    whole: Range<usize>,
}

/// Inner calls come before those around them.
pub(super) fn find(tokens: &Tokens, expressions: &Expressions, declarations: &Declarations) -> Vec<Call> {
    let constants = Constants::of(tokens, expressions);
    let finder = Finder { tokens, expressions, constants, declarations };
    let mut calls = Vec::new();
    for operator in &expressions.operators {
        match operator.text {
            "?" => calls.extend(finder.calls_in_choice(operator)),
            _ => calls.extend(finder.call_for(operator)),
        }
    }
    calls.sort_by_key(|call| call.whole.len());
    calls
}

pub(super) fn replace(tokens: &mut Tokens, calls: Vec<Call>) {
    for Call { function, operator, whole } in calls {
        let is_binary = whole.start < operator.start;
        tokens.remove(operator.clone());
        if is_binary {
            tokens.replace(operator.start, ",".to_owned());
        }
        tokens.prepend(whole.start, &format!(" __hlsl::op::{function}("));
        tokens.append(whole.end - 1, ")");
    }
}

struct Finder<'t, 'a> {
    tokens: &'t Tokens<'a>,
    expressions: &'t Expressions,
    constants: Constants<'t, 'a>,
    declarations: &'t Declarations<'t, 'a>,
}

fn function_in(table: &[(&str, &str)], operator: &str) -> Option<String> {
    table.iter().find(|(text, _)| *text == operator).map(|&(_, function)| function.to_owned())
}

impl Finder<'_, '_> {
    fn call_for(&self, operator: &Operator) -> Option<Call> {
        let positions = operator.positions.clone();
        let call = |function, whole| Call { function, operator: positions.clone(), whole };
        if operator.precedence == Precedence::Strongest {
            let function = function_in(&UNARY, operator.text)?;
            let end = self.expressions.unary_end(self.tokens, positions.end)?;
            let is_boolean = self.declarations.of_expression(positions.end..end) & BOOLEAN != 0;
            return is_boolean.then(|| call(function, positions.start..end));
        }
        let compound = || Some(function_in(&BINARY, operator.text.strip_suffix('=')?)? + "_into");
        let function = function_in(&BINARY, operator.text).or_else(compound)?;
        let left = Some(self.expressions.left_operand(self.tokens, operator)).filter(|left| !left.is_empty())?;
        let right = Some(self.expressions.right_operand(self.tokens, operator)).filter(|right| !right.is_empty())?;
        self.may_be_wrong(operator, left.clone(), right.clone()).then(|| call(function, left.start..right.end))
    }

    fn calls_in_choice(&self, question: &Operator) -> Vec<Call> {
        let around = |function: &str, whole| Call { function: function.to_owned(), operator: 0..0, whole };
        let condition = self.expressions.left_operand(self.tokens, question);
        let first = self.expressions.right_operand(self.tokens, question);
        let colon = Operator { positions: first.end..first.end + 1, ..*question };
        let second = self.expressions.right_operand(self.tokens, &colon);
        // A vector is cut to the length of `float1`.
        let has_one_lane = |arm: &Range<usize>| {
            let kinds = self.declarations.of_expression(arm.clone());
            kinds & ONE_LANE != 0 && kinds & ANY != ANY
        };
        let arms = [first, second].into_iter().filter(has_one_lane).map(|arm| around("spreadable", arm));
        // clang tests the signs of a vector. That is mended in the IR, unless clang has evaluated it.
        let condition = self.constants.may_be_vector(condition.clone()).then(|| around("opaque", condition));
        arms.chain(condition).collect()
    }

    fn may_be_wrong(&self, operator: &Operator, left: Range<usize>, right: Range<usize>) -> bool {
        let left_kinds = self.declarations.of_expression(left.clone());
        let right_kinds = self.declarations.of_expression(right.clone());
        let is_small_number = right.len() == 1
            && self.tokens.text(right.start).trim_end_matches('u').parse::<u8>().is_ok_and(|number| number < 32);
        let may_be_constant = || self.constants.may_be(left.clone()) && self.constants.may_be(right.clone());
        // A scalar gets the type of a matrix's lanes, and a vector is cut to the length of `float1`.
        let is_converted_wrongly = (left_kinds | right_kinds) & (INTEGER_MATRIX | ONE_LANE) != 0;
        // Booleans are not widened.
        let is_narrow = left_kinds & right_kinds & BOOLEAN != 0;
        match operator.precedence {
            // The right side gets the left one's type before the operation.
            Precedence::Separator => {
                let is_converted_early = left_kinds & (INTEGER_VECTOR | INTEGER_MATRIX) != 0 && !is_small_number;
                is_converted_early || left_kinds & BOOLEAN != 0 || right_kinds & ONE_LANE != 0
            }
            // Constant vectors give -1, and leave nothing to mend in the IR.
            Precedence::Equality | Precedence::Relational => {
                let may_be_vector = || [&left, &right].into_iter().any(|it| self.constants.may_be_vector(it.clone()));
                is_converted_wrongly || may_be_constant() && may_be_vector()
            }
            // A scalar gets the sign of a vector on its right, and a constant distance does not wrap.
            Precedence::Shift => is_converted_wrongly || left_kinds & BOOLEAN != 0 || !is_small_number,
            Precedence::BitOr | Precedence::BitXor | Precedence::BitAnd => is_converted_wrongly,
            _ => is_converted_wrongly || is_narrow,
        }
    }
}
