//! Afterwards a loop with several exits steps and tests its counters at its top.
//!
//! There they are plainly the same for all invocations. Behind a `break` that only some take, a driver may have to
//! fetch them from one that is still active, which costs lavapipe a third of the time of a ray march.

use rustc_hash::FxHashMap;
use spirv::Op as S;

use crate::ir::{BlockId, Dominators, Function, Merge, Op, Value};

/// A loop's header and its merge block.
type Loop = (BlockId, BlockId);

pub fn move_to_top(f: &mut Function) {
    if !f.blocks.iter().any(|block| matches!(block.exit.merge, Some(Merge::Loop { .. }))) {
        return;
    }
    let dominators = Dominators::of(f);
    let mut counters = find_counters(f, &dominators);

    let homes = f.homes(&dominators.cfg.order);
    let mut moved = Vec::new();
    for &block in &dominators.cfg.order {
        let mut insts = std::mem::take(&mut f[block].insts);
        insts.retain(|&value| {
            let (Op::Spirv(opcode), &[counter, other]) = (f[value].op, f.operands(value)) else { return true };
            let Some(&(header, merge)) = counters.get(&counter) else { return true };
            let precedes = |home: BlockId| home != header && dominators.dominates(home, header);
            let steps = matches!(opcode, S::IAdd | S::ISub) && f[counter].op == Op::Parameter && other.is_constant();
            let is_fixed = other.is_constant() || homes[other.index()].is_some_and(precedes);
            if !(steps || f[value].op.compares_integers() && is_fixed) || dominators.dominates(merge, block) {
                return true;
            }
            counters.insert(value, (header, merge));
            moved.push((header, value));
            false
        });
        f[block].insts = insts;
    }
    for (header, value) in moved {
        f[header].insts.push(value);
    }
}

/// The parameters that grow by a constant in each iteration.
fn find_counters(f: &Function, dominators: &Dominators) -> FxHashMap<Value, Loop> {
    let mut counters = FxHashMap::default();
    for &header in &dominators.cfg.order {
        let Some(Merge::Loop { merge, continuing }) = f[header].exit.merge else { continue };
        let ([back], 2..) = (&f[continuing].exit.edges[..], dominators.edges_into[merge.index()].len()) else {
            continue;
        };
        for (&counter, &next) in f[header].parameters.iter().zip(&back.arguments) {
            if matches!(f.op(next), Some(Op::Spirv(S::IAdd | S::ISub)))
                && matches!(*f.operands(next), [from, by] if from == counter && by.is_constant())
            {
                counters.insert(counter, (header, merge));
            }
        }
    }
    counters
}
