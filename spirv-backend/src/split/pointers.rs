//! Pointers. A shader's is an offset and then a base. In memory those are two words, or else one address.

use spirv::{Op as S, StorageClass};

use super::parts::{Part, Split, parts_of, repack};
use super::{integers, limbs};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Builder, Op, Pointer, RootId, Type, Value, space};

pub fn to_start_of(b: &mut Builder, root: RootId) -> Vec<Value> {
    into(b, root, 0)
}

/// The parts of a pointer to the byte at `offset` in a root.
pub fn into(b: &mut Builder, root: RootId, offset: u32) -> Vec<Value> {
    let base = b.base(root);
    let offset = b.int(b.cx.offset_type(), offset.into());
    from_address(b, Pointer { base, offset })
}

/// The base and the offset, as accesses take them.
pub fn address(b: &mut Builder, pointer: &Split) -> Pointer {
    match pointer.parts[..] {
        [offset, base] => Pointer { base, offset },
        _ => Pointer { base: pointer.parts[0], offset: b.zero(b.cx.offset_type()) },
    }
}

fn from_address(b: &mut Builder, pointer: Pointer) -> Vec<Value> {
    if b.cx.platform.has_physical_pointers() {
        vec![b.push(Op::Advance, b.ty(pointer.base), &pointer.operands())]
    } else {
        vec![pointer.offset, pointer.base]
    }
}

pub fn is_pointer_operation(op: Op, xs: &[Split]) -> bool {
    matches!(op, Op::Gep(_) | Op::SpaceCast | Op::Spirv(S::ConvertPtrToU | S::ConvertUToPtr))
        || op.compares_integers() && xs[0].ty.is_pointer()
}

pub fn operation(b: &mut Builder, op: Op, ty: Type, xs: &[Split]) -> Fallible<Vec<Value>> {
    match op {
        Op::Gep(element) => element_pointer(b, element, xs),
        Op::SpaceCast if b.cx.platform.has_physical_pointers() => Ok(vec![space_cast(b, xs[0].parts[0], ty)?]),
        Op::Spirv(S::ConvertPtrToU) => to_integer(b, &xs[0]).and_then(|number| integers::resize(b, &number, ty, false)),
        Op::Spirv(S::ConvertUToPtr) => from_integer(b, &xs[0], ty),
        Op::Spirv(opcode) => compare(b, opcode, &xs[0], &xs[1]).map(|holds| vec![holds]),
        _ => Ok(xs[0].parts.clone()),
    }
}

fn element_pointer(b: &mut Builder, element: Type, xs: &[Split]) -> Fallible<Vec<Value>> {
    if !b.cx.types.is_sized(element) {
        return Err(fault!("`{}` has no size", b.cx.types.show(element)));
    }
    let Pointer { base, mut offset } = address(b, &xs[0]);
    let ty = b.cx.offset_type();
    let mut indexed = None;
    let mut constant = 0u64;
    for index in &xs[1..] {
        let index = integers::resize(b, index, ty, true)?[0];
        let types = &b.cx.types;
        let number = b.signed_number(index).map(|number| number as u64);
        let member = indexed.map_or(Some(element), |outer| types.member(outer, number.unwrap_or(0))).unwrap_or(element);
        match (indexed.replace(member).filter(|&outer| types.fields(outer).is_some()), number) {
            (Some(outer), Some(field)) => constant = constant.wrapping_add(types.offset(outer, field)),
            (_, Some(number)) => constant = constant.wrapping_add(number.wrapping_mul(types.size(member))),
            (_, None) => {
                let stride = b.int(ty, b.cx.types.size(member));
                offset = b.push(Op::Offset, ty, &[offset, index, stride]);
            }
        }
    }
    let offset = b.offset_by(offset, constant as i64);
    Ok(from_address(b, Pointer { base, offset }))
}

fn space_cast(b: &mut Builder, pointer: Value, ty: Type) -> Fallible<Value> {
    use StorageClass::{CrossWorkgroup, Function, Generic, Workgroup};
    let [from, to] = [b.ty(pointer), ty].map(Type::address_space);
    match (space::storage_class(from), space::storage_class(to)) {
        (from, to) if from == to => Ok(pointer),
        _ if b.number(pointer) == Some(0) => Ok(b.zero(ty)),
        (Some(Function | Workgroup | CrossWorkgroup), Some(Generic)) => {
            Ok(b.spirv(S::PtrCastToGeneric, ty, &[pointer]))
        }
        (Some(Generic), Some(Function | Workgroup | CrossWorkgroup)) => {
            Ok(b.spirv(S::GenericCastToPtr, ty, &[pointer]))
        }
        _ => Err(fault!("SPIR-V has no cast from address space {from} to {to}")
            .help("casts go between the generic space 4 and the spaces 0, 1 and 3")),
    }
}

const WORDS: [Part; 2] = [Part { ty: Type::I32, start: 0, width: 32 }, Part { ty: Type::I32, start: 32, width: 32 }];

/// The words that a shader's pointers are in memory, from their parts.
pub fn to_words(b: &mut Builder, parts: &[Value]) -> Vec<Value> {
    let mut words = Vec::new();
    for &[offset, base] in parts.as_chunks().0 {
        if b.cx.has_narrow_pointers() {
            words.push(b.push(Op::Address, Type::I32, &[base, offset]));
        } else {
            words.extend([offset, b.push(Op::HighWord, Type::I32, &[base, offset])]);
        }
    }
    words
}

pub fn from_words(b: &mut Builder, words: &[Value]) -> Vec<Value> {
    if b.cx.has_narrow_pointers() {
        return words
            .iter()
            .flat_map(|&word| [Op::OffsetOf, Op::BaseOf].map(|op| b.push(op, Type::I32, &[word])))
            .collect();
    }
    let parts = |&[offset, high]: &[Value; 2]| [offset, b.push(Op::BaseOfHighWord, Type::I32, &[high, offset])];
    words.as_chunks().0.iter().flat_map(parts).collect()
}

fn to_integer(b: &mut Builder, pointer: &Split) -> Fallible<Split> {
    if b.cx.platform.has_physical_pointers() {
        let ty = b.cx.offset_type();
        return Ok(Split { ty, parts: vec![b.spirv(S::ConvertPtrToU, ty, &pointer.parts)] });
    }
    let words = to_words(b, &pointer.parts);
    let ty = Type::int(32 * words.len() as u32);
    let parts = parts_of(b.cx, ty)?;
    Ok(Split { ty, parts: repack(b, &words, &WORDS[..words.len()], &parts) })
}

fn from_integer(b: &mut Builder, number: &Split, ty: Type) -> Fallible<Vec<Value>> {
    if b.cx.platform.has_physical_pointers() {
        let address = integers::resize(b, number, b.cx.offset_type(), false)?;
        return Ok(vec![b.spirv(S::ConvertUToPtr, ty, &address)]);
    }
    let parts = parts_of(b.cx, number.ty)?;
    let words = repack(b, &number.parts, &parts, &WORDS[..if b.cx.has_narrow_pointers() { 1 } else { 2 }]);
    Ok(from_words(b, &words))
}

fn compare(b: &mut Builder, opcode: S, x: &Split, y: &Split) -> Fallible<Value> {
    if b.cx.platform.has_physical_pointers() || b.cx.has_narrow_pointers() {
        let x = to_integer(b, x)?;
        let y = to_integer(b, y)?;
        return Ok(b.compare(opcode, x.parts[0], y.parts[0]));
    }
    // Offsets are signed, and words are compared as unsigned.
    let bias = if matches!(opcode, S::IEqual | S::INotEqual) { 0 } else { 1u32 << 31 };
    let [x, y] = [x, y].map(|pointer| [b.xor(pointer.parts[0], bias), pointer.parts[1]]);
    limbs::compare(b, opcode, &x, &y, 64).ok_or_else(|| fault!("pointers cannot be compared this way"))
}
