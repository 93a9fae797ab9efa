//! Afterwards no block only tests what each of its predecessors already knows: they go straight to the outcome.
//!
//! Unoptimised Rust makes an `Option` on each trip of a loop, and at once matches on it. Clang has no such habit.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ssa::{Lifetimes, variables_to_values};
use crate::ir::{BlockId, Builder, Dominators, Edge, EdgeId, Effect, Exit, Op, Type, Value};

/// The instructions of a block that is copied for each of its predecessors.
const MAX_COPIED: usize = 8;
/// How many blocks are searched for operations that the join gathers invocations for.
const MAX_SEARCHED: usize = 64;

/// What stands for the values of a block, on the way from one predecessor.
type Substitution = FxHashMap<Value, Value>;

/// Returns whether any block has gone.
pub fn thread_jumps(b: &mut Builder) -> bool {
    let is_candidate = |block: &crate::ir::Block| {
        block.exit.edges.len() > 1 && !block.parameters.is_empty() && block.insts.len() <= MAX_COPIED
    };
    if !b.cx.is_rust || !b.f.blocks[1..].iter().any(is_candidate) {
        return false;
    }
    let dominators = Dominators::of(b.f);
    let is_header = dominators.cfg.headers();
    let has_convergence = b.f.has_had(|inst| inst.op.is_convergent());
    let mut is_touched = vec![false; b.f.blocks.len()];
    let mut variables = FxHashMap::default();
    for &block in &dominators.cfg.order[1..] {
        let edges = &dominators.edges_into[block.index()];
        let is_simple =
            is_candidate(&b.f[block]) && b.f[block].insts.iter().all(|&value| b.f[value].op.effect() == Effect::None);
        if !is_simple
            || is_header[block.index()]
            || edges.iter().any(|(from, _)| is_touched[from.index()])
            || has_convergence && gathers_invocations(b, &dominators, block)
        {
            continue;
        }
        let Some(copies) = edges.iter().map(|&edge| copy_for(b, block, edge)).collect::<Option<Vec<_>>>() else {
            continue;
        };
        is_touched[block.index()] = true;
        for value in [&b.f[block].parameters[..], &b.f[block].insts].concat() {
            let variable = b.f.add_variable(b.ty(value));
            variables.insert(value, variable);
            for (copy, substitution) in &copies {
                b.block = *copy;
                b.push(Op::Write(variable), Type::VOID, &[substitution[&value]]);
            }
        }
        for (&(from, _), (copy, _)) in edges.iter().zip(copies) {
            b.f[from]
                .exit
                .edges
                .iter_mut()
                .filter(|edge| edge.target == block)
                .for_each(|edge| *edge = Edge::from(copy));
        }
    }
    if !variables.is_empty() {
        read_variables(b, &variables);
        variables_to_values(b, Lifetimes::Unknown);
    }
    !variables.is_empty()
}

/// A copy of the block that ends in a jump, if the arguments of this edge decide its exit.
fn copy_for(b: &mut Builder, block: BlockId, (from, edge): EdgeId) -> Option<(BlockId, Substitution)> {
    let arguments = &b.f[from].exit.edges[edge].arguments;
    let is_telling = |op| matches!(op, Op::Address | Op::Element | Op::Texel);
    arguments.iter().find(|&&argument| b.f.op(argument).is_none_or(is_telling))?;
    let mut substitution: Substitution = b.f[block].parameters.iter().copied().zip(arguments.iter().copied()).collect();
    b.block = b.f.add_block();
    for value in b.f[block].insts.clone() {
        let operands: Vec<_> =
            b.f.operands(value).iter().map(|operand| *substitution.get(operand).unwrap_or(operand)).collect();
        let inst = b.f[value];
        b.at = inst.at;
        b.fast_math = inst.fast_math;
        substitution.insert(value, b.push(inst.op, inst.ty, &operands));
    }
    let mut exit: Exit = b.f[block].exit.clone();
    exit.map_values(|value| *substitution.get(&value).unwrap_or(&value));
    exit.keep_only(b.taken_edge(&exit, exit.operand)?);
    b.f[b.block].exit = exit;
    Some((b.block, substitution))
}

/// Whether a way to the join holds a convergent operation. Threading could move that out of its loop.
fn gathers_invocations(b: &Builder, dominators: &Dominators, join: BlockId) -> bool {
    let mut seen = FxHashSet::from_iter([dominators.parent(join)]);
    let mut stack = vec![join];
    while let Some(block) = stack.pop() {
        if seen.len() > MAX_SEARCHED || b.f[block].insts.iter().any(|&value| b.f[value].op.is_convergent()) {
            return true;
        }
        stack.extend(
            dominators.edges_into[block.index()].iter().map(|&(from, _)| from).filter(|&from| seen.insert(from)),
        );
    }
    false
}

/// Each use of a value whose block has gone reads the variable that its copies write.
fn read_variables(b: &mut Builder, variables: &FxHashMap<Value, u32>) {
    let read = |b: &mut Builder, value: Value| match variables.get(&value) {
        Some(&variable) => b.push(Op::Read(variable), b.ty(value), &[]),
        None => value,
    };
    for block in crate::ir::Cfg::of(b.f).order {
        b.block = block;
        for user in std::mem::take(&mut b.f[block].insts) {
            for index in 0..b.f.operands(user).len() {
                b.f.operands_mut(user)[index] = read(b, b.f.operands(user)[index]);
            }
            b.f[block].insts.push(user);
        }
        // Edges to one block must keep equal arguments.
        let mut reads = FxHashMap::default();
        let mut exit = std::mem::take(&mut b.f[block].exit);
        exit.map_values(|value| *reads.entry(value).or_insert_with(|| read(b, value)));
        b.f[block].exit = exit;
    }
}
