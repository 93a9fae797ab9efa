//! The functions of C's maths library that Rust's `std` calls. Most are an intrinsic of the same name.

use spirv::{GlslStd450Op as G, Op as S};

use super::How::{Maths, With};
use super::Pattern::*;
use super::float::{self, maths, unary};
use super::instructions::instruction;
use super::{Call, Intrinsic, Row, look_up, row};
use crate::diagnostic::Fallible;
use crate::ir::{Builder, Op, Value};

const TABLE: &[Row] = &[
    row("fmod", &[Float, Float], Float, With(|b, c| instruction(b, Op::Spirv(S::FRem), c.ty, c.arguments))),
    row("fmin", &[Float, Float], Float, Maths(G::NMin)),
    row("fmax", &[Float, Float], Float, Maths(G::NMax)),
    row("asinh", &[Float], Float, Maths(G::Asinh)),
    row("acosh", &[Float], Float, Maths(G::Acosh)),
    row("atanh", &[Float], Float, Maths(G::Atanh)),
    row("fdim", &[Float, Float], Float, With(positive_difference)),
    row("hypot", &[Float, Float], Float, With(hypotenuse)),
    row("cbrt", &[Float], Float, With(cube_root)),
    row("expm1", &[Float], Float, With(exponential_less_one)),
    row("log1p", &[Float], Float, With(logarithm_of_successor)),
];

/// Below this a series does better than a difference from one.
const SMALL: f64 = 0.25;

pub fn find(name: &str) -> Option<Intrinsic> {
    let in_tables = |name| look_up(TABLE, name).or_else(|| look_up(float::TABLE, name));
    // Those that return a pair have another form in C.
    let is_unlike = ["modf", "frexp", "sincos"].iter().any(|unlike| name.starts_with(unlike));
    in_tables(name).or_else(|| in_tables(name.strip_suffix('f')?)).filter(|_| !is_unlike)
}

fn positive_difference(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let is_positive = b.compare(S::FUnordGreaterThan, call[0], call[1]);
    let difference = b.fsub(call[0], call[1]);
    Ok(b.select(is_positive, difference, 0.0))
}

/// The longer side is taken out, so that no square overflows.
fn hypotenuse(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let sides = [unary(b, G::FAbs, call[0])?, unary(b, G::FAbs, call[1])?];
    let longer = maths(b, G::NMax, call.ty, &sides)?;
    let shorter = maths(b, G::NMin, call.ty, &sides)?;
    let ratio = b.fdiv(shorter, longer);
    let square = b.fmul(ratio, ratio);
    let sum = b.fadd(square, 1.0);
    let factor = unary(b, G::Sqrt, sum)?;
    let ordinary = b.fmul(longer, factor);
    // The sum of the sides is right where one is zero or a NaN.
    let both = b.fadd(sides[0], sides[1]);
    let has_area = b.compare(S::FOrdGreaterThan, both, longer);
    let finite = b.select(has_area, ordinary, both);
    let is_infinite = float::is_infinite(b, longer);
    Ok(b.select(is_infinite, longer, finite))
}

/// A power, and one step of Newton's method.
fn cube_root(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let magnitude = unary(b, G::FAbs, call[0])?;
    let third = b.float(call.ty, 1.0 / 3.0);
    let guess = maths(b, G::Pow, call.ty, &[magnitude, third])?;
    let square = b.fmul(guess, guess);
    let quotient = b.fdiv(magnitude, square);
    let error = b.fsub(quotient, guess);
    let step = b.fmul(error, third);
    let root = b.fadd(guess, step);
    let root = float::copy_sign(b, root, call[0]);
    let is_ordinary = float::is_class(b, call[0], float::NORMAL);
    Ok(b.select(is_ordinary, root, call[0]))
}

/// The coefficients start with that of the constant term.
fn polynomial(b: &mut Builder, x: Value, coefficients: impl DoubleEndedIterator<Item = f64>) -> Value {
    coefficients.rev().fold(b.zero(b.ty(x)), |higher, coefficient| {
        let raised = b.fmul(higher, x);
        b.fadd(raised, coefficient)
    })
}

fn if_small(b: &mut Builder, x: Value, small: Value, large: Value) -> Fallible<Value> {
    let magnitude = unary(b, G::FAbs, x)?;
    let is_small = b.flt(magnitude, SMALL);
    Ok(b.select(is_small, small, large))
}

fn exponential_less_one(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let series = polynomial(b, call[0], (1..8).map(|n| 1.0 / (1..=n).map(f64::from).product::<f64>()));
    let small = b.fmul(series, call[0]);
    let exponential = unary(b, G::Exp, call[0])?;
    let large = b.fsub(exponential, 1.0);
    if_small(b, call[0], small, large)
}

/// Near zero, `ln(1 + x)` is twice the series of `atanh` at `x / (2 + x)`.
fn logarithm_of_successor(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let divisor = b.fadd(call[0], 2.0);
    let ratio = b.fdiv(call[0], divisor);
    let square = b.fmul(ratio, ratio);
    let series = polynomial(b, square, (0..5).map(|n| 2.0 / f64::from(2 * n + 1)));
    let small = b.fmul(series, ratio);
    let successor = b.fadd(call[0], 1.0);
    let large = unary(b, G::Log, successor)?;
    if_small(b, call[0], small, large)
}
