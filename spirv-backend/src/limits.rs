//! The limits on input. They bound time, memory and stack depth, and lie well above real shaders.

/// The size of one source file.
pub const MAX_SOURCE_BYTES: usize = 64 << 20;
/// The size of the IR of one Rust crate.
pub(crate) const MAX_CRATE_BYTES: usize = 1 << 30;
/// How deeply types, constants and metadata may nest.
pub(crate) const MAX_NESTING: u32 = 64;
/// The instructions of a module, after inlining.
pub(crate) const MAX_INSTRUCTIONS: usize = 2_000_000;
/// All the instructions that the passes make for one function, as they expand what SPIR-V lacks.
pub(crate) const MAX_EXPANDED: usize = 2 * MAX_INSTRUCTIONS;
/// The size of one variable, or of one element of a buffer.
pub(crate) const MAX_OBJECT_BYTES: u64 = 1 << 28;
/// The scalars in one value or initialiser, and the members of one type. A SPIR-V instruction holds 65,535 words.
pub(crate) const MAX_ELEMENTS: u64 = 65_000;
/// The lanes of a vector.
pub(crate) const MAX_LANES: u64 = 4096;
/// The width of an integer.
pub(crate) const MAX_INTEGER_BITS: u32 = 1024;
/// The cases of a switch, and the members of a struct in memory, as SPIR-V limits them.
pub(crate) const MAX_ALTERNATIVES: usize = 16_383;
/// The parameters of a function that stays one, as SPIR-V limits them.
pub(crate) const MAX_PARAMETERS: usize = 255;
/// The bytes of a name that reaches the module.
pub(crate) const MAX_NAME_BYTES: usize = 4096;
/// How deeply loops nest in the output. Deeper ones are flattened, unless they hold convergent operations.
pub(crate) const MAX_LOOP_DEPTH: u32 = 24;
/// How often one function may be under way at once through pointers that are known.
pub(crate) const MAX_REENTRIES: usize = 8;
/// The errors that one run reports.
pub(crate) const MAX_ERRORS: usize = 20;
