//! Small edits to IR as clang prints it.

fn name_length(text: &str) -> usize {
    text.find(|c: char| !c.is_ascii_alphanumeric() && !"_.$".contains(c)).unwrap_or(text.len())
}

/// The name after the `@` that `text` starts with.
pub(super) fn global_name(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('@')?;
    let length = match rest.strip_prefix('"') {
        Some(quoted) => quoted.find('"')? + 2,
        None => name_length(rest),
    };
    Some(&rest[..length])
}

/// Renames the globals for which `new_name` gives something, wherever they are used.
pub(super) fn rename_globals(ir: &str, mut new_name: impl FnMut(&str) -> Option<String>) -> String {
    let mut pieces = ir.split('@');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_at(name_length(piece));
        text.push('@');
        text += new_name(name).as_deref().unwrap_or(name);
        text += rest;
    }
    text
}

/// Splits a list at the commas that no bracket encloses.
pub(super) fn split_list(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |c: char| {
        depth += i32::from("([{<".contains(c)) - i32::from(")]}>".contains(c));
        c == ',' && depth == 0
    };
    text.split(is_separator).map(str::trim).collect()
}

/// The line that defines a metadata node such as `!7`, after its `=`.
pub(super) fn node<'a>(ir: &'a str, name: &str) -> Option<&'a str> {
    ir.split_once(&format!("\n{name} = "))?.1.lines().next()
}

/// A message in clang's style, with the place in the source that an instruction comes from.
pub(super) fn error_at(ir: &str, instruction: &str, message: &str) -> String {
    fn field<'a>(text: &'a str, key: &str) -> Option<&'a str> {
        text.split_once(key)?.1.split([',', ')', '\n']).next()
    }
    let place = || {
        let location = node(ir, field(instruction, "!dbg ")?)?;
        let scope = node(ir, field(location, "scope: ")?)?;
        let file = node(ir, field(scope, "file: ")?)?.split('"').nth(1)?;
        Some(format!("{file}:{}: ", field(location, "line: ")?))
    };
    format!("{}error: {message}", place().unwrap_or_default())
}
