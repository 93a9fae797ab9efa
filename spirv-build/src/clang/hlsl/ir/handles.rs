//! Turns the stand-ins of `textures.h` into LLVM's own handle types and intrinsics.

use std::collections::HashMap;

use super::text::rename_globals;

const INLINE_TYPE: &str = "target(\"spirv.Type\", ";
const SAMPLER: &str = "26, 0, 0";

/// This comes after the optimiser, which would check the intrinsics against those that its own LLVM has.
pub(super) fn make_real(ir: &str) -> String {
    let mut pieces = ir.split(INLINE_TYPE);
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once(')').and_then(|(parameters, rest)| Some((handle_type(parameters)?, rest))) {
            Some((handle, rest)) => text.extend([&handle, rest]),
            None => text.extend([INLINE_TYPE, piece]),
        }
    }
    let mut overloads = HashMap::new();
    rename_globals(&text, |symbol| {
        let name = intrinsic_name(symbol)?;
        let count = overloads.len();
        // A suffix that looks like a type tells overloads apart.
        Some(format!("{name}.i{}", overloads.entry(symbol.to_owned()).or_insert(count)))
    })
}

fn handle_type(parameters: &str) -> Option<String> {
    if parameters == SAMPLER {
        return Some("target(\"spirv.Sampler\")".to_owned());
    }
    let (channel, code) = parameters.strip_suffix(", 0, 0")?.split_once(", ")?;
    let ['1', sampled, dimension, arrayed, multisampled, signed, _, _] = code.chars().collect::<Vec<_>>()[..] else {
        return None;
    };
    let name = if signed == '1' { "SignedImage" } else { "Image" };
    let format = code.parse::<u32>().ok()? % 100;
    Some(format!("target(\"spirv.{name}\", {channel}, {dimension}, 2, {arrayed}, {multisampled}, {sampled}, {format})"))
}

/// `_Z10__llvm_a_bI…` is `llvm.a.b`.
fn intrinsic_name(symbol: &str) -> Option<String> {
    let (length, rest) = symbol.strip_prefix("_Z")?.split_once("__llvm_")?;
    let name = rest.get(..length.parse::<usize>().ok()?.checked_sub("__llvm_".len())?)?;
    Some(format!("llvm.{}", name.replace('_', ".")))
}
