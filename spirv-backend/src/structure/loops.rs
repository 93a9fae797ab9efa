//! Finds loops as nested strongly connected components. The header of each is its first block in reverse postorder.

use std::ops::Range;

use crate::diagnostic::{Fallible, fault};
use crate::ir::{BlockId, Dominators, Function, Lists};
use crate::limits::MAX_LOOP_DEPTH;

pub type LoopId = usize;

/// The function's body, which holds the outermost loops.
pub const BODY: LoopId = 0;

pub struct Loop {
    pub parent: LoopId,
    pub header: BlockId,
    depth: u32,
    /// Whether it also does the work of the loops inside it, which would nest too deeply.
    pub flattened: bool,
    /// The labels of its blocks, with those of inner loops.
    pub labels: Range<u32>,
}

pub struct Forest {
    pub loops: Vec<Loop>,
    /// The innermost loop of each block.
    pub owners: Vec<LoopId>,
    /// What `next` holds on the way to each block.
    pub labels: Vec<u32>,
}

impl Forest {
    /// `growth` holds further edges, each to a block that dominates its source.
    pub fn find(f: &Function, dominators: &Dominators, growth: &[(BlockId, BlockId)]) -> Fallible<Self> {
        let cfg = &dominators.cfg;
        let count = f.blocks.len();
        let real =
            cfg.order.iter().flat_map(|&to| dominators.edges_into[to.index()].iter().map(move |&(from, _)| (from, to)));
        let edges: Vec<_> = real.chain(growth.iter().copied()).map(|(from, to)| (to.index(), from)).collect();
        let predecessors = Lists::grouped(count, &edges);
        let body = Loop { parent: BODY, header: BlockId::ENTRY, depth: 0, flattened: false, labels: 0..0 };
        let mut forest = Self { loops: vec![body], owners: vec![BODY; count], labels: vec![0; count] };
        for &header in &cfg.order {
            let is_later = |block: &&BlockId| cfg.position(**block) >= cfg.position(header);
            let mut reaching: Vec<_> = predecessors[header.index()].iter().filter(is_later).collect();
            let parent = forest.owners[header.index()];
            let loop_id = forest.loops.len();
            if !reaching.is_empty() && forest.loops[parent].depth == MAX_LOOP_DEPTH {
                forest.loops[parent].flattened = true;
            } else if !reaching.is_empty() {
                forest.loops.push(Loop {
                    parent,
                    header,
                    depth: forest.loops[parent].depth + 1,
                    flattened: false,
                    labels: 0..0,
                });
                forest.owners[header.index()] = loop_id;
                while let Some(block) = reaching.pop() {
                    if std::mem::replace(&mut forest.owners[block.index()], loop_id) != loop_id {
                        reaching.extend(predecessors[block.index()].iter().filter(is_later));
                    }
                }
            }
        }
        if growth.iter().any(|&(user, _)| forest.loops[forest.owners[user.index()]].flattened) {
            return Err(fault!(
                "loops around a wave operation or a barrier nest deeper than the limit of {MAX_LOOP_DEPTH}"
            ));
        }
        forest.label(&cfg.order);
        Ok(forest)
    }

    /// Numbers the blocks so that one comparison tells whether a label lies in a loop.
    fn label(&mut self, order: &[BlockId]) {
        let mut sizes = vec![0; self.loops.len()];
        order.iter().for_each(|block| sizes[self.owners[block.index()]] += 1);
        for inner in (1..self.loops.len()).rev() {
            sizes[self.loops[inner].parent] += sizes[inner];
        }
        for &block in order {
            let owner = self.owners[block.index()];
            if owner != BODY && self.loops[owner].header == block {
                let parent = self.loops[owner].parent;
                let start = self.loops[parent].labels.end;
                self.loops[parent].labels.end += sizes[owner];
                self.loops[owner].labels = start..start;
            }
            self.labels[block.index()] = self.loops[owner].labels.end;
            self.loops[owner].labels.end += 1;
        }
    }

    pub fn is_flattened(&self) -> bool {
        self.loops.iter().any(|found| found.flattened)
    }

    /// The innermost loop that holds both.
    pub fn common(&self, mut a: LoopId, mut b: LoopId) -> LoopId {
        while a != b {
            let deeper = if self.loops[a].depth > self.loops[b].depth { &mut a } else { &mut b };
            *deeper = self.loops[*deeper].parent;
        }
        a
    }
}
