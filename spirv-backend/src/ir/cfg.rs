//! The control-flow graph. Nothing here recurses, so a graph may be as deep as it likes.

use super::{BlockId, Function, Lists, Merge};

/// A block, and the index of one of its edges.
pub type EdgeId = (BlockId, usize);

const UNREACHED: u32 = u32::MAX;

/// The reachable blocks of a function, and its edges as they were when this was made.
pub struct Cfg {
    /// Reverse postorder: a definition comes before the uses that it dominates.
    pub order: Vec<BlockId>,
    /// The blocks in the order of their discovery, each with the one that it was reached from.
    pub(super) discoveries: Vec<(BlockId, BlockId)>,
    positions: Vec<u32>,
    successors: Lists<BlockId>,
}

impl Cfg {
    pub fn of(function: &Function) -> Self {
        Self::walk(function, false)
    }

    /// Counts a construct's merge and continue blocks as successors of its header, which puts each after the rest.
    pub fn structured(function: &Function) -> Self {
        Self::walk(function, true)
    }

    fn walk(function: &Function, through_merges: bool) -> Self {
        let count = function.blocks.len();
        let successors = Lists::build(count, |block, targets| {
            let exit = &function.blocks[block].exit;
            for edge in &exit.edges {
                targets.push(edge.target);
            }
            match exit.merge {
                Some(Merge::Selection(merge)) if through_merges => targets.push(merge),
                Some(Merge::Loop { merge, continuing }) if through_merges => targets.extend([continuing, merge]),
                _ => {}
            }
        });
        let mut positions = vec![UNREACHED; count];
        let mut order = Vec::new();
        let mut discoveries = vec![(BlockId::ENTRY, BlockId::ENTRY)];
        let mut stack = vec![(BlockId::ENTRY, &successors[0])];
        positions[0] = 0;
        while let Some((block, targets)) = stack.pop() {
            // Taking the last edge first puts the first edge's blocks first in the order.
            let [ref earlier @ .., target] = *targets else {
                order.push(block);
                continue;
            };
            stack.push((block, earlier));
            if positions[target.index()] == UNREACHED {
                positions[target.index()] = 0;
                discoveries.push((target, block));
                stack.push((target, &successors[target.index()]));
            }
        }
        order.reverse();
        for (position, block) in order.iter().enumerate() {
            positions[block.index()] = position as u32;
        }
        Self { order, discoveries, positions, successors }
    }

    /// The block's place in [`Self::order`].
    pub fn position(&self, block: BlockId) -> u32 {
        self.positions[block.index()]
    }

    /// For each block, whether an edge leads back to it.
    pub fn headers(&self) -> Vec<bool> {
        let mut is_header = vec![false; self.positions.len()];
        for &block in &self.order {
            for &target in &self.successors[block.index()] {
                is_header[target.index()] |= self.position(target) <= self.position(block);
            }
        }
        is_header
    }

    /// For each block, one edge from each of its predecessors, in order.
    pub fn edges_into(&self) -> Lists<EdgeId> {
        let mut edges = Vec::new();
        let mut last_sources = vec![None; self.positions.len()];
        for &block in &self.order {
            for (index, target) in self.successors[block.index()].iter().enumerate() {
                if last_sources[target.index()].replace(block) != Some(block) {
                    edges.push((target.index(), (block, index)));
                }
            }
        }
        Lists::grouped(self.positions.len(), &edges)
    }
}
