//! The enum by which a program chooses among the variants of a shader.

use super::{Code, emit};
use crate::engine::Built;
use crate::names::{Scope, camel_case, code_span};
use crate::variants;

struct Case<'a> {
    name: &'a str,
    identifier: String,
    module: &'a str,
}

/// Declares `Variant`, if `shaders` starts with the variants of a source. `code` is in the module that holds them.
pub(super) fn declare(code: &mut Code, shaders: &[Built]) {
    let cases = leading_variants(shaders);
    if cases.is_empty() {
        return;
    }
    emit!(code, "/// Chooses one of the modules here at run time.");
    emit!(code, "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]");
    emit!(code, "#[allow(clippy::enum_variant_names)]");
    code.open("pub enum Variant");
    for Case { name, identifier, .. } in &cases {
        emit!(code, "/// {}", code_span(name));
        emit!(code, "{identifier},");
    }
    code.close();
    code.open("impl Variant");
    let all: Vec<_> = cases.iter().map(|case| format!("Self::{}", case.identifier)).collect();
    emit!(code, "/// Ordered by name.");
    emit!(code, "pub const ALL: [Self; {}] = [{}];", all.len(), all.join(", "));
    emit!(code, "/// Its module and its interface.");
    emit!(code, "#[must_use]");
    code.open(&format!("pub const fn shader(self) -> &'static {}Shader", "super::".repeat(code.depth - 1)));
    code.open("match self");
    for Case { identifier, module, .. } in &cases {
        emit!(code, "Self::{identifier} => &self::{module}::SHADER,");
    }
    code.close();
    code.close();
    code.close();
}

fn leading_variants(shaders: &[Built]) -> Vec<Case<'_>> {
    let first_file = shaders.first().map(|built| variants::file_of(&built.shader.source));
    let mut identifiers = Scope::default();
    let cases = shaders.iter().map_while(|built| {
        let (file, variant) = variants::split(&built.shader.source);
        let name = variant.filter(|_| Some(file) == first_file)?;
        Some(Case { name, identifier: identifiers.claim(camel_case(name)), module: built.shader.modules.last()? })
    });
    cases.collect()
}
