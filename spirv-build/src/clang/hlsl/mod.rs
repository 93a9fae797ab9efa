//! Makes up for what clang 23 lacks of HLSL, or gets wrong.
//!
//! [`adapt`] rewrites the preprocessed source, [`mend`] the IR before clang optimises it, and [`finish`] the IR after.

mod ir;
mod source;

use std::collections::BTreeMap;

use super::Stage;

pub(super) use self::ir::{finish, mend};
pub(super) use self::source::adapt;

/// The semantic of the declaration with index 7 is `__stage7_`.
const SEMANTIC_PREFIX: &str = "__stage";

/// What was taken out of the source, to be put into clang's arguments or into the IR.
pub(super) struct Facts {
    pub entry_point: Option<String>,
    /// Holds for every matrix.
    pub is_row_major: bool,
    stage: Stage,
    declarations: Vec<Declaration>,
    /// Those of subpass inputs, by the names of their variables.
    attachments: BTreeMap<String, u32>,
    has_early_tests: bool,
    is_precise: bool,
}

/// A variable, a parameter or a result that has a semantic.
#[derive(Clone, Default)]
struct Declaration {
    /// Without its index.
    semantic: String,
    semantic_index: u32,
    location: Option<u32>,
    /// Which input of dual-source blending it is.
    blend_index: Option<u32>,
    /// The argument of `vk::builtin`.
    built_in: Option<String>,
    /// The decorations that matter between the vertex and the fragment stage.
    interpolation: Vec<u32>,
    matrix: Option<Shape>,
}

#[derive(Clone, Copy)]
struct Shape {
    rows: u32,
    columns: u32,
}
