//! HLSL's arithmetic functions.

use spirv::{GlslStd450Op as G, Op as S};

use super::How::{Maths, With};
use super::Pattern::*;
use super::{Call, Row, bits, float, geometry, integer, raw, row, vector};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Builder, Type, Value};

pub const TABLE: &[Row] = &[
    row("lerp", &[Float, Float, Float], Float, Maths(G::FMix)),
    row("frac", &[Float], Float, With(fraction)),
    row("rsqrt", &[Float], Float, Maths(G::InverseSqrt)),
    row("step", &[Float, Float], Float, Maths(G::Step)),
    row("smoothstep", &[Float, Float, Float], Float, Maths(G::SmoothStep)),
    row("degrees", &[Float], Float, With(|b, c| Ok(b.fmul(c[0], 1f64.to_degrees())))),
    row("radians", &[Float], Float, With(|b, c| Ok(b.fmul(c[0], 1f64.to_radians())))),
    row("cross", &[Float, Float], Float, With(|b, c| shaped(b, c, G::Cross, c.ty.element().with_lanes(3), c.ty))),
    row("nclamp", &[Float, Float, Float], Float, Maths(G::NClamp)),
    row("sclamp", &[Int, Int, Int], Int, With(|b, c| Ok(clamp(b, c[0], c[1], c[2], true)))),
    row("uclamp", &[Int, Int, Int], Int, With(|b, c| Ok(clamp(b, c[0], c[1], c[2], false)))),
    row("saturate", &[Float], Float, With(saturate)),
    row("sign", &[Number], IntLanes, With(sign)),
    row("all", &[Number], Bool, With(|b, c| Ok(vector::test_lanes(b, c[0], S::All, S::BitwiseAnd)))),
    row("any", &[Number], Bool, With(|b, c| Ok(vector::test_lanes(b, c[0], S::Any, S::BitwiseOr)))),
    row("isnan", &[Float], BoolLanes, With(|b, c| Ok(float::is_nan(b, c[0])))),
    row("isinf", &[Float], BoolLanes, With(|b, c| Ok(float::is_infinite(b, c[0])))),
    row("isfinite", &[Float], BoolLanes, With(|b, c| Ok(float::is_class(b, c[0], float::FINITE)))),
    row("isnormal", &[Float], BoolLanes, With(|b, c| Ok(float::is_class(b, c[0], float::NORMAL)))),
    row("dot4add.i8packed", &[Word, Word, Word], Word, With(|b, c| Ok(packed_dot(b, c, true)))),
    row("dot4add.u8packed", &[Word, Word, Word], Word, With(|b, c| Ok(packed_dot(b, c, false)))),
    row("firstbitlow", &[Int], WordLanes, With(|b, c| Ok(bits::lowest_bit(b, c[0])))),
    row("firstbituhigh", &[Int], WordLanes, With(|b, c| Ok(bits::highest_bit(b, c[0])))),
    row("firstbitshigh", &[Int], WordLanes, With(highest_signed_bit)),
    row("packhalf2x16", &[Float], AnyInt, With(pack_halves)),
    row(
        "unpackhalf2x16",
        &[Word],
        AnyFloat,
        With(|b, c| shaped(b, c, G::UnpackHalf2x16, Type::I32, Type::F32.with_lanes(2))),
    ),
    row("pack.u8", &[Int], Word, With(|b, c| pack_bytes(b, c[0], None))),
    row("pack.s8", &[Int], Word, With(|b, c| pack_bytes(b, c[0], None))),
    row("pack.clamp.u8", &[Int], Word, With(|b, c| pack_bytes(b, c[0], Some((0, 255))))),
    row("pack.clamp.s8", &[Int], Word, With(|b, c| pack_bytes(b, c[0], Some((-128, 127))))),
    row("named.boolean.spec.constant", &[Word, Bool, Anything], Bool, With(raw::spec_constant)),
];

/// Calls a function that takes one type only.
fn shaped(b: &mut Builder, call: &Call, function: G, operand: Type, result: Type) -> Fallible<Value> {
    if b.ty(call[0]) != operand {
        return Err(fault!("`{}` takes `{}`", call.name, b.cx.types.show(operand)));
    }
    float::maths(b, function, result, call.arguments)
}

fn pack_halves(b: &mut Builder, call: &Call) -> Fallible<Value> {
    shaped(b, call, G::PackHalf2x16, Type::F32.with_lanes(2), Type::I32)
}

fn clamp(b: &mut Builder, x: Value, low: Value, high: Value, signed: bool) -> Value {
    let raised = integer::extreme(b, if signed { G::SMax } else { G::UMax }, x, low);
    integer::extreme(b, if signed { G::SMin } else { G::UMin }, raised, high)
}

fn fraction(b: &mut Builder, call: &Call) -> Fallible<Value> {
    if !b.cx.platform.has_opencl_maths() {
        return float::unary(b, G::Fract, call[0]);
    }
    float::unary(b, G::Floor, call[0]).map(|whole| b.fsub(call[0], whole))
}

fn saturate(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let operands = [call[0], b.zero(call.ty), b.float(call.ty, 1.0)];
    float::maths(b, G::NClamp, call.ty, &operands)
}

fn sign(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let zero = b.zero(b.ty(call[0]));
    let less_than = if b.ty(call[0]).is_float() { S::FOrdLessThan } else { S::SLessThan };
    Ok(integer::three_way(b, less_than, call[0], zero, call.ty))
}

fn packed_dot(b: &mut Builder, call: &Call, signed: bool) -> Value {
    let [x, y] = [call[1], call[2]].map(|word| {
        let bytes = b.bitcast(word, Type::I8.with_lanes(4));
        integer::extend(b, bytes, Type::I32, signed)
    });
    let product = geometry::dot(b, x, y);
    b.add(call[0], product)
}

/// The highest bit that differs from the sign.
fn highest_signed_bit(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let sign = b.ashr(call[0], b.ty(call[0]).bits() - 1);
    let differing = b.xor(call[0], sign);
    Ok(bits::highest_bit(b, differing))
}

fn pack_bytes(b: &mut Builder, x: Value, range: Option<(i32, i32)>) -> Fallible<Value> {
    if b.ty(x).lanes != 4 {
        return Err(fault!("four lanes are packed into a word"));
    }
    let mut lanes = b.sext(x, Type::I32);
    if let Some(range) = range {
        let [low, high] = [range.0, range.1].map(|limit| b.int(b.ty(lanes), limit as u64));
        lanes = clamp(b, lanes, low, high, true);
    }
    let bytes = b.zext(lanes, Type::I8);
    Ok(b.bitcast(bytes, Type::I32))
}
