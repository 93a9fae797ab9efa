//! The cheap way for an invocation that has trapped to meet its barriers: it skips the code between them.
//!
//! That works where each stretch of code has only one place to go to next: a barrier, the header of a loop that holds
//! barriers and counts to a constant, or the end. Tiled kernels and reductions are mostly like that.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op as S;

use crate::ir::{BlockId, Builder, Dominators, Edge, Effect, Exit, Op, Transfer, Type, Value};

/// The blocks of a loop that is looked into.
const MAX_BLOCKS: usize = 256;

#[derive(Clone, Copy, PartialEq)]
enum Destination {
    Barrier(BlockId),
    LoopStart(BlockId),
    NextTrip(BlockId),
    End,
}

/// `for position in first..limit`, where the limit is a constant.
struct Counter {
    /// Among the header's parameters.
    position: usize,
    first: Value,
    body: Vec<BlockId>,
}

struct Plan<'p> {
    dominators: Dominators,
    barriers: &'p [BlockId],
    counters: FxHashMap<BlockId, Counter>,
    /// Where each block that traps goes instead.
    traps: FxHashMap<BlockId, Destination>,
}

/// Each of `barriers` holds nothing else, and ends in a jump. Returns whether it could be done, or else changes nothing.
pub fn skip_to_barriers(b: &mut Builder, barriers: &[BlockId]) -> bool {
    let dominators = Dominators::of(b.f);
    let is_header = dominators.cfg.headers();
    let headers = dominators.cfg.order.iter().copied().filter(|block| is_header[block.index()]);
    let counters = headers.filter_map(|header| Some((header, counter(b, &dominators, barriers, header)?))).collect();
    let mut plan = Plan { dominators, barriers, counters, traps: FxHashMap::default() };
    let Some(stretches) = plan.stretches(b) else { return false };

    let is_alive = b.f.add_variable(Type::BOOL);
    let [no, yes] = [0, 1].map(|holds| b.int(Type::BOOL, holds));
    b.prepend(BlockId::ENTRY, |b| b.push(Op::Write(is_alive), Type::VOID, &[yes]));
    for block in &plan.dominators.cfg.order {
        if let Some(&destination) = plan.traps.get(block).filter(|&&destination| destination != Destination::End) {
            b.block = *block;
            b.push(Op::Write(is_alive), Type::VOID, &[no]);
            plan.skip_to(b, destination);
        }
    }
    for (block, side, destination) in stretches {
        let [guard, skip] = [(); 2].map(|()| b.f.add_block());
        let onward = std::mem::replace(&mut b.f[block].exit.edges[side], Edge::from(guard));
        b.block = guard;
        let condition = b.push(Op::Read(is_alive), Type::BOOL, &[]);
        b.end(Exit::branch(condition, onward, skip));
        b.block = skip;
        plan.skip_to(b, destination);
    }
    true
}

fn counter(b: &Builder, dominators: &Dominators, barriers: &[BlockId], header: BlockId) -> Option<Counter> {
    let body = dominators.natural_loop(header, MAX_BLOCKS)?;
    let block = &b.f[header];
    let test = block.exit.operand.filter(|_| block.exit.transfer == Transfer::Branch)?;
    let &[index, limit] = b.defined_by(test, Op::Spirv(S::ULessThan)).or(b.defined_by(test, Op::Spirv(S::SLessThan)))?
    else {
        return None;
    };
    let position = block.parameters.iter().position(|&parameter| parameter == index)?;
    let passed =
        |&(from, edge): &(BlockId, usize)| (body.contains(&from), b.f[from].exit.edges[edge].arguments[position]);
    let (_, first) = dominators.edges_into[header.index()].iter().map(passed).find(|&(is_inside, _)| !is_inside)?;
    let counts = |(is_inside, argument)| match b.defined_by(argument, Op::Spirv(S::IAdd)) {
        Some(&[from, step]) => is_inside && from == index && b.number(step) == Some(1),
        _ => !is_inside && argument == first,
    };
    let is_plain = b.number(first).is_some()
        && b.number(limit).is_some()
        && dominators.edges_into[header.index()].iter().map(passed).all(counts)
        && block.insts.iter().all(|&value| b.f[value].op.effect() == Effect::None)
        && [0, 1].map(|side| body.contains(&block.exit.edges[side].target)) == [true, false];
    (is_plain && body.iter().any(|block| barriers.contains(block))).then_some(Counter { position, first, body })
}

impl Plan<'_> {
    /// The edge that starts each stretch but the first, with the stretch's destination.
    fn stretches(&mut self, b: &Builder) -> Option<Vec<(BlockId, usize, Destination)>> {
        self.destination(b, BlockId::ENTRY, BlockId::ENTRY)?;
        let mut stretches = Vec::new();
        for block in self.dominators.cfg.order.clone() {
            if self.barriers.contains(&block) || self.counters.contains_key(&block) {
                for (side, edge) in b.f[block].exit.edges.iter().enumerate() {
                    stretches.push((block, side, self.destination(b, block, edge.target)?));
                }
            }
        }
        Some(stretches)
    }

    /// The one place that the stretch from `start` leads to, which comes after `origin`.
    fn destination(&mut self, b: &Builder, origin: BlockId, start: BlockId) -> Option<Destination> {
        let mut only = None;
        let mut traps = Vec::new();
        let mut seen = FxHashSet::default();
        let mut stack = vec![(origin, start)];
        while let Some((from, block)) = stack.pop() {
            let is_ahead = self.dominators.cfg.position(block) > self.dominators.cfg.position(origin);
            let reached = match b.f[block].exit.transfer {
                _ if self.counters.get(&block).is_some_and(|counter| counter.body.contains(&from)) => {
                    Destination::NextTrip(block)
                }
                _ if self.counters.contains_key(&block) => is_ahead.then_some(Destination::LoopStart(block))?,
                _ if self.barriers.contains(&block) => is_ahead.then_some(Destination::Barrier(block))?,
                _ if !seen.insert(block) => continue,
                Transfer::Return => Destination::End,
                // A task shader must end so, and an invocation that has skipped its operands cannot.
                Transfer::Ended => return None,
                Transfer::Trap | Transfer::Unreachable => {
                    traps.push(block);
                    continue;
                }
                _ => {
                    stack.extend(b.f[block].exit.edges.iter().map(|edge| (block, edge.target)));
                    continue;
                }
            };
            if *only.get_or_insert(reached) != reached {
                return None;
            }
        }
        let destination = only?;
        traps
            .into_iter()
            .all(|trap| *self.traps.entry(trap).or_insert(destination) == destination)
            .then_some(destination)
    }

    fn skip_to(&self, b: &mut Builder, destination: Destination) {
        let (Destination::Barrier(target) | Destination::LoopStart(target) | Destination::NextTrip(target)) =
            destination
        else {
            return b.end(Exit::last(Transfer::Return));
        };
        let parameters = b.f[target].parameters.clone();
        let mut arguments: Vec<_> = parameters.iter().map(|&parameter| b.undef(b.ty(parameter))).collect();
        if let Some(&Counter { position, first, .. }) = self.counters.get(&target) {
            let is_next = destination == Destination::NextTrip(target);
            arguments[position] = if is_next { b.add(parameters[position], 1) } else { first };
        }
        b.end(Exit::jump(target, arguments));
    }
}
