//! The dominator tree, by the Semi-NCA algorithm of Georgiadis' "Linear-Time Algorithms for Dominators".

use super::{BlockId, Cfg, EdgeId, Function, Lists};

pub struct Dominators {
    pub cfg: Cfg,
    pub edges_into: Lists<EdgeId>,
    /// The entry is its own parent.
    parents: Vec<BlockId>,
    /// For each block, its subtree's range in a preorder walk.
    spans: Vec<(u32, u32)>,
}

/// The parent of each block, where both are numbered in the order of their discovery.
fn immediate_dominators(cfg: &Cfg, edges_into: &Lists<EdgeId>, numbers: &[usize]) -> Vec<usize> {
    let mut parents: Vec<_> = cfg.discoveries.iter().map(|(_, from)| numbers[from.index()]).collect();
    let mut semis: Vec<_> = (0..parents.len()).collect();
    // A forest of the blocks that are done, with the least semidominator on each compressed path.
    let mut ancestors = parents.clone();
    let mut least = semis.clone();
    let mut path = Vec::new();
    for node in (1..parents.len()).rev() {
        for &(from, _) in &edges_into[cfg.discoveries[node].0.index()] {
            let mut top = numbers[from.index()];
            while ancestors[top] > node {
                path.push(top);
                top = ancestors[top];
            }
            while let Some(below) = path.pop() {
                ancestors[below] = ancestors[top];
                least[below] = least[below].min(least[top]);
                top = below;
            }
            semis[node] = semis[node].min(least[top]);
        }
        least[node] = semis[node];
    }
    for node in 1..parents.len() {
        while parents[node] > semis[node] {
            parents[node] = parents[parents[node]];
        }
    }
    parents
}

impl Dominators {
    pub fn of(function: &Function) -> Self {
        let cfg = Cfg::of(function);
        let count = function.blocks.len();
        let edges_into = cfg.edges_into();
        let mut numbers = vec![0; count];
        for (number, (block, _)) in cfg.discoveries.iter().enumerate() {
            numbers[block.index()] = number;
        }
        let mut parents = vec![BlockId::ENTRY; count];
        let mut spans = vec![(0, 1); count];
        for (&(block, _), parent) in cfg.discoveries.iter().zip(immediate_dominators(&cfg, &edges_into, &numbers)) {
            parents[block.index()] = cfg.discoveries[parent].0;
        }
        for &block in cfg.order[1..].iter().rev() {
            spans[parents[block.index()].index()].1 += spans[block.index()].1;
        }
        let mut next_free = vec![1; count];
        for &block in &cfg.order[1..] {
            let parent = parents[block.index()].index();
            let size = spans[block.index()].1;
            let start = next_free[parent];
            next_free[parent] = start + size;
            next_free[block.index()] = start + 1;
            spans[block.index()] = (start, start + size);
        }
        Self { cfg, edges_into, parents, spans }
    }

    pub fn parent(&self, block: BlockId) -> BlockId {
        self.parents[block.index()]
    }

    /// Every block dominates itself.
    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        let (start, end) = self.spans[above.index()];
        let (at, _) = self.spans[below.index()];
        start <= at && at < end
    }

    /// The blocks of the loop that a block heads, in order, unless they are too many or any cycle has a second way in.
    pub fn natural_loop(&self, header: BlockId, limit: usize) -> Option<Vec<BlockId>> {
        let mut body = vec![header];
        let mut done = 0;
        while let Some(&block) = body.get(done) {
            done += 1;
            for &(from, _) in &self.edges_into[block.index()] {
                let is_back_edge = self.cfg.position(from) >= self.cfg.position(block);
                if is_back_edge && !self.dominates(block, from) || body.len() > limit {
                    return None;
                } else if (is_back_edge || block != header) && !body.contains(&from) {
                    body.push(from);
                }
            }
        }
        body.sort_unstable_by_key(|&block| self.cfg.position(block));
        Some(body)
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
    pub fn frontiers(&self) -> Lists<BlockId> {
        let mut pairs = Vec::new();
        let mut last_joins = vec![None; self.parents.len()];
        for &join in &self.cfg.order {
            for &(mut runner, _) in &self.edges_into[join.index()] {
                while runner != self.parent(join) && last_joins[runner.index()].replace(join) != Some(join) {
                    pairs.push((runner.index(), join));
                    runner = self.parent(runner);
                }
            }
        }
        Lists::grouped(self.parents.len(), &pairs)
    }
}
