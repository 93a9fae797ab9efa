//! Reads the functions that are called, finds recursion, and decides which callees are worth preparing once.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Fallible;
use crate::intrinsics::is_allocation;
use crate::ir::{BlockId, Cfg, Op, SymbolId, Value};
use crate::link::Program;

/// Preparing a callee costs about as much as copying this many instructions.
const COST_OF_PREPARING: usize = 64;

#[derive(Default)]
pub struct CallGraph {
    functions: FxHashMap<SymbolId, Node>,
    /// The calls that close a cycle. Without them the graph has none.
    recursive: FxHashSet<(SymbolId, Value)>,
    /// The functions that are simplified on their own, and then inlined. The rest are copied from their source.
    pub prepared: FxHashSet<SymbolId>,
}

struct Node {
    /// Its reachable blocks.
    order: Vec<BlockId>,
    callees: Vec<SymbolId>,
    /// How many calls lead to it.
    sites: usize,
    /// Its instructions, with those of the callees that are copied into it.
    size: usize,
    is_open: bool,
}

struct Visit {
    function: SymbolId,
    /// The calls that are still to be followed, last first.
    calls: Vec<Value>,
}

impl CallGraph {
    pub fn order(&self, function: SymbolId) -> &[BlockId] {
        self.functions.get(&function).map_or(&[], |node| &node.order)
    }

    pub fn sites(&self, function: SymbolId) -> usize {
        self.functions.get(&function).map_or(0, |node| node.sites)
    }

    pub fn is_recursive(&self, function: SymbolId, call: Value) -> bool {
        self.recursive.contains(&(function, call))
    }

    /// Walks depth first, and adds the functions that are new to `found`, each after its callees.
    pub fn explore(&mut self, program: &mut Program, start: SymbolId, found: &mut Vec<SymbolId>) -> Fallible {
        let mut stack = Vec::from_iter(self.open(program, start)?);
        while let Some(visit) = stack.last_mut() {
            let caller = visit.function;
            let Some(call) = visit.calls.pop() else {
                self.functions.entry(caller).and_modify(|node| node.is_open = false);
                found.push(caller);
                stack.pop();
                continue;
            };
            let target = program.module[caller].body().map(|body| body.operands(call)[0]);
            let Some(callee) = target.and_then(|target| program.module.symbol_of(&program.cx, target)) else {
                continue;
            };
            if self.functions.get(&callee).is_some_and(|node| node.is_open) {
                self.recursive.insert((caller, call));
                continue;
            }
            stack.extend(self.open(program, callee)?);
            self.functions.entry(callee).and_modify(|node| node.sites += 1);
            self.functions.entry(caller).and_modify(|node| node.callees.push(callee));
        }
        Ok(())
    }

    /// Starts the visit of a function, unless it is known or has no body.
    fn open(&mut self, program: &mut Program, function: SymbolId) -> Fallible<Option<Visit>> {
        if self.functions.contains_key(&function) || program.cx.is_rust && is_allocation(&program.module[function].name)
        {
            return Ok(None);
        }
        program.read_function(function)?;
        if program.cx.is_rust {
            super::stand_ins::substitute(program, function);
        }
        let Some(body) = program.module[function].body() else { return Ok(None) };
        let order = Cfg::of(body).order;
        let calls = body.insts_in(&order).into_iter().rev().filter(|&value| body[value].op == Op::Call).collect();
        let size = body.len() + body.blocks.len();
        self.functions.insert(function, Node { order, callees: Vec::new(), sites: 0, size, is_open: true });
        Ok(Some(Visit { function, calls }))
    }

    /// Must be asked of a function's callees first.
    pub fn is_worth_preparing(&mut self, function: SymbolId) -> bool {
        let copied = self.functions[&function].callees.iter().filter(|callee| !self.prepared.contains(callee));
        let copied = copied.filter_map(|callee| self.functions.get(callee));
        let growth = copied.fold(0usize, |sum, callee| sum.saturating_add(callee.size));
        let Some(node) = self.functions.get_mut(&function) else { return false };
        node.size = node.size.saturating_add(growth);
        node.size.saturating_mul(node.sites.saturating_sub(1)) >= COST_OF_PREPARING
    }
}
