//! Intrinsics across lanes: reductions, rearrangements and matrices, which are flat vectors in column-major order.

use spirv::{GlslStd450Op as G, Op as S};

use super::How::With;
use super::Pattern::*;
use super::{Call, Row, float, integer, row};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Access, Action, Builder, Op, Type, Value};

pub const TABLE: &[Row] = &[
    row("vector.reduce.add", &[Int], Element, With(|b, c| Ok(reduce(b, S::IAdd, c[0])))),
    row("vector.reduce.mul", &[Int], Element, With(|b, c| Ok(reduce(b, S::IMul, c[0])))),
    row("vector.reduce.and", &[Int], Element, With(|b, c| Ok(reduce(b, S::BitwiseAnd, c[0])))),
    row("vector.reduce.or", &[Int], Element, With(|b, c| Ok(reduce(b, S::BitwiseOr, c[0])))),
    row("vector.reduce.xor", &[Int], Element, With(|b, c| Ok(reduce(b, S::BitwiseXor, c[0])))),
    row(
        "vector.reduce.smin",
        &[Int],
        Element,
        With(|b, c| fold(b, c[0], &|b, x, y| Ok(integer::extreme(b, G::SMin, x, y)))),
    ),
    row(
        "vector.reduce.smax",
        &[Int],
        Element,
        With(|b, c| fold(b, c[0], &|b, x, y| Ok(integer::extreme(b, G::SMax, x, y)))),
    ),
    row(
        "vector.reduce.umin",
        &[Int],
        Element,
        With(|b, c| fold(b, c[0], &|b, x, y| Ok(integer::extreme(b, G::UMin, x, y)))),
    ),
    row(
        "vector.reduce.umax",
        &[Int],
        Element,
        With(|b, c| fold(b, c[0], &|b, x, y| Ok(integer::extreme(b, G::UMax, x, y)))),
    ),
    row(
        "vector.reduce.fadd",
        &[Element, Float],
        Element,
        With(|b, c| Ok(b.lanes(c[1]).into_iter().fold(c[0], |sum, x| b.fadd(sum, x)))),
    ),
    row(
        "vector.reduce.fmul",
        &[Element, Float],
        Element,
        With(|b, c| Ok(b.lanes(c[1]).into_iter().fold(c[0], |sum, x| b.fmul(sum, x)))),
    ),
    row(
        "vector.reduce.fmin",
        &[Float],
        Element,
        With(|b, c| fold(b, c[0], &|b, x, y| float::maths(b, G::NMin, c.ty, &[x, y]))),
    ),
    row(
        "vector.reduce.fmax",
        &[Float],
        Element,
        With(|b, c| fold(b, c[0], &|b, x, y| float::maths(b, G::NMax, c.ty, &[x, y]))),
    ),
    row(
        "vector.reduce.fminimum",
        &[Float],
        Element,
        With(|b, c| fold(b, c[0], &|b, x, y| float::strict_extreme(b, G::NMin, x, y))),
    ),
    row(
        "vector.reduce.fmaximum",
        &[Float],
        Element,
        With(|b, c| fold(b, c[0], &|b, x, y| float::strict_extreme(b, G::NMax, x, y))),
    ),
    row("vector.reverse", &[Number], Number, With(|b, c| rearrange(b, c, 1, &|lane| (c.ty.count() - 1 - lane).into()))),
    row(
        "experimental.vector.reverse",
        &[Number],
        Number,
        With(|b, c| rearrange(b, c, 1, &|lane| (c.ty.count() - 1 - lane).into())),
    ),
    row("vector.extract", &[Number, ScalarInt], AnyNumber, With(extract)),
    row("vector.insert", &[Number, AnyNumber, ScalarInt], Number, With(insert)),
    row(
        "vector.interleave2",
        &[Number, Number],
        AnyNumber,
        With(|b, c| rearrange(b, c, 2, &|lane| (lane / 2 + lane % 2 * c.ty.count() / 2).into())),
    ),
    row("stepvector", &[], Int, With(step_vector)),
    row("experimental.stepvector", &[], Int, With(step_vector)),
    row("matrix.transpose", &[Number, Word, Word], Number, With(transpose)),
    row("matrix.multiply", &[Number, AnyNumber, Word, Word, Word], AnyNumber, With(multiply)),
    row("matrix.column.major.load", &[Pointer, ScalarInt, Bool, Word, Word], Number, With(|b, c| strided(b, c, None))),
    row(
        "matrix.column.major.store",
        &[Number, Pointer, ScalarInt, Bool, Word, Word],
        Void,
        With(|b, c| strided(b, c, Some(c[0]))),
    ),
];

fn fold(
    b: &mut Builder,
    vector: Value,
    combine: &dyn Fn(&mut Builder, Value, Value) -> Fallible<Value>,
) -> Fallible<Value> {
    let lanes = b.lanes(vector);
    lanes[1..].iter().try_fold(lanes[0], |sum, &lane| combine(b, sum, lane))
}

pub fn reduce(b: &mut Builder, opcode: S, vector: Value) -> Value {
    let lanes = b.lanes(vector);
    lanes[1..].iter().fold(lanes[0], |sum, &lane| b.binary(opcode, sum, lane))
}

/// Picks each lane of the result from the lanes of the first `sources` arguments, laid end to end.
fn rearrange(b: &mut Builder, call: &Call, sources: usize, pick: &dyn Fn(u32) -> u64) -> Fallible<Value> {
    let lanes: Vec<_> = call.arguments[..sources].iter().flat_map(|&source| b.lanes(source)).collect();
    let lane = |lane| lanes.get(pick(lane) as usize).copied().filter(|&lane| b.ty(lane) == call.ty.element());
    let picked: Option<Vec<_>> = (0..call.ty.count()).map(lane).collect();
    let picked = picked.ok_or_else(|| fault!("the vectors of `{}` do not fit one another", call.name))?;
    Ok(b.construct(call.ty, &picked))
}

fn extract(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let start = call.constant(b, 1)?;
    rearrange(b, call, 1, &|lane| start.saturating_add(lane.into()))
}

fn insert(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let start = call.constant(b, 2)?;
    let count = u64::from(b.ty(call[1]).count());
    let inserted = |lane: u32| u64::from(lane).checked_sub(start).filter(|&at| at < count);
    rearrange(b, call, 2, &|lane| inserted(lane).map_or(lane.into(), |at| u64::from(call.ty.count()) + at))
}

fn step_vector(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let lanes: Vec<_> = (0..call.ty.count()).map(|lane| b.int(call.ty.element(), lane.into())).collect();
    Ok(b.construct(call.ty, &lanes))
}

/// The rows and columns that two arguments give a matrix of type `ty`.
fn shape(b: &Builder, call: &Call, ty: Type, rows: usize, columns: usize) -> Fallible<(u32, u32)> {
    match (call.constant(b, rows)?, call.constant(b, columns)?) {
        (rows, columns) if rows * columns == ty.count().into() => Ok((rows as u32, columns as u32)),
        (rows, columns) => Err(fault!("`{}` is not a matrix of {rows} by {columns}", b.cx.types.show(ty))),
    }
}

fn transpose(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let (rows, columns) = shape(b, call, call.ty, 1, 2)?;
    rearrange(b, call, 1, &|lane| (lane % columns * rows + lane / columns).into())
}

/// Each column of the product is a weighted sum of the left matrix's columns.
fn multiply(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let (rows, inner) = shape(b, call, b.ty(call[0]), 2, 3)?;
    let _ = shape(b, call, b.ty(call[1]), 3, 4)?;
    let _ = shape(b, call, call.ty, 2, 4)?;
    if [b.ty(call[0]), b.ty(call[1])].iter().any(|ty| ty.element() != call.ty.element()) {
        return Err(fault!("the matrices of `{}` must hold one type", call.name));
    }
    let (add, multiply) = if call.ty.is_float() { (S::FAdd, S::FMul) } else { (S::IAdd, S::IMul) };
    let columns: Vec<_> = b.lanes(call[0]).chunks(rows as usize).map(|column| b.gather(column)).collect();
    let mut product = Vec::new();
    for weights in b.lanes(call[1]).chunks(inner as usize) {
        let mut sum = None;
        for (&column, &weight) in columns.iter().zip(weights) {
            let weight = b.splat(weight, b.ty(column));
            let term = b.binary(multiply, column, weight);
            sum = Some(sum.map_or(term, |sum| b.binary(add, sum, term)));
        }
        product.extend(sum.map(|column| b.lanes(column)).unwrap_or_default());
    }
    Ok(b.construct(call.ty, &product))
}

/// Loads a matrix, or stores the one given, whose columns lie a stride of elements apart.
fn strided(b: &mut Builder, call: &Call, stored: Option<Value>) -> Fallible<Value> {
    let first = usize::from(stored.is_some());
    let ty = stored.map_or(call.ty, |matrix| b.ty(matrix));
    let (rows, _) = shape(b, call, ty, first + 3, first + 4)?;
    let base = call[first];
    let element = ty.element();
    let access = Access { volatile: b.number(call[first + 2]) != Some(0), ..Access::new(Action::Load, 1) };
    let mut lanes = Vec::new();
    for lane in 0..ty.count() {
        let start = b.mul(call[first + 1], lane / rows);
        let index = b.add(start, lane % rows);
        let address = b.push(Op::Gep(element), b.ty(base), &[base, index]);
        lanes.push(match stored.map(|matrix| b.extract(matrix, lane)) {
            Some(value) => b.push(Op::Access(access.with(Action::Store)), Type::VOID, &[address, value]),
            None => b.push(Op::Access(access), element, &[address]),
        });
    }
    Ok(if stored.is_some() { lanes[0] } else { b.construct(ty, &lanes) })
}

/// Tests whether all or any of the lanes differ from zero.
pub fn test_lanes(b: &mut Builder, x: Value, whole: S, pairwise: S) -> Value {
    let set = match b.ty(x) {
        ty if ty.is_bool() => x,
        ty => b.compare(if ty.is_float() { S::FUnordNotEqual } else { S::INotEqual }, x, 0),
    };
    if b.cx.has_vectors_of(b.ty(x).count()) { b.spirv(whole, Type::BOOL, &[set]) } else { reduce(b, pairwise, set) }
}
