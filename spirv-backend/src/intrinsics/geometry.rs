//! Geometric functions. They are written out where the platform's library lacks them, or takes no vector so long.

use spirv::{GlslStd450Op as G, Op as S};

use super::How::With;
use super::Pattern::*;
use super::float::{maths, unary};
use super::{Call, Row, row, vector};
use crate::diagnostic::Fallible;
use crate::ir::{Builder, Value};

pub const TABLE: &[Row] = &[
    row("length", &[Float], Element, With(|b, c| length(b, c[0]))),
    row("distance", &[Float, Float], Element, With(distance)),
    row("normalize", &[Float], Float, With(normalize)),
    row("reflect", &[Float, Float], Float, With(reflect)),
    row("refract", &[Float, Float, AnyFloat], Float, With(refract)),
    row("faceforward", &[Float, Float, Float], Float, With(face_forward)),
    row("fdot", &[Float, Float], Element, With(|b, c| Ok(dot(b, c[0], c[1])))),
    row("sdot", &[Int, Int], Element, With(|b, c| Ok(dot(b, c[0], c[1])))),
    row("udot", &[Int, Int], Element, With(|b, c| Ok(dot(b, c[0], c[1])))),
];

fn is_short(b: &Builder, x: Value) -> bool {
    b.ty(x).count() <= 4
}

fn suits_glsl(b: &Builder, x: Value) -> bool {
    is_short(b, x) && !b.cx.platform.has_opencl_maths() && (b.ty(x).is_vector() || !b.cx.platform.is_wgpu())
}

/// Integers are multiplied out, since their own instruction is a feature that devices may lack.
pub fn dot(b: &mut Builder, x: Value, y: Value) -> Value {
    let ty = b.ty(x);
    if ty.is_float() && b.cx.has_vectors_of(ty.count()) && is_short(b, x) {
        return b.spirv(S::Dot, ty.element(), &[x, y]);
    }
    let products = b.binary(if ty.is_float() { S::FMul } else { S::IMul }, x, y);
    vector::reduce(b, if ty.is_float() { S::FAdd } else { S::IAdd }, products)
}

fn scaled(b: &mut Builder, x: Value, factor: Value) -> Value {
    let factors = b.splat(factor, b.ty(x));
    b.fmul(x, factors)
}

fn length(b: &mut Builder, x: Value) -> Fallible<Value> {
    if is_short(b, x) {
        return maths(b, G::Length, b.ty(x).element(), &[x]);
    }
    let square = dot(b, x, x);
    unary(b, G::Sqrt, square)
}

fn distance(b: &mut Builder, call: &Call) -> Fallible<Value> {
    if is_short(b, call[0]) {
        return maths(b, G::Distance, call.ty, call.arguments);
    }
    let difference = b.fsub(call[0], call[1]);
    length(b, difference)
}

fn normalize(b: &mut Builder, call: &Call) -> Fallible<Value> {
    if is_short(b, call[0]) {
        return unary(b, G::Normalize, call[0]);
    }
    let square = dot(b, call[0], call[0]);
    unary(b, G::InverseSqrt, square).map(|factor| scaled(b, call[0], factor))
}

fn reflect(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let ray = call[0];
    let normal = call[1];
    if suits_glsl(b, ray) {
        return maths(b, G::Reflect, call.ty, call.arguments);
    }
    let cosine = dot(b, normal, ray);
    let doubled = b.fadd(cosine, cosine);
    let turn = scaled(b, normal, doubled);
    Ok(b.fsub(ray, turn))
}

fn refract(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let ray = call[0];
    let normal = call[1];
    let ratio = b.extract(call[2], 0);
    let ratio = b.convert(S::FConvert, ratio, call.ty);
    if suits_glsl(b, ray) {
        return maths(b, G::Refract, call.ty, &[ray, normal, ratio]);
    }
    let cosine = dot(b, normal, ray);
    let one = b.float(call.ty.element(), 1.0);
    let cosine_squared = b.fmul(cosine, cosine);
    let ratio_squared = b.fmul(ratio, ratio);
    let sine_squared = b.fsub(one, cosine_squared);
    let new_sine_squared = b.fmul(ratio_squared, sine_squared);
    let new_cosine_squared = b.fsub(one, new_sine_squared);
    let new_cosine = unary(b, G::Sqrt, new_cosine_squared)?;
    let old_part = b.fmul(ratio, cosine);
    let depth = b.fadd(old_part, new_cosine);
    let along = scaled(b, ray, ratio);
    let across = scaled(b, normal, depth);
    let bent = b.fsub(along, across);
    let reflects_totally = b.flt(new_cosine_squared, 0.0);
    let zero = b.zero(call.ty);
    Ok(b.select(reflects_totally, zero, bent))
}

fn face_forward(b: &mut Builder, call: &Call) -> Fallible<Value> {
    if suits_glsl(b, call[0]) {
        return maths(b, G::FaceForward, call.ty, call.arguments);
    }
    let cosine = dot(b, call[2], call[1]);
    let flipped = b.spirv(S::FNegate, call.ty, &[call[0]]);
    let faces = b.flt(cosine, 0.0);
    Ok(b.select(faces, call[0], flipped))
}
