//! Integer intrinsics: extremes, overflow, saturation and three-way comparison.

use spirv::{GlslStd450Op as G, Op as S};

use super::How::With;
use super::Pattern::*;
use super::{Call, Row, pair, row};
use crate::diagnostic::Fallible;
use crate::ir::{Builder, Op, Type, Value};

pub const TABLE: &[Row] = &[
    row("abs", &[Int, Bool], Int, With(|b, c| Ok(abs(b, c[0])))),
    row("smin", &[Int, Int], Int, With(|b, c| Ok(extreme(b, G::SMin, c[0], c[1])))),
    row("smax", &[Int, Int], Int, With(|b, c| Ok(extreme(b, G::SMax, c[0], c[1])))),
    row("umin", &[Int, Int], Int, With(|b, c| Ok(extreme(b, G::UMin, c[0], c[1])))),
    row("umax", &[Int, Int], Int, With(|b, c| Ok(extreme(b, G::UMax, c[0], c[1])))),
    row("scmp", &[Int, Int], IntLanes, With(|b, c| Ok(three_way(b, S::SLessThan, c[0], c[1], c.ty)))),
    row("ucmp", &[Int, Int], IntLanes, With(|b, c| Ok(three_way(b, S::ULessThan, c[0], c[1], c.ty)))),
    row("sadd.with.overflow", &[Int, Int], Anything, With(|b, c| with_overflow(b, c, S::IAdd, true))),
    row("uadd.with.overflow", &[Int, Int], Anything, With(|b, c| with_overflow(b, c, S::IAdd, false))),
    row("ssub.with.overflow", &[Int, Int], Anything, With(|b, c| with_overflow(b, c, S::ISub, true))),
    row("usub.with.overflow", &[Int, Int], Anything, With(|b, c| with_overflow(b, c, S::ISub, false))),
    row("smul.with.overflow", &[Int, Int], Anything, With(|b, c| with_overflow(b, c, S::IMul, true))),
    row("umul.with.overflow", &[Int, Int], Anything, With(|b, c| with_overflow(b, c, S::IMul, false))),
    row("sadd.sat", &[Int, Int], Int, With(|b, c| Ok(saturating(b, S::IAdd, true, c[0], c[1])))),
    row("uadd.sat", &[Int, Int], Int, With(|b, c| Ok(saturating(b, S::IAdd, false, c[0], c[1])))),
    row("ssub.sat", &[Int, Int], Int, With(|b, c| Ok(saturating(b, S::ISub, true, c[0], c[1])))),
    row("usub.sat", &[Int, Int], Int, With(|b, c| Ok(saturating(b, S::ISub, false, c[0], c[1])))),
    row("sshl.sat", &[Int, Int], Int, With(|b, c| Ok(saturating(b, S::ShiftLeftLogical, true, c[0], c[1])))),
    row("ushl.sat", &[Int, Int], Int, With(|b, c| Ok(saturating(b, S::ShiftLeftLogical, false, c[0], c[1])))),
];

/// Whether GLSL's integer functions take this value as it is.
pub fn is_plain_word(b: &Builder, x: Value) -> bool {
    b.ty(x).bits() == 32 && !b.cx.platform.has_opencl_maths()
}

pub fn abs(b: &mut Builder, x: Value) -> Value {
    if is_plain_word(b, x) {
        return b.push(Op::Glsl(G::SAbs), b.ty(x), &[x]);
    }
    let negative = b.slt(x, 0);
    let negated = b.negate(x);
    b.select(negative, negated, x)
}

/// One of `SMin`, `SMax`, `UMin` and `UMax`.
pub fn extreme(b: &mut Builder, function: G, x: Value, y: Value) -> Value {
    match function {
        _ if is_plain_word(b, x) => b.push(Op::Glsl(function), b.ty(x), &[x, y]),
        G::SMin => b.pick(S::SLessThan, x, y),
        G::SMax => b.pick(S::SGreaterThan, x, y),
        G::UMin => b.pick(S::ULessThan, x, y),
        _ => b.pick(S::UGreaterThan, x, y),
    }
}

/// -1, 0 or 1 as `x` is less than, equal to or greater than `y`.
pub fn three_way(b: &mut Builder, less_than: S, x: Value, y: Value, ty: Type) -> Value {
    let less = b.compare(less_than, x, y);
    let greater = b.compare(less_than, y, x);
    let minus_one = b.ones(ty);
    let otherwise = b.zext(greater, ty);
    b.select(less, minus_one, otherwise)
}

/// The least and the greatest value of a type.
pub fn limits(b: &mut Builder, ty: Type, signed: bool) -> (Value, Value) {
    let ones = b.ones(ty);
    let greatest = b.lshr(ones, u32::from(signed));
    (b.not(greatest), greatest)
}

pub fn extend(b: &mut Builder, x: Value, element: Type, signed: bool) -> Value {
    if signed { b.sext(x, element) } else { b.zext(x, element) }
}

/// The wrapped result, and whether it differs from the true one.
fn overflowing(b: &mut Builder, opcode: S, signed: bool, x: Value, y: Value) -> (Value, Value) {
    let ty = b.ty(x);
    let result = b.binary(opcode, x, y);
    let overflowed = match (opcode, signed) {
        (S::IAdd, false) => b.ult(result, x),
        (S::ISub, false) => b.ult(x, y),
        (S::IAdd | S::ISub, true) => {
            let fell = if opcode == S::IAdd { b.slt(result, x) } else { b.slt(x, result) };
            let negative = b.slt(y, 0);
            b.xor(fell, negative)
        }
        (S::IMul, _) => {
            let [x, y, wrapped] = [x, y, result].map(|value| extend(b, value, Type::int(2 * ty.bits()), signed));
            let product = b.mul(x, y);
            b.ne(product, wrapped)
        }
        _ => {
            let restored = if signed { b.ashr(result, y) } else { b.lshr(result, y) };
            b.ne(restored, x)
        }
    };
    (result, overflowed)
}

fn with_overflow(b: &mut Builder, call: &Call, opcode: S, signed: bool) -> Fallible<Value> {
    let (result, overflowed) = overflowing(b, opcode, signed, call[0], call[1]);
    Ok(pair(b, result, overflowed))
}

pub fn saturating(b: &mut Builder, opcode: S, signed: bool, x: Value, y: Value) -> Value {
    let (result, overflowed) = overflowing(b, opcode, signed, x, y);
    let (least, greatest) = limits(b, b.ty(x), signed);
    // A signed result can overflow only on the side of its first operand's sign.
    let downwards = if signed { b.slt(x, 0) } else { b.int(Type::BOOL, (opcode == S::ISub).into()) };
    let limit = b.select(downwards, least, greatest);
    b.select(overflowed, limit, result)
}

pub fn negate_if(b: &mut Builder, condition: Value, x: Value) -> Value {
    let negated = b.negate(x);
    b.select(condition, negated, x)
}
