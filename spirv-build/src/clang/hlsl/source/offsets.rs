//! Moves each member of the push constants to its `vk::offset`, with a gap in front of it.
//!
//! clang works out each gap, from the size of a struct of the members since the last one.

use std::ops::Range;

use super::tokens::Tokens;

const UNSUPPORTED: &str =
    "`vk::offset` is supported only in the struct of the push constants, if no buffer holds that too";

/// This copies tokens, so it comes after all that rewrites them.
pub(super) fn insert_gaps(tokens: &mut Tokens) -> Result<(), String> {
    let members = members_of_push_constants(tokens).unwrap_or_default();
    let mut last_start = members.start;
    let mut last_offset = 0;
    for at in tokens.positions() {
        let Some(attribute) = tokens.vk_attribute(at).filter(|attribute| attribute.name == "offset") else { continue };
        let start = tokens.statement_start(at);
        if !members.contains(&at) || !is_outermost(tokens, members.start..start) {
            return Err(tokens.error(at, UNSUPPORTED) + "\nhelp: fill the gap with members, or use `packoffset`");
        }
        let offset = tokens.number_in(&attribute)?;
        tokens.remove(attribute.whole);
        let mut room = format!("{offset}l - {last_offset}l");
        if last_start < start {
            let between = format!(" struct __Between{at} {{ {} }};", tokens.spell(last_start..start));
            tokens.append(start - 1, &between);
            room += &format!(" - (long)sizeof(__Between{at})");
        }
        tokens.append(start - 1, &format!(" [[no_unique_address]] __hlsl::Gap<{room}> __gap{at};"));
        last_start = start;
        last_offset = offset;
    }
    Ok(())
}

/// Whether each brace that opens among these tokens also closes there.
fn is_outermost(tokens: &Tokens, before: Range<usize>) -> bool {
    let count = |brace| before.clone().filter(|&at| tokens.text(at) == brace).count();
    count("{") == count("}")
}

/// Nothing if another global or member has this type. A constant buffer would lay it out otherwise.
fn members_of_push_constants(tokens: &Tokens) -> Option<Range<usize>> {
    let at = tokens.positions().find(|&at| tokens.vk_attribute(at).is_some_and(|it| it.name == "push_constant"))?;
    let end = (at..tokens.len()).find(|&next| matches!(tokens.text(next), ";" | "{"))?;
    let name = tokens.text(if tokens.text(end) == "{" { end - 1 } else { end - 2 });
    let open = tokens.positions().find(|&at| tokens.starts_with(at, &["struct", name, "{"]))? + 2;
    let mut mentions = tokens.outside_functions().filter(|&at| tokens.text(at) == name && tokens.text(at + 2) != "(");
    mentions.all(|at| at == open - 1 || at == end - 2).then_some(open + 1..tokens.closing(open)?)
}
