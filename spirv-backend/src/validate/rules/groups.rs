//! Operations across a subgroup or a workgroup.

use spirv::{GroupOperation, Op, StorageClass as Class};

use super::synchronization::execution_scope;
use crate::validate::Verdict;
use crate::validate::module::Inst;
use crate::validate::pattern::Pattern::{Declared, PointerTo, Same, Unchecked};
use crate::validate::pattern::*;

const BALLOT: Pattern = UINTS.lanes(4).bits(32);
const EVENT: Pattern = Declared(Op::TypeEvent);

pub fn check(inst: Inst) -> Verdict {
    use Op::*;
    // The operands after the scope.
    let expect = |result, operands: &[Pattern]| scope(inst).and_then(|()| inst.expect_from(1, result, operands));
    let reduce = |result| expect(result, &[Unchecked, Same]).and_then(|()| clusters(inst));
    match inst.op {
        GroupNonUniformElect | GroupNonUniformAll | GroupNonUniformAny | GroupAll | GroupAny => expect(BOOL, &[BOOL]),
        GroupNonUniformAllEqual => expect(BOOL, &[VALUES]),
        GroupNonUniformBroadcast | GroupNonUniformQuadBroadcast | GroupNonUniformQuadSwap => {
            let dynamic = inst.op != GroupNonUniformQuadSwap && inst.module.version >= 5;
            ensure!(inst, dynamic || inst.operand(2).op.is_constant(), "%{} must be a constant", inst.arg(2));
            expect(VALUES, &[Same, UINT])
        }
        GroupNonUniformBroadcastFirst
        | GroupNonUniformShuffle
        | GroupNonUniformShuffleXor
        | GroupNonUniformShuffleUp
        | GroupNonUniformShuffleDown
        | GroupNonUniformRotateKHR => expect(VALUES, &[Same, UINT]),
        GroupBroadcast => expect(VALUES, &[Same, INTS]),
        GroupNonUniformBallot => expect(BALLOT, &[BOOL]),
        GroupNonUniformInverseBallot | GroupNonUniformBallotBitExtract => expect(BOOL, &[BALLOT, UINT]),
        GroupNonUniformBallotBitCount => {
            let whole_group = inst.arg(1) <= GroupOperation::ExclusiveScan as u32;
            ensure!(
                inst,
                whole_group || !inst.module.is_vulkan(),
                "in Vulkan, bits are counted by a reduction or a scan"
            );
            expect(UINT, &[Unchecked, BALLOT])
        }
        GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB => expect(UINT, &[BALLOT]),
        GroupNonUniformIAdd
        | GroupNonUniformIMul
        | GroupNonUniformSMin
        | GroupNonUniformSMax
        | GroupNonUniformBitwiseAnd
        | GroupNonUniformBitwiseOr
        | GroupNonUniformBitwiseXor
        | GroupIAdd
        | GroupUMin
        | GroupSMin
        | GroupUMax
        | GroupSMax => reduce(INTS),
        GroupNonUniformUMin | GroupNonUniformUMax => reduce(UINTS),
        GroupNonUniformFAdd | GroupNonUniformFMul | GroupNonUniformFMin | GroupNonUniformFMax | GroupFAdd
        | GroupFMin | GroupFMax => reduce(FLOATS),
        GroupNonUniformLogicalAnd | GroupNonUniformLogicalOr | GroupNonUniformLogicalXor => reduce(BOOLS),
        GroupAsyncCopy => {
            let to = inst.type_of(1);
            let from = inst.type_of(2);
            let classes = [to.class(), from.class()];
            let crosses = classes.contains(&Some(Class::Workgroup)) && classes.contains(&Some(Class::CrossWorkgroup));
            ensure!(
                inst,
                crosses && to.pointee() == from.pointee(),
                "this copies one type between local and global memory"
            );
            expect(EVENT, &[PointerTo(&VALUES), POINTER, INT, INT, EVENT])
        }
        GroupWaitEvents => expect(Unchecked, &[INT32, PointerTo(&EVENT)]),
        _ => Ok(()),
    }
}

/// Khronos' validator leaves the scopes of OpenCL's older group instructions alone.
fn scope(inst: Inst) -> Verdict {
    if (Op::GroupAsyncCopy..=Op::GroupSMax).contains(&inst.op) { Ok(()) } else { execution_scope(inst, 0) }
}

fn clusters(inst: Inst) -> Verdict {
    let sized = inst.args.len() > 3 && inst.arg(1) <= GroupOperation::ClusteredReduce as u32;
    if sized || inst.arg(1) == GroupOperation::ClusteredReduce as u32 {
        let size = inst.operand(3);
        ensure!(inst, size.op.is_constant() && UINT.matches(size.ty()), "a clustered reduction needs a constant size");
    }
    Ok(())
}
