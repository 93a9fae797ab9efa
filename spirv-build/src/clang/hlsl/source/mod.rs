//! Rewrites preprocessed source into what clang compiles rightly.

mod alignment;
mod casts;
mod constants;
mod entry_point;
mod expressions;
mod header;
mod kinds;
mod matrices;
mod offsets;
mod operators;
mod resources;
mod rows;
mod semantics;
mod subpass_inputs;
mod tokens;

use self::expressions::{Expressions, Precedence};
use self::kinds::Declarations;
use self::matrices::MatrixTypes;
use self::tokens::Tokens;
use super::Facts;
use crate::clang::{SourceSettings, Stage};

/// Attributes of statements that only advise, and that clang does not know.
const HINTS: [&str; 4] = ["allow_uav_condition", "call", "fastopt", "forcecase"];

/// The result includes the header. An error is a message in clang's style.
pub(in crate::clang) fn adapt(
    preprocessed: &str,
    stage: Stage,
    settings: &SourceSettings,
) -> Result<(String, Facts), String> {
    let mut tokens = Tokens::new(preprocessed);
    let entry_point = entry_point::find(&tokens, stage, settings)?;
    let matrix_types = MatrixTypes::of(&tokens);
    resources::adapt(&mut tokens, &settings.binding_shifts)?;
    let expressions = Expressions::of(&tokens);
    casts::replace(&mut tokens, &expressions, &matrix_types);
    let declarations = Declarations::of(&tokens, &expressions);
    let calls = operators::find(&tokens, &expressions, &declarations);
    let lanes = rows::find(&tokens, &expressions, &declarations);
    operators::replace(&mut tokens, calls);
    rows::replace(&mut tokens, lanes);
    narrow_literals(&mut tokens, &expressions);
    complete_templates(&mut tokens);
    remove_hints(&mut tokens);
    let facts = Facts {
        entry_point: entry_point.as_ref().map(|function| function.name.to_owned()),
        is_row_major: matrix_types.take_order(&mut tokens)?,
        stage,
        declarations: semantics::take(&mut tokens, &matrix_types)?,
        attachments: subpass_inputs::take_attachments(&mut tokens)?,
        has_early_tests: entry_point::take_attributes(&mut tokens, entry_point.as_ref()),
        is_precise: take_precise(&mut tokens),
    };
    alignment::align_members(&mut tokens, &expressions, settings.has_16_bit_types == Some(true));
    offsets::insert_gaps(&mut tokens)?;
    let wrapper = entry_point.and_then(|function| function.wrap(&mut tokens)).unwrap_or_default();
    Ok((header::text() + &tokens.rewritten() + &wrapper, facts))
}

/// `vector` and `matrix` have default arguments, which clang takes only between brackets.
fn complete_templates(tokens: &mut Tokens) {
    for at in tokens.positions() {
        let is_type = tokens.is_name(at + 1) || tokens.text_before(at) == "<" && tokens.text(at + 1) == ">";
        if matches!(tokens.text(at), "vector" | "matrix") && is_type {
            tokens.append(at, "<> ");
        }
    }
}

/// A number such as 2654435761 would be a 64-bit one to clang, and make its whole expression one.
fn narrow_literals(tokens: &mut Tokens, expressions: &Expressions) {
    for at in tokens.positions() {
        let needs_all_bits = tokens.text(at).parse::<u32>().is_ok_and(|number| i32::try_from(number).is_err());
        let is_negated = tokens.text_before(at) == "-" && expressions.precedence(at - 1) == Precedence::Strongest;
        if needs_all_bits && !is_negated {
            tokens.replace(at, format!("{}u", tokens.text(at)));
        }
    }
}

fn remove_hints(tokens: &mut Tokens) {
    for at in tokens.positions() {
        let is_hint = HINTS.iter().any(|hint| tokens.starts_with(at, &["[", hint, "]"]));
        if is_hint && matches!(tokens.text(at + 3), "for" | "while" | "do" | "switch") {
            tokens.remove(at..at + 3);
        }
    }
}

/// Removes each `precise`, and tells whether there was one. It then holds for the whole shader.
fn take_precise(tokens: &mut Tokens) -> bool {
    let found: Vec<_> = tokens.positions().filter(|&at| tokens.is_modifier(at, "precise")).collect();
    found.iter().for_each(|&at| tokens.remove(at..at + 1));
    !found.is_empty()
}

#[test]
fn no_order_of_tokens_panics() {
    let words = "( ) [ ] { } < > : :: ; , . ? = + - * ! ~ << += == x T 1 1.xx bool int2 float1 float2x2 double matrix \
        vector const struct template class typename typedef using decltype operator return if static_cast main void";
    let words: Vec<_> = words.split_whitespace().collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let source: Vec<_> = (0..rng.usize(..24)).map(|_| words[rng.usize(..words.len())]).collect();
        for head in ["", "bool x; void main() {"] {
            let source = format!("{head} {}", source.join(" "));
            let outcome = std::panic::catch_unwind(|| adapt(&source, Stage::Compute, &SourceSettings::default()));
            assert!(outcome.is_ok(), "{source}");
        }
    }
}
