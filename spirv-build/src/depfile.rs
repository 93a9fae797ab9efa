//! Make's dependency files, as compilers write them and as Make and Ninja read them.

use std::path::{Component, Path};

use spirv_backend::{Diagnostic, Error};

/// Make reads these as a recipe, an assignment, an order or a wildcard, and has no escape that Ninja reads too.
const MAKE_SYNTAX: [char; 6] = [';', '=', '|', '*', '?', '['];

/// A rule that makes `target` depend on `inputs`. Fails for a path that the format cannot hold.
pub fn format(target: &Path, inputs: &[&Path]) -> Result<String, Error> {
    let mut rule = escape(target)?;
    // These would make it a pattern rule, or a rule for a group.
    if rule.contains('%') || rule.ends_with('&') {
        return Err(refuse(target));
    }
    rule += ":";
    for input in inputs {
        rule += " ";
        rule += &escape(input)?;
    }
    Ok(rule + "\n")
}

fn refuse(path: &Path) -> Error {
    let message = format!("a depfile cannot hold the path {path:?}");
    Diagnostic::new(message).help("Make would read a part of it as syntax: rename it").into()
}

/// `~a` is a home folder, and `a(b)` a member of an archive.
fn is_expressible(path: &str) -> bool {
    !path.contains(|c: char| c.is_control() || MAKE_SYNTAX.contains(&c))
        && !path.starts_with('~')
        && !path.ends_with(['\\', ')', ':'])
        && !path.contains("\\#")
        && !path.contains("\\:")
}

fn escape(path: &Path) -> Result<String, Error> {
    let text = path.to_str().filter(|text| is_expressible(text)).ok_or_else(|| refuse(path))?;
    let has_drive = matches!(path.components().next(), Some(Component::Prefix(_)));
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            // Backslashes are doubled only before a space.
            ' ' => escaped += &"\\".repeat(trailing_backslashes(&escaped) + 1),
            ':' if has_drive => {}
            '#' | ':' => escaped.push('\\'),
            '$' => escaped.push('$'),
            _ => {}
        }
        escaped.push(c);
    }
    Ok(escaped)
}

fn trailing_backslashes(text: &str) -> usize {
    text.len() - text.trim_end_matches('\\').len()
}

/// The prerequisites of all the rules in `text`.
pub(crate) fn parse(text: &str) -> Vec<String> {
    let joined = text.replace("\\\r\n", " ").replace("\\\n", " ");
    let mut inputs = Vec::new();
    for line in joined.lines() {
        // A drive letter's colon has no space after it.
        inputs.extend(split(line).into_iter().skip_while(|word| !word.ends_with(':')).skip(1));
    }
    inputs
}

fn split(line: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word = String::new();
    for c in line.replace("$$", "$").replace("\\#", "#").replace("\\:", ":").chars().chain([' ']) {
        if c == ' ' || c == '\t' {
            let backslashes = trailing_backslashes(&word);
            word.truncate(word.len() - backslashes.div_ceil(2));
            if backslashes.is_multiple_of(2) {
                words.extend((!word.is_empty()).then(|| std::mem::take(&mut word)));
                continue;
            }
        }
        word.push(c);
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_compilers_write() {
        let text = "C:\\out.ll: a.hlsl C:\\inc\\b.h \\\r\n  my\\ lib/c.h\n\nmy\\ lib/c.h:\n";
        assert_eq!(parse(text), ["a.hlsl", "C:\\inc\\b.h", "my lib/c.h"]);
    }

    #[test]
    fn odd_names_survive_a_round_trip() {
        let names = ["a b.ll", "$(x).ll", "#1.ll", "back\\ slash.ll", "größe.ll", "a:b.ll"];
        let rule = format(Path::new("o ut.spv"), &names.map(Path::new)).unwrap();
        assert_eq!(parse(&rule), names);
        assert!(format(Path::new("a\nall: b"), &[]).is_err());
    }
}
