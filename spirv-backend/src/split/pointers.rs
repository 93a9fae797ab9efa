//! Pointers and handles. A shader's pointer is an offset and then a base, which is also how it lies in memory.

use spirv::{Op as S, StorageClass};

use super::parts::{Part, Split, parts_of, repack};
use super::{integers, limbs};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Builder, Op, RootId, Type, Value, space};

pub fn to_start_of(b: &mut Builder, root: RootId) -> Vec<Value> {
    if b.cx.platform.has_physical_pointers() { vec![b.base(root)] } else { vec![b.word(0), b.base(root)] }
}

/// The base and the offset, as accesses take them.
pub fn address(b: &mut Builder, pointer: &Split) -> [Value; 2] {
    match pointer.parts[..] {
        [offset, base] => [base, offset],
        _ => [pointer.parts[0], b.zero(b.cx.offset_type())],
    }
}

pub fn check_storable(b: &Builder) -> Fallible {
    if b.cx.platform.has_physical_pointers() || b.cx.types.data_layout.pointer_bytes == 8 {
        return Ok(());
    }
    Err(fault!("a shader's pointer needs 64 bits to be stored or cast").help("use a data layout with 64-bit pointers"))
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
    let ([base, mut offset], ty) = (address(b, &xs[0]), b.cx.offset_type());
    let (mut indexed, mut constant) = (None, 0u64);
    for index in &xs[1..] {
        let (index, types) = (integers::resize(b, index, ty, true)?[0], &b.cx.types);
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
    Ok(if b.cx.platform.has_physical_pointers() {
        vec![b.push(Op::Advance, b.ty(base), &[base, offset])]
    } else {
        vec![offset, base]
    })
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

/// Turns the parts of a shader's pointers into the words of their addresses, or with [`Op::BaseOfHighWord`] back.
pub fn rebase(b: &mut Builder, op: Op, parts: &mut [Value]) {
    for [offset, base] in parts.as_chunks_mut().0 {
        *base = b.push(op, Type::I32, &[*base, *offset]);
    }
}

fn to_integer(b: &mut Builder, pointer: &Split) -> Fallible<Split> {
    check_storable(b)?;
    let [offset, base] = pointer.parts[..] else {
        let ty = b.cx.offset_type();
        return Ok(Split { ty, parts: vec![b.spirv(S::ConvertPtrToU, ty, &pointer.parts)] });
    };
    let (mut words, parts) = ([offset, base], parts_of(b.cx, Type::I64)?);
    rebase(b, Op::HighWord, &mut words);
    Ok(Split { ty: Type::I64, parts: repack(b, &words, &WORDS, &parts) })
}

fn from_integer(b: &mut Builder, number: &Split, ty: Type) -> Fallible<Vec<Value>> {
    check_storable(b)?;
    if b.cx.platform.has_physical_pointers() {
        let address = integers::resize(b, number, b.cx.offset_type(), false)?;
        return Ok(vec![b.spirv(S::ConvertUToPtr, ty, &address)]);
    }
    let parts = parts_of(b.cx, number.ty)?;
    let mut words = repack(b, &number.parts, &parts, &WORDS);
    rebase(b, Op::BaseOfHighWord, &mut words);
    Ok(words)
}

fn compare(b: &mut Builder, opcode: S, x: &Split, y: &Split) -> Fallible<Value> {
    if b.cx.platform.has_physical_pointers() {
        let (x, y) = (to_integer(b, x)?, to_integer(b, y)?);
        return Ok(b.compare(opcode, x.parts[0], y.parts[0]));
    }
    // Offsets are signed, and words are compared as unsigned.
    let bias = if matches!(opcode, S::IEqual | S::INotEqual) { 0 } else { 1u32 << 31 };
    let [x, y] = [x, y].map(|pointer| [b.xor(pointer.parts[0], bias), pointer.parts[1]]);
    limbs::compare(b, opcode, &x, &y, 64).ok_or_else(|| fault!("pointers cannot be compared this way"))
}

/// The operations on a shader's resources. Of a name they need only the base.
pub fn on_handles(b: &mut Builder, op: Op, ty: Type, xs: &[Split]) -> Fallible<Vec<Value>> {
    let operands: Vec<_> = xs.iter().filter_map(|x| x.parts.last().copied()).collect();
    Ok(match op {
        Op::Contents => vec![b.word(0), operands[0]],
        Op::Texel => vec![b.word(0), b.push(op, Type::I32, &operands)],
        Op::Handle(..) => vec![b.push(op, Type::I32, &operands)],
        _ if super::is_legal(b.cx, ty) && xs.iter().all(|x| x.parts.len() == 1) => vec![b.push(op, ty, &operands)],
        _ => return Err(fault!("an image's channels have at most 64 bits")),
    })
}
