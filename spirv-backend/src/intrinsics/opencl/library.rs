//! The functions that are instructions of OpenCL.std, found by name in its grammar.

use spirv::{FPRoundingMode, OpenclStd100Op as Cl};

use super::{conversions, typed};
use crate::diagnostic::{Fallible, fault};
use crate::grammar::OPENCL_STD;
use crate::intrinsics::How::With;
use crate::intrinsics::Pattern::*;
use crate::intrinsics::{Call, Intrinsic, Signature, signature};
use crate::ir::{Builder, Op, OpenClSection, Type, Value};

/// The functions whose operands do not all have the type of their result.
const SIGNATURES: [(&[Cl], Signature); 11] = [
    (&[Cl::ilogb], signature(&[Float], WordLanes)),
    (&[Cl::ldexp, Cl::pown, Cl::rootn], signature(&[Float, WordLanes], Float)),
    (&[Cl::fract, Cl::modf, Cl::sincos, Cl::frexp, Cl::lgamma_r], signature(&[Float, Pointer], Float)),
    (&[Cl::remquo], signature(&[Float, Float, Pointer], Float)),
    (&[Cl::nan], signature(&[IntLanes], Float)),
    (&[Cl::length, Cl::fast_length], signature(&[Float], Element)),
    (&[Cl::distance, Cl::fast_distance], signature(&[Float, Float], Element)),
    (&[Cl::s_upsample, Cl::u_upsample], signature(&[Int, Int], IntLanes)),
    (&[Cl::select], signature(&[Number, Number, IntLanes], Number)),
    (&[Cl::shuffle], signature(&[Number, AnyInt], AnyNumber)),
    (&[Cl::shuffle2], signature(&[Number, Number, AnyInt], AnyNumber)),
];

/// The float forms of names that integers share.
const FLOAT_FORMS: [(&str, &str); 3] = [("clamp", "fclamp"), ("min", "fmin_common"), ("max", "fmax_common")];

/// The instruction and its number of operands.
fn lookup(name: &str) -> Option<(Cl, usize)> {
    let row = OPENCL_STD.iter().find(|row| row.name == name)?;
    Some((Cl::from_u32(row.code)?, row.operands.len()))
}

fn plain_name(name: &str) -> &str {
    name.strip_prefix("__spirv_ocl_").map_or(name, |name| name.split("_R").next().unwrap_or(name))
}

pub fn find(name: &str) -> Option<Intrinsic> {
    let (signature, how) = match plain_name(name) {
        "printf" | "prefetch" => return super::find(plain_name(name)),
        name if name.starts_with("vload") => {
            (signature(&[ScalarInt, Pointer, More], AnyNumber), With(|b, c| move_vector(b, c, None)))
        }
        name if name.starts_with("vstore") => {
            (signature(&[AnyNumber, ScalarInt, Pointer, More], Void), With(|b, c| move_vector(b, c, Some(c[0]))))
        }
        name => (
            signature(&[AnyNumber, More], AnyNumber),
            lookup(name).or_else(|| lookup(&format!("s_{name}"))).map(|_| With(standard))?,
        ),
    };
    Some(Intrinsic { signature, how })
}

fn standard(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let name = plain_name(call.name);
    let floats = b.ty(call[0]).is_float();
    let form = match FLOAT_FORMS.iter().find(|row| row.0 == name) {
        Some(&(_, float_form)) if floats => float_form.into(),
        _ => format!("{}_{name}", if call.mangled.unsigned { 'u' } else { 's' }),
    };
    let found = lookup(&form).or(lookup(name)).filter(|_| b.cx.platform.has_opencl_maths());
    let (opcode, arity) = found.ok_or_else(|| fault!("`{name}` is a function of OpenCL, and the target is Vulkan"))?;

    // A scalar beside vectors stands for all lanes.
    let spread = |&x: &Value| if b.ty(x).is_number() { b.splat(x, call.ty) } else { x };
    let mut operands: Vec<_> = call.arguments.iter().map(spread).collect();
    let alike: &[_] = match opcode {
        Cl::bitselect => &[Number; 3],
        _ if matches!(OpenClSection::of(opcode), OpenClSection::Float | OpenClSection::Geometry) => &[Float; 3],
        _ => &[Int; 3],
    };
    let usual = signature(&alike[..arity.min(alike.len())], alike[0]);
    let wanted = SIGNATURES.iter().find(|(opcodes, _)| opcodes.contains(&opcode)).map_or(usual, |&(_, wanted)| wanted);
    wanted.check(b, &Call { arguments: &operands, ..*call })?;
    if let Some(last) = operands.last_mut().filter(|last| b.ty(**last).is_pointer()) {
        let holds_floats = matches!(opcode, Cl::fract | Cl::modf | Cl::sincos);
        *last = typed(b, *last, if holds_floats { call.ty } else { call.ty.of(Type::I32) })?;
    }
    Ok(b.push(Op::OpenCl(opcode), call.ty, &operands))
}

/// `vload4`, `vstore_half2_rtz` and all their kin.
fn move_vector(b: &mut Builder, call: &Call, stored: Option<Value>) -> Fallible<Value> {
    let name = plain_name(call.name);
    let first = usize::from(stored.is_some());
    let ty = stored.map_or(call.ty, |value| b.ty(value));
    let halves = name.contains("_half");
    let aligned = name.contains("a_half");
    let passed = call.arguments.get(3).filter(|_| name.ends_with("_r")).and_then(|&mode| b.number(mode));
    let rounding = conversions::rounding(name).or(passed.and_then(|mode| FPRoundingMode::from_u32(mode as u32)));
    let instruction = [
        if stored.is_some() { "vstore" } else { "vload" },
        if aligned && ty.is_vector() { "a" } else { "" },
        if halves { "_half" } else { "" },
        if ty.is_vector() { "n" } else { "" },
        if rounding.is_some() { "_r" } else { "" },
    ];
    let fits =
        b.cx.platform.has_opencl_maths() && b.ty(call[first]) == b.cx.offset_type() && (!halves || ty.is_float());
    let found = lookup(&instruction.concat()).filter(|_| fits);
    let (opcode, _) = found.ok_or_else(|| fault!("`{name}` does not take these types on this target"))?;
    let mut operands: Vec<_> = stored.into_iter().chain([call[first]]).collect();
    operands.push(typed(b, call[first + 1], if halves { Type::F16 } else { ty.element() })?);
    let count = (stored.is_none() && ty.is_vector()).then_some(ty.count());
    operands.extend(count.or(rounding.map(|mode| mode as u32)).map(|word| b.literal(word)));
    Ok(b.push(Op::OpenCl(opcode), call.ty, &operands))
}
