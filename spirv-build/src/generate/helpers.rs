//! Optional code that turns the generated constants into the objects of one graphics crate or another.
//!
//! The files in `helpers/` are no modules of this crate. They are copied into the generated file.

use super::{Code, emit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Helpers {
    Ash,
    Wgpu,
}

impl Helpers {
    /// Their module is in camel case, as no shader's is.
    pub(super) fn declare(self, code: &mut Code) {
        let (module, files): (_, &[_]) = match self {
            Self::Ash => ("AshHelpers", ASH),
            Self::Wgpu => ("WgpuHelpers", &[include_str!("helpers/wgpu.rs"), include_str!("helpers/wgpu_bindings.rs")]),
        };
        emit!(code, "\n#[allow(unused_imports)]\npub use self::{module}::*;");
        emit!(code, "#[allow(dead_code, non_snake_case{})]", if self == Self::Ash { ", unsafe_code" } else { "" });
        emit!(code, "mod {module} {{\n{}}}", files.join("\n"));
    }
}

const ASH: &[&str] =
    &[include_str!("helpers/ash.rs"), include_str!("helpers/ash_needs.rs"), include_str!("helpers/ash_features.rs")];
