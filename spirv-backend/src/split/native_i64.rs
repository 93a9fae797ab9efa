//! Decides whether a shader needs the device's 64-bit integers. Optimisers use `i64` for indices in any program.
//!
//! The compiler first tries pairs of words, and marks what has no cheap form in those. Only if a mark is left once dead
//! code has gone does it start again.

use spirv::Op as S;

use super::parts::{Part, Split};
use crate::ir::{Builder, Cfg, Compound, Context, Effect, Op, Type, Unit, Value};

fn is_long(ty: Type) -> bool {
    ty.is_int() && ty.bits() > 32 && ty.bits() <= 64
}

pub(super) fn is_missed_by(cx: &Context, op: Op, ty: Type, xs: &[Split]) -> bool {
    let is_native = match op {
        _ if cx.native_i64 => false,
        Op::Spirv(S::UDiv | S::UMod | S::SDiv | S::SRem) => true,
        Op::Spirv(S::ConvertFToU | S::ConvertFToS | S::ConvertUToF | S::ConvertSToF) => true,
        Op::Raw(_) | Op::Image(..) | Op::OnVariables(_) | Op::Print => true,
        Op::Access(access) => access.ordering.is_some(),
        Op::Inline(_) | Op::CallThrough(_) => false,
        op => op.is_convergent(),
    };
    is_native && (holds_i64(cx, ty) || xs.iter().any(|x| is_long(x.ty)))
}

/// Marks an operation that cannot be split, and yields parts for its result.
pub(super) fn stand_in(b: &mut Builder, op: Op, parts: &[Part]) -> Vec<Value> {
    let mark = Op::NeedsInt64 { stays: op.effect() == Effect::Writes };
    parts.iter().map(|part| b.push(mark, part.ty, &[])).collect()
}

fn holds_i64(cx: &Context, ty: Type) -> bool {
    match cx.types.get(ty) {
        Some(Compound::Array { element, .. }) => cx.types.is_sized(ty) && holds_i64(cx, *element),
        Some(Compound::Struct { fields: types, .. } | Compound::Target { types, .. }) => {
            types.iter().any(|&inner| holds_i64(cx, inner))
        }
        _ => is_long(ty),
    }
}

/// Whether a mark is left, or the host or other invocations see such integers.
pub fn is_needed(cx: &Context, unit: &Unit) -> bool {
    let f = &unit.function;
    let order = Cfg::of(f).order;
    let needs = |value: Value| match f[value].op {
        Op::Handle(_, handle) => holds_i64(cx, handle),
        op => matches!(op, Op::NeedsInt64 { .. }),
    };
    let roots = cx.with_roots_within(f.mentions(&order, |value| cx.constants.root_within(value)));
    let mut shared = roots.into_iter().map(|root| &cx[root]).filter(|root| !root.is_private());
    shared.any(|root| root.data.as_ref().is_some_and(|data| data.holds(Type::I64)) || holds_i64(cx, root.ty))
        || f.insts_in(&order).into_iter().any(needs)
}

/// Whether such an integer passes to or from another module.
pub fn crosses_modules(cx: &Context, unit: &Unit) -> bool {
    unit.parameters.iter().map(|parameter| parameter.ty).chain([unit.result]).any(|ty| holds_i64(cx, ty))
}
