//! Turns any text into identifiers.

use std::collections::HashMap;
use std::fmt::Write;

use unicode_ident::{is_xid_continue, is_xid_start};

use crate::letters::spell_out_odd;

/// The strict and reserved keywords of every edition, sorted.
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn", "else", "enum",
    "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro", "match", "mod", "move",
    "mut", "override", "priv", "pub", "ref", "return", "static", "struct", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// Splits at punctuation and where a capital follows a small letter. Text with no letter or digit is spelt out.
fn words(text: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut previous = ' ';
    for c in text.chars() {
        let is_part = c != '_' && is_xid_continue(c);
        if !is_part || previous.is_lowercase() && c.is_uppercase() {
            words.push(String::new());
        }
        if is_part && let Some(word) = words.last_mut() {
            word.extend(c.to_lowercase());
        }
        previous = c;
    }
    words.retain(|word| !word.is_empty());
    if words.is_empty() { text.chars().map(|c| format!("u{:x}", u32::from(c))).collect() } else { words }
}

fn legal(name: String) -> String {
    match name.as_str() {
        "" => "unnamed".to_owned(),
        // These have no raw form.
        "self" | "Self" | "super" | "crate" | "_" => name + "_",
        _ if !name.starts_with(|c| c == '_' || is_xid_start(c)) => format!("_{name}"),
        _ if KEYWORDS.binary_search(&&*name).is_ok() => format!("r#{name}"),
        _ => name,
    }
}

/// The name of a module or field. What is snake case already stays as it is.
pub(crate) fn snake_case(text: &str) -> String {
    let is_plain = text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
    legal(if is_plain { text.to_owned() } else { spell_out_odd(&words(text).join("_")) })
}

/// The name of a constant.
pub(crate) fn upper_case(text: &str) -> String {
    // A common letter may have a rare capital, and a rare one a common capital.
    let capitals = spell_out_odd(&words(text).join("_")).to_uppercase();
    legal(spell_out_odd(&capitals).to_ascii_uppercase())
}

/// The name of a type.
pub(crate) fn camel_case(text: &str) -> String {
    let mut name = String::new();
    for word in spell_out_odd(&words(text).join("_")).split('_') {
        let mut chars = word.chars();
        name.extend(chars.next().into_iter().flat_map(char::to_uppercase).chain(chars));
    }
    legal(spell_out_odd(&name))
}

/// A name that every C compiler takes, unless it is a keyword.
pub(crate) fn c_name(text: &str) -> String {
    let mut name = String::new();
    for c in words(text).join("_").chars() {
        let _ = if c.is_ascii() { name.write_char(c) } else { write!(name, "u{:04x}", u32::from(c)) };
    }
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("spirv_{name}") }
}

/// `text` as a code span for a doc comment: on one line, and unable to end the span.
pub(crate) fn code_span(text: &str) -> String {
    format!("`{}`", text.escape_debug().to_string().replace('`', "\\u{60}"))
}

/// The names taken in one namespace.
#[derive(Default)]
pub(crate) struct Scope {
    /// With each name, the last number that was put after it.
    taken: HashMap<String, usize>,
}

impl Scope {
    pub fn has(&self, name: &str) -> bool {
        self.taken.contains_key(name)
    }

    /// Takes `name`, with a number after it if need be.
    pub fn claim(&mut self, name: String) -> String {
        let mut candidate = name.clone();
        while self.taken.contains_key(&candidate) {
            let number = self.taken.entry(name.clone()).or_insert(1);
            *number += 1;
            candidate = format!("{name}{number}");
        }
        self.taken.insert(candidate.clone(), 1);
        candidate
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_file_name_gives_a_module_name() {
        for (text, expected) in [
            ("blur_2", "blur_2"),
            ("quad.vert", "quad_vert"),
            ("My Shader (copy)", "my_shader_copy"),
            ("toneMap", "tone_map"),
            ("2d", "_2d"),
            ("loop", "r#loop"),
            ("Self", "self_"),
            ("_", "__"),
            ("Größe", "größe"),
            ("x²", "x"),
            ("µs", "ub5s"),
            ("α max", "u3b1_max"),
            ("Свет", "свет"),
            ("😀", "u1f600"),
        ] {
            assert_eq!(snake_case(text), expected);
        }
    }

    #[test]
    fn every_keyword_is_escaped() {
        for keyword in KEYWORDS {
            assert_eq!(snake_case(keyword), format!("r#{keyword}"));
        }
    }

    #[test]
    fn other_cases() {
        assert_eq!(upper_case("Out.counter"), "OUT_COUNTER");
        assert_eq!(camel_case("point_light.0"), "PointLight0");
        assert_eq!(c_name("post/größe"), "post_gru00f6u00dfe");
        assert_eq!(code_span("a\n`b"), r"`a\n\u{60}b`");
    }
}
