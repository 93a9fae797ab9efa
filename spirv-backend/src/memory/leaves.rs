//! Any access to a root that must keep its type. Where no member can be proved, tests at run time find it.
//!
//! The access goes in pieces that each lie within one number, and touches no other. So an invocation that writes its
//! own vertex leaves the others alone.

use spirv::Op as S;

use super::linear::{Linear, gcd};
use super::path::divide;
use super::place::{Place, pointee};
use crate::diagnostic::Fallible;
use crate::ir::{AccessOperands, Bits, Builder, Type, Value, mask};
use crate::reflection::{DataType, Member, Scalar};

/// One to four bytes of the access, in a word.
struct Piece {
    place: Place,
    bytes: u32,
    stored: Option<Value>,
    volatile: bool,
}

pub fn access(
    b: &mut Builder,
    place: Place,
    data: &DataType,
    operands: AccessOperands,
    offset: &Linear,
) -> Fallible<Value> {
    let AccessOperands { access, value, ty, .. } = operands;
    let lane_bytes = u32::from(access.bytes);
    let has_leaves_of = |bytes: u32| data.holds_any(|scalar| size_of(scalar) == bytes);
    let smallest = [1, 2].into_iter().find(|&bytes| has_leaves_of(bytes)).unwrap_or(4);
    let bytes = [offset.step(), offset.constant + offset.phase, lane_bytes.into()]
        .into_iter()
        .fold(smallest.into(), gcd) as u32;
    let stored = value.map(|value| Bits::of(b, value, 8 * lane_bytes));
    let mut loaded = Bits::default();
    for at in (0..lane_bytes * ty.count()).step_by(bytes as usize) {
        let stored = stored.as_ref().map(|bits| bits.read(b, 8 * at, 8 * bytes, Type::I32));
        let start = offset.moved(at.into()).build(b, None);
        let piece = Piece { place, bytes, stored, volatile: access.volatile };
        loaded.put(8 * at, 8 * bytes, piece.descend(b, data, start, &[])?);
    }
    Ok(if value.is_some() { b.undef(Type::VOID) } else { loaded.read(b, 0, 8 * lane_bytes, ty) })
}

/// The program takes a boolean for a byte.
fn size_of(scalar: Scalar) -> u32 {
    if scalar == Scalar::Bool { 1 } else { scalar.size() }
}

impl Piece {
    /// `indices` lead to the `data`, and the piece lies `offset` bytes within that.
    fn descend(&self, b: &mut Builder, data: &DataType, offset: Value, indices: &[Value]) -> Fallible<Value> {
        let (element, stride) = match *data {
            DataType::Scalar(scalar) => return Ok(self.in_number(b, scalar, offset, indices)),
            DataType::Struct { ref members, .. } => return self.in_members(b, members, members.len(), offset, indices),
            DataType::Vector(scalar, _) => (&DataType::Scalar(scalar), scalar.size()),
            DataType::Array { ref element, stride, .. } => (&**element, stride),
        };
        let indices = [indices, &[divide(b, offset, stride)]].concat();
        let within =
            if stride.is_power_of_two() { b.and(offset, stride - 1) } else { b.binary(S::UMod, offset, stride) };
        self.unless_padding(b, element, within, &indices)
    }

    /// Tries the first `count` members, from the last down.
    fn in_members(
        &self,
        b: &mut Builder,
        members: &[Member],
        count: usize,
        offset: Value,
        indices: &[Value],
    ) -> Fallible<Value> {
        let Some(last) = count.checked_sub(1) else { return Ok(b.word(0)) };
        let lies_before = b.ult(offset, members[last].offset);
        b.choose(lies_before, Type::I32, &mut |b, lies_before| {
            if lies_before {
                return self.in_members(b, members, last, offset, indices);
            }
            let within = b.sub(offset, members[last].offset);
            let indices = [indices, &[b.word(last as u32)]].concat();
            self.unless_padding(b, &members[last].data, within, &indices)
        })
    }

    /// Padding reads as zero, and takes no store.
    fn unless_padding(&self, b: &mut Builder, data: &DataType, offset: Value, indices: &[Value]) -> Fallible<Value> {
        let is_inside = b.ult(offset, data.size());
        b.choose(is_inside, Type::I32, &mut |b, is_inside| {
            if is_inside { self.descend(b, data, offset, indices) } else { Ok(b.word(0)) }
        })
    }

    fn in_number(&self, b: &mut Builder, scalar: Scalar, offset: Value, indices: &[Value]) -> Value {
        let ty = pointee(b, scalar, 1);
        let pointer = self.place.pointer(b, indices, ty);
        let width = 8 * size_of(scalar);
        if let Some(stored) = self.stored.filter(|_| width == 8 * self.bytes) {
            let number = b.reinterpret(stored, width, scalar.ty());
            self.place.store(b, pointer, ty, number, self.volatile);
            return b.word(0);
        }
        let number = self.place.load(b, pointer, ty, self.volatile);
        let words = Bits::of(b, number, width).read(b, 0, 32, Type::I32.with_lanes(2));
        let offset = b.and(offset, width / 8 - self.bytes);
        let index = b.lshr(offset, 2);
        let byte = b.and(offset, 3);
        let shift = b.shl(byte, 3);
        let word = b.spirv(S::VectorExtractDynamic, Type::I32, &[words, index]);
        let lowered = b.lshr(word, shift);
        let old = b.and(lowered, mask(8 * self.bytes) as u32);
        if let Some(stored) = self.stored {
            let changes = b.xor(old, stored);
            let changes = b.shl(changes, shift);
            let word = b.xor(word, changes);
            let words = b.spirv(S::VectorInsertDynamic, b.ty(words), &[words, word, index]);
            let number = Bits::of(b, words, 32).read(b, 0, width, scalar.ty());
            self.place.store(b, pointer, ty, number, self.volatile);
        }
        old
    }
}
