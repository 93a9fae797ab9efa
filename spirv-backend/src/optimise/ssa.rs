//! Turns the function's variables into values, with block parameters at iterated dominance frontiers.
//!
//! Some graphs need quadratically many parameters. A budget leaves the variables that would exceed it as they are.

use crate::ir::{BlockId, Builder, Dominators, Op, Value};

/// What is known of where the variables are live.
#[derive(Clone, Copy, PartialEq)]
pub enum Lifetimes {
    Unknown,
    /// For variables from this one on, no execution carries a value into the block that dominates all their accesses.
    NestedFrom(usize),
}

/// The steps that each access pays for.
const STEPS_PER_ACCESS: usize = 8;
/// The steps that all variables may take beyond that, which real shaders do not use up.
const SPARE_STEPS: usize = 1 << 14;

#[derive(Clone, Default)]
struct Usage {
    writers: Vec<BlockId>,
    accesses: usize,
    is_read: bool,
    /// The block that dominates all accesses, and whether it begins by writing.
    top: Option<(BlockId, bool)>,
}

pub fn variables_to_values(b: &mut Builder, lifetimes: Lifetimes) {
    let dominators = Dominators::of(b.f);
    let usages = find_usages(b, &dominators);
    let frontiers = dominators.frontiers();
    let mut spare = SPARE_STEPS;
    let mut added = vec![Vec::new(); b.f.blocks.len()];
    let mut stays = vec![false; usages.len()];
    let mut visited = vec![usize::MAX; b.f.blocks.len()];
    for (variable, usage) in usages.iter().enumerate().filter(|(_, usage)| usage.is_read) {
        let scope = usage
            .top
            .filter(|top| top.1 || matches!(lifetimes, Lifetimes::NestedFrom(first) if variable >= first))
            .map(|top| top.0);
        let allowance = STEPS_PER_ACCESS * usage.accesses;
        let mut joins = Vec::new();
        let mut queue = usage.writers.clone();
        let mut steps = 0;
        while let Some(block) = queue.pop().filter(|_| steps <= allowance + spare) {
            for &join in &frontiers[block.index()] {
                steps += 1;
                let in_scope = scope.is_none_or(|top| top != join && dominators.dominates(top, join));
                if in_scope && std::mem::replace(&mut visited[join.index()], variable) != variable {
                    steps += dominators.edges_into[join.index()].len();
                    joins.push(join);
                    queue.push(join);
                }
            }
        }
        stays[variable] = steps > allowance + spare;
        spare = spare.saturating_sub(steps.saturating_sub(allowance));
        for join in joins.into_iter().filter(|_| !stays[variable]) {
            let parameter = b.f.add_parameter(join, b.f.variables[variable], b.f[join].exit.at);
            added[join.index()].push((variable, parameter));
        }
    }
    rename(b, &dominators, &added, &stays);
}

fn find_usages(b: &Builder, dominators: &Dominators) -> Vec<Usage> {
    let mut usages = vec![Usage::default(); b.f.variables.len()];
    for &block in &dominators.cfg.order {
        for &value in &b.f[block].insts {
            let (Op::Read(variable) | Op::Write(variable)) = b.f[value].op else { continue };
            let usage = &mut usages[variable as usize];
            let writes = matches!(b.f[value].op, Op::Write(_));
            usage.top = match usage.top {
                Some((top, _)) if dominators.dominates(top, block) => usage.top,
                Some((top, _)) => Some((dominators.common(top, block), false)),
                None => Some((block, writes)),
            };
            if writes && usage.writers.last() != Some(&block) {
                usage.writers.push(block);
            }
            usage.is_read |= !writes;
            usage.accesses += 1;
        }
    }
    usages
}

fn rename(b: &mut Builder, dominators: &Dominators, added: &[Vec<(usize, Value)>], stays: &[bool]) {
    let mut current: Vec<Option<Value>> = vec![None; stays.len()];
    // What each block on the path down the dominator tree has overwritten.
    let mut undo: Vec<(BlockId, usize, Option<Value>)> = Vec::new();
    for block in dominators.preorder() {
        while let Some((_, variable, earlier)) = undo.pop_if(|last| !dominators.dominates(last.0, block)) {
            current[variable] = earlier;
        }
        for &(variable, parameter) in &added[block.index()] {
            undo.push((block, variable, current[variable].replace(parameter)));
        }
        let mut insts = std::mem::take(&mut b.f[block].insts);
        insts.retain(|&value| {
            match b.f[value].op {
                Op::Write(variable) if !stays[variable as usize] => {
                    let written = b.f.resolve(b.f.operands(value)[0]);
                    undo.push((block, variable as usize, current[variable as usize].replace(written)));
                }
                Op::Read(variable) if !stays[variable as usize] => {
                    let read = current[variable as usize].unwrap_or_else(|| b.undef(b.f[value].ty));
                    b.f.replace(value, read);
                }
                _ => return true,
            }
            false
        });
        b.f[block].insts = insts;
        for edge in 0..b.f[block].exit.edges.len() {
            for &(variable, _) in &added[b.f[block].exit.edges[edge].target.index()] {
                let argument = current[variable].unwrap_or_else(|| b.undef(b.f.variables[variable]));
                b.f[block].exit.edges[edge].arguments.push(argument);
            }
        }
    }
}
