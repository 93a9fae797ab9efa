//! The subgroup operations that naga lacks, in terms of those that it has.

use spirv::{BuiltIn, GroupOperation, Op as S, Scope};

use crate::ir::{Bits, Builder, Family, Op, Type, Value};

const MASK: Type = Type::I32.with_lanes(4);

fn among(b: &mut Builder, opcode: S, ty: Type, operands: &[Value]) -> Value {
    let operands = [&[b.word(Scope::Subgroup as u32)], operands].concat();
    expand(b, Op::Spirv(opcode), ty, &operands).unwrap_or_else(|| b.spirv(opcode, ty, &operands))
}

fn own_lane(b: &mut Builder) -> Value {
    b.push(Op::BuiltIn(BuiltIn::SubgroupLocalInvocationId), Type::I32, &[])
}

/// The mask of the lanes below `end`.
fn below(b: &mut Builder, end: Value) -> Value {
    let one = b.word(1);
    let bit = b.and(end, 31);
    let power = b.shl(one, bit);
    let partial = b.sub(power, 1);
    let index = b.lshr(end, 5);
    let words = [0, 1, 2, 3].map(|word| {
        let is_partial = b.eq(index, word);
        let is_full = b.compare(S::UGreaterThan, index, word);
        let whole = b.sext(is_full, Type::I32);
        b.select(is_partial, partial, whole)
    });
    b.gather(&words)
}

fn lanes_below_own(b: &mut Builder, further: u32) -> Value {
    let lane = own_lane(b);
    let end = b.add(lane, further);
    below(b, end)
}

fn all_lanes(b: &mut Builder) -> Value {
    let size = b.push(Op::BuiltIn(BuiltIn::SubgroupSize), Type::I32, &[]);
    below(b, size)
}

fn bit_of(b: &mut Builder, mask: Value, lane: Value) -> Value {
    let index = b.lshr(lane, 5);
    let bit = b.and(lane, 31);
    let word = b.spirv(S::VectorExtractDynamic, Type::I32, &[mask, index]);
    let lowered = b.lshr(word, bit);
    b.zext(lowered, Type::BOOL)
}

fn mask_of_lanes(b: &mut Builder, builtin: BuiltIn) -> Option<Value> {
    let (start, end) = match builtin {
        BuiltIn::SubgroupLtMask => (b.zero(MASK), lanes_below_own(b, 0)),
        BuiltIn::SubgroupLeMask => (b.zero(MASK), lanes_below_own(b, 1)),
        BuiltIn::SubgroupEqMask => (lanes_below_own(b, 0), lanes_below_own(b, 1)),
        BuiltIn::SubgroupGeMask => (lanes_below_own(b, 0), all_lanes(b)),
        BuiltIn::SubgroupGtMask => (lanes_below_own(b, 1), all_lanes(b)),
        _ => return None,
    };
    Some(b.xor(start, end))
}

pub fn expand(b: &mut Builder, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
    if let Op::BuiltIn(builtin) = op {
        return mask_of_lanes(b, builtin);
    }
    let opcode = op.opcode()?;
    Some(match (opcode, operands.get(1..)?) {
        (S::GroupNonUniformElect, []) => {
            let lane = own_lane(b);
            let first = among(b, S::GroupNonUniformBroadcastFirst, Type::I32, &[lane]);
            b.eq(lane, first)
        }
        (S::GroupNonUniformAllEqual, &[x]) => {
            let first = among(b, S::GroupNonUniformBroadcastFirst, b.ty(x), &[x]);
            let equal = b.compare(if b.ty(x).is_float() { S::FOrdEqual } else { S::IEqual }, x, first);
            let equal = if b.ty(x).is_vector() { b.spirv(S::All, Type::BOOL, &[equal]) } else { equal };
            among(b, S::GroupNonUniformAll, ty, &[equal])
        }
        (S::GroupNonUniformQuadSwap, &[x, direction]) => {
            let partner = b.add(direction, 1);
            among(b, S::GroupNonUniformShuffleXor, ty, &[x, partner])
        }
        (S::GroupNonUniformQuadBroadcast, &[x, corner]) => {
            let lane = own_lane(b);
            let quad = b.and(lane, !3);
            let source = b.or(quad, corner);
            among(b, S::GroupNonUniformShuffle, ty, &[x, source])
        }
        // WGSL's broadcast takes only a constant.
        (S::GroupNonUniformBroadcast, rest) => among(b, S::GroupNonUniformShuffle, ty, rest),
        (S::GroupNonUniformInverseBallot, &[mask]) => {
            let lane = own_lane(b);
            bit_of(b, mask, lane)
        }
        (S::GroupNonUniformBallotBitExtract, &[mask, lane]) => bit_of(b, mask, lane),
        (S::GroupNonUniformBallotBitCount, &[extent, mask]) => {
            let counted = match GroupOperation::from_u32(b.number(extent)? as u32)? {
                GroupOperation::ExclusiveScan => lanes_below_own(b, 0),
                GroupOperation::InclusiveScan => lanes_below_own(b, 1),
                _ => all_lanes(b),
            };
            let bits = b.and(mask, counted);
            let counts = b.spirv(S::BitCount, MASK, &[bits]);
            b.lanes(counts).into_iter().reduce(|sum, count| b.add(sum, count))?
        }
        (S::GroupNonUniformLogicalAnd | S::GroupNonUniformLogicalOr | S::GroupNonUniformLogicalXor, &[extent, x]) => {
            let on_bits = match opcode {
                S::GroupNonUniformLogicalAnd => S::GroupNonUniformBitwiseAnd,
                S::GroupNonUniformLogicalOr => S::GroupNonUniformBitwiseOr,
                _ => S::GroupNonUniformBitwiseXor,
            };
            let number = b.zext(x, Type::I32);
            let combined = among(b, on_bits, b.ty(number), &[extent, number]);
            b.zext(combined, Type::BOOL)
        }
        // Only words can be exchanged everywhere.
        (_, &[x, ref rest @ ..]) if Family::of(opcode) == Family::SubgroupExchange && ty.bits() != 32 => {
            b.each_lane(ty, &[x], &mut |b, lane| {
                let mut exchanged = Bits::default();
                for start in (0..ty.bits()).step_by(32) {
                    let word = Bits::of(b, lane[0], ty.bits()).read(b, start, 32, Type::I32);
                    exchanged.put(
                        start,
                        (ty.bits() - start).min(32),
                        among(b, opcode, Type::I32, &[&[word], rest].concat()),
                    );
                }
                exchanged.read(b, 0, ty.bits(), ty.element())
            })
        }
        _ => return None,
    })
}
