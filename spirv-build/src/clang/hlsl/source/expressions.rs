//! Finds where the operands of an operator start and end, without parsing the program.

use std::collections::HashSet;
use std::ops::Range;

use super::tokens::{Tokens, is_number_type};

/// From weak to strong.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Precedence {
    /// Punctuation, assignments and `?:`.
    Separator,
    Logical,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Relational,
    Shift,
    Additive,
    Multiplicative,
    /// That of unary operators, and of whatever is no operator.
    Strongest,
}

/// How deep a search looks into brackets.
pub(super) const DEEPEST: usize = 16;

/// A longer operator comes before those that it starts with.
const OPERATORS: [(&[&str], Precedence); 13] = [
    (&["<<=", ">>=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="], Precedence::Separator),
    (&["::", "++", "--", "->", "~"], Precedence::Strongest),
    (&["&&", "||"], Precedence::Logical),
    (&["==", "!="], Precedence::Equality),
    (&["<<", ">>"], Precedence::Shift),
    (&["<=", ">=", "<", ">"], Precedence::Relational),
    (&["&"], Precedence::BitAnd),
    (&["^"], Precedence::BitXor),
    (&["|"], Precedence::BitOr),
    (&["+", "-"], Precedence::Additive),
    (&["*", "/", "%"], Precedence::Multiplicative),
    (&["=", "?", ":", ",", ";", "{", "}"], Precedence::Separator),
    (&["return", "case", "else", "do"], Precedence::Separator),
];

/// The parentheses after these belong to no expression.
const STATEMENTS: [&str; 4] = ["if", "for", "while", "switch"];

pub(super) struct Operator {
    pub text: &'static str,
    pub precedence: Precedence,
    pub positions: Range<usize>,
}

pub(super) struct Expressions {
    pub operators: Vec<Operator>,
    /// These two have an entry for each token.
    precedences: Vec<Precedence>,
    /// The matching parenthesis, square bracket, or angle bracket of a template.
    partners: Vec<Option<usize>>,
}

impl Expressions {
    pub fn of(tokens: &Tokens) -> Self {
        let variables = declared_variables(tokens);
        let partners = match_brackets(tokens, &variables);
        let precedences = vec![Precedence::Strongest; tokens.len()];
        let mut expressions = Self { operators: Vec::new(), precedences, partners };
        let mut at = 0;
        while at < tokens.len() {
            let Some(mut operator) = operator_at(tokens, at).filter(|_| expressions.partners[at].is_none()) else {
                at += 1;
                continue;
            };
            if operator.precedence == Precedence::Additive && !expressions.follows_operand(tokens, &variables, at) {
                operator.precedence = Precedence::Strongest;
            }
            let is_declared = tokens.text_before(at) == "operator";
            at = operator.positions.end;
            if !is_declared {
                expressions.precedences[operator.positions.clone()].fill(operator.precedence);
                expressions.operators.push(operator);
            }
        }
        expressions
    }

    fn follows_operand(&self, tokens: &Tokens, variables: &HashSet<&str>, at: usize) -> bool {
        let Some(before) = at.checked_sub(1) else { return false };
        let Some(open) = self.opening(before).filter(|&open| tokens.text(open) == "(") else {
            let is_postfix = before > 0 && ["++", "--"].iter().any(|text| tokens.spelling(before - 1, text).is_some());
            let ends_operand = tokens.is_word(before) || is_postfix || self.opening(before).is_some();
            return ends_operand && self.precedence(before) == Precedence::Strongest;
        };
        let is_call = self.follows_name(tokens, open);
        let is_in_type = |part: usize| {
            let name = tokens.text(part);
            let is_type = is_number_type(name) || !variables.contains(name) && !matches!(name, "true" | "false");
            tokens.is_name(part) && is_type || name == ":" || name == "<" && self.closing(part).is_some()
        };
        let is_cast = !is_call && self.outermost(open + 1..before).all(is_in_type);
        !is_cast && !STATEMENTS.contains(&tokens.text_before(open))
    }

    /// The bracket that closes the one at `open`.
    pub fn closing(&self, open: usize) -> Option<usize> {
        self.partners.get(open).copied().flatten().filter(|&close| close > open)
    }

    pub fn opening(&self, close: usize) -> Option<usize> {
        self.partners[close].filter(|&open| open < close)
    }

    /// Whether a name ends before `at`, perhaps with a template's arguments. Parentheses there belong to a call.
    pub fn follows_name(&self, tokens: &Tokens, at: usize) -> bool {
        let Some(before) = at.checked_sub(1) else { return false };
        let ends_name = tokens.is_name(before) || tokens.text(before) == ">";
        ends_name && self.precedence(before) == Precedence::Strongest
    }

    pub fn precedence(&self, at: usize) -> Precedence {
        self.precedences.get(at).copied().unwrap_or(Precedence::Separator)
    }

    /// The positions in `range`, where an opening bracket stands for all that it encloses.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let next = |&at: &usize| Some(self.closing(at).unwrap_or(at) + 1);
        std::iter::successors(Some(range.start), next).take_while(move |&at| at < range.end)
    }

    pub fn left_operand(&self, tokens: &Tokens, operator: &Operator) -> Range<usize> {
        let mut start = operator.positions.start;
        while let Some(before) = start.checked_sub(1) {
            let precedence = self.precedence(before);
            let is_weaker = precedence < operator.precedence || precedence == Precedence::Separator;
            let first = self.opening(before).unwrap_or(before);
            if is_weaker || self.closing(before).is_some() || STATEMENTS.contains(&tokens.text_before(first)) {
                break;
            }
            start = first;
        }
        start..operator.positions.start
    }

    pub fn right_operand(&self, tokens: &Tokens, operator: &Operator) -> Range<usize> {
        let start = operator.positions.end;
        let mut open_choices = 0;
        let mut ends_operand = |at: usize| match tokens.text(at) {
            _ if operator.precedence != Precedence::Separator => self.precedence(at) <= operator.precedence,
            "?" | ":" if self.precedence(at) == Precedence::Separator => {
                open_choices += if tokens.text(at) == "?" { 1 } else { -1 };
                open_choices < 0
            }
            text => matches!(text, "," | ";" | "}"),
        };
        let end = self.outermost(start..tokens.len()).find(|&at| ends_operand(at) || self.opening(at).is_some());
        start..end.unwrap_or(tokens.len())
    }

    /// The position after the unary expression that starts here.
    pub fn unary_end(&self, tokens: &Tokens, mut at: usize) -> Option<usize> {
        while matches!(tokens.text(at), "+" | "-" | "!" | "~") {
            at += 1;
        }
        (tokens.is_word(at) || tokens.text(at) == "(").then_some(())?;
        // A word after a bracket is the operand of another cast.
        let goes_on = |at: usize| {
            let is_joining = matches!(tokens.text(at), "." | ":" | "+" | "-" | "!" | "~") || tokens.is_word(at);
            self.closing(at).is_some() || is_joining && self.precedence(at) == Precedence::Strongest
        };
        self.outermost(at..tokens.len()).find(|&next| !goes_on(next))
    }
}

fn operator_at(tokens: &Tokens, at: usize) -> Option<Operator> {
    let mut all = OPERATORS.iter().flat_map(|&(texts, precedence)| texts.iter().map(move |&text| (text, precedence)));
    all.find_map(|(text, precedence)| Some(Operator { text, precedence, positions: tokens.spelling(at, text)? }))
}

fn match_brackets(tokens: &Tokens, variables: &HashSet<&str>) -> Vec<Option<usize>> {
    let opens_template = |at: usize| {
        let name = tokens.text_before(at);
        let follows_name = at > 0 && tokens.is_name(at - 1) && name != "operator";
        // A variable may have the name of a template, but is not compared with a type.
        let starts_with_type = is_number_type(tokens.text(at + 1)) && tokens.text(at + 2) != "(";
        let is_swizzle = name.starts_with('_') || name.chars().all(|lane| "xyzwrgba".contains(lane));
        let is_value = variables.contains(name) || follows_name && tokens.text_before(at - 1) == "." && is_swizzle;
        follows_name && !matches!(tokens.text(at + 1), "<" | "=") && (starts_with_type || !is_value)
    };
    let mut partners = vec![None; tokens.len()];
    let mut unclosed = Vec::new();
    for at in tokens.positions() {
        let is_angle = |open: &mut usize| tokens.text(*open) == "<";
        if matches!(tokens.text(at), ")" | "]" | ";" | "{") {
            while unclosed.pop_if(is_angle).is_some() {}
        }
        let open = match tokens.text(at) {
            ")" | "]" => unclosed.pop(),
            ">" => unclosed.pop_if(is_angle),
            _ => None,
        };
        if let Some(open) = open {
            partners[open] = Some(at);
            partners[at] = Some(open);
        } else if matches!(tokens.text(at), "(" | "[") || tokens.text(at) == "<" && opens_template(at) {
            unclosed.push(at);
        }
    }
    partners
}

/// Includes parameters, members and enumerators.
fn declared_variables<'a>(tokens: &Tokens<'a>) -> HashSet<&'a str> {
    let is_declared = |&at: &usize| {
        let follows_type = tokens.is_name(at - 1) || matches!(tokens.text(at - 1), ">" | "," | "{");
        let is_type = || {
            matches!(tokens.text(at - 1), "using" | "class" | "struct" | "typename" | "enum")
                || tokens.text(at + 1) == ";" && tokens.follows_keyword(at, &["typedef"])
        };
        let ends = matches!(tokens.text(at + 1), "=" | ";" | "," | ")" | "[" | ":" | "}" | ">");
        tokens.is_name(at) && follows_type && ends && !is_type()
    };
    tokens.positions().skip(1).filter(is_declared).map(|at| tokens.text(at)).collect()
}
