//! Folds instructions, branches and block parameters together, so that a constant travels far in one sweep.

use spirv::Op as S;

use crate::diagnostic::Fallible;
use crate::ir::{BlockId, Builder, Cfg, EdgeId, Exit, Op, Rewrite, Transfer, Value};

/// Only what flows round a loop needs another sweep.
const MAX_SWEEPS: usize = 16;

/// Structured control flow must keep its shape.
#[derive(Clone, Copy, PartialEq)]
pub enum Branches {
    Fold,
    Keep,
}

pub fn fold(b: &mut Builder, branches: Branches) -> Fallible {
    for _ in 0..MAX_SWEEPS {
        if !sweep(b, branches)? {
            break;
        }
    }
    Ok(())
}

/// Returns whether another sweep may find more.
fn sweep(b: &mut Builder, branches: Branches) -> Fallible<bool> {
    let cfg = Cfg::of(b.f);
    let edges_into = cfg.edges_into();
    let mut live = vec![true; b.f.blocks.len()];
    let mut headers = Vec::new();
    let mut pruned = false;
    let mut operands = Vec::new();
    let mut edges = Vec::new();
    for &block in &cfg.order {
        find_live_edges(b, block, &edges_into[block.index()], &live, &mut edges);
        if edges.is_empty() && block != BlockId::ENTRY {
            live[block.index()] = false;
            continue;
        }
        // A loop that has lost its way in passes its parameters only to themselves.
        let is_forward = |edge: &EdgeId| cfg.position(edge.0) < cfg.position(block);
        if edges.first().is_some_and(is_forward) {
            replace_parameters(b, block, &edges);
            headers.extend(edges.last().filter(|edge| !is_forward(edge)).map(|_| block));
        }
        b.rewrite_block(block, &mut |b, value| {
            operands.clear();
            operands.extend_from_slice(b.f.operands(value));
            Ok(b.fold(b.f[value].op, b.f[value].ty, &operands).map_or(Rewrite::Keep, Rewrite::Replace))
        })?;
        pruned |= branches == Branches::Fold && fold_exit(b, block);
    }
    let mut again = pruned && cfg.headers().contains(&true);
    for &header in headers.iter().rev() {
        find_live_edges(b, header, &edges_into[header.index()], &live, &mut edges);
        again |= replace_parameters(b, header, &edges);
    }
    Ok(again)
}

/// Those of a block's edges that come from live blocks, and have survived the folding of a branch there.
fn find_live_edges(b: &Builder, block: BlockId, all: &[EdgeId], live: &[bool], found: &mut Vec<EdgeId>) {
    found.clear();
    for &(from, index) in all {
        let edges = &b.f[from].exit.edges;
        let leads_here = |&index: &usize| edges.get(index).is_some_and(|edge| edge.target == block);
        // Folding may have moved the edge.
        let index = Some(index).filter(leads_here).or_else(|| (0..edges.len()).find(leads_here));
        found.extend(index.filter(|_| live[from.index()]).map(|index| (from, index)));
    }
}

/// Replaces the parameters that can have only one value.
fn replace_parameters(b: &mut Builder, block: BlockId, edges: &[EdgeId]) -> bool {
    let mut replaced = false;
    for index in 0..b.f[block].parameters.len() {
        let parameter = b.f[block].parameters[index];
        let arguments = edges.iter().map(|&(from, edge)| b.f.resolve(b.f[from].exit.edges[edge].arguments[index]));
        if b.f.resolve(parameter) == parameter
            && let Some(value) = only_value(b, parameter, arguments)
        {
            b.f.replace(parameter, value);
            replaced = true;
        }
    }
    replaced
}

/// An undefined argument may stand for a constant, but not for a value that might not be defined on its path.
fn only_value(b: &Builder, parameter: Value, arguments: impl Iterator<Item = Value>) -> Option<Value> {
    let mut only = None;
    let mut undefined = None;
    for argument in arguments {
        if b.cx.constants.is_undef(argument) {
            undefined = Some(argument);
        } else if argument != parameter && *only.get_or_insert(argument) != argument {
            return None;
        }
    }
    only.or(undefined).filter(|value| undefined.is_none() || value.is_constant())
}

/// Returns whether the exit has lost an edge.
fn fold_exit(b: &mut Builder, block: BlockId) -> bool {
    let count = b.f[block].exit.edges.len();
    if count < 2 && !matches!(b.f[block].exit.transfer, Transfer::Switch(_)) {
        return false;
    }
    let mut exit = std::mem::take(&mut b.f[block].exit);
    if b.cx.is_rust {
        drop_impossible_edges(b, block, &mut exit);
        switch_to_branch(b, &mut exit);
    }
    let has_one_target = exit.edges.iter().all(|edge| edge.target == exit.edges[0].target);
    if let Some(taken) = b.taken_edge(&exit, exit.operand).or(has_one_target.then_some(0)) {
        exit.keep_only(taken);
    } else if let Some(negated) = exit.operand.and_then(|condition| negation_of(b, condition)) {
        exit.operand = Some(negated);
        exit.edges.swap(0, 1);
    }
    let has_lost = exit.edges.len() < count;
    b.f[block].exit = exit;
    has_lost
}

fn negation_of(b: &Builder, condition: Value) -> Option<Value> {
    let &[x, mask] = b.defined_by(condition, Op::Spirv(S::BitwiseXor))? else { return None };
    (b.cx.is_rust && b.ty(x).is_bool() && b.number(mask) == Some(1)).then_some(x)
}

/// An edge to a bare `unreachable` is never taken. The last edge that is left may become the default.
fn drop_impossible_edges(b: &Builder, block: BlockId, exit: &mut Exit) {
    for index in (0..exit.edges.len()).rev() {
        let target = exit.edges[index].target;
        let is_impossible =
            target != block && b.f[target].insts.is_empty() && b.f[target].exit.transfer == Transfer::Unreachable;
        match &mut exit.transfer {
            _ if !is_impossible || exit.edges.len() == 1 => {}
            Transfer::Switch(cases) => {
                cases.swap_remove(if index == 0 { cases.len() - 1 } else { index - 1 });
                exit.edges.swap_remove(index);
            }
            _ => exit.keep_only(1 - index),
        }
    }
}

/// A comparison can fold where a selector cannot.
fn switch_to_branch(b: &mut Builder, exit: &mut Exit) {
    if let (Transfer::Switch(cases), Some(selector)) = (&exit.transfer, exit.operand)
        && let [case] = cases[..]
    {
        b.at = exit.at;
        exit.operand = Some(b.eq(selector, case));
        exit.transfer = Transfer::Branch;
        exit.edges.swap(0, 1);
    }
}
