//! Joins a block with the only one that it leads to, where the constructs allow it.

use crate::ir::{Cfg, Exit, Function, Merge, Transfer};

pub fn join_chains(f: &mut Function) {
    let cfg = Cfg::of(f);
    let edges_into = cfg.edges_into();
    let mut stays: Vec<_> = (0..f.blocks.len()).map(|block| edges_into[block].len() != 1).collect();
    for &block in &cfg.order {
        match f[block].exit.merge {
            Some(Merge::Selection(merge)) => stays[merge.index()] = true,
            Some(Merge::Loop { merge, continuing }) => (stays[merge.index()], stays[continuing.index()]) = (true, true),
            None => {}
        }
    }
    for &block in &cfg.order {
        while let (Transfer::Jump, [edge]) = (&f[block].exit.transfer, &f[block].exit.edges[..])
            && !stays[edge.target.index()]
            && edge.arguments.is_empty()
        {
            let target = edge.target;
            let merge = f[block].exit.merge;
            let hint = f[block].exit.hint;
            // A loop's header can take over a plain branch, but no other construct.
            if merge.is_some() && (f[target].exit.merge.is_some() || f[target].exit.edges.is_empty()) {
                break;
            }
            let next = std::mem::take(&mut f[target]);
            f[block].insts.extend(next.insts);
            f[block].exit = if merge.is_some() { Exit { merge, hint, ..next.exit } } else { next.exit };
        }
    }
}
