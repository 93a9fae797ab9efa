//! Operations on aggregates and vectors. Those that only move members rename parts, and the rest go lane by lane.

use std::ops::Range;

use spirv::Op as S;

use super::parts::{Split, is_legal, is_scattered, parts_of, repack, select};
use super::{integers, pointers};
use crate::diagnostic::Fallible;
use crate::ir::{Builder, Op, Type, Value};

pub fn operation(b: &mut Builder, op: Op, ty: Type, xs: &[Split]) -> Fallible<Vec<Value>> {
    let scattered = is_scattered(b.cx, ty) || xs.iter().any(|x| is_scattered(b.cx, x.ty));
    let literal = |b: &Builder, x: &Split| b.number(x.parts[0]).unwrap_or(0) as u32;
    Ok(match (op, xs) {
        (Op::Spirv(S::CompositeConstruct), _) => join(b, ty, xs.iter().flat_map(|x| x.parts.clone()).collect()),
        (Op::Spirv(S::CompositeExtract), [x, index]) if x.ty.compound_index().is_some() && is_legal(b.cx, x.ty) => {
            vec![b.extract(x.parts[0], literal(b, index))]
        }
        (Op::Spirv(S::CompositeExtract), [x, index]) if scattered || !x.ty.is_vector() => {
            x.parts[span(b, x.ty, x.parts.len(), literal(b, index))?].to_vec()
        }
        (Op::Spirv(S::CompositeInsert), [member, x, index]) if scattered || !ty.is_vector() => {
            let mut parts = x.parts.clone();
            parts[span(b, x.ty, x.parts.len(), literal(b, index))?].copy_from_slice(&member.parts);
            parts
        }
        (Op::Spirv(S::VectorShuffle), [x, y, picks @ ..]) if scattered => {
            let pick = |pick: &Split| match (literal(b, pick), x.ty.count()) {
                (pick, count) if pick < count => lane(b, x, pick).parts,
                (pick, count) => lane(b, y, pick - count).parts,
            };
            let lanes = picks.iter().flat_map(pick).collect();
            join(b, ty, lanes)
        }
        (Op::Spirv(S::VectorExtractDynamic), [x, index]) => {
            let index = integers::resize(b, index, Type::I32, false)?[0];
            extract_dynamic(b, x, index)
        }
        (Op::Spirv(S::VectorInsertDynamic), [x, new, index]) => {
            let index = integers::resize(b, index, Type::I32, false)?[0];
            insert_dynamic(b, x, new, index)
        }
        (Op::Freeze, [x]) => x.parts.iter().map(|&part| b.freeze(part)).collect(),
        (Op::Spirv(S::Bitcast), [x]) => bitcast(b, x, ty)?,
        (Op::Spirv(S::Select), [condition, x, y]) if !condition.ty.is_vector() || !scattered => {
            select(b, condition.parts[0], &x.parts, &y.parts)
        }
        _ if scattered && op.is_lanewise() => {
            let mut parts = Vec::new();
            for index in 0..ty.count() {
                let lanes: Vec<_> = xs.iter().map(|x| lane(b, x, index)).collect();
                parts.extend(operation(b, op, ty.element(), &lanes)?);
                b.check_growth(0)?;
            }
            join(b, ty, parts)
        }
        _ if pointers::is_pointer_operation(op, xs) => pointers::operation(b, op, ty, xs)?,
        _ => integers::operation(b, op, ty, xs)?,
    })
}

/// The parts of a composite, from those of its members.
pub fn join(b: &mut Builder, ty: Type, parts: Vec<Value>) -> Vec<Value> {
    if ty.is_vector() && !is_scattered(b.cx, ty) { vec![b.gather(&parts)] } else { parts }
}

/// A scalar stands in every lane.
fn lane(b: &mut Builder, x: &Split, index: u32) -> Split {
    let parts = if is_scattered(b.cx, x.ty) {
        let each = x.parts.len() / x.ty.count() as usize;
        x.parts[index as usize * each..][..each].to_vec()
    } else if x.ty.is_vector() {
        vec![b.extract(x.parts[0], index)]
    } else {
        x.parts.clone()
    };
    Split { ty: x.ty.element(), parts }
}

/// Where one member's parts lie among the `parts` of a whole of type `ty`.
pub fn span(b: &Builder, ty: Type, parts: usize, index: u32) -> Fallible<Range<usize>> {
    let index = index as usize;
    let Some(fields) = b.cx.types.fields(ty) else {
        let each = parts / b.cx.types.member_count(ty).unwrap_or(ty.count().into()) as usize;
        return Ok(index * each..(index + 1) * each);
    };
    let count = |&field: &Type| if is_legal(b.cx, field) { Ok(1) } else { parts_of(b.cx, field).map(|all| all.len()) };
    let start = fields[..index].iter().map(count).sum::<Fallible<usize>>()?;
    Ok(start..start + count(&fields[index])?)
}

/// A lane past the last is only poison to LLVM, but undefined behaviour to SPIR-V.
fn within(b: &mut Builder, index: Value, count: u32) -> Value {
    if count.is_power_of_two() { b.and(index, count - 1) } else { b.pick(S::ULessThan, index, count - 1) }
}

fn extract_dynamic(b: &mut Builder, x: &Split, index: Value) -> Vec<Value> {
    if !is_scattered(b.cx, x.ty) {
        let index = within(b, index, x.ty.count());
        return vec![b.spirv(S::VectorExtractDynamic, b.ty(x.parts[0]).element(), &[x.parts[0], index])];
    }
    (1..x.ty.count()).fold(lane(b, x, 0).parts, |found, at| {
        let chosen = b.eq(index, at);
        let candidate = lane(b, x, at);
        select(b, chosen, &candidate.parts, &found)
    })
}

fn insert_dynamic(b: &mut Builder, x: &Split, new: &Split, index: Value) -> Vec<Value> {
    if !is_scattered(b.cx, x.ty) {
        let index = within(b, index, x.ty.count());
        return vec![b.spirv(S::VectorInsertDynamic, b.ty(x.parts[0]), &[x.parts[0], new.parts[0], index])];
    }
    let replace = |at| {
        let chosen = b.eq(index, at);
        let old = lane(b, x, at);
        select(b, chosen, &new.parts, &old.parts)
    };
    (0..x.ty.count()).flat_map(replace).collect()
}

fn bitcast(b: &mut Builder, x: &Split, ty: Type) -> Fallible<Vec<Value>> {
    if x.ty.is_pointer() && ty.is_pointer() {
        return Ok(x.parts.clone());
    }
    // Repacking folds constant numbers, as an initialiser needs.
    let folds = ty.is_number() && x.parts[0].is_constant();
    if is_legal(b.cx, x.ty) && is_legal(b.cx, ty) && !x.ty.is_bool() && !ty.is_bool() && !folds {
        return Ok(vec![b.bitcast(x.parts[0], ty)]);
    }
    let from = parts_of(b.cx, x.ty)?;
    let to = parts_of(b.cx, ty)?;
    Ok(repack(b, &x.parts, &from, &to))
}
