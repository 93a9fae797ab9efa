//! Finds the matrix types, and gives a shader one order for all of them, because clang copies between a `row_major`
//! matrix and another without transposing.

use std::collections::HashMap;

use super::super::Shape;
use super::tokens::{Tokens, is_number_type};

/// No declaration with one of these lies in a buffer.
const NOT_STORED: [&str; 4] = ["static", "groupshared", "typedef", "using"];

#[derive(Clone, Copy)]
pub(super) struct MatrixType {
    /// Unknown if it is not written in digits.
    pub shape: Option<Shape>,
    /// If a modifier says.
    is_row_major: Option<bool>,
    /// The position after it.
    pub end: usize,
}

/// The source's own names for matrix types.
#[derive(Default)]
pub(super) struct MatrixTypes<'a>(HashMap<&'a str, MatrixType>);

fn order_of(modifier: &str) -> Option<bool> {
    ["row_major", "column_major"].contains(&modifier).then_some(modifier == "row_major")
}

/// Of a name such as `float3x4`.
fn shape_in(name: &str) -> Option<Shape> {
    let &[.., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] = name.as_bytes() else { return None };
    let shape = Shape { rows: (rows - b'0').into(), columns: (columns - b'0').into() };
    is_number_type(name).then_some(shape)
}

impl<'a> MatrixTypes<'a> {
    pub fn of(tokens: &Tokens<'a>) -> Self {
        let mut types = Self::default();
        for at in tokens.positions() {
            let Some(ty) = types.at(tokens, at) else { continue };
            if tokens.starts_with(at.saturating_sub(3), &["using"]) {
                types.0.insert(tokens.text(at - 2), ty);
            } else if tokens.is_name(ty.end) && tokens.follows_keyword(at, &["typedef"]) {
                types.0.insert(tokens.text(ty.end), ty);
            }
        }
        types
    }

    /// The matrix type that starts here.
    pub fn at(&self, tokens: &Tokens, at: usize) -> Option<MatrixType> {
        let name = tokens.text(at);
        let plain = |shape, end| MatrixType { shape, is_row_major: None, end };
        let ty = if tokens.starts_with(at, &["matrix", "<"]) {
            let close = (at..tokens.len()).find(|&next| tokens.text(next) == ">")?;
            let size = |at| tokens.text(at).parse().ok().filter(|size| (1..=4).contains(size));
            let shape = size(at + 4).zip(size(at + 6)).map(|(rows, columns)| Shape { rows, columns });
            plain(shape.filter(|_| close == at + 7), close + 1)
        } else if name == "matrix" && (tokens.is_name(at + 1) || tokens.text(at + 1) == ">") {
            plain(Some(Shape { rows: 4, columns: 4 }), at + 1)
        } else {
            MatrixType { end: at + 1, ..self.0.get(name).copied().or_else(|| Some(plain(Some(shape_in(name)?), 0)))? }
        };
        let mut modifiers = (0..at).rev().take_while(|&before| tokens.is_name(before));
        let is_row_major = modifiers.find_map(|before| order_of(tokens.text(before))).or(ty.is_row_major);
        Some(MatrixType { is_row_major, ..ty })
    }

    /// Removes the modifiers of order, and tells whether the matrices that may lie in buffers are row-major.
    pub fn take_order(&self, tokens: &mut Tokens) -> Result<bool, String> {
        let mut pragmas = tokens.pragmas("pack_matrix").into_iter().peekable();
        let mut default = false;
        let mut agreed = None;
        for (at, ty) in self.stored(tokens) {
            while let Some((_, argument)) = pragmas.next_if(|&(position, _)| position <= at) {
                default = order_of(argument).unwrap_or(false);
            }
            let is_row_major = ty.is_row_major.unwrap_or(default);
            if *agreed.get_or_insert(is_row_major) != is_row_major {
                let message = "clang cannot mix `row_major` and `column_major` in one shader's structs and buffers";
                return Err(tokens.error(at, message) + "\nhelp: give this matrix the order of those before it");
            }
        }
        for at in tokens.positions() {
            if order_of(tokens.text(at)).is_some() {
                tokens.remove(at..at + 1);
            }
        }
        Ok(agreed.unwrap_or(false))
    }

    /// The types of members and of uniform globals, and the arguments of their templates.
    fn stored(&self, tokens: &Tokens) -> Vec<(usize, MatrixType)> {
        let is_stored = |&(at, ty): &(usize, MatrixType)| {
            let is_result = tokens.text(ty.end) == "(" || tokens.text(ty.end + 1) == "(";
            !is_result && !tokens.follows_keyword(at, &NOT_STORED)
        };
        tokens.outside_functions().filter_map(|at| Some((at, self.at(tokens, at)?))).filter(is_stored).collect()
    }
}
