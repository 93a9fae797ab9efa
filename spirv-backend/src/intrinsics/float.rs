//! LLVM's float intrinsics, with LLVM's results where GLSL's functions leave some undefined.

use std::f64::consts::{LOG2_10, LOG10_2, PI};

use spirv::{GlslStd450Op as G, Op as S, OpenclStd100Op as Cl};

use super::How::{Identity, Maths, With};
use super::Pattern::*;
use super::{Call, Row, integer, pair, row};
use crate::diagnostic::{Fallible, fault};
use crate::float::{fraction_bits, max_exponent};
use crate::ir::{Builder, Op, Type, Value, mask};

pub const TABLE: &[Row] = &[
    row("fmuladd", &[Float, Float, Float], Float, With(multiply_add)),
    row("fma", &[Float, Float, Float], Float, Maths(G::Fma)),
    row("fabs", &[Float], Float, Maths(G::FAbs)),
    row("sqrt", &[Float], Float, Maths(G::Sqrt)),
    row("floor", &[Float], Float, Maths(G::Floor)),
    row("ceil", &[Float], Float, Maths(G::Ceil)),
    row("trunc", &[Float], Float, Maths(G::Trunc)),
    row("rint", &[Float], Float, Maths(G::RoundEven)),
    row("nearbyint", &[Float], Float, Maths(G::RoundEven)),
    row("roundeven", &[Float], Float, Maths(G::RoundEven)),
    row("round", &[Float], Float, With(|b, c| round(b, c[0]))),
    row("sin", &[Float], Float, Maths(G::Sin)),
    row("cos", &[Float], Float, Maths(G::Cos)),
    row("tan", &[Float], Float, Maths(G::Tan)),
    row("asin", &[Float], Float, Maths(G::Asin)),
    row("acos", &[Float], Float, Maths(G::Acos)),
    row("atan", &[Float], Float, Maths(G::Atan)),
    row("atan2", &[Float, Float], Float, With(arctangent)),
    row("sinh", &[Float], Float, Maths(G::Sinh)),
    row("cosh", &[Float], Float, Maths(G::Cosh)),
    row("tanh", &[Float], Float, Maths(G::Tanh)),
    row("sincos", &[Float], Anything, With(sine_and_cosine)),
    row("exp", &[Float], Float, Maths(G::Exp)),
    row("exp2", &[Float], Float, Maths(G::Exp2)),
    row("exp10", &[Float], Float, With(power_of_ten)),
    row("log", &[Float], Float, Maths(G::Log)),
    row("log2", &[Float], Float, Maths(G::Log2)),
    row("log10", &[Float], Float, With(common_logarithm)),
    row("pow", &[Float, Float], Float, With(|b, c| power(b, c[0], c[1]))),
    row("powi", &[Float, ScalarInt], Float, With(integer_power)),
    row("ldexp", &[Float, IntLanes], Float, With(|b, c| Ok(scale(b, c[0], c[1])))),
    row("frexp", &[Float], Anything, With(fraction_and_exponent)),
    row("modf", &[Float], Anything, With(fraction_and_whole)),
    row("minnum", &[Float, Float], Float, Maths(G::NMin)),
    row("maxnum", &[Float, Float], Float, Maths(G::NMax)),
    row("minimumnum", &[Float, Float], Float, With(|b, c| ordered_extreme(b, G::NMin, c[0], c[1]))),
    row("maximumnum", &[Float, Float], Float, With(|b, c| ordered_extreme(b, G::NMax, c[0], c[1]))),
    row("minimum", &[Float, Float], Float, With(|b, c| strict_extreme(b, G::NMin, c[0], c[1]))),
    row("maximum", &[Float, Float], Float, With(|b, c| strict_extreme(b, G::NMax, c[0], c[1]))),
    row("copysign", &[Float, Float], Float, With(|b, c| Ok(copy_sign(b, c[0], c[1])))),
    row(
        "is.fpclass",
        &[Float, Word],
        BoolLanes,
        With(|b, c| c.constant(b, 1).map(|classes| is_class(b, c[0], classes))),
    ),
    row("convert.to.fp16", &[Float], AnyInt, With(to_half_bits)),
    row("convert.from.fp16", &[Int], AnyFloat, With(from_half_bits)),
    row("canonicalize", &[Float], Float, Identity),
    row("arithmetic.fence", &[Float], Float, Identity),
];

struct Twins {
    glsl: G,
    opencl: Option<Cl>,
    has_doubles: bool,
}

/// Each function of GLSL's with its twin in OpenCL's library, and whether Vulkan has it for doubles.
const LIBRARIES: [Twins; 42] = [
    Twins { glsl: G::Asinh, opencl: Some(Cl::asinh), has_doubles: false },
    Twins { glsl: G::Acosh, opencl: Some(Cl::acosh), has_doubles: false },
    Twins { glsl: G::Atanh, opencl: Some(Cl::atanh), has_doubles: false },
    Twins { glsl: G::Fma, opencl: Some(Cl::fma), has_doubles: true },
    Twins { glsl: G::FAbs, opencl: Some(Cl::fabs), has_doubles: true },
    Twins { glsl: G::Sqrt, opencl: Some(Cl::sqrt), has_doubles: true },
    Twins { glsl: G::InverseSqrt, opencl: Some(Cl::rsqrt), has_doubles: true },
    Twins { glsl: G::Floor, opencl: Some(Cl::floor), has_doubles: true },
    Twins { glsl: G::Ceil, opencl: Some(Cl::ceil), has_doubles: true },
    Twins { glsl: G::Trunc, opencl: Some(Cl::trunc), has_doubles: true },
    Twins { glsl: G::RoundEven, opencl: Some(Cl::rint), has_doubles: true },
    Twins { glsl: G::NMin, opencl: Some(Cl::fmin), has_doubles: true },
    Twins { glsl: G::NMax, opencl: Some(Cl::fmax), has_doubles: true },
    Twins { glsl: G::NClamp, opencl: Some(Cl::fclamp), has_doubles: true },
    Twins { glsl: G::FMix, opencl: Some(Cl::mix), has_doubles: true },
    Twins { glsl: G::Step, opencl: Some(Cl::step), has_doubles: true },
    Twins { glsl: G::SmoothStep, opencl: Some(Cl::smoothstep), has_doubles: true },
    Twins { glsl: G::Length, opencl: Some(Cl::length), has_doubles: true },
    Twins { glsl: G::Distance, opencl: Some(Cl::distance), has_doubles: true },
    Twins { glsl: G::Normalize, opencl: Some(Cl::normalize), has_doubles: true },
    Twins { glsl: G::Cross, opencl: Some(Cl::cross), has_doubles: true },
    Twins { glsl: G::Fract, opencl: None, has_doubles: true },
    Twins { glsl: G::Reflect, opencl: None, has_doubles: true },
    Twins { glsl: G::Refract, opencl: None, has_doubles: true },
    Twins { glsl: G::FaceForward, opencl: None, has_doubles: true },
    Twins { glsl: G::Sin, opencl: Some(Cl::sin), has_doubles: false },
    Twins { glsl: G::Cos, opencl: Some(Cl::cos), has_doubles: false },
    Twins { glsl: G::Tan, opencl: Some(Cl::tan), has_doubles: false },
    Twins { glsl: G::Asin, opencl: Some(Cl::asin), has_doubles: false },
    Twins { glsl: G::Acos, opencl: Some(Cl::acos), has_doubles: false },
    Twins { glsl: G::Atan, opencl: Some(Cl::atan), has_doubles: false },
    Twins { glsl: G::Atan2, opencl: Some(Cl::atan2), has_doubles: false },
    Twins { glsl: G::Sinh, opencl: Some(Cl::sinh), has_doubles: false },
    Twins { glsl: G::Cosh, opencl: Some(Cl::cosh), has_doubles: false },
    Twins { glsl: G::Tanh, opencl: Some(Cl::tanh), has_doubles: false },
    Twins { glsl: G::Exp, opencl: Some(Cl::exp), has_doubles: false },
    Twins { glsl: G::Exp2, opencl: Some(Cl::exp2), has_doubles: false },
    Twins { glsl: G::Log, opencl: Some(Cl::log), has_doubles: false },
    Twins { glsl: G::Log2, opencl: Some(Cl::log2), has_doubles: false },
    Twins { glsl: G::Pow, opencl: Some(Cl::pow), has_doubles: false },
    Twins { glsl: G::PackHalf2x16, opencl: None, has_doubles: false },
    Twins { glsl: G::UnpackHalf2x16, opencl: None, has_doubles: false },
];

/// Where a function of GLSL's is undefined: a comparison of its operand with a number, and LLVM's result there.
struct Gap(S, f64, f64);

const NEGATIVE: Gap = Gap(S::FUnordLessThan, 0.0, f64::NAN);
const GAPS: [(&[G], &[Gap]); 5] = [
    (&[G::Acosh], &[Gap(S::FUnordLessThan, 1.0, f64::NAN)]),
    (&[G::Atanh], &[Gap(S::FOrdEqual, 1.0, f64::INFINITY), Gap(S::FOrdEqual, -1.0, f64::NEG_INFINITY)]),
    (&[G::Sqrt], &[NEGATIVE]),
    (&[G::Log, G::Log2], &[NEGATIVE, Gap(S::FOrdEqual, 0.0, f64::NEG_INFINITY)]),
    (&[G::Asin, G::Acos, G::Atanh], &[Gap(S::FUnordLessThan, -1.0, f64::NAN), Gap(S::FOrdGreaterThan, 1.0, f64::NAN)]),
];

fn glsl(b: &mut Builder, function: G, ty: Type, arguments: &[Value]) -> Value {
    let result = b.push(Op::Glsl(function), ty, arguments);
    let is_exact = b.fast_math.is_strict && !b.fast_math.approximates;
    let gaps =
        GAPS.iter().filter(|(functions, _)| is_exact && functions.contains(&function)).flat_map(|(_, gaps)| *gaps);
    gaps.fold(result, |result, &Gap(comparison, number, value)| {
        let is_inside = b.compare(comparison, arguments[0], number);
        let value = b.float(ty, value);
        b.select(is_inside, value, result)
    })
}

/// Calls a function of the platform's maths library.
pub fn maths(b: &mut Builder, function: G, ty: Type, arguments: &[Value]) -> Fallible<Value> {
    match LIBRARIES.iter().find(|row| row.glsl == function) {
        Some(&Twins { opencl: Some(twin), .. }) if b.cx.platform.has_opencl_maths() => {
            Ok(b.push(Op::OpenCl(twin), ty, arguments))
        }
        _ if b.cx.platform.has_opencl_maths() => Err(fault!("OpenCL has no `{function:?}`")),
        Some(Twins { has_doubles: false, .. }) if ty.bits() == 64 => {
            let fault = fault!("Vulkan has no `{}` for `double`", format!("{function:?}").to_lowercase());
            let remedy = if b.cx.is_rust { "use `f32`, or the `libm` crate" } else { "compute this in `float`" };
            Err(fault.help(format!("its transcendental functions take 16 or 32 bits: {remedy}")))
        }
        _ => Ok(glsl(b, function, ty, arguments)),
    }
}

pub fn unary(b: &mut Builder, function: G, x: Value) -> Fallible<Value> {
    maths(b, function, b.ty(x), &[x])
}

fn multiply_add(b: &mut Builder, call: &Call) -> Fallible<Value> {
    b.fast_math.fuses = true;
    maths(b, G::Fma, call.ty, call.arguments)
}

fn bits_of(b: &mut Builder, x: Value) -> Value {
    b.bitcast(x, b.ty(x).of(Type::int(b.ty(x).bits())))
}

fn to_half_bits(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let half = b.convert(S::FConvert, call[0], Type::F16);
    Ok(bits_of(b, half))
}

fn from_half_bits(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let bits = b.zext(call[0], Type::int(16));
    let half = b.bitcast(bits, b.ty(bits).of(Type::F16));
    Ok(b.convert(S::FConvert, half, call.ty))
}

pub fn magnitude_bits(b: &mut Builder, x: Value) -> Value {
    let bits = bits_of(b, x);
    let all_but_sign = b.int(b.ty(bits), mask(b.ty(x).bits() - 1));
    b.and(bits, all_but_sign)
}

/// A driver that assumes there are no NaNs may fold `OpIsNan` away, but no test of bits.
pub fn is_nan(b: &mut Builder, x: Value) -> Value {
    compare_with_infinity(b, x, S::IsNan, S::UGreaterThan)
}

pub fn is_infinite(b: &mut Builder, x: Value) -> Value {
    compare_with_infinity(b, x, S::IsInf, S::IEqual)
}

fn compare_with_infinity(b: &mut Builder, x: Value, in_kernels: S, on_bits: S) -> Value {
    if b.cx.platform.is_opencl() {
        return b.spirv(in_kernels, b.ty(x).of(Type::BOOL), &[x]);
    }
    let magnitude = magnitude_bits(b, x);
    let infinity = b.int(b.ty(magnitude), crate::float::narrow(f64::INFINITY.to_bits(), b.ty(x).bits()));
    b.compare(on_bits, magnitude, infinity)
}

pub fn are_unordered(b: &mut Builder, x: Value, y: Value) -> Value {
    let [x, y] = [x, y].map(|operand| is_nan(b, operand));
    b.or(x, y)
}

/// The exponent's field, as an `i32`.
pub fn biased_exponent(b: &mut Builder, x: Value) -> Value {
    let magnitude = magnitude_bits(b, x);
    let field = b.lshr(magnitude, fraction_bits(b.ty(x).bits()));
    b.zext(field, Type::I32)
}

pub fn sign_bit(b: &mut Builder, x: Value) -> Value {
    let bits = bits_of(b, x);
    b.slt(bits, 0)
}

pub fn copy_sign(b: &mut Builder, x: Value, sign: Value) -> Value {
    let magnitude = magnitude_bits(b, x);
    let bits = bits_of(b, sign);
    let sign_mask = b.int(b.ty(bits), 1 << (b.ty(x).bits() - 1));
    let sign = b.and(bits, sign_mask);
    let joined = b.or(magnitude, sign);
    b.bitcast(joined, b.ty(x))
}

/// Ties go away from zero, which GLSL's `Round` does not promise.
pub fn round(b: &mut Builder, x: Value) -> Fallible<Value> {
    b.fast_math = b.fast_math.exact();
    let whole = unary(b, G::Trunc, x)?;
    let fraction = b.fsub(x, whole);
    let distance = unary(b, G::FAbs, fraction)?;
    let one = b.float(b.ty(x), 1.0);
    let far = b.compare(S::FOrdGreaterThanEqual, distance, 0.5);
    let step = copy_sign(b, one, x);
    let next = b.fadd(whole, step);
    Ok(b.select(far, next, whole))
}

/// The lesser or greater number, where -0 is less than +0.
fn ordered_extreme(b: &mut Builder, function: G, x: Value, y: Value) -> Fallible<Value> {
    let extreme = maths(b, function, b.ty(x), &[x, y])?;
    if b.fast_math.ignores_zero_sign {
        return Ok(extreme);
    }
    let equal = b.compare(S::FOrdEqual, x, y);
    let negative = sign_bit(b, x);
    let tied = if function == G::NMin { b.select(negative, x, y) } else { b.select(negative, y, x) };
    Ok(b.select(equal, tied, extreme))
}

/// The same, where a NaN wins.
pub fn strict_extreme(b: &mut Builder, function: G, x: Value, y: Value) -> Fallible<Value> {
    let extreme = ordered_extreme(b, function, x, y)?;
    let nan = b.float(b.ty(x), f64::NAN);
    let unordered = are_unordered(b, x, y);
    Ok(b.select(unordered, nan, extreme))
}

/// GLSL's `Pow` is undefined for a negative base, and for a zero one unless the exponent is positive.
fn power(b: &mut Builder, x: Value, y: Value) -> Fallible<Value> {
    let ty = b.ty(x);
    if b.fast_math.approximates || b.cx.platform.has_opencl_maths() {
        return maths(b, G::Pow, ty, &[x, y]);
    }
    let base = unary(b, G::FAbs, x)?;
    let ordinary = maths(b, G::Pow, ty, &[base, y])?;
    let infinity = b.float(ty, f64::INFINITY);
    let nan = b.float(ty, f64::NAN);
    let one = b.float(ty, 1.0);
    let pole = b.flt(y, 0.0);
    let zero_base = b.compare(S::FOrdEqual, base, 0.0);
    let unit_base = b.compare(S::FOrdEqual, base, 1.0);
    let vanishes = b.compare(S::FOrdGreaterThan, y, 0.0);
    let zero = b.zero(ty);
    let unless_positive = b.select(pole, infinity, y);
    let at_zero = b.select(vanishes, zero, unless_positive);
    let zero_exponent = b.compare(S::FOrdEqual, y, 0.0);
    let magnitude = b.select(zero_base, at_zero, ordinary);
    let trivial = b.or(unit_base, zero_exponent);
    let magnitude = b.select(trivial, one, magnitude);
    let half = b.fmul(y, 0.5);
    let [whole_y, whole_half] = [unary(b, G::Trunc, y)?, unary(b, G::Trunc, half)?];
    let integral = b.compare(S::FOrdEqual, whole_y, y);
    let uneven = b.compare(S::FOrdNotEqual, whole_half, half);
    let odd = b.and(integral, uneven);
    let signed = copy_sign(b, magnitude, x);
    let result = b.select(odd, signed, magnitude);
    let negative = b.flt(x, 0.0);
    let finite = b.flt(base, infinity);
    let fractional = b.not(integral);
    let negative = b.and(negative, finite);
    let complex = b.and(negative, fractional);
    Ok(b.select(complex, nan, result))
}

/// By repeated squaring, which Vulkan can do at any width.
fn integer_power(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let one = b.float(call.ty, 1.0);
    let inverted = b.slt(call[1], 0);
    if let Some(exponent) = b.signed_number(call[1]) {
        let mut square = call[0];
        let mut product = None;
        for bit in 0..u64::BITS - exponent.unsigned_abs().leading_zeros() {
            square = if bit == 0 { square } else { b.fmul(square, square) };
            if exponent.unsigned_abs() >> bit & 1 == 1 {
                product = Some(product.map_or(square, |product| b.fmul(product, square)));
            }
        }
        return Ok(if exponent < 0 { b.fdiv(one, product.unwrap_or(one)) } else { product.unwrap_or(one) });
    }
    let start = [integer::abs(b, call[1]), call[0], one];
    let last = b.repeat(&start, &mut |b, state| b.ne(state[0], 0), &mut |b, state| {
        let odd = b.zext(state[0], Type::BOOL);
        let product = b.fmul(state[2], state[1]);
        vec![
            b.lshr(state[0], u32::from(b.ty(state[0]).bits() > 1)),
            b.fmul(state[1], state[1]),
            b.select(odd, product, state[2]),
        ]
    });
    let inverse = b.fdiv(one, last[2]);
    Ok(b.select(inverted, inverse, last[2]))
}

/// GLSL's `Atan2` is undefined at the origin.
fn arctangent(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let angle = maths(b, G::Atan2, call.ty, call.arguments)?;
    if b.fast_math.approximates || b.cx.platform.has_opencl_maths() {
        return Ok(angle);
    }
    let [flat, narrow] = [call[0], call[1]].map(|x| b.compare(S::FOrdEqual, x, 0.0));
    let origin = b.and(flat, narrow);
    let behind = sign_bit(b, call[1]);
    let half_turn = b.float(call.ty, PI);
    let turn = b.select(behind, half_turn, 0.0);
    let turn = copy_sign(b, turn, call[0]);
    Ok(b.select(origin, turn, angle))
}

fn sine_and_cosine(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let sine = unary(b, G::Sin, call[0])?;
    let cosine = unary(b, G::Cos, call[0])?;
    Ok(pair(b, sine, cosine))
}

fn power_of_ten(b: &mut Builder, call: &Call) -> Fallible<Value> {
    if b.cx.platform.has_opencl_maths() {
        return Ok(b.push(Op::OpenCl(Cl::exp10), call.ty, call.arguments));
    }
    let exponent = b.fmul(call[0], LOG2_10);
    unary(b, G::Exp2, exponent)
}

fn common_logarithm(b: &mut Builder, call: &Call) -> Fallible<Value> {
    if b.cx.platform.has_opencl_maths() {
        return Ok(b.push(Op::OpenCl(Cl::log10), call.ty, call.arguments));
    }
    let binary = unary(b, G::Log2, call[0])?;
    Ok(b.fmul(binary, LOG10_2))
}

/// `x * 2^exponent`. GLSL's `Ldexp` is undefined on overflow, so this multiplies by three powers that are in range.
pub fn scale(b: &mut Builder, x: Value, exponent: Value) -> Value {
    let ty = b.ty(x);
    let bias = max_exponent(b.ty(x).bits());
    let wide = b.sext(exponent, Type::int(b.ty(exponent).bits().max(32)));
    let reach = b.int(b.ty(wide), (3 * (bias - 1)).into());
    let below = b.pick(S::SLessThan, wide, reach);
    let lowest = b.negate(reach);
    let clamped = b.pick(S::SGreaterThan, below, lowest);
    let mut left = b.zext(clamped, Type::I32);
    [3, 2, 1].into_iter().fold(x, |product, parts: u32| {
        let step = b.binary(S::SDiv, left, parts);
        left = b.sub(left, step);
        let field = b.add(step, bias);
        let field = b.zext(field, Type::int(ty.bits()));
        let bits = b.shl(field, fraction_bits(ty.bits()));
        let factor = b.bitcast(bits, ty);
        b.fast_math = b.fast_math.exact();
        b.fmul(product, factor)
    })
}

fn fraction_and_exponent(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let x = call[0];
    let ty = b.ty(call[0]);
    let digits = fraction_bits(ty.bits());
    let bias = max_exponent(ty.bits());
    let subnormal = is_class(b, x, SUBNORMAL);
    let raised = b.fmul(x, 2f64.powi(digits as i32));
    let normal = b.select(subnormal, raised, x);
    let raised_by = b.int(ty.of(Type::I32), digits.into());
    let field = biased_exponent(b, normal);
    let raised_by = b.select(subnormal, raised_by, 0);
    let exponent = b.sub(field, bias - 1);
    let bits = bits_of(b, normal);
    let shift = b.sext(exponent, Type::int(ty.bits()));
    let shift = b.shl(shift, digits);
    let bits = b.sub(bits, shift);
    let fraction = b.bitcast(bits, ty);
    let exponent = b.sub(exponent, raised_by);
    let ordinary = is_class(b, normal, NORMAL);
    let fraction = b.select(ordinary, fraction, x);
    let exponent = b.select(ordinary, exponent, 0);
    let wanted = b.cx.types.member(call.ty, 1).filter(|ty| ty.is_int()).unwrap_or(Type::I32);
    let exponent = b.sext(exponent, wanted);
    Ok(pair(b, fraction, exponent))
}

fn fraction_and_whole(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let whole = unary(b, G::Trunc, call[0])?;
    let difference = b.fsub(call[0], whole);
    let fractional = b.compare(S::FUnordNotEqual, call[0], whole);
    let fraction = b.select(fractional, difference, 0.0);
    let fraction = copy_sign(b, fraction, call[0]);
    Ok(pair(b, fraction, whole))
}

pub const NORMAL: u64 = 0b01_0000_1000;
pub const FINITE: u64 = 0b01_1111_1000;
const SUBNORMAL: u64 = 0b00_1001_0000;

/// Tests for `llvm.is.fpclass`'s classes, each of which is a range of magnitudes and perhaps a sign.
pub fn is_class(b: &mut Builder, x: Value, classes: u64) -> Value {
    let width = b.ty(x).bits();
    let magnitude = magnitude_bits(b, x);
    let negative = sign_bit(b, x);
    let normal = 1u64 << fraction_bits(width);
    let infinity = mask(width - 1) & !(normal - 1);
    let quiet = infinity + normal / 2;
    // The bit for the negative class, that for the positive one, and the range.
    let ranges = [
        (0, 0, infinity + 1..quiet),
        (1, 1, quiet..1 << (width - 1)),
        (2, 9, infinity..infinity + 1),
        (3, 8, normal..infinity),
        (4, 7, 1..normal),
        (5, 6, 0..1),
    ];
    let mut found = b.zero(b.ty(negative));
    for (if_negative, if_positive, range) in ranges {
        let [if_negative, if_positive] = [if_negative, if_positive].map(|bit| b.int(b.ty(negative), classes >> bit));
        let [start, length] = [range.start, range.end - range.start].map(|bits| b.int(b.ty(magnitude), bits));
        let distance = b.sub(magnitude, start);
        let within = b.ult(distance, length);
        let wanted = b.select(negative, if_negative, if_positive);
        let hit = b.and(within, wanted);
        found = b.or(found, hit);
    }
    found
}
