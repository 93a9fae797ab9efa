//! The calls of a shader that make an object which is no plain value, and the one that prints.

use spirv::{Op as S, StorageClass};

use crate::diagnostic::{Fallible, fault};
use crate::intrinsics::How::With;
use crate::intrinsics::Pattern::*;
use crate::intrinsics::{Call, Row, row};
use crate::ir::{Builder, Constant, Op, RootKind, Type, Value};

pub const TABLE: &[Row] = &[
    row("ConvertUToPtr", &[AnyInt], Pointer, With(device_pointer)),
    row(
        "ConvertUToAccelerationStructureKHR",
        &[AnyInt],
        Handle,
        With(|b, c| at_address(b, c, u32::MAX).map(|(structure, _)| structure)),
    ),
    row("RayQueryVariable", &[], Handle, With(ray_query)),
    row("CompositeConstruct", &[AnyNumber], Anything, With(filled_matrix)),
    row("DebugPrintf", &[Pointer, More], Anything, With(print)),
];

/// What lies at the address, once its low word is masked, and that word.
fn at_address(b: &mut Builder, call: &Call, mask: u32) -> Fallible<(Value, Value)> {
    if b.ty(call[0]).bits() * b.ty(call[0]).count() != 64 {
        return Err(fault!("a device address has 64 bits"));
    }
    let words = b.bitcast(call[0], Type::I32.with_lanes(2));
    let [low, high] = [0, 1].map(|lane| b.extract(words, lane));
    let lanes = [b.and(low, mask), high, b.word(0)];
    let device = b.cx.device_root(b.at)?;
    let operands = [b.cx.constants.intern(Type::PTR, Constant::Root(device)), b.gather(&lanes)];
    Ok((b.push(Op::Texel, call.ty, &operands), low))
}

/// The base is a whole word, as in any other root.
fn device_pointer(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let (word, low) = at_address(b, call, !3)?;
    let byte = b.and(low, 3);
    Ok(b.push(Op::Gep(Type::I8), call.ty, &[word, byte]))
}

fn ray_query(b: &mut Builder, call: &Call) -> Fallible<Value> {
    if !b.cx.types.is_target(call.ty, "RayQueryKHR") {
        return Err(fault!("`{}` yields a ray query", call.name));
    }
    let root = b.cx.add_root(RootKind::Local { repeated: false }, StorageClass::Function, call.ty, b.at)?;
    b.cx[root].data = None;
    Ok(b.cx.constants.intern(call.ty, Constant::Root(root)))
}

fn filled_matrix(b: &mut Builder, call: &Call) -> Fallible<Value> {
    if !b.cx.types.is_cooperative(call.ty) {
        return Err(fault!("`{}` makes only cooperative matrices", call.name));
    }
    b.cx.unchecked.insert(b.at);
    let element = in_register(b, call[0]);
    Ok(b.push(Op::Raw(S::CompositeConstruct), call.ty, &[element]))
}

fn in_register(b: &mut Builder, x: Value) -> Value {
    if b.ty(x).is_int() && b.ty(x).bits() < 32 { b.zext(x, Type::I32) } else { x }
}

pub fn print(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let mut operands = vec![call[0]];
    for &value in &call.arguments[1..] {
        let ty = b.ty(value);
        operands.push(match (b.defined_by(value, Op::Spirv(S::FConvert)), b.number(value)) {
            _ if !ty.is_number() => return Err(fault!("only numbers and vectors can be printed")),
            // C passes a `float` as a `double`, which the device need not have.
            (Some(&[single]), _) if b.ty(single).element() == Type::F32 => single,
            (_, Some(bits)) if ty.element() == Type::F64 && call.name == "printf" => {
                b.float(ty.of(Type::F32), f64::from_bits(bits))
            }
            _ if ty.element() == Type::F16 => b.convert(S::FConvert, value, Type::F32),
            _ => in_register(b, value),
        });
    }
    b.push(Op::Print, Type::VOID, &operands);
    Ok(b.zero(call.ty))
}
