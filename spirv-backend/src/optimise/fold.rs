//! Folds instructions, branches and block parameters together, so that a constant travels far in one sweep.

use crate::diagnostic::Fallible;
use crate::ir::{BlockId, Builder, Cfg, Exit, Rewrite, Transfer, Value};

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
    let predecessors = cfg.predecessors(b.f);
    let (mut live, mut headers, mut pruned) = (vec![true; b.f.blocks.len()], Vec::new(), false);
    let mut operands = Vec::new();
    for &block in &cfg.order {
        let edges = live_edges(b, block, &predecessors[block.index()], &live);
        if edges.is_empty() && block != BlockId::ENTRY {
            live[block.index()] = false;
            continue;
        }
        // A loop that has lost its way in passes its parameters only to themselves.
        let is_forward = |edge: &(BlockId, usize)| cfg.position(edge.0) < cfg.position(block);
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
    let mut again = pruned && cfg.has_cycles(b.f);
    for &header in headers.iter().rev() {
        again |= replace_parameters(b, header, &live_edges(b, header, &predecessors[header.index()], &live));
    }
    Ok(again)
}

/// One edge from each live predecessor that still has one.
fn live_edges(b: &Builder, block: BlockId, predecessors: &[BlockId], live: &[bool]) -> Vec<(BlockId, usize)> {
    let edge = |&from: &BlockId| Some((from, b.f[from].exit.edges.iter().position(|edge| edge.target == block)?));
    predecessors.iter().filter(|from| live[from.index()]).filter_map(edge).collect()
}

/// Replaces the parameters that can have only one value.
fn replace_parameters(b: &mut Builder, block: BlockId, edges: &[(BlockId, usize)]) -> bool {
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
    let (mut only, mut undefined) = (None, None);
    for argument in arguments {
        if b.cx.constants.is_undef(argument) {
            undefined = Some(argument);
        } else if argument != parameter && *only.get_or_insert(argument) != argument {
            return None;
        }
    }
    only.or(undefined).filter(|value| undefined.is_none() || value.is_constant())
}

fn fold_exit(b: &mut Builder, block: BlockId) -> bool {
    let exit = &b.f[block].exit;
    let Some(operand) = exit.operand.filter(|_| !exit.edges.is_empty()) else { return false };
    let taken = match &exit.transfer {
        _ if b.cx.constants.is_undef(operand) => exit.edges.len() - 1,
        Transfer::Branch if b.number(operand).is_some() => usize::from(b.number(operand) == Some(0)),
        Transfer::Switch(cases) if b.number(operand).is_some() || b.cx.constants.root(operand).is_some() => {
            cases.iter().position(|&case| case == operand).map_or(0, |case| case + 1)
        }
        _ if exit.edges.iter().all(|edge| edge.target == exit.edges[0].target) => 0,
        _ => return false,
    };
    let exit = &mut b.f[block].exit;
    *exit = Exit { at: exit.at, ..Exit::new(Transfer::Jump, None, vec![exit.edges.swap_remove(taken)]) };
    true
}
