//! The instructions that take a whole variable or a descriptor: those of rays, tasks and cooperative matrices.

use spirv::{Op as S, StorageClass};

use super::linear::Offsets;
use super::place::{Place, Places, storage_of};
use super::words;
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Builder, Compound, Family, Op, RootKind, Type, Value};

/// The operands are those of [`Op::OnVariables`].
pub fn operation(
    b: &mut Builder,
    offsets: &Offsets,
    places: &Places,
    opcode: S,
    ty: Type,
    mut operands: Vec<Value>,
) -> Fallible<Value> {
    let family = Family::of(opcode);
    let takes_pointer = !matches!(family, Family::RayQueryStep | Family::RayQueryRead);
    let offset = operands.pop_if(|_| takes_pointer).unwrap_or_else(|| b.word(0));
    if family == Family::CooperativeAccess {
        let place = places.of(b, operands[0])?;
        return Ok(cooperative_access(b, offsets, place, opcode, ty, operands, offset));
    } else if b.number(offset) != Some(0) {
        return Err(fault!("a payload is a whole variable, and this points into one")
            .help("pass the entry point's parameter itself"));
    }
    for &position in Op::OnVariables(opcode).base_positions() {
        let place = places.of(b, operands[position])?;
        let root = &b.cx[place.root];
        operands[position] = match root.class {
            StorageClass::UniformConstant => place.descriptor(b),
            StorageClass::PhysicalStorageBuffer => {
                let address = place.device_address(b, offset);
                let structure = b.cx.types.opaque("AccelerationStructureKHR")?;
                b.push(Op::Raw(S::ConvertUToAccelerationStructureKHR), structure, &[address])
            }
            _ => {
                let whole = b.cx.types.intern(Compound::Block(place.root));
                place.pointer(b, &[], whole)
            }
        };
    }
    Ok(b.push(Op::Raw(opcode), ty, &operands))
}

/// The memory is an array of words, whatever the matrix holds, so the stride comes to count words.
fn cooperative_access(
    b: &mut Builder,
    offsets: &Offsets,
    place: Place,
    opcode: S,
    ty: Type,
    mut operands: Vec<Value>,
    offset: Value,
) -> Value {
    let (root, member) = storage_of(b, place.root);
    let place = place.within(root);
    let offset = offsets.analyse(b, offset, 4).moved(member.unwrap_or(0).into());
    let index = words::word_index(b, &offset, 4);
    operands[0] = words::pointer_to_word(b, place, index);
    let matrix = if ty.is_void() { b.ty(operands[1]) } else { ty };
    if let (Some(&Compound::CooperativeMatrix { element, .. }), Some(stride)) =
        (b.cx.types.get(matrix), operands.last_mut())
    {
        let bytes = b.mul(*stride, element.bits() / 8);
        *stride = b.lshr(bytes, 2);
    }
    if b.cx[root].kind == RootKind::Device {
        operands.extend(place.memory_operands(b, false).0);
    }
    b.push(Op::Raw(opcode), ty, &operands)
}
