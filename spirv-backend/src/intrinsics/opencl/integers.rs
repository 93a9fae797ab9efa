//! Dot products and bit fields. The integer forms are extensions, and are written out so that any runtime runs them.

use spirv::Op as S;

use crate::diagnostic::Fallible;
use crate::intrinsics::How::With;
use crate::intrinsics::Pattern::*;
use crate::intrinsics::{Call, Intrinsic, Row, bits, geometry, integer, look_up, row};
use crate::ir::{Builder, Type, Value};

const TABLE: &[Row] = &[
    row("dot", &[Number, Number], AnyNumber, With(dot)),
    row("dot_acc_sat", &[Int, Int, Word], Word, With(dot)),
    row("bit_reverse", &[Int], Int, With(|b, c| Ok(bits::reverse(b, c[0], 1)))),
    row("bitfield_insert", &[Int, Int, Word, Word], Int, With(insert_field)),
    row(
        "bitfield_extract_signed",
        &[Int, Word, Word],
        Int,
        With(|b, c| Ok(extract_field(b, c, S::ShiftRightArithmetic))),
    ),
    row(
        "bitfield_extract_unsigned",
        &[Int, Word, Word],
        Int,
        With(|b, c| Ok(extract_field(b, c, S::ShiftRightLogical))),
    ),
];

const PACKED: &[Row] = &[
    row("dot", &[Word, Word], Word, With(packed_dot)),
    row("dot_acc_sat", &[Word, Word, Word], Word, With(packed_dot)),
];

pub fn find(name: &str) -> Option<Intrinsic> {
    name.split_once("_4x8packed_").map_or_else(|| look_up(TABLE, name), |(function, _)| look_up(PACKED, function))
}

fn dot(b: &mut Builder, call: &Call) -> Fallible<Value> {
    if b.ty(call[0]).is_float() {
        return Ok(geometry::dot(b, call[0], call[1]));
    }
    Ok(integer_dot(b, call, [(call[0], !call.mangled.unsigned), (call[1], !call.mangled.second_unsigned)]))
}

/// The name ends in the signs of the two factors and the result, such as `us_int`.
fn packed_dot(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let signs = call.name.rsplit('_').nth(1).unwrap_or_default();
    let [x, y] = [call[0], call[1]].map(|word| b.bitcast(word, Type::I8.with_lanes(4)));
    Ok(integer_dot(b, call, [(x, signs.starts_with('s')), (y, signs.ends_with('s'))]))
}

/// Each factor comes with whether it is signed. A third argument is added, with saturation.
fn integer_dot(b: &mut Builder, call: &Call, factors: [(Value, bool); 2]) -> Value {
    let [x, y] = factors.map(|(factor, signed)| integer::extend(b, factor, Type::I32, signed));
    let product = geometry::dot(b, x, y);
    let signed = factors[0].1 || factors[1].1;
    call.arguments.get(2).map_or(product, |&sum| integer::saturating(b, S::IAdd, signed, product, sum))
}

/// A count of bits, in each lane of the type.
fn in_lanes(b: &mut Builder, count: Value, ty: Type) -> Value {
    let count = b.zext(count, ty);
    b.splat(count, ty)
}

/// Shifts the field to the top and then down. An empty one would need a shift by the whole width.
fn extract_field(b: &mut Builder, call: &Call, shift_down: S) -> Value {
    let width = b.word(call.ty.bits());
    let unused = b.sub(width, call[2]);
    let above = b.sub(unused, call[1]);
    let [above, unused] = [above, unused].map(|count| in_lanes(b, count, call.ty));
    let raised = b.shl(call[0], above);
    let field = b.binary(shift_down, raised, unused);
    let has_bits = b.ne(call[2], 0);
    b.select(has_bits, field, 0)
}

fn insert_field(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let width = b.word(call.ty.bits());
    let ones = b.ones(call.ty);
    let unused = b.sub(width, call[3]);
    let [start, unused] = [call[2], unused].map(|count| in_lanes(b, count, call.ty));
    let low_mask = b.lshr(ones, unused);
    let mask = b.shl(low_mask, start);
    let raised = b.shl(call[1], start);
    let differences = b.xor(call[0], raised);
    let changes = b.and(differences, mask);
    let inserted = b.xor(call[0], changes);
    let has_bits = b.ne(call[3], 0);
    Ok(b.select(has_bits, inserted, call[0]))
}
