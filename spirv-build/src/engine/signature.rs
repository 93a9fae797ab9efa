//! Tells our outputs from other files by how they begin, which holds when the cache has been deleted.

const SPIRV_MAGIC: [u8; 4] = 0x0723_0203_u32.to_le_bytes();
/// Where a module's header names the tool that made it.
const GENERATOR: std::ops::Range<usize> = 8..12;

/// How much of a file [`has_same_maker`] needs.
pub(super) const LENGTH: u64 = 256;

/// Whether a file that begins with `old` was made by what made `new`. A module names its generator, and generated text
/// says so in its first line. A file that was cut short counts as long as nothing in it disagrees.
pub(super) fn has_same_maker(old: &[u8], new: &[u8]) -> bool {
    let agrees = |at: usize| old.get(at).is_none_or(|byte| new.get(at) == Some(byte));
    if new.starts_with(&SPIRV_MAGIC) {
        return (0..SPIRV_MAGIC.len()).chain(GENERATOR).all(agrees);
    }
    (0..new.iter().position(|&byte| byte == b'\n').unwrap_or(new.len())).all(agrees)
}
