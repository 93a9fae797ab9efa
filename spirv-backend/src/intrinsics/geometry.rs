//! Geometric functions. They are written out where the platform's library lacks them, or takes no vector so long.

use spirv::{GlslStd450Op as G, Op as S};

use super::How::With;
use super::float::{maths, unary};
use super::{Call, Row, vector};
use crate::diagnostic::Fallible;
use crate::ir::{Builder, Value};

pub const TABLE: &[Row] = &[
    ("length", "e:F", With(|b, c| length(b, c[0]))),
    ("distance", "e:FF", With(distance)),
    ("normalize", "F:F", With(normalize)),
    ("reflect", "F:FF", With(reflect)),
    ("refract", "F:FFx", With(refract)),
    ("faceforward", "F:FFF", With(face_forward)),
    ("fdot", "e:FF", With(|b, c| Ok(dot(b, c[0], c[1])))),
    ("sdot", "e:II", With(|b, c| Ok(dot(b, c[0], c[1])))),
    ("udot", "e:II", With(|b, c| Ok(dot(b, c[0], c[1])))),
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
    let (ray, normal) = (call[0], call[1]);
    if suits_glsl(b, ray) {
        return maths(b, G::Reflect, call.ty, call.arguments);
    }
    let cosine = dot(b, normal, ray);
    let doubled = b.fadd(cosine, cosine);
    let turn = scaled(b, normal, doubled);
    Ok(b.fsub(ray, turn))
}

fn refract(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let (ray, normal, ratio) = (call[0], call[1], b.extract(call[2], 0));
    let ratio = b.convert(S::FConvert, ratio, call.ty);
    if suits_glsl(b, ray) {
        return maths(b, G::Refract, call.ty, &[ray, normal, ratio]);
    }
    let (cosine, one) = (dot(b, normal, ray), b.float(call.ty.element(), 1.0));
    let (cosine_squared, ratio_squared) = (b.fmul(cosine, cosine), b.fmul(ratio, ratio));
    let sine_squared = b.fsub(one, cosine_squared);
    let new_sine_squared = b.fmul(ratio_squared, sine_squared);
    let new_cosine_squared = b.fsub(one, new_sine_squared);
    let (new_cosine, old_part) = (unary(b, G::Sqrt, new_cosine_squared)?, b.fmul(ratio, cosine));
    let depth = b.fadd(old_part, new_cosine);
    let (along, across) = (scaled(b, ray, ratio), scaled(b, normal, depth));
    let (bent, reflects_totally, zero) = (b.fsub(along, across), b.flt(new_cosine_squared, 0.0), b.zero(call.ty));
    Ok(b.select(reflects_totally, zero, bent))
}

fn face_forward(b: &mut Builder, call: &Call) -> Fallible<Value> {
    if suits_glsl(b, call[0]) {
        return maths(b, G::FaceForward, call.ty, call.arguments);
    }
    let (cosine, flipped) = (dot(b, call[2], call[1]), b.spirv(S::FNegate, call.ty, &[call[0]]));
    let faces = b.flt(cosine, 0.0);
    Ok(b.select(faces, call[0], flipped))
}
