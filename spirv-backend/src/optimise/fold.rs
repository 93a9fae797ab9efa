//! Folds instructions, branches and block parameters together, so that a constant travels far in one sweep.

use crate::diagnostic::Fallible;
use crate::ir::{BlockId, Builder, Cfg, EdgeId, Exit, Rewrite, Transfer, Value};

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
    let (mut live, mut headers, mut pruned) = (vec![true; b.f.blocks.len()], Vec::new(), false);
    let (mut operands, mut edges) = (Vec::new(), Vec::new());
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
        let index = if edges.len() == 1 { 0 } else { index };
        if live[from.index()] && edges[index].target == block {
            found.push((from, index));
        }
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
