//! Lays the blocks out again as a tree.
//!
//! A forward edge either nests its target in an arm, or is deferred: it falls out of the open constructs. A node is
//! ready once all its edges are deferred, and is placed in the innermost sequence that began before the first of them.
//!
//! Take `if (a || b) X; Y`, whose edges are A → X, A → B, B → X, B → Y and X → Y.
//!
//! 1. At A, only one edge leads to B, so B nests in an arm. X has two, so the edge to it is deferred.
//! 2. At B neither target can nest. It sets `next` to X or Y, and defers both edges.
//! 3. X is now ready. Its first edge came before B's arm began, so it is placed after A's selection. An edge to Y is
//!    still on its way there, so X runs under a test of `next`.
//! 4. X defers the last edge to Y. Nothing else is on its way, so Y needs no test.
//!
//! ```text
//! next = X;  if (!a) { next = b ? X : Y; }  if (next == X) { X }  Y
//! ```

use std::collections::BinaryHeap;

use spirv::Op as S;

use super::loops::LoopId;
use super::routes::{Node, Route, Routes};
use crate::ir::{Block, BlockId, Builder, Dominators, Edge, Exit, Hint, Merge, Op, Transfer, Type, Value};

/// From this depth on nothing nests, and nodes follow one another under guards. Drivers fail beyond about 80.
const MAX_DEPTH: u32 = 32;

struct OpenLoop {
    id: LoopId,
    merge: BlockId,
    continuing: BlockId,
    hint: Hint,
    /// The switches that are open within it, innermost last.
    switches: Vec<OpenSwitch>,
}

/// Naga takes any `break` for one of the innermost switch. So a way out of a loop leaves that first, and then goes on.
struct OpenSwitch {
    merge: BlockId,
    is_broken_from: bool,
}

struct Nester<'n, 'b> {
    b: &'n mut Builder<'b>,
    dominators: &'n Dominators,
    routes: &'n Routes,
    blocks: Vec<Block>,
    /// The variable that holds the label of the block that the invocation is on its way to.
    next: u32,
    is_convergent: bool,
    /// Whether any path reaches the builder's block.
    reached: bool,
    depth: u32,
    open_loops: Vec<OpenLoop>,
    /// Counts deferrals.
    clock: u32,
    /// The deferred edges whose targets have not been placed.
    on_their_way: u32,
    /// For each node, when its first edge was deferred and how many have been.
    deferred: Vec<(u32, u32)>,
    ready: BinaryHeap<(u32, Node)>,
}

pub fn nest(b: &mut Builder, dominators: &Dominators, routes: &Routes) {
    let is_convergent = b.f.has_had(|inst| inst.op.is_convergent());
    let entry = Block { parameters: b.f[BlockId::ENTRY].parameters.clone(), ..Block::default() };
    let blocks = std::mem::replace(&mut b.f.blocks, vec![entry]);
    let next = b.f.add_variable(Type::I32);
    b.block = BlockId::ENTRY;
    let mut nester = Nester {
        b,
        dominators,
        routes,
        blocks,
        next,
        is_convergent,
        reached: true,
        depth: 0,
        open_loops: Vec::new(),
        clock: 0,
        on_their_way: 0,
        deferred: vec![(0, 0); routes.arrivals.len()],
        ready: BinaryHeap::new(),
    };
    nester.sequence(&|nester| nester.block(BlockId::ENTRY));
}

impl Nester<'_, '_> {
    fn defer(&mut self, node: Node) {
        let index = self.routes.index(node);
        let (since, count) = &mut self.deferred[index];
        *since = if *count == 0 { self.clock } else { *since };
        *count += 1;
        if *count == self.routes.arrivals[index] {
            self.ready.push((*since, node));
        }
        self.clock += 1;
        self.on_their_way += 1;
    }

    /// Runs `start`, and places every node that only it leads to.
    fn sequence(&mut self, start: &dyn Fn(&mut Self)) {
        let began = self.clock;
        let passing = self.on_their_way;
        start(self);
        while let Some(&(_, node)) = self.ready.peek().filter(|(since, _)| *since >= began) {
            self.ready.pop();
            self.on_their_way -= self.routes.arrivals[self.routes.index(node)];
            if self.on_their_way == passing {
                self.place(node);
                continue;
            }
            let header = self.b.block;
            let wanted = self.is_next(node);
            let merge = self.b.f.add_block();
            let arm = self.arm(merge, &|nester| nester.nested(node));
            self.select(header, Exit::branch(wanted, arm, merge), merge, true);
        }
    }

    fn nested(&mut self, node: Node) {
        if self.depth < MAX_DEPTH { self.sequence(&|nester| nester.place(node)) } else { self.place(node) }
    }

    fn place(&mut self, node: Node) {
        match node {
            Node::Block(block) => self.block(block),
            Node::Loop(loop_id) => self.repeat(loop_id),
        }
    }

    /// Builds one arm of a selection, and returns its first block.
    fn arm(&mut self, merge: BlockId, fill: &dyn Fn(&mut Self)) -> BlockId {
        let first = self.b.f.add_block();
        self.b.block = first;
        self.reached = true;
        self.depth += 1;
        fill(self);
        if self.reached {
            self.b.end(Exit::jump(merge, Vec::new()));
        }
        self.depth -= 1;
        first
    }

    /// Ends the header of a selection, and carries on at its merge.
    fn select(&mut self, header: BlockId, exit: Exit, merge: BlockId, reached: bool) {
        self.b.f[header].exit = Exit { merge: Some(Merge::Selection(merge)), ..exit };
        self.b.block = merge;
        self.reached = reached;
    }

    fn label(&mut self, block: BlockId) -> Value {
        self.b.word(self.routes.forest.labels[block.index()])
    }

    fn set_next(&mut self, label: Value) {
        self.b.push(Op::Write(self.next), Type::VOID, &[label]);
    }

    fn is_next(&mut self, node: Node) -> Value {
        let header = match node {
            Node::Loop(loop_id) if self.routes.dispatches(node) => {
                return self.compare_with_loop(S::ULessThan, loop_id);
            }
            Node::Loop(loop_id) => self.routes.forest.loops[loop_id].header,
            Node::Block(block) => block,
        };
        let next = self.b.push(Op::Read(self.next), Type::I32, &[]);
        let label = self.label(header);
        self.b.eq(next, label)
    }

    /// Compares the place of `next` among a loop's labels with their count.
    fn compare_with_loop(&mut self, comparison: S, loop_id: LoopId) -> Value {
        let labels = &self.routes.forest.loops[loop_id].labels;
        let next = self.b.push(Op::Read(self.next), Type::I32, &[]);
        let place = self.b.sub(next, labels.start);
        self.b.compare(comparison, place, labels.end - labels.start)
    }

    /// The block that a `break` or a `continue` jumps to.
    fn way_out(&mut self, route: Route) -> Option<BlockId> {
        let innermost = self.open_loops.last_mut()?;
        match (route, innermost.switches.last_mut()) {
            (Route::Forward(_), _) => None,
            (Route::Continue, _) => Some(innermost.continuing),
            (Route::Break, None) => Some(innermost.merge),
            (Route::Break, Some(switch)) => {
                switch.is_broken_from = true;
                Some(switch.merge)
            }
        }
    }

    fn follow(&mut self, route: Route) {
        if let Route::Forward(node) = route {
            self.defer(node);
        } else if let Some(target) = self.way_out(route) {
            self.b.end(Exit::jump(target, Vec::new()));
            self.reached = false;
        }
    }

    /// Leaves by whichever of two ways is present, and otherwise carries on.
    fn leave_if(&mut self, condition: Value, ways: [Option<BlockId>; 2]) {
        let rest = self.b.f.add_block();
        if self.open_loops.last().is_some_and(|open| !open.switches.is_empty()) {
            // Naga nests all that follows a branch without a merge, and then takes the case to fall through.
            let header = self.b.block;
            let arms = ways.map(|way| way.map_or(rest, |way| self.arm(way, &|_| {})));
            return self.select(header, Exit::branch(condition, arms[0], arms[1]), rest, ways.contains(&None));
        }
        self.b.end(Exit::branch(condition, ways[0].unwrap_or(rest), ways[1].unwrap_or(rest)));
        self.b.block = rest;
        self.reached = ways.contains(&None);
    }

    /// The node of a route, if it can nest in an arm.
    fn nestable(&self, route: Route) -> Option<Node> {
        let Route::Forward(node) = route else { return None };
        (self.depth + 1 < MAX_DEPTH && self.routes.arrivals[self.routes.index(node)] == 1).then_some(node)
    }

    fn block(&mut self, block: BlockId) {
        let Block { insts, exit, .. } = std::mem::take(&mut self.blocks[block.index()]);
        self.b.f[self.b.block].insts.extend(insts);
        self.b.at = exit.at;
        let targets = &self.routes.of_block[block.index()];
        if let Some(innermost) = self.open_loops.last_mut().filter(|_| exit.hint.is_for_loop()) {
            innermost.hint = exit.hint;
        }
        match (&exit.transfer, exit.operand, &targets[..]) {
            (_, _, &[(target, route)]) => {
                let label = self.label(target);
                self.set_next(label);
                self.follow(route);
            }
            (Transfer::Branch, Some(condition), &[then, otherwise]) => self.branch(&exit, condition, [then, otherwise]),
            (Transfer::Switch(_), ..) => self.switch(exit, targets),
            _ => {
                self.b.end(exit);
                self.reached = false;
            }
        }
    }

    fn branch(&mut self, exit: &Exit, condition: Value, sides: [(BlockId, Route); 2]) {
        let nodes = sides.map(|side| self.nestable(side.1));
        let ways = sides.map(|side| self.way_out(side.1));
        let labels = sides.map(|side| self.label(side.0));
        // A nested arm sets `next` itself before anything reads it.
        let label = match nodes.map(|node| node.is_some_and(|node| !self.routes.dispatches(node))) {
            [true, _] => labels[1],
            [_, true] => labels[0],
            _ => self.b.select(condition, labels[0], labels[1]),
        };
        self.set_next(label);
        if ways[0].is_some() && ways[0] == ways[1] {
            return self.follow(sides[0].1);
        } else if ways != [None, None] {
            self.leave_if(condition, ways);
            return (0..2).filter(|&side| ways[side].is_none()).for_each(|side| self.follow(sides[side].1));
        } else if nodes == [None, None] {
            return sides.iter().for_each(|side| self.follow(side.1));
        }
        // The lighter arm goes first. If it returns or breaks, the other need not nest.
        let mut order = [0, 1];
        order.sort_by_key(|&side| (nodes[side].is_none(), self.dominators.weight(sides[side].0)));
        let header = self.b.block;
        let merge = self.b.f.add_block();
        let at = exit.at;
        let mut arms = [merge; 2];
        let mut reached = false;
        for side in order {
            if let Some(node) = nodes[side].filter(|_| side == order[0] || reached) {
                arms[side] = self.arm(merge, &|nester| nester.nested(node));
                reached |= self.reached;
            } else {
                self.follow(sides[side].1);
                reached = true;
            }
        }
        self.select(header, Exit { hint: exit.hint, at, ..Exit::branch(condition, arms[0], arms[1]) }, merge, reached);
    }

    fn switch(&mut self, mut exit: Exit, targets: &[(BlockId, Route)]) {
        drop_default_cases(&mut exit);
        let mut cases: Vec<_> = exit.edges.iter().enumerate().map(|(index, edge)| (edge.target, index)).collect();
        cases.sort_unstable();
        let header = self.b.block;
        let merge = self.b.f.add_block();
        let mut reached = false;
        self.open_loops
            .last_mut()
            .into_iter()
            .for_each(|open| open.switches.push(OpenSwitch { merge, is_broken_from: false }));
        for &(target, route) in targets {
            let its_cases =
                &cases[cases.partition_point(|case| case.0 < target)..cases.partition_point(|case| case.0 <= target)];
            // `OpSwitch` may part invocations by their selectors, and only a later guard brings them together again.
            let node = self.nestable(route).filter(|_| !self.is_convergent || matches!(its_cases, [(_, 1..)]));
            let arm = self.arm(merge, &|nester| {
                let label = nester.label(target);
                nester.set_next(label);
                match node {
                    Some(node) => nester.nested(node),
                    None => nester.follow(route),
                }
            });
            reached |= self.reached;
            its_cases.iter().for_each(|&(_, index)| exit.edges[index] = Edge::from(arm));
        }
        self.select(header, exit, merge, reached);
        let Some(open) = self.open_loops.last_mut() else { return };
        let id = open.id;
        match open.switches.pop() {
            Some(OpenSwitch { is_broken_from: true, .. }) if reached => {
                let is_leaving = self.compare_with_loop(S::UGreaterThanEqual, id);
                let way = self.way_out(Route::Break);
                self.leave_if(is_leaving, [way, None]);
            }
            Some(OpenSwitch { is_broken_from: true, .. }) => self.follow(Route::Break),
            _ => {}
        }
    }

    fn repeat(&mut self, loop_id: LoopId) {
        let [top, body, continuing, merge] = [(); 4].map(|()| self.b.f.add_block());
        let passages = &self.routes.of_loop[loop_id];
        self.b.end(Exit::jump(top, Vec::new()));
        self.open_loops.push(OpenLoop { id: loop_id, merge, continuing, hint: Hint::None, switches: Vec::new() });
        self.b.block = body;
        self.depth += 1;
        self.sequence(&|nester| passages.entries.iter().for_each(|&entry| nester.defer(entry)));
        let hint = self.open_loops.pop().map_or(Hint::None, |closed| closed.hint);
        self.b.f[top].exit =
            Exit { merge: Some(Merge::Loop { merge, continuing }), hint, ..Exit::jump(body, Vec::new()) };
        self.b.f[continuing].exit = Exit::jump(top, Vec::new());
        self.b.block = merge;
        self.depth -= 1;
        self.reached = !passages.exits.is_empty();

        // The exits that lead further out than the next loop's body go on from here.
        let parent = self.routes.forest.loops[loop_id].parent;
        let mut remaining = passages.exits.clone();
        for route in [Route::Break, Route::Continue].into_iter().filter(|route| passages.exits.contains(route)) {
            remaining.retain(|&other| other != route);
            if remaining.is_empty() {
                return self.follow(route);
            }
            let taken = match route {
                Route::Break => self.compare_with_loop(S::UGreaterThanEqual, parent),
                _ => self.is_next(Node::Block(self.routes.forest.loops[parent].header)),
            };
            let way = self.way_out(route);
            self.leave_if(taken, [way, None]);
        }
        remaining.into_iter().for_each(|route| self.follow(route));
    }
}

/// Naga would let a case that shares the default's target fall into the next case.
fn drop_default_cases(exit: &mut Exit) {
    let Transfer::Switch(cases) = &mut exit.transfer else { return };
    let default = exit.edges[0].target;
    let mut targets = exit.edges[1..].iter().map(|edge| edge.target);
    cases.retain(|_| targets.next() != Some(default));
    exit.edges.retain(|edge| edge.target != default);
    exit.edges.insert(0, Edge::from(default));
}
