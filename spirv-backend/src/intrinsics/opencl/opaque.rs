//! Images and samplers as older front ends write them: as pointers and integers, which only a name tells apart.

use spirv::{AccessQualifier, Dim};

use crate::ir::{Builder, Compound, Context, Op, Type, Value};

const DIMENSIONS: [(&str, Dim); 4] =
    [("image1d_buffer", Dim::DimBuffer), ("image1d", Dim::Dim1D), ("image2d", Dim::Dim2D), ("image3d", Dim::Dim3D)];

/// The type that OpenCL C calls `name`, less its `_t`. A mangled name ends in its access, and then that prevails.
pub fn opaque_type(cx: &mut Context, name: &str, access: &str) -> Option<Type> {
    if name == "sampler" {
        return cx.types.opaque("Sampler").ok();
    }
    let &(_, dim) = DIMENSIONS.iter().find(|(prefix, _)| name.starts_with(prefix))?;
    let has = |word| name.split('_').any(|part| part == word);
    let access = match access {
        _ if has("ro") => AccessQualifier::ReadOnly,
        _ if has("rw") || access == "read_write" => AccessQualifier::ReadWrite,
        _ if has("wo") || access == "write_only" => AccessQualifier::WriteOnly,
        _ => AccessQualifier::ReadOnly,
    };
    let numbers = vec![dim as u32, has("depth").into(), has("array").into(), has("msaa").into(), 0, 0, access as u32];
    cx.types.intern_sized(Compound::Target { name: "spirv.Image".into(), types: vec![Type::VOID], numbers }).ok()
}

/// The arguments of a built-in function, with the types that its mangled name gives the first of them.
pub fn unwrap_arguments(b: &mut Builder, symbol: &str, arguments: &[Value]) -> Vec<Value> {
    let access = if symbol.contains("write_image") { "write_only" } else { "read_only" };
    let name_at = |(start, _): (usize, &str)| {
        let digits = symbol[..start].trim_end_matches(|c: char| c.is_ascii_digit()).len();
        // The number before may end in a digit too, as an address space does.
        let length: usize = symbol[digits.max(start.saturating_sub(2))..start].parse().ok()?;
        symbol.get(start + "ocl_".len()..start + length)
    };
    let mut unwrapped = arguments.to_vec();
    for (argument, name) in unwrapped.iter_mut().zip(symbol.match_indices("ocl_").filter_map(name_at)) {
        if !b.cx.types.is_handle(b.ty(*argument))
            && let Some(ty) = opaque_type(b.cx, name, access)
        {
            *argument = b.push(Op::Unwrap, ty, &[*argument]);
        }
    }
    unwrapped
}
