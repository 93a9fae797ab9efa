//! The legal parts of any type.

use crate::diagnostic::{Fallible, excess, fault};
use crate::ir::{Bits, Builder, Compound, Context, Kind, Type, Value, space};
use crate::limits::MAX_ELEMENTS;

/// A value of the program's type `ty`.
#[derive(Clone)]
pub struct Split {
    pub ty: Type,
    pub parts: Vec<Value>,
}

/// A register whose lanes hold `width` bits each, from bit `start` of a scalar or vector on.
#[derive(Clone, Copy, PartialEq)]
pub struct Part {
    pub ty: Type,
    pub start: u32,
    pub width: u32,
}

pub fn is_legal(cx: &Context, ty: Type) -> bool {
    let element = match ty.kind {
        Kind::Int => matches!(cx.register(ty.bits()), Some(register) if register.bits() == ty.bits()),
        Kind::Pointer => {
            cx.platform.has_physical_pointers() && !ty.is_vector() && space::storage_class(ty.address_space()).is_some()
        }
        Kind::Compound => {
            matches!(
                cx.types.get(ty),
                Some(
                    Compound::TypedPointer { .. }
                        | Compound::SampledImage(_)
                        | Compound::Columns { .. }
                        | Compound::CooperativeMatrix { .. }
                )
            ) || cx.platform.has_physical_pointers() && cx.types.is_handle(ty) && !ty.is_vector()
        }
        _ => true,
    };
    element && (!ty.is_vector() || cx.has_vectors_of(ty.count()))
}

/// Whether a vector falls apart into its lanes.
pub fn is_scattered(cx: &Context, ty: Type) -> bool {
    let in_registers = ty.is_float() || ty.is_int() && cx.register(ty.bits()).is_some();
    ty.is_vector() && !(in_registers && cx.has_vectors_of(ty.count()))
}

/// Visits all that is not an aggregate within a type, with its offset in bytes.
pub fn each_leaf(cx: &Context, ty: Type, offset: u64, visit: &mut dyn FnMut(u64, Type) -> Fallible) -> Fallible {
    if ty.kind != Kind::Compound {
        return visit(offset, ty);
    }
    match (cx.types.leaves(ty), cx.types.member_count(ty)) {
        (0, _) => Ok(()),
        (leaves, _) if leaves > MAX_ELEMENTS => {
            let fault = excess!("a value of `{}` has more scalars than the limit of {MAX_ELEMENTS}", cx.types.show(ty));
            Err(fault.help("keep it in memory, and use `llvm.memcpy` and `llvm.memset`"))
        }
        (_, None) => visit(offset, ty),
        (_, Some(count)) => (0..count).try_for_each(|index| {
            let member = cx.types.member(ty, index).unwrap_or(Type::VOID);
            each_leaf(cx, member, offset.wrapping_add(cx.types.offset(ty, index)), visit)
        }),
    }
}

pub fn parts_of(cx: &Context, ty: Type) -> Fallible<Vec<Part>> {
    let mut parts = Vec::new();
    each_leaf(cx, ty, 0, &mut |_, leaf| {
        let width = cx.types.element_bits(leaf);
        let scattered = is_scattered(cx, leaf);
        let (count, each) = if scattered { (leaf.count(), leaf.element()) } else { (1, leaf) };
        for start in (0..count).map(|lane| lane * width) {
            let word = |at: u32, width: u32| Part { ty: Type::I32, start: start + at, width: width.min(32) };
            match (each.kind, cx.register(width)) {
                _ if is_legal(cx, each) => parts.push(Part { ty: each, start, width }),
                (Kind::Int, Some(register)) => parts.push(Part { ty: each.of(register), start, width }),
                (Kind::Int, None) => parts.extend((0..width).step_by(32).map(|at| word(at, width - at))),
                (Kind::Pointer, _) if !cx.platform.has_physical_pointers() => parts.extend([word(0, 32), word(32, 32)]),
                _ if cx.types.is_handle(each) => parts.push(word(0, 32)),
                _ => return Err(fault!("SPIR-V has no type like `{}`", cx.types.show(each))),
            }
        }
        Ok(())
    })?;
    Ok(parts)
}

pub fn undefined(b: &mut Builder, ty: Type) -> Vec<Value> {
    parts_of(b.cx, ty).unwrap_or_default().iter().map(|part| b.undef(part.ty)).collect()
}

/// The same bits in other parts. Bits that `from` lacks are zero.
pub fn repack(b: &mut Builder, values: &[Value], from: &[Part], to: &[Part]) -> Vec<Value> {
    match (from, to) {
        _ if from == to => return values.to_vec(),
        ([from], [to]) if (from.width, from.ty.lanes) == (to.width, to.ty.lanes) => {
            return vec![b.reinterpret(values[0], to.width, to.ty)];
        }
        _ => {}
    }
    let mut bits = Bits::default();
    for (part, &value) in from.iter().zip(values) {
        bits.put_lanes(b, part.start, part.width, value);
    }
    to.iter().map(|part| bits.read(b, part.start, part.width, part.ty)).collect()
}

pub fn select(b: &mut Builder, condition: Value, then: &[Value], otherwise: &[Value]) -> Vec<Value> {
    then.iter().zip(otherwise).map(|(&then, &otherwise)| b.select(condition, then, otherwise)).collect()
}

/// The type of one value that holds all the parts of a `ty`.
pub fn packed_type(cx: &mut Context, ty: Type) -> Fallible<Type> {
    let parts: Vec<_> = parts_of(cx, ty)?.iter().map(|part| part.ty).collect();
    Ok(if let [only] = parts[..] { only } else { cx.types.record(parts) })
}

pub fn pack(b: &mut Builder, parts: &[Value]) -> Value {
    let &[only] = parts else {
        let ty = b.cx.types.record(parts.iter().map(|&part| b.ty(part)).collect());
        return b.construct(ty, parts);
    };
    only
}

pub fn unpack(b: &mut Builder, packed: Value) -> Vec<Value> {
    match b.cx.types.member_count(b.ty(packed)) {
        Some(count) => (0..count as u32).map(|index| b.extract(packed, index)).collect(),
        None => vec![packed],
    }
}
