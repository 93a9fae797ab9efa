//! Afterwards no instruction repeats one that dominates it. Pointers, images and loads are shared within a block only.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};
use spirv::Op as S;

use crate::ir::{BlockId, Dominators, Effect, Function, Inst, Op, Value};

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

pub fn share_common_values(f: &mut Function) {
    let dominators = Dominators::of(f);
    let mut latest: FxHashMap<u64, (Value, BlockId, Validity)> = FxHashMap::default();
    for block in dominators.preorder() {
        let mut writes = 0;
        let mut insts = std::mem::take(&mut f[block].insts);
        insts.retain(|&value| {
            f.resolve_operands(value);
            let inst = f[value];
            let Some(validity) = validity(&inst, block, writes) else {
                writes += u32::from(inst.op.effect() == Effect::Writes);
                return true;
            };
            let mut hasher = FxHasher::default();
            (inst.op, inst.ty, validity, f.operands(value)).hash(&mut hasher);
            let slot = latest.entry(hasher.finish()).or_insert((value, block, validity));
            let (earlier, same) = (slot.0, &f[slot.0]);
            let repeats = earlier != value
                && (same.op, same.ty, same.exact, same.non_uniform) == (inst.op, inst.ty, inst.exact, inst.non_uniform)
                && slot.2 == validity
                && f.operands(earlier) == f.operands(value)
                && dominators.dominates(slot.1, block);
            if repeats {
                f.replace(value, earlier);
            } else {
                *slot = (value, block, validity);
            }
            !repeats
        });
        f[block].insts = insts;
    }
}
