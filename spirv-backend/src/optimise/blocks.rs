//! Afterwards no edge leads through an empty block that it could skip, and no block is another's only way on and in.

use crate::ir::{Cfg, Edge, EdgeId, Exit, Function, Hint, Transfer};

/// Returns whether a branch has gone, and with it perhaps the only use of its condition.
pub fn shorten_paths(f: &mut Function) -> bool {
    let cfg = Cfg::of(f);
    if cfg.order.len() == 1 {
        return false;
    }
    join_chains(f, &cfg);
    let lost_branch = skip_empty_blocks(f, &Cfg::of(f));
    if lost_branch {
        join_chains(f, &Cfg::of(f));
    }
    lost_branch
}

fn join_chains(f: &mut Function, cfg: &Cfg) {
    let edges_into = cfg.edges_into();
    let mut replaced = false;
    for &block in &cfg.order {
        while let (Transfer::Jump, [edge]) = (&f[block].exit.transfer, &f[block].exit.edges[..])
            && edges_into[edge.target.index()].len() == 1
        {
            let Edge { target, arguments } = edge.clone();
            let next = std::mem::take(&mut f[target]);
            for (parameter, argument) in next.parameters.into_iter().zip(arguments) {
                f.replace(parameter, argument);
                replaced = true;
            }
            f[block].insts.extend(next.insts);
            f[block].exit = next.exit;
        }
    }
    if replaced {
        f.resolve_uses(&cfg.order);
    }
}

fn skip_empty_blocks(f: &mut Function, cfg: &Cfg) -> bool {
    // An empty header stays, or its loop would fuse with the one inside it.
    let is_header = cfg.headers();
    let mut lost_branch = false;
    // The last block to have an edge to each block, and which of its edges that is.
    let mut reached: Vec<Option<EdgeId>> = vec![None; f.blocks.len()];
    for &block in cfg.order.iter().rev() {
        let mut exit = std::mem::take(&mut f[block].exit);
        for (index, edge) in exit.edges.iter().enumerate() {
            reached[edge.target.index()] = Some((block, index));
        }
        for index in 0..exit.edges.len() {
            let via = exit.edges[index].target;
            let empty = &f[exit.edges[index].target];
            let skippable = empty.insts.is_empty() && empty.parameters.is_empty() && empty.exit.hint == Hint::None;
            let (Transfer::Jump, [onward], true) = (&empty.exit.transfer, &empty.exit.edges[..], skippable) else {
                continue;
            };
            let twin = reached[onward.target.index()].filter(|twin| twin.0 == block).map(|twin| &exit.edges[twin.1]);
            if !is_header[via.index()] && twin.is_none_or(|twin| twin.arguments == onward.arguments) {
                reached[onward.target.index()] = Some((block, index));
                exit.edges[index] = onward.clone();
            }
        }
        if exit.edges.len() > 1 && exit.edges.iter().all(|edge| edge.target == exit.edges[0].target) {
            exit = Exit { at: exit.at, ..Exit::new(Transfer::Jump, None, vec![exit.edges.swap_remove(0)]) };
            lost_branch = true;
        }
        f[block].exit = exit;
    }
    lost_branch
}
