//! Decides whether a shader needs the device's 64-bit integers. Optimisers use `i64` for indices in any program.

use spirv::Op as S;

use crate::ir::{Cfg, Compound, Context, Definition, Module, Op, Symbol, Type, Unit, Value, space};
use crate::reflection::Scalar;

/// Whether the host or other invocations see such integers, or an operation on them has no cheap form in words.
pub fn is_needed(module: &Module, cx: &Context, units: &[Unit]) -> bool {
    let declares = |symbol: &Symbol| match &symbol.definition {
        Definition::Global(global) => !space::PER_INVOCATION.contains(&global.space) && holds_i64(cx, global.ty),
        _ => false,
    };
    cx.platform.has_every_integer
        || cx.spec_constants.iter().any(|constant| constant.scalar == Scalar::Int(64))
        || module.symbols.iter().any(declares)
        || units.iter().any(|unit| uses_natively(module, cx, unit))
}

fn is_long(ty: Type) -> bool {
    ty.is_int() && ty.bits() > 32 && ty.bits() <= 64
}

fn holds_i64(cx: &Context, ty: Type) -> bool {
    match cx.types.get(ty) {
        _ if !cx.types.is_sized(ty) => false,
        Some(Compound::Array { element, .. }) => holds_i64(cx, *element),
        Some(Compound::Struct { fields: types, .. } | Compound::Target { types, .. }) => {
            types.iter().any(|&inner| holds_i64(cx, inner))
        }
        _ => is_long(ty),
    }
}

fn uses_natively(module: &Module, cx: &Context, unit: &Unit) -> bool {
    let (f, procedure) = (&unit.function, module[unit.symbol].procedure());
    let mut passed = procedure.iter().flat_map(|procedure| &procedure.parameters).map(|parameter| parameter.ty);
    let needs = |value: Value| {
        let type_of = |&x: &Value| if x.is_constant() { cx.constants.ty(x) } else { f[x].ty };
        let native = match f[value].op {
            Op::Handle(_, handle) => return holds_i64(cx, handle),
            Op::Spirv(S::UDiv | S::UMod | S::SDiv | S::SRem) | Op::Raw(_) | Op::Image(..) => true,
            Op::Spirv(S::ConvertFToU | S::ConvertFToS | S::ConvertUToF | S::ConvertSToF) => true,
            Op::Access(access) => access.ordering.is_some(),
            op => op.is_convergent(),
        };
        native && (is_long(f[value].ty) || f.operands(value).iter().map(type_of).any(is_long))
    };
    holds_i64(cx, unit.result)
        || passed.any(|ty| holds_i64(cx, ty))
        || f.insts_in(&Cfg::of(f).order).into_iter().any(needs)
}
