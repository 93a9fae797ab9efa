//! Sees each loop's body as an acyclic graph, whose nodes are blocks and whole inner loops, and sorts the edges.

use super::loops::{BODY, Forest, LoopId};
use crate::ir::{BlockId, Cfg, Function};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Node {
    Block(BlockId),
    Loop(LoopId),
}

/// Where an edge goes, as seen from the innermost loop around its source.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    Forward(Node),
    Continue,
    Break,
}

/// How a loop is entered and left.
#[derive(Clone, Default)]
pub struct Passages {
    /// The nodes of its body at which an iteration can start. A reducible loop has only its header.
    pub entries: Vec<Node>,
    /// The route that each of its exits goes on by, in the loop around it.
    pub exits: Vec<Route>,
}

pub struct Routes {
    pub forest: Forest,
    /// For each block, its distinct targets.
    pub of_block: Vec<Vec<(BlockId, Route)>>,
    pub of_loop: Vec<Passages>,
    /// For each node by its index, how many forward routes and entries lead to it.
    pub arrivals: Vec<u32>,
}

impl Routes {
    pub fn plan(f: &Function, cfg: &Cfg, forest: Forest) -> Self {
        let blocks = f.blocks.len();
        let loops = forest.loops.len();
        let mut routes = Self {
            forest,
            of_block: vec![Vec::new(); blocks],
            of_loop: vec![Passages::default(); loops],
            arrivals: vec![0; blocks + loops],
        };
        let mut last_source = vec![None; blocks];
        for &from in &cfg.order {
            for edge in
                f[from].exit.edges.iter().filter(|edge| last_source[edge.target.index()].replace(from) != Some(from))
            {
                routes.add(from, edge.target, cfg.position(edge.target) <= cfg.position(from));
            }
        }
        for loop_id in 1..loops {
            let mut entries = std::mem::take(&mut routes.of_loop[loop_id].entries);
            entries.sort_unstable();
            entries.dedup();
            entries.iter().for_each(|&entry| routes.arrive(entry));
            routes.of_loop[loop_id].entries = entries;
        }
        routes
    }

    pub fn index(&self, node: Node) -> usize {
        match node {
            Node::Block(block) => block.index(),
            Node::Loop(loop_id) => self.of_block.len() + loop_id,
        }
    }

    fn arrive(&mut self, node: Node) {
        let index = self.index(node);
        self.arrivals[index] += 1;
    }

    fn add(&mut self, from: BlockId, to: BlockId, retreats: bool) {
        let mut source = self.forest.owners[from.index()];
        let mut target = self.forest.owners[to.index()];
        let common = self.forest.common(source, target);
        let mut node = Node::Block(to);
        while target != common {
            self.of_loop[target].entries.push(node);
            node = Node::Loop(target);
            target = self.forest.loops[target].parent;
        }
        let arrival = if retreats && common != BODY { Route::Continue } else { Route::Forward(node) };
        match arrival {
            Route::Continue => self.of_loop[common].entries.push(node),
            _ => self.arrive(node),
        }
        let route_in = |loop_id| if loop_id == common { arrival } else { Route::Break };
        self.of_block[from.index()].push((to, route_in(source)));
        while source != common {
            let parent = self.forest.loops[source].parent;
            self.of_loop[source].exits.push(route_in(parent));
            source = parent;
        }
    }

    /// Whether the top of a loop must test `next`.
    pub fn dispatches(&self, node: Node) -> bool {
        matches!(node, Node::Loop(loop_id) if self.of_loop[loop_id].entries.len() > 1)
    }
}
