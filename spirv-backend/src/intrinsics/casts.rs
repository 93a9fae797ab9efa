//! Conversions between floats and integers of any width.

use spirv::{GlslStd450Op as G, Op as S};

use super::How::With;
use super::Pattern::*;
use super::{Row, bits, float, integer, row};
use crate::diagnostic::Fallible;
use crate::float::{fraction_bits, max_exponent};
use crate::ir::{Builder, Type, Value};

pub const TABLE: &[Row] = &[
    row("lround", &[Float], IntLanes, With(|b, c| float::round(b, c[0]).and_then(|x| to_integer(b, x, c.ty, true)))),
    row("llround", &[Float], IntLanes, With(|b, c| float::round(b, c[0]).and_then(|x| to_integer(b, x, c.ty, true)))),
    row(
        "lrint",
        &[Float],
        IntLanes,
        With(|b, c| float::unary(b, G::RoundEven, c[0]).and_then(|x| to_integer(b, x, c.ty, true))),
    ),
    row(
        "llrint",
        &[Float],
        IntLanes,
        With(|b, c| float::unary(b, G::RoundEven, c[0]).and_then(|x| to_integer(b, x, c.ty, true))),
    ),
    row("fptosi.sat", &[Float], IntLanes, With(|b, c| saturating_to_integer(b, c[0], c.ty, true))),
    row("fptoui.sat", &[Float], IntLanes, With(|b, c| saturating_to_integer(b, c[0], c.ty, false))),
];

/// The power of two just above an integer type's greatest value.
fn bound(bits: u32, signed: bool) -> f64 {
    2f64.powi((bits - u32::from(signed)) as i32)
}

/// A number that does not fit is only poison to LLVM, which may convert it and drop the result. To SPIR-V it is
/// undefined behaviour, so a shader clamps it first.
pub fn to_integer(b: &mut Builder, mut x: Value, ty: Type, signed: bool) -> Fallible<Value> {
    let from = b.ty(x);
    if ty.bits() > 64 {
        return wide_from_float(b, x, ty);
    } else if !b.cx.platform.is_opencl() {
        let register = ty.bits().next_multiple_of(32);
        let beyond_floats = 2f64.powi(max_exponent(from.bits()) as i32) * 2.0;
        let below = |power: f64| power.min(f64::MAX) * (1.0 - 0.5f64.powi(fraction_bits(from.bits()) as i32 + 1));
        let greatest = below(bound(register, signed).min(beyond_floats));
        let least = if signed { -bound(register, signed).min(below(beyond_floats)) } else { 0.0 };
        let operands = [x, b.float(from, least), b.float(from, greatest)];
        x = float::maths(b, G::NClamp, from, &operands)?;
    }
    Ok(b.spirv(if signed { S::ConvertFToS } else { S::ConvertFToU }, ty, &[x]))
}

pub fn saturating_to_integer(b: &mut Builder, x: Value, ty: Type, signed: bool) -> Fallible<Value> {
    let (least, greatest) = integer::limits(b, ty, signed);
    let bound = bound(ty.bits(), signed);
    let is_high = b.compare(S::FOrdGreaterThanEqual, x, bound);
    let is_low = b.compare(S::FOrdLessThanEqual, x, if signed { -bound } else { 0.0 });
    let is_nan = float::is_nan(b, x);
    let zero = b.zero(ty);
    let mut exceptions = vec![(is_high, greatest), (is_low, least), (is_nan, zero)];
    let mut fitting = x;
    if b.cx.platform.is_opencl() {
        let harmless = b.zero(b.ty(x));
        fitting = exceptions.iter().fold(x, |x, &(when, _)| b.select(when, harmless, x));
    } else if matches!(ty.bits(), 32 | 64) && b.ty(x).bits() > 16 {
        // The clamp has seen to the least value, which it also makes of a NaN.
        exceptions.remove(1);
        exceptions.truncate(if signed && b.fast_math.is_strict { 2 } else { 1 });
    }
    let converted = to_integer(b, fitting, ty, signed)?;
    Ok(exceptions.into_iter().fold(converted, |result, (when, value)| b.select(when, value, result)))
}

/// Converts the top 64 bits, with any lower ones folded into the last so that they still decide the rounding.
pub fn float_from_wide(b: &mut Builder, x: Value, signed: bool, ty: Type) -> Value {
    let magnitude = if signed { integer::abs(b, x) } else { x };
    let highest = bits::highest_bit(b, magnitude);
    let excess = b.sub(highest, 63);
    let excess = b.pick(S::SGreaterThan, excess, 0);
    let shift = b.zext(excess, b.ty(x));
    let top = b.lshr(magnitude, shift);
    let restored = b.shl(top, shift);
    let inexact = b.ne(restored, magnitude);
    let top = b.zext(top, Type::I64);
    let sticky = b.zext(inexact, Type::I64);
    let top = b.or(top, sticky);
    let rounded = b.convert(S::ConvertUToF, top, ty);
    let scaled = float::scale(b, rounded, excess);
    let negative = if signed { b.slt(x, 0) } else { b.zero(Type::BOOL) };
    let negated = b.spirv(S::FNegate, ty, &[scaled]);
    b.select(negative, negated, scaled)
}

/// Shifts the significand into place.
fn wide_from_float(b: &mut Builder, x: Value, ty: Type) -> Fallible<Value> {
    let whole = float::maths(b, G::Trunc, b.ty(x), &[x])?;
    let width = b.ty(x).bits();
    let fraction_bits = fraction_bits(width);
    let magnitude = float::magnitude_bits(b, whole);
    let exponent = float::biased_exponent(b, whole);
    let magnitude = b.zext(magnitude, ty);
    let exponent = b.zext(exponent, ty);
    let hidden = b.int(ty, 1 << fraction_bits);
    let fraction_mask = b.sub(hidden, 1);
    let fraction = b.and(magnitude, fraction_mask);
    let significand = b.or(fraction, hidden);
    let left = b.sub(exponent, max_exponent(width) + fraction_bits);
    let right = b.negate(left);
    let raised = b.shl(significand, left);
    let lowered = b.lshr(significand, right);
    let small = b.slt(left, 0);
    let shifted = b.select(small, lowered, raised);
    let nonzero = b.ne(magnitude, 0);
    let negative = b.flt(x, 0.0);
    let result = b.select(nonzero, shifted, 0);
    Ok(integer::negate_if(b, negative, result))
}
