//! Operations among invocations: waves, quads, barriers and derivatives.

use spirv::{GroupOperation, MemorySemantics as M, Op as S, Scope};

use super::How::{Spirv, With};
use super::Pattern::*;
use super::{Call, Row, integer, row};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Builder, Type, Value};
use GroupOperation::{ExclusiveScan, Reduce};

pub const TABLE: &[Row] = &[
    row("wave.reduce.sum", &[Number], Number, With(|b, c| combine(b, "add", Reduce, c[0]))),
    row("wave.product", &[Number], Number, With(|b, c| combine(b, "mul", Reduce, c[0]))),
    row("wave.reduce.min", &[Number], Number, With(|b, c| combine(b, "min", Reduce, c[0]))),
    row("wave.reduce.max", &[Number], Number, With(|b, c| combine(b, "max", Reduce, c[0]))),
    row("wave.reduce.umin", &[Int], Int, With(|b, c| combine(b, "umin", Reduce, c[0]))),
    row("wave.reduce.umax", &[Int], Int, With(|b, c| combine(b, "umax", Reduce, c[0]))),
    row("wave.reduce.and", &[Int], Int, With(|b, c| combine(b, "and", Reduce, c[0]))),
    row("wave.reduce.or", &[Int], Int, With(|b, c| combine(b, "or", Reduce, c[0]))),
    row("wave.reduce.xor", &[Int], Int, With(|b, c| combine(b, "xor", Reduce, c[0]))),
    row("wave.prefix.sum", &[Number], Number, With(|b, c| combine(b, "add", ExclusiveScan, c[0]))),
    row("wave.prefix.product", &[Number], Number, With(|b, c| combine(b, "mul", ExclusiveScan, c[0]))),
    row("wave.all", &[Bool], Bool, With(|b, c| Ok(subgroup(b, S::GroupNonUniformAll, c.ty, c.arguments)))),
    row("wave.any", &[Bool], Bool, With(|b, c| Ok(subgroup(b, S::GroupNonUniformAny, c.ty, c.arguments)))),
    row("wave.all.equal", &[Number], BoolLanes, With(all_equal)),
    row("wave.is.first.lane", &[], Bool, With(|b, c| Ok(subgroup(b, S::GroupNonUniformElect, c.ty, &[])))),
    row("subgroup.ballot", &[Bool], AnyInt, With(|b, c| Ok(ballot(b, c[0])))),
    row("wave.ballot", &[Bool], AnyInt, With(|b, c| Ok(ballot(b, c[0])))),
    row("wave.active.countbits", &[Bool], Word, With(|b, c| Ok(count_bits(b, Reduce, c[0])))),
    row("subgroup.prefix.bit.count", &[Bool], Word, With(|b, c| Ok(count_bits(b, ExclusiveScan, c[0])))),
    row(
        "wave.readlane",
        &[Number, Word],
        Number,
        With(|b, c| Ok(subgroup(b, S::GroupNonUniformShuffle, c.ty, c.arguments))),
    ),
    row(
        "wave.readlane.first",
        &[Number],
        Number,
        With(|b, c| Ok(subgroup(b, S::GroupNonUniformBroadcastFirst, c.ty, c.arguments))),
    ),
    row("quad.read.across.x", &[Number], Number, With(|b, c| Ok(quad_swap(b, c, 0)))),
    row("quad.read.across.y", &[Number], Number, With(|b, c| Ok(quad_swap(b, c, 1)))),
    row("quad.read.across.diagonal", &[Number], Number, With(|b, c| Ok(quad_swap(b, c, 2)))),
    row("group.memory.barrier", &[], Void, With(|b, _| Ok(barrier(b, None, Scope::Workgroup, GROUP)))),
    row("device.memory.barrier", &[], Void, With(|b, _| Ok(barrier(b, None, Scope::Device, DEVICE)))),
    row("all.memory.barrier", &[], Void, With(|b, _| Ok(barrier(b, None, Scope::Device, ALL)))),
    row("group.memory.barrier.with.group.sync", &[], Void, With(|b, _| Ok(barrier(b, SYNC, Scope::Workgroup, GROUP)))),
    row("device.memory.barrier.with.group.sync", &[], Void, With(|b, _| Ok(barrier(b, SYNC, Scope::Device, DEVICE)))),
    row("all.memory.barrier.with.group.sync", &[], Void, With(|b, _| Ok(barrier(b, SYNC, Scope::Device, ALL)))),
    row("ddx", &[Float], Float, With(|b, c| derivative(b, S::DPdx, c))),
    row("ddy", &[Float], Float, With(|b, c| derivative(b, S::DPdy, c))),
    row("ddx.coarse", &[Float], Float, With(|b, c| derivative(b, S::DPdxCoarse, c))),
    row("ddy.coarse", &[Float], Float, With(|b, c| derivative(b, S::DPdyCoarse, c))),
    row("ddx.fine", &[Float], Float, With(|b, c| derivative(b, S::DPdxFine, c))),
    row("ddy.fine", &[Float], Float, With(|b, c| derivative(b, S::DPdyFine, c))),
    row("fwidth", &[Float], Float, With(|b, c| derivative(b, S::Fwidth, c))),
    row("discard", &[], Void, Spirv(S::DemoteToHelperInvocation)),
];

const SYNC: Option<Scope> = Some(Scope::Workgroup);
const GROUP: M = M::ACQUIRE_RELEASE.union(M::WORKGROUP_MEMORY);
const DEVICE: M = M::ACQUIRE_RELEASE.union(M::UNIFORM_MEMORY).union(M::IMAGE_MEMORY);
const ALL: M = GROUP.union(DEVICE);

/// The opcodes of each way to combine values: for integers, for floats and for booleans.
const COMBINATIONS: [(&str, [Option<S>; 3]); 9] = [
    ("add", [Some(S::GroupNonUniformIAdd), Some(S::GroupNonUniformFAdd), None]),
    ("mul", [Some(S::GroupNonUniformIMul), Some(S::GroupNonUniformFMul), None]),
    ("min", [Some(S::GroupNonUniformSMin), Some(S::GroupNonUniformFMin), None]),
    ("max", [Some(S::GroupNonUniformSMax), Some(S::GroupNonUniformFMax), None]),
    ("umin", [Some(S::GroupNonUniformUMin), None, None]),
    ("umax", [Some(S::GroupNonUniformUMax), None, None]),
    ("and", [Some(S::GroupNonUniformBitwiseAnd), None, Some(S::GroupNonUniformLogicalAnd)]),
    ("or", [Some(S::GroupNonUniformBitwiseOr), None, Some(S::GroupNonUniformLogicalOr)]),
    ("xor", [Some(S::GroupNonUniformBitwiseXor), None, Some(S::GroupNonUniformLogicalXor)]),
];

pub fn subgroup(b: &mut Builder, opcode: S, ty: Type, operands: &[Value]) -> Value {
    let scope = b.word(Scope::Subgroup as u32);
    b.spirv(opcode, ty, &[&[scope], operands].concat())
}

fn combine(b: &mut Builder, how: &str, extent: GroupOperation, x: Value) -> Fallible<Value> {
    combine_with(b, how, extent, x, &[])
}

/// A reduction or a scan. `further` holds a cluster's size if there is one.
pub fn combine_with(
    b: &mut Builder,
    how: &str,
    extent: GroupOperation,
    x: Value,
    further: &[Value],
) -> Fallible<Value> {
    let ty = b.ty(x);
    let opcodes = COMBINATIONS.iter().find(|row| row.0 == how).map_or([None; 3], |row| row.1);
    let native = opcodes[usize::from(ty.is_float()) + 2 * usize::from(ty.is_bool())];
    let opcode = native
        .or(opcodes[0].filter(|_| ty.is_int()))
        .ok_or_else(|| fault!("`{how}` does not apply to `{}`", b.cx.types.show(ty)))?;
    // Narrow integers are combined in their registers, with their signs where those matter.
    let widens = ty.is_int() && (native.is_none() || !ty.is_bool() && !b.cx.platform.has_every_integer);
    let wide = if widens {
        integer::extend(b, x, Type::int(ty.bits().next_multiple_of(32)), matches!(how, "min" | "max"))
    } else {
        x
    };
    let extent = b.literal(extent as u32);
    let combined = subgroup(b, opcode, b.ty(wide), &[&[extent, wide], further].concat());
    Ok(if widens { b.zext(combined, ty) } else { combined })
}

fn all_equal(b: &mut Builder, call: &Call) -> Fallible<Value> {
    Ok(b.each_lane(call.ty, call.arguments, &mut |b, lane| subgroup(b, S::GroupNonUniformAllEqual, Type::BOOL, lane)))
}

pub fn ballot(b: &mut Builder, predicate: Value) -> Value {
    subgroup(b, S::GroupNonUniformBallot, Type::I32.with_lanes(4), &[predicate])
}

fn count_bits(b: &mut Builder, extent: GroupOperation, predicate: Value) -> Value {
    let operands = [b.literal(extent as u32), ballot(b, predicate)];
    subgroup(b, S::GroupNonUniformBallotBitCount, Type::I32, &operands)
}

fn quad_swap(b: &mut Builder, call: &Call, direction: u32) -> Value {
    let direction = b.word(direction);
    subgroup(b, S::GroupNonUniformQuadSwap, call.ty, &[call[0], direction])
}

/// Orders memory, and with an `execution` scope also waits for its invocations.
pub fn barrier(b: &mut Builder, execution: Option<Scope>, memory: Scope, semantics: M) -> Value {
    let words = execution.into_iter().chain([memory]).map(|scope| scope as u32).chain([semantics.bits()]);
    let operands: Vec<_> = words.map(|word| b.word(word)).collect();
    b.spirv(if execution.is_some() { S::ControlBarrier } else { S::MemoryBarrier }, Type::VOID, &operands)
}

fn derivative(b: &mut Builder, opcode: S, call: &Call) -> Fallible<Value> {
    if call.ty.bits() == 64 {
        return Err(fault!("Vulkan has no derivatives of `double`").help("compute this in `float`"));
    }
    let single = b.convert(S::FConvert, call[0], Type::F32);
    let slope = b.spirv(opcode, b.ty(single), &[single]);
    Ok(b.convert(S::FConvert, slope, call.ty))
}
