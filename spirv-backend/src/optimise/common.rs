//! Afterwards no instruction repeats one that dominates it. Pointers, images and loads are shared within a block only.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use spirv::Op as S;

use crate::ir::{BlockId, Dominators, Effect, Family, Function, Inst, Op, Value};

/// How long an instruction's result stays good.
#[derive(Clone, Copy, PartialEq, Hash)]
enum Validity {
    Always,
    Block(BlockId),
    /// Until the next write, as they are counted within a block.
    Until(BlockId, u32),
}

fn validity(inst: &Inst, block: BlockId, writes: u32) -> Option<Validity> {
    match inst.op {
        Op::Spirv(S::AccessChain | S::SampledImage | S::Image) => Some(Validity::Block(block)),
        Op::Spirv(S::Load) => {
            Some(if inst.immutable { Validity::Block(block) } else { Validity::Until(block, writes) })
        }
        op => (op.effect() == Effect::None).then_some(Validity::Always),
    }
}

/// An instruction has the fast-math flags of whatever it was expanded from, even where they mean nothing.
fn is_on_bits(op: Op) -> bool {
    matches!(op.family(), Family::IntegerArithmetic | Family::IntegerComparison | Family::Bitcast | Family::Composite)
}

pub fn share_common_values(f: &mut Function) {
    let dominators = Dominators::of(f);
    // By hash, with its block and the writes before it there. A collision only forgets an instruction.
    let count: usize = dominators.cfg.order.iter().map(|&block| f[block].insts.len()).sum();
    let mut latest: FxHashMap<u32, (Value, BlockId, u32)> = FxHashMap::with_capacity_and_hasher(count, FxBuildHasher);
    for block in dominators.preorder() {
        let mut writes = 0;
        let mut insts = std::mem::take(&mut f[block].insts);
        insts.retain(|&value| {
            f.resolve_operands(value);
            let inst = f[value];
            let Some(scope) = validity(&inst, block, writes) else {
                writes += u32::from(inst.op.effect() == Effect::Writes);
                return true;
            };
            let hash = FxBuildHasher.hash_one((inst.op, inst.ty, scope, f.operands(value)));
            let slot = latest.entry(hash as u32).or_insert((value, block, writes));
            let earlier = slot.0;
            let same = &f[slot.0];
            let repeats = earlier != value
                && (same.op, same.ty, same.non_uniform) == (inst.op, inst.ty, inst.non_uniform)
                && (same.fast_math == inst.fast_math || is_on_bits(inst.op))
                && validity(same, slot.1, slot.2) == Some(scope)
                && f.operands(earlier) == f.operands(value)
                && dominators.dominates(slot.1, block);
            if repeats {
                f.replace(value, earlier);
            } else {
                *slot = (value, block, writes);
            }
            !repeats
        });
        f[block].insts = insts;
    }
}
