//! The types that each operation takes and yields.

use std::cmp::Ordering;

use spirv::Op as S;

use crate::diagnostic::{Fallible, fault};
use crate::ir::{Access, Action, Atomic, Compound, Constant, Context, Family, Kind, Op, Type, Value};

pub fn same_type(cx: &Context, expected: Type, found: Type) -> Fallible {
    if expected == found {
        return Ok(());
    }
    Err(fault!("mismatched types: expected `{}`, found `{}`", cx.types.show(expected), cx.types.show(found)))
}

fn require(cx: &Context, holds: bool, wanted: &str, found: Type) -> Fallible {
    if holds { Ok(()) } else { Err(fault!("mismatched types: expected {wanted}, found `{}`", cx.types.show(found))) }
}

/// The exotic types are floats, as far as the rules go. They are refused later, where they are reachable.
fn is_real(cx: &Context, ty: Type) -> bool {
    ty.is_float() || matches!(cx.types.get(ty), Some(Compound::Exotic { .. }))
}

fn is_index(ty: Type) -> bool {
    ty.is_int() && !ty.is_vector()
}

pub fn result_type(cx: &Context, op: Op, operands: &[Value], type_of: &dyn Fn(Value) -> Type) -> Fallible<Type> {
    let arity = match op {
        Op::Gep(element) => return gep_type(cx, element, operands, type_of),
        Op::Spirv(S::Select | S::VectorInsertDynamic | S::VectorShuffle) => 3,
        Op::Spirv(S::FNegate) | Op::Freeze => 1,
        _ => 2,
    };
    if operands.len() != arity {
        return Err(fault!("this takes {arity} operands, not {}", operands.len()));
    }
    let first = type_of(operands[0]);
    let last = type_of(operands[arity - 1]);
    let Op::Spirv(opcode) = op else { return require(cx, first.kind != Kind::Token, "a value", first).map(|()| first) };
    match opcode {
        S::Select => {
            require(cx, first == Type::BOOL || first == last.of(Type::BOOL), "`i1`, or one for each lane", first)?;
            require(cx, last.kind != Kind::Token, "a value", last)?;
            same_type(cx, type_of(operands[1]), last).map(|()| last)
        }
        S::VectorExtractDynamic | S::VectorInsertDynamic | S::VectorShuffle if !first.is_vector() => {
            require(cx, false, "a vector", first).map(|()| first)
        }
        S::VectorExtractDynamic => require(cx, is_index(last), "an integer", last).map(|()| first.element()),
        S::VectorInsertDynamic => {
            same_type(cx, first.element(), type_of(operands[1]))?;
            require(cx, is_index(last), "an integer", last).map(|()| first)
        }
        S::VectorShuffle => {
            same_type(cx, first, type_of(operands[1]))?;
            require(cx, last.is_vector() && last.element() == Type::I32, "a vector of `i32`", last)
                .map(|()| last.of(first))
        }
        S::FAdd | S::FSub | S::FMul | S::FDiv | S::FRem | S::FNegate => {
            require(cx, is_real(cx, first), "a float", first)?;
            same_type(cx, first, last).map(|()| first)
        }
        _ => {
            same_type(cx, first, last)?;
            let family = Family::of(opcode);
            if family == Family::IntegerComparison {
                require(cx, first.is_int() || first.is_pointer(), "an integer or a pointer", first)?;
            } else if family == Family::FloatComparison || matches!(opcode, S::ConstantTrue | S::ConstantFalse) {
                require(cx, is_real(cx, first), "a float", first)?;
            } else {
                return require(
                    cx,
                    first.is_int() || first.kind == Kind::Compound && first.is_vector(),
                    "an integer",
                    first,
                )
                .map(|()| first);
            }
            Ok(first.of(Type::BOOL))
        }
    }
}

fn gep_type(cx: &Context, element: Type, operands: &[Value], type_of: &dyn Fn(Value) -> Type) -> Fallible<Type> {
    let mut result = type_of(operands[0]);
    let mut indexed = None;
    require(cx, result.is_pointer(), "a pointer", result)?;
    for &index in &operands[1..] {
        let ty = type_of(index);
        require(
            cx,
            ty.is_int() && (!ty.is_vector() || !result.is_vector() || ty.lanes == result.lanes),
            "an index",
            ty,
        )?;
        result.lanes = result.lanes.max(ty.lanes);
        indexed = Some(match indexed {
            None => element,
            Some(outer) => {
                let member = cx.types.member(outer, cx.constants.number(index).unwrap_or(u64::MAX));
                member.ok_or_else(|| fault!("this index names no member of `{}`", cx.types.show(outer)))?
            }
        });
    }
    Ok(result)
}

pub fn cast_type(
    cx: &Context,
    op: Op,
    widths: Option<Ordering>,
    from: Type,
    to: Type,
    operands: usize,
) -> Fallible<Type> {
    let real_from = is_real(cx, from);
    let real_to = is_real(cx, to);
    let measurable = from.is_number() && to.is_number();
    let fits = match op {
        Op::Spirv(S::Bitcast) if measurable => from.bits() * from.count() == to.bits() * to.count(),
        Op::Spirv(S::Bitcast) if from.is_pointer() && to.is_pointer() => {
            from.element() == to.element() && from.count() == to.count()
        }
        // An exotic float, or a pointer that is cast to or from a byte type.
        Op::Spirv(S::Bitcast) => [from, to].iter().all(|&ty| ty.is_int() || ty.is_pointer() || is_real(cx, ty)),
        _ if from.lanes != to.lanes
            || measurable && widths.is_some_and(|widths| to.bits().cmp(&from.bits()) != widths) =>
        {
            false
        }
        Op::Spirv(S::FConvert) => real_from && real_to,
        Op::Spirv(S::ConvertFToU | S::ConvertFToS) => real_from && to.is_int(),
        Op::Spirv(S::ConvertUToF | S::ConvertSToF) => from.is_int() && real_to,
        Op::Spirv(S::ConvertPtrToU) => from.is_pointer() && to.is_int(),
        Op::Spirv(S::ConvertUToPtr) => from.is_int() && to.is_pointer(),
        Op::SpaceCast => from.is_pointer() && to.is_pointer(),
        _ => from.is_int() && to.is_int(),
    };
    if !fits || operands != 1 {
        return Err(fault!("this cast cannot turn `{}` into `{}`", cx.types.show(from), cx.types.show(to)));
    }
    Ok(to)
}

/// Checks an access to a value of type `ty`.
pub fn access(cx: &Context, access: Access, ty: Type, operands: &[Value], type_of: &dyn Fn(Value) -> Type) -> Fallible {
    let address = type_of(operands[0]);
    require(cx, address.is_pointer() && !address.is_vector(), "a pointer", address)?;
    operands[1..].iter().try_for_each(|&operand| same_type(cx, ty, type_of(operand)))?;
    let fits = match access.action {
        _ if access.ordering.is_none() => !matches!(ty.kind, Kind::Token | Kind::Metadata),
        Action::Update(operation) if operation.is_float() => is_real(cx, ty),
        Action::Load | Action::Store | Action::Update(Atomic::Exchange) => ty.is_number() || ty.is_pointer(),
        Action::Update(_) => is_index(ty),
        Action::CompareExchange => is_index(ty) || ty.is_pointer() && !ty.is_vector(),
    };
    require(cx, fits, "a type that this operation takes", ty)
}

pub fn case(cx: &Context, selector: Type, case: Value) -> Fallible {
    same_type(cx, selector, cx.constants.ty(case))?;
    match cx.constants.get(case) {
        Some(Constant::Bits(_) | Constant::Wide(_)) => Ok(()),
        _ => Err(fault!("a case is a plain integer")),
    }
}
