//! The choices that a caller has.

use crate::Target;

/// How to compile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// Without one the file's triple decides, and without that the target is Vulkan 1.3.
    pub target: Option<Target>,
    /// Whether resources, variables and functions keep their names. On by default.
    pub debug_names: bool,
    /// Whether the source lines in the IR's debug info become `OpLine`.
    pub line_info: bool,
    /// Asks for `MaximallyReconvergesKHR` in every entry point, as `"enable-maximal-reconvergence"` does in one.
    pub maximal_reconvergence: bool,
    /// Treats every float operation as if it had all of LLVM's fast-math flags.
    pub fast_math: bool,
    /// Whether a Rust panic prints its message and its place through the validation layer.
    pub print_panics: bool,
    /// The only optional SPIR-V capabilities that the module may need. See [`is_capability`](crate::is_capability).
    pub allowed_capabilities: Option<Vec<String>>,
    /// Gives every variable the fallback representation, so that tests can compare the two.
    #[doc(hidden)]
    pub force_words: bool,
    /// Checks the invariant of each pass after it has run.
    pub check_passes: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            target: None,
            debug_names: true,
            line_info: false,
            maximal_reconvergence: false,
            allowed_capabilities: None,
            fast_math: false,
            print_panics: false,
            force_words: false,
            check_passes: false,
        }
    }
}

impl Options {
    pub(crate) fn allows(&self, capability: &str) -> bool {
        self.allowed_capabilities.as_ref().is_none_or(|allowed| allowed.iter().any(|name| name == capability))
    }
}

/// Stands among the capabilities for Vulkan's `scalarBlockLayout` feature, which SPIR-V has no word for.
pub(crate) const SCALAR_BLOCK_LAYOUT: &str = "ScalarBlockLayout";

/// Whether `name` may stand in [`Options::allowed_capabilities`]: a SPIR-V capability, or `ScalarBlockLayout`.
pub fn is_capability(name: &str) -> bool {
    name == SCALAR_BLOCK_LAYOUT || name.parse::<spirv::Capability>().is_ok()
}
