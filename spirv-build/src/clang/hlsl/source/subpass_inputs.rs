//! Takes each `vk::input_attachment_index` out of the source.

use std::collections::BTreeMap;

use super::resources::SUBPASS_INPUTS;
use super::tokens::Tokens;

/// The attachments, by the names of their variables.
pub(super) fn take_attachments(tokens: &mut Tokens) -> Result<BTreeMap<String, u32>, String> {
    let mut attachments = BTreeMap::new();
    for at in tokens.positions() {
        let Some(attribute) = tokens.vk_attribute(at).filter(|it| it.name == "input_attachment_index") else {
            continue;
        };
        let index = tokens.number_in(&attribute)?;
        let name = variable_after(tokens, at);
        let name = name.ok_or_else(|| tokens.error(at, "`vk::input_attachment_index` is for a `SubpassInput`"))?;
        if attachments.insert(name.to_owned(), index).is_some() {
            return Err(tokens.error(at, &format!("two subpass inputs are called `{name}`")));
        }
        tokens.remove(attribute.whole);
    }
    Ok(attachments)
}

/// The name of the subpass input that this statement declares.
fn variable_after<'a>(tokens: &Tokens<'a>, at: usize) -> Option<&'a str> {
    let end = (at..tokens.len()).find(|&next| tokens.text(next) == ";")?;
    let ty = (at..end).find(|&next| SUBPASS_INPUTS.contains(&tokens.text(next)))?;
    let type_end = (ty..end).rfind(|&next| tokens.text(next) == ">").unwrap_or(ty);
    Some(tokens.text(type_end + 1))
}
