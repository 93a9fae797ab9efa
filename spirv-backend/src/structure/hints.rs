//! Afterwards a kernel's loop that has advice on unrolling is a structured one, as only those can carry it.
//!
//! A kernel's control flow is otherwise left alone, so this takes only loops with one way round and one way out.

use crate::ir::{BlockId, Dominators, Exit, Function, Hint, Merge, Transfer};

pub fn mark_loops(f: &mut Function) {
    if !f.blocks.iter().any(|block| block.exit.hint.is_for_loop()) {
        return;
    }
    let dominators = Dominators::of(f);
    let mut is_merge = vec![false; f.blocks.len()];
    for &latch in &dominators.cfg.order {
        let hint = f[latch].exit.hint;
        let targets = |block: BlockId| f[block].exit.edges.iter().map(|edge| edge.target);
        let header = targets(latch).find(|&target| dominators.dominates(target, latch));
        let Some(header) = header.filter(|_| hint.is_for_loop()) else { continue };
        let edges = &dominators.edges_into[header.index()];
        let has_one_latch = edges.iter().filter(|&&(from, _)| dominators.dominates(header, from)).count() == 1;
        let leaves = |&target: &BlockId| target != header && !dominators.dominates(target, latch);
        let merge = targets(latch)
            .find(leaves)
            .or_else(|| targets(header).find(leaves).filter(|_| f[latch].exit.edges.len() == 1));
        let can_head =
            matches!(f[header].exit.transfer, Transfer::Jump | Transfer::Branch) && f[header].exit.merge.is_none();
        if let Some(merge) =
            merge.filter(|merge| has_one_latch && can_head && !std::mem::replace(&mut is_merge[merge.index()], true))
        {
            let exit: &mut Exit = &mut f[header].exit;
            exit.merge = Some(Merge::Loop { merge, continuing: latch });
            exit.hint = hint;
        } else {
            f[latch].exit.hint = Hint::None;
        }
    }
}
