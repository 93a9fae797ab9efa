//! Decides what the optimiser may do to floats.
//!
//! clang promises it that HLSL has no NaN and no infinity, and has no option against that. `isnan(x)` would then be
//! false and `asfloat(0x7f800000)` poison.

const RELAXED: &str = " reassoc nsz arcp contract afn ";
/// `afn` only lets functions such as `pow` be Vulkan's own.
const PRECISE: &str = " afn ";

pub(super) fn set(ir: &str, is_precise: bool) -> String {
    let flags = if is_precise { PRECISE } else { RELAXED };
    let mut text = String::with_capacity(ir.len());
    for line in ir.split_inclusive('\n') {
        if ["  ", "define ", "declare "].iter().any(|start| line.starts_with(start)) {
            let line = line.replace(" nofpclass(nan inf)", "").replace(" fast ", flags);
            text += &line.replace(" reassoc nnan ninf nsz arcp afn ", flags);
        } else {
            text += line;
        }
    }
    text
}
