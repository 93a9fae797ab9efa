//! Takes out of the source what it says about a stage's inputs and outputs.
//!
//! clang knows few system values and no interpolation modifiers, numbers `SV_Target1` by its order, and gives a matrix
//! one location. So each such variable gets a semantic of our own, by which it is found in the IR.

use super::super::{Declaration, SEMANTIC_PREFIX};
use super::matrices::MatrixTypes;
use super::tokens::Tokens;

/// SPIR-V's decorations.
const INVARIANT: u32 = 18;
const INTERPOLATIONS: [(&str, Option<u32>); 5] = [
    ("linear", None),
    ("noperspective", Some(13)),
    ("nointerpolation", Some(14)),
    ("centroid", Some(16)),
    ("sample", Some(17)),
];

/// The system values that are left to clang.
const NATIVE: [&str; 5] = ["SV_DispatchThreadID", "SV_GroupID", "SV_GroupIndex", "SV_GroupThreadID", "SV_VertexID"];

/// What has been said of a declaration whose semantic is yet to come.
#[derive(Default)]
struct Pending {
    declaration: Declaration,
    /// The first token that needs a semantic.
    unmet: Option<usize>,
    /// A comma in `vector<float, 3>` does not end a parameter.
    open_angles: u32,
    /// The colon of `a ? b : c` starts no semantic.
    is_expression: bool,
}

pub(super) fn take(tokens: &mut Tokens, matrix_types: &MatrixTypes) -> Result<Vec<Declaration>, String> {
    let mut declarations = Vec::new();
    let mut pending = Pending::default();
    // A function's attributes wait for its parameters to end.
    let mut enclosing = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        if let Some(end) = pending.take_modifier(tokens, at)? {
            at = end;
            continue;
        }
        if let Some(matrix) = matrix_types.at(tokens, at) {
            pending.declaration.matrix = matrix.shape;
        }
        let is_in_attributes = tokens.starts_with(at + 1, &["vk", ":", ":"]);
        match tokens.text(at) {
            "(" => enclosing.push(std::mem::take(&mut pending)),
            ")" => pending.end(tokens, enclosing.pop().unwrap_or_default())?,
            "<" => pending.open_angles += 1,
            ">" => pending.open_angles = pending.open_angles.saturating_sub(1),
            "," if enclosing.is_empty() || pending.open_angles > 0 || is_in_attributes => {}
            "," | ";" | "{" | "}" => pending.end(tokens, Pending::default())?,
            "?" => pending.is_expression = true,
            ":" if !pending.is_expression && tokens.text_before(at) != ":" && tokens.is_name(at + 1) => {
                if let Some(declaration) = pending.meet(tokens.text(at + 1)) {
                    tokens.replace(at + 1, format!("{SEMANTIC_PREFIX}{}_", declarations.len()));
                    declarations.push(declaration);
                }
            }
            _ => {}
        }
        at += 1;
    }
    Ok(declarations)
}

impl Pending {
    /// Gives the position after the modifier or attribute at `at`, if there is one.
    fn take_modifier(&mut self, tokens: &mut Tokens, at: usize) -> Result<Option<usize>, String> {
        let declaration = &mut self.declaration;
        let taken = if let Some(attribute) = tokens.vk_attribute(at) {
            match attribute.name {
                "location" => declaration.location = Some(tokens.number_in(&attribute)?),
                "index" => declaration.blend_index = Some(tokens.number_in(&attribute)?),
                "builtin" => declaration.built_in = Some(tokens.string_in(&attribute).to_owned()),
                _ => return Ok(None),
            }
            attribute.whole
        } else if let Some((_, decoration)) = INTERPOLATIONS.iter().find(|(word, _)| tokens.is_modifier(at, word)) {
            declaration.interpolation.extend(decoration);
            at..at + 1
        } else {
            if tokens.is_modifier(at, "precise") {
                declaration.interpolation.push(INVARIANT);
            }
            return Ok(None);
        };
        self.unmet.get_or_insert(at);
        tokens.remove(taken.clone());
        Ok(Some(taken.end))
    }

    /// The declaration that `word` completes, if that is a semantic which clang cannot be left with.
    fn meet(&mut self, word: &str) -> Option<Declaration> {
        let semantic = word.trim_end_matches(|c: char| c.is_ascii_digit());
        if ["register", "packoffset"].contains(&word) {
            return None;
        }
        let Declaration { interpolation, matrix, .. } = &self.declaration;
        let is_modified =
            self.unmet.take().is_some() || matrix.is_some() || interpolation.iter().any(|&it| it != INVARIANT);
        let is_system_value = semantic.to_ascii_uppercase().starts_with("SV_");
        if NATIVE.iter().any(|native| native.eq_ignore_ascii_case(semantic)) || !is_modified && !is_system_value {
            return None;
        }
        // In `nointerpolation int a : A, b : B` the modifier holds for both.
        let shared = Declaration { interpolation: interpolation.clone(), matrix: *matrix, ..Declaration::default() };
        Some(Declaration {
            semantic: semantic.to_owned(),
            semantic_index: word[semantic.len()..].parse().unwrap_or(0),
            ..std::mem::replace(&mut self.declaration, shared)
        })
    }

    fn end(&mut self, tokens: &Tokens, next: Self) -> Result<(), String> {
        match std::mem::replace(self, next).unmet {
            Some(at) => Err(tokens.error(at, "this applies only to a variable that has a semantic of its own")),
            None => Ok(()),
        }
    }
}
