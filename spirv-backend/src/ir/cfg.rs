//! The control-flow graph and its dominators. Nothing here recurses, so a graph may be as deep as it likes.

use super::{BlockId, Function, Merge};

const UNREACHED: u32 = u32::MAX;

/// The reachable blocks of a function.
pub struct Cfg {
    /// Reverse postorder: a definition comes before the uses that it dominates.
    pub order: Vec<BlockId>,
    positions: Vec<u32>,
}

impl Cfg {
    pub fn of(function: &Function) -> Self {
        Self::walk(function, false)
    }

    /// Has merge blocks too, reachable or not, each after the whole of its construct.
    pub fn structured(function: &Function) -> Self {
        Self::walk(function, true)
    }

    fn walk(function: &Function, through_merges: bool) -> Self {
        let mut positions = vec![UNREACHED; function.blocks.len()];
        let mut order = Vec::new();
        let mut stack = vec![(BlockId::ENTRY, 0)];
        positions[0] = 0;
        while let Some((block, taken)) = stack.pop() {
            // Taking the last edge first puts the first edge's blocks first in the order.
            let exit = &function[block].exit;
            let merges: &[BlockId] = match exit.merge {
                Some(Merge::Selection(merge)) if through_merges => &[merge],
                Some(Merge::Loop { merge, continuing }) if through_merges => &[merge, continuing],
                _ => &[],
            };
            let count = merges.len() + exit.edges.len();
            if taken == count {
                order.push(block);
                continue;
            }
            stack.push((block, taken + 1));
            let target = if taken < merges.len() { merges[taken] } else { exit.edges[count - 1 - taken].target };
            if positions[target.index()] == UNREACHED {
                positions[target.index()] = 0;
                stack.push((target, 0));
            }
        }
        order.reverse();
        for (position, block) in order.iter().enumerate() {
            positions[block.index()] = position as u32;
        }
        Self { order, positions }
    }

    /// The block's place in [`Self::order`].
    pub fn position(&self, block: BlockId) -> u32 {
        self.positions[block.index()]
    }

    pub fn has_cycles(&self, function: &Function) -> bool {
        let retreats = |from, to| self.position(to) <= self.position(from);
        self.order.iter().any(|&block| function[block].exit.edges.iter().any(|edge| retreats(block, edge.target)))
    }

    /// For each block, its distinct predecessors in order.
    pub fn predecessors(&self, function: &Function) -> Vec<Vec<BlockId>> {
        let mut predecessors = vec![Vec::new(); function.blocks.len()];
        for &block in &self.order {
            for edge in &function[block].exit.edges {
                let known = &mut predecessors[edge.target.index()];
                if known.last() != Some(&block) {
                    known.push(block);
                }
            }
        }
        predecessors
    }
}

/// The dominator tree, by Cooper, Harvey and Kennedy's "A Simple, Fast Dominance Algorithm".
pub struct Dominators {
    pub cfg: Cfg,
    pub predecessors: Vec<Vec<BlockId>>,
    /// The entry is its own parent.
    parents: Vec<BlockId>,
    /// For each block, its subtree's range in a preorder walk.
    spans: Vec<(u32, u32)>,
}

impl Dominators {
    pub fn of(function: &Function) -> Self {
        let cfg = Cfg::of(function);
        let (predecessors, count) = (cfg.predecessors(function), function.blocks.len());
        let mut tree = Self { cfg, predecessors, parents: vec![BlockId(UNREACHED); count], spans: vec![(0, 1); count] };
        tree.parents[0] = BlockId::ENTRY;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &tree.cfg.order[1..] {
                // Latest first, so that the many edges of a ladder climb it once and not once each.
                let seen =
                    tree.predecessors[block.index()].iter().rev().filter(|p| tree.parents[p.index()].0 != UNREACHED);
                let parent = seen.copied().reduce(|a, b| tree.climb_to_meet(a, b)).unwrap_or(BlockId::ENTRY);
                changed |= std::mem::replace(&mut tree.parents[block.index()], parent) != parent;
            }
        }
        for &block in tree.cfg.order[1..].iter().rev() {
            tree.spans[tree.parents[block.index()].index()].1 += tree.spans[block.index()].1;
        }
        let mut next_free = vec![1; count];
        for &block in &tree.cfg.order[1..] {
            let (parent, size) = (tree.parents[block.index()].index(), tree.spans[block.index()].1);
            let start = next_free[parent];
            (next_free[parent], next_free[block.index()]) = (start + size, start + 1);
            tree.spans[block.index()] = (start, start + size);
        }
        tree
    }

    fn climb_to_meet(&self, mut a: BlockId, mut b: BlockId) -> BlockId {
        while a != b {
            if self.cfg.position(a) > self.cfg.position(b) {
                a = self.parent(a);
            } else {
                b = self.parent(b);
            }
        }
        a
    }

    pub fn parent(&self, block: BlockId) -> BlockId {
        self.parents[block.index()]
    }

    /// Every block dominates itself.
    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        let ((start, end), (at, _)) = (self.spans[above.index()], self.spans[below.index()]);
        start <= at && at < end
    }

    /// How many blocks this one dominates.
    pub fn weight(&self, block: BlockId) -> u32 {
        self.spans[block.index()].1 - self.spans[block.index()].0
    }

    /// The nearest block that dominates both.
    pub fn common(&self, mut a: BlockId, b: BlockId) -> BlockId {
        while !self.dominates(a, b) {
            a = self.parent(a);
        }
        a
    }

    /// The reachable blocks, each followed directly by all that it dominates.
    pub fn preorder(&self) -> Vec<BlockId> {
        let mut order = self.cfg.order.clone();
        for &block in &self.cfg.order {
            order[self.spans[block.index()].0 as usize] = block;
        }
        order
    }

    /// For each block, the joins at which its dominance ends.
    pub fn frontiers(&self) -> Vec<Vec<BlockId>> {
        let mut frontiers = vec![Vec::new(); self.parents.len()];
        for &join in &self.cfg.order {
            for &(mut runner) in &self.predecessors[join.index()] {
                while runner != self.parent(join) && frontiers[runner.index()].last() != Some(&join) {
                    frontiers[runner.index()].push(join);
                    runner = self.parent(runner);
                }
            }
        }
        frontiers
    }
}
