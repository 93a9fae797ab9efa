//! The statics that hold the modules.

use std::fs;
use std::path::Path;

use spirv_backend::Error;

use super::rust::Style;
use super::{Code, emit};
use crate::engine::Pack;

/// Declares a static for each pack. Returns the words of each shader, as an expression at the top of the file.
pub(super) fn declare(code: &mut Code, packs: &[Pack], output: &Path, style: &Style) -> Result<Vec<String>, Error> {
    let mut slices = Vec::new();
    for (index, pack) in packs.iter().enumerate() {
        let name = format!("WORDS_{index}");
        let mut end = 0;
        for length in &pack.lengths {
            slices.push(format!("{name}.split_at({end}).1.split_at({length}).0"));
            end += length;
        }
        if style.literals {
            spell_out(code, &name, &output.join(&pack.file))?;
        } else {
            include(code, &name, &format!("{}/{}", style.folder, pack.file), end);
        }
    }
    Ok(slices)
}

fn spell_out(code: &mut Code, name: &str, file: &Path) -> Result<(), Error> {
    let bytes = fs::read(file).map_err(|error| crate::cannot("read", file, error))?;
    let (words, _) = bytes.as_chunks();
    let words: Vec<_> = words.iter().map(|&word| u32::from_le_bytes(word)).collect();
    emit!(code, "#[allow(dead_code, clippy::unreadable_literal)]");
    emit!(code, "static {name}: [u32; {}] = [", words.len());
    code.words(&words, |word| format!("0x{:04x}_{:04x}", word >> 16, word & 0xffff));
    emit!(code, "];");
    Ok(())
}

/// `include_bytes!` promises no alignment, so its bytes are moved into an array of words at compile time.
fn include(code: &mut Code, name: &str, file: &str, length: usize) {
    let array = format!("[u32; {length}]");
    emit!(code, "#[allow(dead_code, unsafe_code, clippy::unreadable_literal, clippy::large_stack_arrays)]");
    emit!(code, "// SAFETY: any four bytes are a `u32`.");
    emit!(code, "static {name}: {array} =");
    emit!(code, "    unsafe {{ ::core::mem::transmute::<[u8; {}], {array}>(*include_bytes!({file:?})) }};", length * 4);
}
