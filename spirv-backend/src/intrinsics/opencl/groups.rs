//! Work-group and sub-group functions, and asynchronous copies.

use spirv::{BuiltIn, GroupOperation as Extent, Op as S, Scope};

use super::typed;
use crate::diagnostic::{Fallible, fault};
use crate::intrinsics::How::With;
use crate::intrinsics::Pattern::*;
use crate::intrinsics::{Call, Intrinsic, Row, look_up, row, signature, wave};
use crate::ir::{Builder, Compound, Op, Type, Value};

const COPIES: &[Row] = &[
    row(
        "async_work_group_copy",
        &[Pointer, Pointer, ScalarInt, Handle],
        Handle,
        With(|b, c| copy_with_stride(b, c, None)),
    ),
    row(
        "async_work_group_strided_copy",
        &[Pointer, Pointer, ScalarInt, ScalarInt, Handle],
        Handle,
        With(|b, c| copy_with_stride(b, c, Some(c[3]))),
    ),
    row("wait_group_events", &[Word, Pointer], Void, With(|b, c| wait(b, c[0], c[1]))),
];

/// The names after `work_group_` and `sub_group_`.
const FUNCTIONS: &[Row] = &[
    row("all", &[ScalarInt], ScalarInt, With(|b, c| Ok(vote(b, c, S::GroupAll)))),
    row("any", &[ScalarInt], ScalarInt, With(|b, c| Ok(vote(b, c, S::GroupAny)))),
    row("broadcast", &[Number, ScalarInt, More], Number, With(broadcast)),
    row("elect", &[], ScalarInt, With(|b, c| Ok(test(b, c, S::GroupNonUniformElect, &[])))),
    row("non_uniform_all", &[ScalarInt], ScalarInt, With(|b, c| Ok(vote(b, c, S::GroupNonUniformAll)))),
    row("non_uniform_any", &[ScalarInt], ScalarInt, With(|b, c| Ok(vote(b, c, S::GroupNonUniformAny)))),
    row(
        "non_uniform_all_equal",
        &[AnyNumber],
        ScalarInt,
        With(|b, c| Ok(test(b, c, S::GroupNonUniformAllEqual, c.arguments))),
    ),
    row("non_uniform_broadcast", &[Number, Word], Number, With(|b, c| Ok(among(b, c, S::GroupNonUniformShuffle)))),
    row("broadcast_first", &[Number], Number, With(|b, c| Ok(among(b, c, S::GroupNonUniformBroadcastFirst)))),
    row("shuffle", &[Number, Word], Number, With(|b, c| Ok(among(b, c, S::GroupNonUniformShuffle)))),
    row("shuffle_xor", &[Number, Word], Number, With(|b, c| Ok(among(b, c, S::GroupNonUniformShuffleXor)))),
    row("shuffle_up", &[Number, Word], Number, With(|b, c| Ok(among(b, c, S::GroupNonUniformShuffleUp)))),
    row("shuffle_down", &[Number, Word], Number, With(|b, c| Ok(among(b, c, S::GroupNonUniformShuffleDown)))),
    row("rotate", &[Number, Word], Number, With(rotate)),
    row("clustered_rotate", &[Number, Word, Word], Number, With(rotate)),
    row("ballot", &[ScalarInt], AnyInt, With(ballot)),
    row(
        "inverse_ballot",
        &[AnyInt],
        ScalarInt,
        With(|b, c| Ok(test(b, c, S::GroupNonUniformInverseBallot, c.arguments))),
    ),
    row(
        "ballot_bit_extract",
        &[AnyInt, Word],
        ScalarInt,
        With(|b, c| Ok(test(b, c, S::GroupNonUniformBallotBitExtract, c.arguments))),
    ),
    row("ballot_find_lsb", &[AnyInt], Word, With(|b, c| Ok(among(b, c, S::GroupNonUniformBallotFindLSB)))),
    row("ballot_find_msb", &[AnyInt], Word, With(|b, c| Ok(among(b, c, S::GroupNonUniformBallotFindMSB)))),
    row("ballot_bit_count", &[AnyInt], Word, With(|b, c| Ok(count_bits(b, c, Extent::Reduce)))),
    row("ballot_inclusive_scan", &[AnyInt], Word, With(|b, c| Ok(count_bits(b, c, Extent::InclusiveScan)))),
    row("ballot_exclusive_scan", &[AnyInt], Word, With(|b, c| Ok(count_bits(b, c, Extent::ExclusiveScan)))),
];

const EXTENTS: [(&str, Extent); 4] = [
    ("clustered_reduce_", Extent::ClusteredReduce),
    ("reduce_", Extent::Reduce),
    ("scan_inclusive_", Extent::InclusiveScan),
    ("scan_exclusive_", Extent::ExclusiveScan),
];

/// What a whole group can combine: the opcodes for signed integers, unsigned ones and floats.
const COMBINATIONS: [(&str, [S; 3]); 3] = [
    ("add", [S::GroupIAdd, S::GroupIAdd, S::GroupFAdd]),
    ("min", [S::GroupSMin, S::GroupUMin, S::GroupFMin]),
    ("max", [S::GroupSMax, S::GroupUMax, S::GroupFMax]),
];

/// The extent and the operation that a reduction or a scan names.
fn combination(name: &str) -> Option<(Extent, &str)> {
    EXTENTS.iter().find_map(|&(part, extent)| Some((extent, name.split_once(part)?.1)))
}

pub fn find(name: &str) -> Option<Intrinsic> {
    let Some(function) = name.strip_prefix("work_group_").or(name.strip_prefix("sub_group_")) else {
        return look_up(COPIES, name);
    };
    look_up(FUNCTIONS, function)
        .or(combination(function)
            .map(|_| Intrinsic { signature: signature(&[Number, More], Number), how: With(combine) }))
}

fn in_group(b: &mut Builder, call: &Call, opcode: S, ty: Type, operands: &[Value]) -> Value {
    let scope = b.word(if call.name.starts_with("sub_") { Scope::Subgroup } else { Scope::Workgroup } as u32);
    b.spirv(opcode, ty, &[&[scope], operands].concat())
}

fn among(b: &mut Builder, call: &Call, opcode: S) -> Value {
    in_group(b, call, opcode, call.ty, call.arguments)
}

/// A boolean result, as the integer that OpenCL C has for it.
fn test(b: &mut Builder, call: &Call, opcode: S, operands: &[Value]) -> Value {
    let holds = in_group(b, call, opcode, Type::BOOL, operands);
    b.zext(holds, call.ty)
}

fn vote(b: &mut Builder, call: &Call, opcode: S) -> Value {
    let predicate = b.ne(call[0], 0);
    test(b, call, opcode, &[predicate])
}

/// Reads the lane that lies some way further on, round its cluster or the whole sub-group, whose sizes are powers of two.
fn rotate(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let [lane, lanes] = [BuiltIn::SubgroupLocalInvocationId, BuiltIn::SubgroupMaxSize]
        .map(|builtin| b.push(Op::BuiltIn(builtin), Type::I32, &[]));
    let within = b.sub(call.arguments.get(2).copied().unwrap_or(lanes), 1);
    let moved = b.add(lane, call[1]);
    let differences = b.xor(lane, moved);
    let changes = b.and(differences, within);
    let source = b.xor(lane, changes);
    Ok(in_group(b, call, S::GroupNonUniformShuffle, call.ty, &[call[0], source]))
}

fn ballot(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let predicate = b.ne(call[0], 0);
    Ok(wave::ballot(b, predicate))
}

fn count_bits(b: &mut Builder, call: &Call, extent: Extent) -> Value {
    let extent = b.literal(extent as u32);
    in_group(b, call, S::GroupNonUniformBallotBitCount, call.ty, &[extent, call[0]])
}

fn broadcast(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let ids = &call.arguments[1..];
    if ids.len() > 3 || ids.iter().any(|&id| b.ty(id) != b.ty(ids[0])) {
        return Err(fault!("`{}` takes up to three local ids of one type", call.name));
    }
    let id = b.gather(ids);
    Ok(in_group(b, call, S::GroupBroadcast, call.ty, &[call[0], id]))
}

fn combine(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let (extent, how) = combination(call.name).unwrap_or((Extent::Reduce, ""));
    let unsigned = call.mangled.unsigned && matches!(how, "min" | "max");
    if !call.name.starts_with("sub_group_non_uniform") && extent != Extent::ClusteredReduce {
        let opcodes =
            COMBINATIONS.iter().find(|row| row.0 == how).ok_or_else(|| fault!("`{}` is not supported", call.name))?.1;
        let opcode = opcodes[if call.ty.is_float() { 2 } else { usize::from(unsigned) }];
        let extent = b.literal(extent as u32);
        return Ok(in_group(b, call, opcode, call.ty, &[extent, call[0]]));
    }
    let cluster = &call.arguments[1..];
    let Some(logical) = how.strip_prefix("logical_").filter(|_| call.ty.is_int()) else {
        return wave::combine_with(b, &format!("{}{how}", if unsigned { "u" } else { "" }), extent, call[0], cluster);
    };
    let predicate = b.ne(call[0], 0);
    wave::combine_with(b, logical, extent, predicate, cluster).map(|holds| b.zext(holds, call.ty))
}

/// Takes the target, the source, the count, the stride and the event.
fn async_copy(b: &mut Builder, call: &Call, mut operands: [Value; 5]) -> Fallible<Value> {
    let element =
        call.mangled.pointee.ok_or_else(|| fault!("the name of `{}` does not say what it copies", call.name))?;
    operands[0] = typed(b, operands[0], element)?;
    operands[1] = typed(b, operands[1], element)?;
    Ok(in_group(b, call, S::GroupAsyncCopy, call.ty, &operands))
}

fn copy_with_stride(b: &mut Builder, call: &Call, stride: Option<Value>) -> Fallible<Value> {
    let stride = stride.unwrap_or(b.int(b.ty(call[2]), 1));
    async_copy(b, call, [call[0], call[1], call[2], stride, call[call.arguments.len() - 1]])
}

pub fn raw_async_copy(b: &mut Builder, call: &Call) -> Fallible<Value> {
    async_copy(b, call, [call[1], call[2], call[3], call[4], call[5]])
}

fn wait(b: &mut Builder, count: Value, events: Value) -> Fallible<Value> {
    let event =
        b.cx.types.intern(Compound::Target { name: "spirv.Event".into(), types: Vec::new(), numbers: Vec::new() });
    let operands = [b.word(Scope::Workgroup as u32), count, typed(b, events, event)?];
    Ok(b.spirv(S::GroupWaitEvents, Type::VOID, &operands))
}

pub fn raw_wait(b: &mut Builder, call: &Call) -> Fallible<Value> {
    wait(b, call[1], call[2])
}
