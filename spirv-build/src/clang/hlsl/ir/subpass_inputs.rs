//! Gives each subpass input its attachment. A handle has no place for that but the end of its name.

use std::collections::BTreeMap;

/// `attachments` go by the names of variables.
pub(super) fn attach(ir: &str, attachments: &BTreeMap<String, u32>) -> String {
    let constant = |text: &str| {
        let escape = |byte: u8| if byte.is_ascii() { char::from(byte).to_string() } else { format!("\\{byte:02X}") };
        format!(" constant [{} x i8] c\"{}\\00\"", text.len() + 1, text.bytes().map(escape).collect::<String>())
    };
    attachments.iter().fold(ir.to_owned(), |ir, (name, index)| {
        ir.replace(&constant(name), &constant(&format!("{name} InputAttachmentIndex={index}")))
    })
}
