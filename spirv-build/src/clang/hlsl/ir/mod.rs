//! Edits IR as clang prints it.

mod float_flags;
mod gaps;
mod handles;
mod operators;
mod padded_matrices;
mod stage_variables;
mod subpass_inputs;
mod text;
mod widths;

use super::Facts;

/// Takes IR that is not optimised. An error is a message in clang's style.
pub(in crate::clang) fn mend(ir: &str, facts: &Facts) -> Result<String, String> {
    let ir = operators::mend(ir)?;
    let ir = widths::mend(&ir);
    let ir = float_flags::set(&ir, facts.is_precise);
    let ir = padded_matrices::skip_padding(&ir)?;
    let ir = stage_variables::decorate(&ir, facts)?;
    let ir = subpass_inputs::attach(&ir, &facts.attachments);
    // Only `export` makes a function visible. The optimiser has to know that of the others.
    Ok(ir.replace("\ndefine hidden ", "\ndefine internal "))
}

/// Takes IR that is optimised.
pub(in crate::clang) fn finish(ir: &str) -> String {
    gaps::pad(&handles::make_real(ir))
}
